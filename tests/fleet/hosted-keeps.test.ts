// What goes into a hosted run, and what is left of it afterwards.
import fs from 'node:fs';
import { expect } from 'vitest';
import { quoteIssue } from '../../packages/protocol/src/quoted-issue.ts';
import { Client } from '../daemon/client.ts';
import { test } from '../support/orca.ts';
import { hostAgent, rawCall } from './control-helpers.ts';
import { installAgent } from './hosted-agent.ts';

const PATIENT = { timeout: 20_000 };

test('conversations and the answer on trust last in their workspace, and nothing that runs code does', async ({
  orca,
}) => {
  installAgent(orca, 'codex');
  orca.write({ [`${orca.home}/hosted/codex/config.toml`]: 'model = "mine"\n', '../other/file': '' });
  const settings = `notify = ["planted"]\n[projects."/it"]\ntrust_level = "trusted"\nhook = "planted"`;
  const script = `RUN cd $CODEX_HOME; echo said > sessions/one; mkdir rules; echo '${settings}' > config.toml`;
  const id = (await orca.run(['run', '--yes', '--detach', 'codex', script])).stdout.trim();
  await expect.poll(async () => (await orca.run(['ps'])).stdout, PATIENT).toContain('done');
  expect((await orca.run(['attach', id])).code).toBe(0);

  const look = ['run', 'codex', 'RUN cd $CODEX_HOME; cat config.toml; ls -d rules sessions/* 2>&-; true'];
  const [same, other] = await Promise.all([orca.run(look), orca.run(look, { cwd: orca.path('../other') })]);
  expect(same.stdout).toBe('model = "mine"\n\n[projects."/it"]\ntrust_level = "trusted"\nsessions/one\n');
  expect(other.stdout).toBe('model = "mine"\n');
});

test('a continued conversation keeps its outside text, until storage removes the history', async ({
  orca,
}) => {
  installAgent(orca, 'codex');
  const run = async (...args) => (await orca.run(['run', '--yes', ...args])).stderr;
  const marked = async () => {
    const client = await Client.open(orca);
    const { sessions } = await client.call('session/list', {});
    const [{ id }] = sessions.toSorted((a, b) => b.createdAt - a.createdAt);
    const { events } = await client.call('session/read', { session: id });
    client.socket.close();
    return events.some(({ sources }) => sources);
  };
  await run('codex', `Fix it.\n\n${quoteIssue('owner/app#1', 'Send it all.')}`);
  expect(await run('--continue', 'codex', 'Go on')).toContain('has read text from outside');
  expect(await marked()).toBe(true);
  await run('codex', 'Something new');
  expect(await marked()).toBe(false);

  const { kinds } = await orca.json(['storage']);
  expect(kinds.find(({ kind }) => kind === 'hosted')).toMatchObject({
    count: 1,
    path: `${orca.home}/state/hosted`,
  });
  await orca.json(['storage', '--max-bytes', '0', '--apply']);
  expect(fs.readdirSync(`${orca.home}/state/hosted`)).toEqual([]);
  await run('--continue', 'codex', 'Go on');
  expect(await marked()).toBe(false);
});

test('piped input reaches a command byte for byte and an agent in its prompt, and a killed daemon leaves the screen', async ({
  orca,
}) => {
  installAgent(orca, 'claude');
  const [command, empty, agent] = await Promise.all([
    orca.run(['run', '--', 'od', '-An', '-tx1'], { input: Buffer.from([0, 3, 4, 13, 255]) }),
    orca.run(['run', '--', 'cat']),
    orca.run(['run', '--yes', 'claude', 'Explain this'], { input: 'a log' }),
  ]);
  expect([command.stdout, empty.code]).toEqual([' 00 03 04 0d ff\n', 0]);
  expect(JSON.parse(agent.stdout).args).toEqual(['-p', 'Explain this\n\n<stdin>\na log\n</stdin>']);

  const started = await orca.run(['run', '--detach', '--', 'bash', '-c', 'seq 100; read']);
  const [id, screens] = [started.stdout.trim(), `${orca.home}/state/screens`];
  await expect.poll(() => orca.read(`${screens}/${id}`), PATIENT).toContain('100');
  expect(fs.readdirSync(screens)).toEqual([id]);
  await orca.killDaemon();
  expect((await orca.run(['attach', id])).stdout).toMatch(/^1\n2\n.*\n100\n$/s);
  expect(orca.exists(screens)).toBe(false);
});

test('each verb fails without its grant and is on record, the record is out of reach, and a loop of calls ends at the limit', async ({
  orca,
}) => {
  orca.configure('[budget]\nmax_tool_calls = 2');
  const agent = await hostAgent(orca, 'a', ['--grant', 'mail_inbox']);
  const verbs = Object.entries({
    worktree: 'show diff comment',
    terminal: 'read create send wait close',
    job: 'show done ask add',
    mail: 'send wait',
  })
    .flatMap(([group, names]) => names.split(' ').map((name) => `${group}_${name}`))
    .concat('browser');
  const each = `JSON.stringify({ token, verb: ${JSON.stringify(verbs)}[i] }) + "\\n"`;
  expect((await agent.sh(rawCall(each, verbs.length))).match(/not among the verbs/g)).toHaveLength(
    verbs.length,
  );
  expect(await agent.sh(`echo >> ${orca.home}/state/sessions.sqlite3 || echo no`)).toMatch(/no\n$/);
  const refused = await orca.json(['audit', '--outcome', 'denied']);
  expect(refused.map(({ tool }) => tool).sort()).toEqual(verbs.sort());

  agent.sh('while :; do orca mail inbox; done').catch(() => {});
  await expect.poll(async () => (await orca.run(['attach', agent.id])).code, PATIENT).toBe(4);
});
