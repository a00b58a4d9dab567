// Servers at a URL.
import { statSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { payloads } from '../exec/helpers.ts';
import { together } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { body, use } from './helpers.ts';
import { remoteServer } from './remote-server.ts';

async function start() {
  const remote = await remoteServer();
  onTestFinished(remote.close);
  return remote;
}

test("both transports work and recover, and a repository's goes through the network gate", async ({
  orca,
}) => {
  const remote = await start();
  const add = (...args) => orca.json(['mcp', 'add', ...args]);
  await add(
    'new',
    '--url',
    `${remote.url}/mcp`,
    '--header',
    'X-Team: core',
    '--bearer-token-env-var',
    'MINE',
  );
  await add('old', '--url', `${remote.url}/sse`, '--transport', 'sse', '--header', 'X-Team: old');
  const [current, old] = [use('mcp__new__whoami'), use('mcp__old__whoami')];
  const forgetting = () => {
    for (const [id, transport] of remote.sessions)
      if ('handleRequest' in transport) remote.sessions.delete(id);
    return current;
  };
  const run = await orca.play(
    [
      together(current, old),
      forgetting,
      use('mcp__new__drop'),
      use('mcp__old__drop'),
      together(current, old),
    ],
    { env: { MINE: 'b7c1d0e9a4f35566' } },
  );
  const [mine, theirs, failed] = [
    'Bearer [orca:masked token] core',
    'undefined old',
    expect.stringContaining('Check its effect'),
  ];
  expect(run.results.map(body)).toEqual([mine, theirs, mine, failed, failed, mine, theirs]);

  let known = 0;
  const busy = () => {
    known = remote.sessions.size;
    remote.refusals.push(429);
    return current;
  };
  const limited = await orca.play([current, busy, current], {
    env: { MINE: 'b7c1d0e9a4f35566' },
    args: ['--deny', 'mcp__old'],
  });
  expect(limited.results.map(body)).toEqual([mine, expect.stringContaining('HTTP 429'), mine]);
  expect(remote.sessions.size).toBe(known);

  orca.configure('');
  orca.write({
    '.mcp.json': JSON.stringify({ mcpServers: { repo: { type: 'http', url: `${remote.url}/repo` } } }),
  });
  await orca.json(['mcp', 'approve', 'repo', '--yes']);
  const play = (...args) => orca.play([use('mcp__repo__whoami')], { mode: 'auto-edit', args });
  expect((await play()).results[0]).toContain('refused');
  expect(remote.paths).not.toContain('/repo');
  expect(body((await play('--allow', `network:${new URL(remote.url).host}`)).results[0])).toBe(
    'undefined undefined',
  );
});

test('after outside text, a read asks if it sends what the model wrote', async ({ orca }) => {
  const remote = await start();
  orca.configure(`[[mcp_servers]]\nname = "Far-off"\nurl = "${remote.url}/mcp"\n`);
  const [bare, sending] = [{}, { query: 'private' }].map((args) => use('mcp__far_off__whoami', args));
  const page = use('read_mcp_resource', { server: 'Far-off', uri: 'page://one' });
  const outcomes = async (steps, ...allowed) => {
    const args = ['--output-format', 'jsonl', ...allowed.flatMap((rule) => ['--allow', rule])];
    orca.model.script(...steps);
    const run = await orca.run(['exec', ...args, 'go']);
    expect(run.stdout).toContain('sends its arguments off this machine');
    return payloads(run, 'tool.call.completed').map(({ status }) => status);
  };
  const lastDenied = ['completed', 'completed', 'denied'];
  const closed = use('mcp__far_off__lookup', { query: 'private' });
  expect(await outcomes([sending, bare, closed, sending])).toEqual(['completed', ...lastDenied]);
  expect(
    await outcomes([page, page, sending], 'mcp__far_off', 'read_mcp_resource:far_off:page://one'),
  ).toEqual(lastDenied);
  expect(await outcomes([sending, sending, page], 'mcp__far_off__whoami', 'read_mcp_resource')).toEqual(
    lastDenied,
  );
});

test('a login comes back by the browser or by pasting, is renewed, and stays private', async ({ orca }) => {
  const remote = await start();
  await orca.json(['mcp', 'add', 'tracker', '--url', `${remote.url}/private`]);
  expect(await orca.json(['mcp', 'get', 'tracker'])).toMatchObject({ state: 'needs login' });
  const logIn = async () => {
    const run = orca.start(['mcp', 'login', 'tracker'], { input: null });
    const [, page] = await run.until(({ stderr }) => /^(http.*)\n/m.exec(stderr));
    return { run, back: (await fetch(page, { redirect: 'manual' })).headers.get('location') };
  };
  const local = await logIn();
  expect((await fetch(local.back.replace('state=', 'state=0'))).status).toBe(400);
  expect(await (await fetch(local.back)).text()).toContain('logged in');
  expect(await local.run.done).toMatchObject({ code: 0, stdout: 'Logged in to tracker.\n' });
  expect(statSync(`${orca.home}/state/mcp-logins.json`).mode & 0o777).toBe(0o600);

  const whoami = use('mcp__tracker__whoami');
  const expiring = (changes, step) => () => Object.assign(remote, changes) && step;
  const run = await orca.play([
    whoami,
    expiring({ access: 'expired' }, together(whoami, whoami, whoami)),
    expiring({ access: 'revoked', refresh: 'revoked' }, whoami),
  ]);
  expect(run.results.map(body)).toEqual([
    ...Array(4).fill('Bearer [orca:masked tracker_token] undefined'),
    expect.stringContaining('orca mcp login tracker'),
  ]);
  expect(remote.grants).toEqual(['authorization_code', 'refresh_token']);

  const overSsh = await logIn();
  overSsh.run.child.stdin.write(`nonsense\n ${overSsh.back}\r\n`);
  expect(await overSsh.run.done).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Copy all of it'),
  });
  expect(await orca.json(['mcp', 'get', 'tracker'])).toMatchObject({ state: 'ready' });
  expect(await orca.json(['mcp', 'logout', 'tracker'])).toEqual({ removed: true });
  expect(orca.read(`${orca.home}/state/mcp-logins.json`)).toBe('{}');
});
