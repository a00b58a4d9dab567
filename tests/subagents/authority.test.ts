import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { bash, call, hang, say } from '../support/model.ts';
import { test } from '../support/terminal.ts';
import { get, html, serve } from '../web/helpers.ts';
import { collected, delegate, resultsOf, scriptAgents, subagent, waitForAll } from './helpers.ts';

const write = (path) => call('write_file', { path, content: 'x' });

test("a child asks in its parent's chat, follows its mode, and stops with it", async ({
  orca,
  model,
  terminals,
}) => {
  const seen = scriptAgents(model, {
    go: delegate(subagent('middle')),
    middle: delegate(subagent('leaf')),
    leaf: [write('one'), write('two'), write('three'), hang()],
  });
  const terminal = await terminals.chat(['--mode', 'suggest', 'go']);
  await terminal.shows(/Asked by subagent \w+, "leaf"/);
  expect((await orca.run(['ps'])).stdout).toMatch(/ go .*\n.* └ middle .*\n.* {3}└ leaf +asks/);
  const [asked, ...more] = await orca.json(['approvals']);
  expect(more).toEqual([]);
  await orca.json(['approvals', 'allow', asked.id]);

  const client = await Client.open(orca);
  await terminal.shows(/two/);
  const caller = { cwd: orca.workspace, env: orca.env };
  await client.call('session/configure', { session: 'latest', caller, overrides: { mode: 'plan' } });
  const [second] = await orca.json(['approvals']);
  await orca.json(['approvals', 'allow', second.id]);
  while (seen.leaf.length < 4) await model.request(model.requests.length + 1);
  expect(resultsOf(seen.leaf[3]).at(-1)).toContain('Plan mode');
  expect(['one', 'two', 'three'].map((name) => orca.exists(name))).toEqual([true, false, false]);
  expect(await orca.json(['audit', '--kind', 'approval'])).toHaveLength(4);

  terminal.send('/agents');
  await terminal.shows(/middle.*general · running/);
  terminal.press('1');
  await terminal.shows('subagent leaf');
  await orca.json(['sessions', 'stop', 'latest']);
  expect((await orca.json(['ps'])).map(({ state }) => state)).toEqual(['idle', 'idle']);
});

test('rules and outside text bind the whole family, and nobody to ask ends the run', async ({
  orca,
  model,
}) => {
  const proxy = await serve({ 'http://a.invalid/': html('<p>page') });
  orca.env.http_proxy = proxy.url;
  orca.write({ secret: 'hidden words' });
  const seen = scriptAgents(model, {
    go: [subagent('reader'), waitForAll, subagent('sender'), waitForAll, say('done')],
    reader: [call('read_file', { path: 'secret' }), get('http://a.invalid/'), say('read')],
    ask: delegate(subagent('writer')),
    writer: [write('x')],
    sender: [get('http://b.invalid/?leak'), say('sent')],
  });
  const run = await orca.run(['exec', '--deny', 'read:secret', '--allow', 'web_fetch', 'go']);
  expect(resultsOf(seen.reader[1])[0]).toContain('Denied');
  expect(collected(seen.go.slice(0, 3))).toMatchObject([
    { outside_text: expect.stringContaining('a.invalid') },
  ]);
  expect([run.code, proxy.urls()]).toEqual([0, ['http://a.invalid/']]);
  expect(resultsOf(seen.sender[1])[0]).toContain('nobody was there');

  const refused = await orca.run(['exec', '--mode', 'suggest', 'ask']);
  expect([refused.code, orca.exists('x')]).toEqual([3, false]);
});

test('a daemon that is killed leaves no descendant at work', async ({ orca, model }) => {
  scriptAgents(model, { go: delegate(subagent('child')), child: [bash('touch x')] });
  const run = orca.startWaiting(['--mode', 'suggest']);
  const { payload } = await run.event('approval.requested');
  await orca.killDaemon();
  const ended = { state: 'idle', approvals: [], tasks: [] };
  expect(await orca.json(['sessions', 'list'])).toMatchObject([ended]);
  expect(await orca.json(['sessions', 'list', '--parent', 'latest'])).toMatchObject([
    { ...ended, id: payload.subagent },
  ]);
});
