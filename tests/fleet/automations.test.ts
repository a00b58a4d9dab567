// Automations, fired for real by a schedule with a field for seconds.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { expect } from 'vitest';
import { held } from '../exec/helpers.ts';
import { bash, call, hang, say } from '../support/model.ts';
import { KEY, test } from '../support/orca.ts';
import { ended } from '../support/process.ts';
import { written } from '../support/written.ts';

const EACH_SECOND = ['--schedule', '* * * * * *'];
const SELDOM = ['--schedule', '0 0 29 2 *'];
const NOTIFY = `notify_command = 'echo "$ORCA_EVENT $ORCA_TITLE: $ORCA_MESSAGE" >> "$HOME/told"'`;
const STORED = 'stored-key-not-real';

function project(orca, more = '') {
  orca.git('init', '-q', '-b', 'main');
  orca.git('commit', '-q', '--allow-empty', '-m', 'first');
  orca.configure(`base_url = "${orca.model.url}"\napi_key = "${STORED}"\n${more}`);
}

const automation = (orca, ...args) => orca.json(['automation', ...args]);
const runNow = async (orca, name) =>
  JSON.parse((await orca.run(['automation', 'run', name, '--json'])).stdout);
const fileOf = (orca, name) => `${orca.home}/state/automations/${name}.json`;
const historyAfter = (orca, name, run) => automation(orca, 'history', name, '--wait-for', String(run));

/** As if no daemon had run for that long. */
function ageBy(orca, name, ms, settings = {}) {
  const record = JSON.parse(orca.read(fileOf(orca, name)));
  record.settledAt -= ms;
  Object.assign(record.settings, settings);
  orca.write({ [fileOf(orca, name)]: JSON.stringify(record) });
}

test('runs never overlap, and nothing fires after a halt, even after a restart', async ({ orca, model }) => {
  project(orca);
  model.script(hang());
  await automation(orca, 'add', 'tick', ...EACH_SECOND, 'Tidy up');
  expect((await model.request(1)).headers.authorization).toBe(`Bearer ${STORED}`);
  expect(orca.read(fileOf(orca, 'tick'))).not.toMatch(new RegExp(`${KEY}|${STORED}`));
  await written(orca, fileOf(orca, 'tick'), 'had not ended');
  expect((await orca.run(['automation', 'run', 'tick'])).stderr).toContain(
    'tick is running. Wait with `orca automation history tick --wait-for 1`',
  );
  await orca.json(['halt']);
  const halted = await automation(orca, 'history', 'tick');
  expect(halted.map(({ status, worktree }) => [status, worktree])).toEqual([
    ['stopped', undefined],
    ['skipped', undefined],
  ]);
  await orca.killDaemon();
  ageBy(orca, 'tick', 60_000);
  await orca.run(['job', 'resume']);
  expect(await automation(orca, 'history', 'tick', '--wait')).toEqual(halted);

  // A halt with no daemon holds as well, and the run that a kill cut short is not done again.
  model.script(bash('echo half > work.txt'), hang());
  await automation(orca, 'resume');
  await model.request(3);
  await orca.killDaemon();
  await orca.json(['halt']);
  ageBy(orca, 'tick', 60_000);
  const cut = (await automation(orca, 'history', 'tick', '--wait')).find(({ worktree }) => worktree);
  expect([cut.status, model.requests.length]).toEqual(['stopped', 3]);
  expect((await orca.json(['worktree', 'diff', cut.worktree])).patch).toContain('+half');
  expect(await automation(orca, 'list')).toMatchObject([{ state: 'halted' }]);
  await automation(orca, 'rm', 'tick');
  expect(existsSync(`${orca.home}/state/automations`)).toBe(false);
});

test('a resume or a halt that has answered is on disk, for each of many automations', async ({ orca }) => {
  project(orca);
  await automation(orca, 'add', 'a', ...SELDOM, '--no-worktree', 'Go');
  await orca.killDaemon();
  const record = orca.read(fileOf(orca, 'a'));
  const names = Array.from({ length: 150 }, (_, at) => `a${at}`);
  for (const name of names) orca.write({ [fileOf(orca, name)]: record.replace('"a"', `"${name}"`) });
  const stored = () => [
    ...new Set(names.map((name) => JSON.parse(orca.read(fileOf(orca, name))).state)),
    orca.exists(`${orca.home}/state/automations/halted`),
  ];

  // The resume starts a daemon, which is then still saving this halt.
  await orca.json(['halt']);
  await automation(orca, 'resume');
  expect(stored()).toEqual(['scheduled', false]);
  await orca.json(['halt']);
  expect(stored()).toEqual(['halted', false]);
});

test('a precheck decides, and a run has the mode, rules and limits of the day it was added', async ({
  orca,
  model,
}) => {
  project(orca, `mode = "full-auto"\n${NOTIFY}`);
  orca.write({ [`${orca.userHome}/canary`]: '' });
  const precheck = `test ! -e ${orca.userHome}/canary && test -e "$ORCA_ROOT_PATH/go"`;
  const flags = ['--precheck', precheck, '--max-turns', '2'];
  const added = await automation(orca, 'add', 'Check', ...SELDOM, ...flags, 'Go');
  expect(added).toMatchObject({ mode: 'auto-edit', base: 'main', limits: { steps: 2, costUsd: 2 } });
  expect(added.warnings).toEqual([expect.stringContaining('orca daemon install')]);
  expect([(await runNow(orca, 'check')).status, model.requests]).toEqual(['skipped', []]);
  // A failure with no session is told, and a precheck's no is not.
  orca.git('branch', '-m', 'other');
  expect((await runNow(orca, 'check')).status).toBe('failed');
  expect(orca.read(`${orca.userHome}/told`)).toMatch(/^failed Automation check: .*main.*\n$/);
  orca.git('branch', '-m', 'main');

  orca.write({ go: '' });
  project(orca, `[[permissions.rules]]\ntool = "write"\npattern = "${orca.root}/out"\ndecision = "allow"`);
  model.script(call('write_file', { path: `${orca.root}/out`, content: 'x' }));
  expect((await runNow(orca, 'check')).outcome.status).toBe('approval_required');
  expect(await orca.json(['worktree', 'list'])).toEqual([]);

  model.script(bash('touch made'), bash('true'));
  const { outcome, worktree } = await runNow(orca, 'check');
  expect(outcome).toMatchObject({ limit: 'steps' });
  expect(await orca.json(['worktree', 'list'])).toMatchObject([{ name: worktree, uncommitted: 1 }]);
  expect(orca.exists('made')).toBe(false);
});

test('downtime comes to one run or one miss, and the daemon stays for the schedule', async ({
  orca,
  model,
}) => {
  project(orca, '[models.m]\npricing = { input_cache_hit = 0, input_cache_miss = 1000, output = 0 }');
  // It is about noon there, so the day of the limit does not end during the test.
  const hours = new Date().getUTCHours() - 12;
  const zone = `Etc/GMT${hours < 0 ? '' : '+'}${hours}`;
  const flags = ['--no-worktree', '--model', 'm', '--max-daily-cost-usd', '0.05', '--time-zone', zone];
  for (const name of ['late', 'lost']) await automation(orca, 'add', name, ...SELDOM, ...flags, name);
  await orca.killDaemon();
  const decade = 10 * 365 * 86_400_000;
  ageBy(orca, 'late', decade, { graceMs: decade });
  ageBy(orca, 'lost', decade, { graceMs: 1000 });
  model.script(say('Done late'));
  const { pid } = await orca.json(['daemon', 'start', '--idle-timeout', '1']);
  expect(await historyAfter(orca, 'late', 1)).toMatchObject([
    { status: 'completed', answer: 'Done late', costUsd: 0.1 },
  ]);
  expect(await historyAfter(orca, 'lost', 1)).toMatchObject([{ status: 'missed' }]);

  // A daemon that must give way has its successor started, with no client.
  await orca.killDaemon();
  ageBy(orca, 'late', 0, { schedule: '* * * * * *' });
  const next = await orca.json(['daemon', 'start', '--idle-timeout', '1']);
  await written(orca, fileOf(orca, 'late'), /"times":([3-9]|\d\d)/);
  expect([orca.address().pid, next.pid === pid]).toEqual([next.pid, false]);
  spawnSync('rm', [next.socket]);
  await written(orca, `${orca.home}/run/daemon.json`, `"pid":(?!${next.pid}\\b)`);
  expect((await automation(orca, 'history', 'late')).at(-1).message).toContain('limit of $0.05 for today');
  expect(model.requests).toHaveLength(1);
});

test('a wait for a run ends with it, whether it began before or after that end', async ({ orca, model }) => {
  project(orca);
  const flags = [...SELDOM, '--no-worktree'];
  await orca.json(['automation', 'add', 'once', ...flags], { input: '\uFEFFFirst\r\nSecond' });
  const reply = held(say('Done'));
  model.script(reply);
  const { stdout } = await orca.run(['automation', 'run', 'once', '--detach']);
  const wait = /orca (automation history .*)/.exec(stdout)[1].split(' ');
  const early = orca.json(wait);
  expect((await model.request(1)).body.messages.at(-1).content).toMatch(/(^|\n)First\nSecond/);
  expect(await automation(orca, 'history', 'once')).toMatchObject([{ status: 'running' }]);
  reply.release();
  expect(await early).toMatchObject([{ number: 1, status: 'completed', answer: 'Done' }]);
  expect(await orca.json(wait)).toEqual(await early);
});

test('add says what would stop it, and a hosted agent can be the worker', async ({ orca, model }) => {
  const agent = `${orca.root}/bin/agent`;
  orca.write({ [agent]: '#!/bin/sh\necho "$2" > task.txt; echo finished\n' });
  chmodSync(agent, 0o755);
  const failure = async (...args) => (await orca.run(['automation', 'add', ...args, 'Go'])).stderr;
  expect(await failure('a', ...SELDOM)).toContain('--no-worktree');
  project(orca);
  orca.configure(`[hosted.agents.fake]\ncommand = "${agent}"\nheadless_args = ["-p", "{prompt}"]`);
  const failures = [
    ['a', '--schedule', '0 0 30 2 *'],
    ['../a', ...SELDOM],
    ['a', ...SELDOM, '--base', 'none'],
    ['a', ...SELDOM, '--agent', 'none'],
    ['keyless', ...EACH_SECOND],
    ['hosted', ...SELDOM, '--agent', 'fake'],
  ];
  expect(await Promise.all(failures.map((args) => failure(...args)))).toEqual(
    ['no date', 'up to 40 letters', 'no commit', 'no agent', 'orca login', 'is new or has changed'].map(
      (text) => expect.stringContaining(text),
    ),
  );
  await orca.run(['run', '--yes', 'fake', 'First']);
  const { status, answer, worktree } = await runNow(orca, 'hosted');
  expect([status, answer]).toEqual(['completed', 'finished']);
  expect((await orca.json(['worktree', 'diff', worktree])).patch).toMatch(/^\+ *Go$/m);
  const [keyless] = await historyAfter(orca, 'keyless', 1);
  expect([keyless.status, keyless.message, model.requests]).toEqual([
    'failed',
    expect.stringContaining('key'),
    [],
  ]);
});

test.runIf(process.platform === 'linux')(
  'the unit is valid, and its daemon waits for one that runs',
  async ({ orca }) => {
    orca.env.ORCA_HOME = `${orca.root}/a "b" 100% $HOME`;
    const { file } = await orca.json(['daemon', 'install']);
    const unit = orca.read(file);
    expect(unit).toContain(`"ORCA_HOME=${orca.root}/a \\"b\\" 100%% $HOME"`);
    const verified = spawnSync('systemd-analyze', ['verify', file], { encoding: 'utf8' });
    if (!verified.error) expect([verified.status, verified.stderr]).toEqual([0, '']);

    const [node, ...args] = /^ExecStart=:(.*)/m
      .exec(unit)[1]
      .match(/"[^"]*"/g)
      .map((it) => JSON.parse(it));
    const { pid } = await orca.json(['daemon', 'start']);
    const standby = orca.spawn(node, args);
    await standby.until(({ stdout }) => stdout.includes('waits'));
    await orca.json(['daemon', 'stop']);
    await ended(pid);
    expect((await standby.done).code).toBe(75);
    const service = orca.spawn(node, args);
    await written(orca, `${orca.env.ORCA_HOME}/run/daemon.json`, `"pid":${service.child.pid}\\b`);
    await orca.json(['daemon', 'stop']);
    expect((await service.done).code).toBe(0);
    expect([(await orca.json(['daemon', 'uninstall'])).removed, existsSync(file)]).toEqual([true, false]);
  },
);
