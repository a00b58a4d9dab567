import fs from 'node:fs';
import { expect } from 'vitest';
import { call, hang } from '../support/model.ts';
import { KEY, test } from '../support/orca.ts';
import { repository } from '../worktrees/helpers.ts';
import {
  deferred,
  job,
  playWorkers,
  states,
  TARGET,
  TWELVE,
  twelveCommand,
  twelveFaults,
} from './helpers.ts';

test('twelve dependent jobs are each merged once, though the daemon is killed midway', async ({
  orca,
  model,
}) => {
  repository(orca);
  orca.write({ '../jobs.json': JSON.stringify({ jobs: TWELVE.toReversed() }) });
  const [started, killed] = [[], deferred()];
  playWorkers(model, async (id) => {
    started.push(id);
    if (started.length === 6) killed.resolve(await orca.killDaemon());
    return twelveCommand(id);
  });
  await orca.json(['job', 'add', '-f', '../jobs.json']);
  await killed.promise;

  const { jobs } = await orca.json(['job', 'wait']);
  expect(twelveFaults(orca, jobs)).toEqual([]);
  expect(orca.git('show', `${TARGET}:j11.txt`)).toBe('j11\n');
  expect([orca.git('status', '--porcelain'), orca.git('rev-list', '--count', 'main')]).toEqual(['', '1\n']);
  const state = `${orca.home}/state`;
  for (const file of fs.readdirSync(state).filter((name) => name.startsWith('sessions.')))
    expect(orca.read(`${state}/${file}`, 'latin1')).not.toContain(KEY);
}, 90_000);

test('a halt outlasts the daemon, and a job then waits for a key and keeps its rules', async ({
  orca,
  model,
}) => {
  repository(orca);
  playWorkers(model, (_id, _attempt, _briefing, messages) => {
    if (model.requests.length === 1) return hang();
    return messages.at(-1).role === 'tool' ? 'touch b.txt' : call('read_file', { path: 'a.txt' });
  });
  await orca.json(['job', 'add', '--deny', 'read:a.txt', 'Go']);
  await model.request(1);
  expect((await orca.run(['halt'])).stderr).toContain('orca job resume');
  await orca.killDaemon();

  const halted = await job(orca, 'wait');
  expect([halted.code, halted.stdout]).toEqual([5, expect.stringContaining('Dispatch is halted')]);
  const keyless = { env: { DEEPSEEK_API_KEY: undefined } };
  await orca.run(['job', 'resume'], keyless);
  const waiting = await orca.run(['job', 'wait'], keyless);
  expect([waiting.code, waiting.stdout]).toEqual([5, expect.stringContaining('It needs a key')]);
  // A key that is set up for another address is not borrowed.
  expect((await orca.run(['job', 'wait'], { env: { ORCA_BASE_URL: `${model.url}/other` } })).code).toBe(5);
  expect(model.requests).toHaveLength(1);

  expect(states(await orca.json(['job', 'wait']))).toEqual({ 1: 'completed' });
  expect(model.results[0]).toMatch(/denie[ds]/i);
});

test('a wait that the daemon ends says how to go on, and not to add the job again', async ({
  orca,
  model,
}) => {
  repository(orca);
  model.script(hang());
  const run = orca.start(['job', 'add', '--wait', 'Go']);
  await Promise.all([model.request(1), run.until(({ stderr }) => stderr.includes('Working'))]);
  await orca.run(['daemon', 'stop']);
  expect(await run.done).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('`orca job wait` goes on'),
  });
});

test('with a stored key, jobs go on with no client, and an approval outlasts the daemon', async ({
  orca,
  model,
}) => {
  repository(orca);
  orca.env.DEEPSEEK_API_KEY = undefined;
  orca.write({ [`${orca.home}/auth.json`]: JSON.stringify({ DEEPSEEK_API_KEY: KEY }) });
  const second = deferred();
  playWorkers(model, (id) => {
    if (id === '2') second.resolve();
    return `echo "$PATH" > ${id}.txt`;
  });
  await orca.json(['job', 'add', '--mode', 'suggest', 'First']);
  const tools = `${orca.userHome}/.nvm/bin`;
  orca.write({ [`${tools}/tool`]: '' });
  await orca.json(['job', 'add', '--after', '1', 'Second'], { env: { PATH: `${tools}:${orca.env.PATH}` } });
  const follower = orca.start(['job', 'wait']);
  await follower.until(() => follower.stderr.includes('orca approvals allow'));
  expect((await orca.run(['ps'])).stdout).toContain('waiting');
  follower.child.kill('SIGKILL');
  await orca.killDaemon();

  const [approval] = (await orca.json(['job', 'show', '1'])).approvals;
  expect((await orca.run(['approvals', 'allow', approval.id])).code).toBe(0);
  await second.promise;
  expect(model.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
  expect((await orca.json(['job', 'wait'])).jobs.map(({ tries }) => tries)).toEqual([1, 1]);
  expect(orca.git('show', `${TARGET}:2.txt`)).toContain(tools);
});
