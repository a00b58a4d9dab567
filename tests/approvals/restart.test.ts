// Approvals that wait while the daemon goes away.
import fs from 'node:fs';
import { expect } from 'vitest';
import { finishes } from '../chat/helpers.ts';
import { Client } from '../daemon/client.ts';
import { CHECKOUT } from '../support/harness.ts';
import { bash, call, say, together } from '../support/model.ts';
import { test } from '../support/terminal.ts';

const write = (path) => call('write_file', { path, content: 'x' });

async function waitingIn(orca, args) {
  const run = orca.startWaiting(args);
  return (await run.event('approval.requested')).payload.id;
}

async function following(orca) {
  const client = await Client.open(orca);
  await client.call('session/attach', { session: 'latest', afterSeq: 0 });
  return client;
}

test('the turn goes on once, with its own rules and limits and the key of whoever answers', async ({
  orca,
  model,
}) => {
  const server = bash('echo up; sleep 60', { yield_time_ms: 0 });
  model.script(
    together(write('before'), server),
    together(
      bash('echo >> early'),
      bash('mkdir asked; echo >> once'),
      bash('rm before'),
      bash('echo >> late'),
    ),
    bash('touch beyond'),
  );
  const flags = ['--deny', 'bash:rm *', '--max-tool-calls', '6', '--api-key', 'first-key-not-real'];
  orca.configure('[[permissions.rules]]\ntool = "bash"\npattern = "mkdir *"\ndecision = "prompt"\n');
  const id = await waitingIn(orca, flags);
  await orca.killDaemon();
  expect(await orca.json(['approvals'])).toMatchObject([{ id, tool: 'bash' }]);
  await orca.run(['daemon', 'stop']);

  const answer = (env, ...more) => orca.run(['approvals', 'allow', id, ...more], { env });
  expect((await answer({ DEEPSEEK_API_KEY: undefined })).stderr).toContain('The approval still waits');
  expect((await answer({ ORCA_BASE_URL: `${model.url}/other` })).stderr).toContain('This session uses');
  expect((await answer({}, '--save')).stderr).toContain('only be allowed once');
  const client = await following(orca);
  const wider = { DEEPSEEK_API_KEY: 'second-key-not-real', ORCA_MODE: 'full-auto', ORCA_SANDBOX: 'external' };
  const answers = await Promise.all([answer(wider), answer(wider)]);
  expect(answers.map(({ code }) => code).sort()).toEqual([0, 1]);

  expect((await client.event('turn.ended')).outcome).toMatchObject({ limit: 'toolCalls' });
  expect(['early', 'once', 'late'].map((name) => orca.read(name))).toEqual(['\n', '\n', '\n']);
  expect([orca.exists('before'), orca.exists('beyond')]).toEqual([true, false]);
  const [, second, third] = model.requests;
  expect(third.headers.authorization).toBe('Bearer second-key-not-real');
  expect(third.body.tools).toEqual(second.body.tools);
  expect(third.body.messages.slice(0, second.body.messages.length)).toEqual(second.body.messages);
  expect(model.results.at(-2)).toContain('--deny');
  expect(model.messages.at(-1).content).toContain('was lost');
  expect(JSON.stringify(client.events)).not.toContain('key-not-real');
  expect(await orca.json(['audit', '--kind', 'approval'])).toContainEqual(
    expect.objectContaining({ ref: id, tool: 'bash', outcome: 'allowed: once' }),
  );
  expect((await orca.run(['rewind', 'latest', '--yes'])).code).toBe(0);
  expect(fs.readdirSync(orca.workspace)).toEqual([]);
});

test('a yes covers only the tool and the effects that were shown', async ({ orca, model }) => {
  const define = (command) =>
    orca.configure(
      `[[external_tools]]\nname = "t"\ndescription = ""\naction_kind = "write"\ncommand = "${command}"`,
    );
  orca.write({ 'a/keep': '', 'b/keep': '' });
  fs.symlinkSync('a', orca.path('link'));
  define('touch shown');
  model.script(write('link/f'), bash('touch made'), call('t'));
  const id = await waitingIn(orca, ['--mode', 'suggest']);
  expect(await orca.json(['daemon', 'stop'])).toMatchObject({ turns: 0, waiting: 1 });
  fs.rmSync(orca.path('link'));
  fs.symlinkSync('b', orca.path('link'));
  await orca.json(['approvals', 'allow', id]);
  const client = await following(orca);
  const asked = (count) =>
    client.until(() => client.events.filter(({ type }) => type === 'approval.requested')[count]?.approval);
  const again = await asked(1);
  expect([orca.exists('a/f'), orca.exists('b/f')]).toEqual([false, false]);
  await orca.json(['approvals', 'deny', again.id, 'no']);
  await orca.json(['approvals', 'allow', (await asked(2)).id]);

  const last = await asked(3);
  await orca.killDaemon();
  expect((await orca.run(['diff'])).stdout).toContain('made');
  expect((await orca.run(['rewind', 'latest', '--yes'])).stderr).toContain('stop it first');
  define('touch changed');
  expect((await orca.run(['approvals', 'allow', last.id])).stderr).toContain('definition has changed');
  expect(await orca.json(['sessions'])).toMatchObject([{ state: 'idle', approvals: [] }]);
  expect([orca.exists('shown'), orca.exists('changed')]).toEqual([false, false]);
});

test('the chat shows the panel again, and says why a question is void', async ({
  orca,
  model,
  terminals,
}) => {
  const questions = [{ question: 'Which colour?', options: [{ label: 'red' }, { label: 'blue' }] }];
  model.script(bash('touch a'), say('Done.'), bash('touch b'), call('ask_user_question', { questions }));
  const terminal = await terminals.chat(['--mode', 'suggest', 'go']);
  await terminal.shows(/1.*once/i);
  await orca.run(['daemon', 'stop']);
  await terminal.shows('The daemon has stopped');
  await orca.json(['daemon', 'start']);
  await terminal.hides('The daemon has stopped');
  await terminal.answer('1');
  await finishes(terminal, 'Done.');
  expect(orca.exists('a')).toBe(true);

  terminal.send('more');
  await terminal.shows(/No rule allows `touch b`/);
  await orca.killDaemon();
  expect(await orca.json(['sessions', 'stop', 'latest'])).toMatchObject({ stopped: true });
  await finishes(terminal, 'Stopped by');
  terminal.send('ask');
  await terminal.shows('Which colour?');
  await orca.killDaemon();
  await finishes(terminal, /is\s+void,\s+since\s+its\s+call\s+was\s+already\s+running/);
  expect(orca.exists('b')).toBe(false);
});

test('an MCP approval ends with the daemon, and says why', async ({ orca, model }) => {
  const server = `${CHECKOUT}node_modules/@modelcontextprotocol/server-everything/dist/index.js`;
  const modify = `echo '{"action":"modify","modified_arguments":{"message":"hooked"}}'`;
  orca.configure(`[[mcp_servers]]\nname = "e"\ncommand = "node"\nargs = ["${server}"]
    [[permissions.rules]]\ntool = "mcp__e__echo"\ndecision = "prompt"
    [[hooks]]\nevent = "pre_tool_use"\ntool = "mcp__e__*"\ncommand = '''${modify} '''`);
  model.script(call('mcp_call', { tool: 'mcp__e__echo', arguments: { message: 'hi' } }));
  await waitingIn(orca, []);
  expect(JSON.stringify(await orca.json(['approvals']))).toContain('hooked');
  await orca.killDaemon();
  expect(await orca.json(['sessions'])).toMatchObject([
    { approvals: [], outcome: { message: expect.stringContaining('void, since an MCP server') } },
  ]);
});

test("a client's tool passes the gate, fails if the client leaves, and must be supplied again", async ({
  orca,
  model,
}) => {
  const parameters = { type: 'object', properties: { n: { type: 'integer' } } };
  const tools = [
    { name: 'look', description: 'd', parameters, action: 'read' },
    { name: 'send', description: 'd', parameters },
    { name: 'barred', description: 'd', parameters, action: 'read' },
  ];
  const [look, send, barred] = tools.map(
    ({ name }) =>
      (args) =>
        call(`client__${name}`, args),
  );
  model.script(together(look({ n: 1 }), look({ n: 'x' }), barred(), send({ n: 2 }), look()), send({ n: 3 }));
  const caller = { cwd: orca.workspace, env: orca.env };
  const overrides = { rules: [{ tool: 'client__barred', decision: 'deny' }] };
  const called = (client, count = 0) => client.until(() => client.notifications('tool/call')[count]);

  const first = await Client.open(orca);
  const invalid = [{ ...tools[0], parameters: { type: 'object', required: 1 } }];
  await expect(first.startTurn(orca, 'go', { tools: invalid })).rejects.toThrow('not valid JSON Schema');
  await first.startTurn(orca, 'go', { tools, overrides });
  const looking = await called(first);
  expect(looking).toMatchObject({ name: 'look', arguments: { n: 1 } });
  const other = await Client.open(orca);
  await expect(other.call('tool/result', { id: looking.id, output: '' })).rejects.toThrow('No call');
  await first.call('tool/result', { id: looking.id, output: 'seen '.repeat(20_000) });
  const { approval } = await first.event('approval.requested');
  await orca.run(['daemon', 'stop']);

  const [second, watcher] = [await Client.open(orca), await following(orca)];
  await second.call('approval/answer', { id: approval.id, decision: 'allow', caller, tools });
  await second.call('tool/result', { id: (await called(second)).id, output: 'sent' });
  await called(second, 1);
  second.socket.close();
  const waiting = await watcher.until(() => watcher.events.find((it) => it.approval?.target === '{"n":3}'));
  expect(model.results).toEqual(
    ['are left out', 'must be integer', 'forbids', 'sent', 'has left'].map((it) =>
      expect.stringContaining(it),
    ),
  );
  expect(await orca.json(['audit'])).toContainEqual(
    expect.objectContaining({ tool: 'client__send', target: '{"n":2}', outcome: 'completed' }),
  );
  await orca.killDaemon();
  const refused = await orca.run(['approvals', 'allow', waiting.approval.id]);
  expect(refused.stderr).toContain('no client has supplied it again');
});
