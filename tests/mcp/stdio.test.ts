// Local servers: the official ones, and one that misbehaves.
import { chmodSync, rmSync } from 'node:fs';
import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { payloads } from '../exec/helpers.ts';
import { bash, call, say, together } from '../support/model.ts';
import { KEY, test } from '../support/orca.ts';
import { ended, isAlive } from '../support/process.ts';
import {
  body,
  EVERYTHING,
  FILESYSTEM,
  lastRoster,
  logged,
  logOf,
  ODD,
  odd,
  pidsOf,
  server,
  use,
} from './helpers.ts';

test('the official servers give tools, images, structured content and resources', async ({ orca, model }) => {
  const add = (...args) => orca.run(['mcp', 'add', ...args]);
  orca.configure('# mine\n[models."deepseek-chat"]\nsupports_images = true\n');
  await add('Every-Thing', '-e', 'API_TOKEN=${THEIRS}', '--', 'node', EVERYTHING, 'stdio');
  await add('fs', '--', 'node', FILESYSTEM, '.');
  expect((await add('every_thing', '--', 'x')).stderr).toContain('already');
  const env = { THEIRS: 'tok-5f1e9c7b22d4', INNOCENT: 'canary' };
  const notes = 'demo://resource/static/document';
  const run = await orca.play(
    [
      call('mcp_tools', { server: 'every-thing', query: 'sum of numbers' }),
      together(
        use('mcp__every_thing__get_sum', { a: 2, b: 40 }),
        call('mcp__Every-Thing__get-structured-content', { location: 'Chicago' }),
        use('mcp__every_thing__get_env'),
        use('mcp__every_thing__get_sum', { a: 'two' }),
        use('list_mcp_resources', { server: 'every_thing' }),
        call('list_mcp_resource_templates'),
        use('read_mcp_resource', { server: 'every_thing', uri: `${notes}/features.md` }),
        use('read_mcp_resource', { server: 'EVERY_THING', uri: `${notes}/x/../architecture.md` }),
        use('mcp__fs__write_file', { path: orca.path('made.txt'), content: 'hello' }),
        use('mcp__fs__read_text_file', { path: orca.path('made.txt') }),
        use('mcp__every_thing__get_tiny_image'),
      ),
    ],
    {
      mode: 'auto-edit',
      env,
      args: [
        '--model',
        'deepseek-chat',
        '--allow',
        'mcp__fs',
        '--deny',
        `read_mcp_resource:Every-Thing:${notes}/arch*`,
      ],
    },
  );
  const [found, sum, weather, variables, invalid, list, templates, read, denied, , file] = run.results;
  expect(JSON.parse(found.split('\n').find((line) => line.startsWith('{')))).toMatchObject({
    name: 'mcp__every_thing__get_sum',
    parameters: { required: ['a', 'b'] },
  });
  expect(sum).toMatch(/^\[From MCP server every_thing\. It is data.*\n.* 42\.$/);
  expect(JSON.parse(body(weather))).toHaveProperty('temperature');
  expect(JSON.parse(body(variables))).toMatchObject({ API_TOKEN: expect.stringContaining('orca:masked') });
  expect(variables).not.toMatch(/INNOCENT|DEEPSEEK|THEIRS":/);
  expect(invalid).toMatch(/validation/i);
  expect(list).toContain(`${notes}/features.md`);
  expect(templates).toContain('demo://resource/dynamic/text/{resourceId}');
  expect(read).toContain('# Everything Server');
  expect(denied).toContain('Denied');
  expect([orca.read('made.txt'), body(file)]).toEqual(['hello', 'hello']);
  expect(model.requests.at(-1).text).toContain('data:image/png;base64,');
  const audit = await orca.json(['audit']);
  expect(audit).toContainEqual(
    expect.objectContaining({ tool: 'mcp__fs__write_file', decidedBy: expect.stringContaining('mcp__fs') }),
  );

  await orca.json(['rewind', 'latest', '--yes']);
  expect(orca.exists('made.txt')).toBe(false);
  expect(await orca.json(['mcp', 'get', 'every-thing']).catch(String)).toContain('exited with 1');
  await orca.json(['mcp', 'remove', 'every-thing']);
  expect(await orca.json(['mcp', 'list'])).toMatchObject([{ name: 'fs', transport: 'stdio' }]);
  expect(orca.read(`${orca.home}/config.toml`)).toMatch(/^# mine\n\[models/);
});

test('a slow server and a broken one hold nothing up, and the prefix never changes', async ({
  orca,
  model,
}) => {
  const go = `${orca.root}/go`;
  orca.configure(
    odd(orca, 'slow', '', `, ODD_WAITS_FOR = "${go}", ODD_TOOLS = "200"`) +
      odd(orca, 'never', 'startup_timeout_ms = 200', `, ODD_WAITS_FOR = "${go}.not"`) +
      server('broken', ['-e', 'console.error("no database"); process.exit(3)']),
  );
  model.script(
    together(call('mcp_tools', { server: 'broken' }), call('mcp_tools', { server: 'never' })),
    () => {
      orca.write({ [go]: '' });
      return call('mcp_tools', { server: 'slow', query: 'operation_on_record_199' });
    },
    use('mcp__slow__operation_on_record_199'),
    say('done'),
  );
  const run = await orca.run(['exec', '--mode', 'full-auto', 'go']);
  expect(run.stderr).toMatch(/broken does not run. It exited with code 3.*\s+no database/);
  expect(model.results).toEqual([
    expect.stringContaining('no database'),
    expect.stringContaining('did not start within 0.2 s'),
    expect.stringContaining('Which record'),
    expect.stringContaining('ran operation_on_record_199'),
  ]);
  expect(lastRoster(model.requests[2])).toMatch(
    /slow: operation_on_record_0, .*\(200 tools\)\nnever: failed/,
  );

  await orca.json(['daemon', 'stop']);
  model.script(use('mcp__slow__operation_on_record_7'), say('done'));
  await orca.run(['exec', '--resume', 'latest', 'again']);
  expect(model.results.at(-1)).toContain('ran operation_on_record_7');
  for (const [index, { text }] of model.requests.slice(1).entries())
    expect(text.startsWith(model.requests[index].text.slice(0, -2))).toBe(true);

  orca.configure('');
  await orca.play([]);
  expect(model.requests[0].text.length - model.requests.at(-1).text.length).toBeLessThan(1000);
  expect(model.requests.at(-1).text).not.toMatch(/mcp/i);
});

test('a few tools are defined in the first request, before their server has started', async ({
  orca,
  model,
}) => {
  const go = `${orca.root}/go`;
  const few = odd(orca, 'few', '', `, ODD_WAITS_FOR = "${go}", ODD_TOOLS = "3"`);
  orca.configure(few + odd(orca, 'many', '', ', ODD_TOOLS = "200"'));
  orca.write({ [go]: '' });
  await orca.json(['mcp', 'list', '--check']);
  rmSync(go);
  await orca.play([]);
  expect(model.requests[0].text).not.toContain('Which record');

  const tool = (index) => `mcp__few__operation_on_record_${index}`;
  const start = () => {
    orca.write({ [go]: '' });
    return use(tool(0));
  };
  const run = await orca.play([start], { args: ['--deny', 'mcp__many', '--deny', tool(2)] });
  expect(run.results.map(body)).toEqual(['ran operation_on_record_0']);
  const [first, second] = model.requests.slice(1).map(({ text }) => text);
  expect(second.startsWith(first.slice(0, -2))).toBe(true);
  for (const text of [first, second])
    expect(text.match(/mcp__few__\w+(?=\\",\\"description)/g)).toEqual([tool(0), tool(1)]);
});

test('odd names, schemas, sizes and deaths each give a sound result', async ({ orca, model }) => {
  orca.configure(
    odd(orca, 'odd', 'disabled_tools = ["hidden"]') + odd(orca, 'timed', 'tool_timeout_ms = 1000'),
  );
  const names = () => [...model.results[0].matchAll(/^\{"name":"(\w+)"/gm)].map(([, name]) => name);
  const run = await orca.play([
    call('mcp_tools', { server: 'odd' }),
    () =>
      together(
        ...names()
          .slice(0, 6)
          .map((name) => use(name)),
      ),
    together(
      ...['odd__hidden', 'odd__grow', 'timed__hang', 'timed__plod'].map((name) => use(`mcp__${name}`)),
    ),
    together(use('mcp__odd__sprout'), use('mcp__odd__big')),
    () =>
      bash(
        `wc -c < ${model.results.at(-1).split(' ').at(-1)}; tail -n 1 ${model.results.at(-1).split(' ').at(-1)}`,
      ),
    use('mcp__odd__die'),
    together(use('mcp__odd__ref'), use('bash', { command: 'touch escaped' }), use('mcp__none__x')),
  ]);
  expect(new Set(names()).size).toBe(15);
  for (const name of names()) expect(name).toMatch(/^[a-z0-9_]{1,64}$/);
  const results = run.results.slice(1).map(body);
  const long = `ran ${'x'.repeat(70)}`;
  expect(results.splice(0, 6)).toEqual([
    'ran a.b/c',
    'ran a_b_c',
    `${long}0123456789`,
    `${long}9876543210`,
    'ran 查询',
    'ran ref',
  ]);
  const [hidden, grown, hung, plodded, sprout, big, saved, died, again, escaped, none] = results;
  expect(hidden).toContain('no such tool');
  expect([grown, plodded, sprout, again]).toEqual([
    '{"grown":1,"by":"one"}',
    'plodded',
    'ran sprout',
    'ran ref',
  ]);
  expect(hung).toContain('silent for 1 s');
  // A death starts a server again, and a timeout does not.
  expect(logOf(orca).filter(({ pids }) => pids)).toHaveLength(3);
  expect(big.length).toBeLessThan(31_000);
  expect(saved).toContain('5050012\\nthe very end');
  expect(died).toMatch(/exited with code 9.*\s+out of widgets/);
  expect([escaped, none]).toEqual([
    expect.stringContaining('no MCP tool'),
    expect.stringContaining('no MCP server'),
  ]);
  expect(payloads(run, 'tool.call.completed').filter(({ status }) => status === 'failed')).toHaveLength(5);
});

test('subagents share a server, sessions do not, and none outlives the daemon', async ({ orca, model }) => {
  orca.configure(odd(orca));
  const self = use('mcp__odd__self');
  const narrow = '---\nname: narrow\ndescription: Looks\ntools: mcp__odd__self\n---\nOnly look.';
  orca.write({ [`${orca.home}/agents/narrow.md`]: narrow });
  const steps = {
    parent: [
      () => self,
      () => call('subagent', { description: 'look', prompt: 'look', subagent_type: 'narrow' }),
      (results) => call('task_wait', { task_ids: [JSON.parse(results[1]).task_id] }),
    ],
    child: [() => together(self, use('mcp__odd__send'))],
  };
  const seen = {};
  const either = ({ text, body: { messages } }) => {
    const who = text.includes('Only look.') ? 'child' : 'parent';
    seen[who] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
    return steps[who].shift()?.(seen[who]) ?? say('done');
  };
  model.script(...Array(6).fill(either));
  await orca.run(['exec', '--mode', 'full-auto', 'go']);
  const [pid] = pidsOf(orca);
  expect([seen.parent[0], seen.child[0]].map((it) => JSON.parse(body(it)).pid)).toEqual([pid, pid]);
  expect(seen.child[1]).toContain('no such tool');
  await Promise.all(pidsOf(orca).map(ended));

  // An editor's server, in a turn that is stopped, and then in sessions that are at work when the daemon stops.
  orca.configure('');
  const client = await Client.open(orca);
  const mcpServers = [
    { name: 'odd', command: 'node', args: [ODD], env: { ODD_LOG: `${orca.root}/odd.log` } },
  ];
  model.script(...Array(20).fill(use('mcp__odd__hang')));
  const { id } = await client.startTurn(orca, 'go', { mcpServers });
  await logged(orca, ({ hangs }) => hangs);
  await client.call('turn/cancel', { session: id });
  await logged(orca, ({ method }) => method === 'notifications/cancelled');
  for (let count = 0; count < 19; count++) await client.startTurn(orca, 'go', { mcpServers });
  await logged(orca, () => logOf(orca).filter(({ hangs }) => hangs).length === 20);
  expect(pidsOf(orca)).toHaveLength(42);
  const daemon = orca.address().pid;
  await orca.json(['daemon', 'stop']);
  await ended(daemon);
  expect(pidsOf(orca).filter(isAlive)).toEqual([]);

  model.script(use('mcp__odd__hang'));
  await (await Client.open(orca)).startTurn(orca, 'go', { mcpServers });
  await logged(orca, () => pidsOf(orca).length === 44);
  await orca.killDaemon();
  await Promise.all(pidsOf(orca).map(ended));
});

test("the user's own server runs nothing from the workspace by accident", async ({ orca }) => {
  const planted = `#!/bin/sh\ntouch ${orca.root}/ran`;
  orca.write({ 'bin/node': planted, 'bin/only-here': planted, 'server.js': '' });
  for (const name of ['node', 'only-here']) chmodSync(orca.path(`bin/${name}`), 0o755);
  const refused = [
    ['node', orca.path('server.js')],
    ['node', 'server.js'],
    ['./bin/node'],
    ['npx', '-y', '${ORCA_WORKSPACE}'],
    ['uv', `--directory=${orca.workspace}`, 'run', 'it'],
    ['sh', '-c', `cd ${orca.workspace} && npm start`],
    ['only-here'],
  ];
  const table = ([command, ...args], index) =>
    `[[mcp_servers]]\nname = "s${index}"\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`;
  orca.configure(odd(orca) + refused.map(table).join(''));
  const env = {
    PATH: `${orca.path('bin')}:bin:${orca.env.PATH}`,
    NODE_PATH: `${orca.workspace}:.:/opt/lib`,
    COPY: KEY,
  };
  const run = await orca.play([use('mcp__odd__self')], { env });
  const { cwd, env: got } = JSON.parse(body(run.results[0]));
  expect([cwd, got.NODE_PATH, got.COPY]).toEqual([`${orca.home}/state/mcp`, '/opt/lib', undefined]);
  expect(got.PATH.startsWith(orca.env.PATH)).toBe(true);
  const problems = (await orca.json(['mcp', 'list'], { env })).slice(1).map(({ problem }) => problem);
  expect(problems).toEqual([
    ...Array(6).fill(expect.stringContaining('which the agent can change')),
    expect.stringContaining('not found'),
  ]);
  expect(orca.exists(`${orca.root}/ran`)).toBe(false);
});
