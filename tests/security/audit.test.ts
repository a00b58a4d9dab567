import { createRequire } from 'node:module';
import { expect } from 'vitest';
import { commandPid, endless } from '../exec/helpers.ts';
import { allow, attended, unattended } from '../network/runs.ts';
import { internet, site } from '../network/servers.ts';
import { bash, hang } from '../support/model.ts';
import { CHECKOUT, test } from '../support/orca.ts';
import { isAlive } from '../support/process.ts';

const Database = createRequire(`${CHECKOUT}/packages/daemon/`)('better-sqlite3');

test('the trail says who asked for what, who decided and how it ended, and outlives the session', async ({
  orca,
}) => {
  await internet(orca);
  expect((await orca.run(['audit'])).stdout).toBe('No entries.\n');
  const steps = [bash('curl -s a.invalid b.invalid; exit 7'), bash(`rm x \x1b[2J ghp_${'Zq7'.repeat(12)}`)];
  const run = attended(orca, steps, [...allow('network:a.invalid'), '--deny', 'bash:rm *']);
  await run.answer('deny');
  await run.done;
  const [{ id }] = await orca.json(['sessions']);
  await orca.json(['sessions', 'rm', id]);
  orca.write({ '../other/a': '' });
  await unattended(orca, [bash('true')], ['--no-history', '--cwd', '../other']);

  const entries = await orca.json(['audit']);
  expect(
    entries.map(({ actor, tool, outcome, decidedBy }) =>
      [actor, tool, outcome, decidedBy.replace(/:\d+$/, '')].join(' | '),
    ),
  ).toEqual([
    'model | bash | started | mode auto-edit',
    'command | network | connected | rule "allow network a.invalid" (--allow)',
    'model | network | asked | ',
    'model | network | denied | client:approvals',
    'command | network | denied | client:approvals',
    'model | bash | failed: exit 7 | mode auto-edit',
    'model | bash | denied | rule "deny bash rm *" (--deny)',
    'model | bash | started | mode auto-edit',
    'model | bash | completed | mode auto-edit',
  ]);
  const filters = {
    [`--session ${id.slice(0, 8).toUpperCase()} --tool Bash`]: [1, 6, 7],
    '--here --limit 2': [6, 7],
    '--kind network --outcome denied': [5],
    '--search B.invalid --kind approval --since 1h': [3, 4],
    '--since 2999-01-01': [],
  };
  for (const [flags, ids] of Object.entries(filters))
    expect(
      (await orca.json(['audit', ...flags.split(' ')])).map((it) => it.id),
      flags,
    ).toEqual(ids);
  const { stdout } = await orca.run(['audit']);
  expect(stdout).toMatch(/Z {2}\w{8} {2}network +connected +a.invalid:80/);
  expect(stdout).not.toContain('\x1b');
  expect(JSON.stringify(entries)).not.toContain('Zq7');
  expect(await orca.run(['audit', '--since', 'yesterday'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('2h'),
  });
  expect(await orca.run(['audit', '--outcome', 'deined'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('denied'),
  });
});

test('a trail of many pages is listed whole and in order, from either end', async ({ orca }) => {
  await orca.json(['daemon', 'start']);
  const database = new Database(`${orca.home}/state/sessions.sqlite3`);
  database.exec(`WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 20001)
    INSERT INTO audit SELECT id, 0, '', '', 'call', '', '', 'bash', '', '', iif(id % 2000 = 1, 'denied', 'started'), '' FROM n`);
  database.close();
  const ids = async (...flags) => (await orca.json(['audit', ...flags])).map(({ id }) => id);
  const all = Array.from({ length: 20_001 }, (_, at) => at + 1);
  const denied = all.filter((id) => id % 2000 === 1);
  expect(await ids()).toEqual(all);
  expect(await ids('--limit', '1201')).toEqual(all.slice(-1201));
  expect(await ids('--outcome', 'Denied')).toEqual(denied);
  expect(await ids('--outcome', 'denied', '--limit', '99')).toEqual(denied);
});

test('verify finds an entry that was edited, removed or cut off', async ({ orca }) => {
  await unattended(orca, [bash('echo a'), bash('echo b')]);
  const { hash } = (await orca.json(['audit'])).at(-1);
  expect(JSON.parse((await orca.run(['audit', '--json', 'verify'])).stdout).intact).toBe(true);
  expect(await orca.run(['audit', 'verify'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(hash),
  });
  const database = new Database(`${orca.home}/state/sessions.sqlite3`);
  const damage = {
    'DELETE FROM audit WHERE id = 4': 'Entry 4 was removed',
    "UPDATE audit SET target = 'echo c' WHERE id = 3": 'Entry 3 was changed',
    'DELETE FROM audit WHERE id = 2': 'Entry 2 was removed',
    'DELETE FROM audit': 'Entry 1 was removed',
  };
  for (const [statement, problem] of Object.entries(damage)) {
    database.exec(statement);
    expect(await orca.run(['audit', 'verify'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(problem),
    });
  }
  database.close();
  await unattended(orca, [bash('echo a')]);
  expect((await orca.run(['audit', 'verify'])).code).toBe(1);
});

test('halt stops every turn, question and process tree', async ({ orca, model }) => {
  expect([(await orca.run(['halt'])).stdout, orca.address()]).toEqual(['Nothing was running.\n', undefined]);
  // A process in a sandbox has no pid that the test knows, but its connection ends with it.
  const witness = await site();
  const stubborn = `trap '' TERM; exec 3<>/dev/tcp/127.0.0.1/${witness.port}; setsid sleep 300 & sleep 300`;
  const connected = new Promise((resolve) => witness.server.on('connection', resolve));
  await unattended(
    orca,
    [bash(stubborn, { lifetime: 'workspace', yield_time_ms: 0 })],
    allow(`network:localhost:${witness.port}`),
  );
  const connection = await connected;
  const closed = new Promise((resolve) => connection.on('close', resolve));

  const start = (step, ...args) => {
    model.script(step);
    return orca.startWaiting(args);
  };
  const unconfined = start(endless("trap '' TERM"), '--mode', 'full-auto');
  const pid = await commandPid(unconfined);
  const asking = start(bash('curl -s a.invalid'));
  await asking.event('approval.requested');
  const thinking = start(hang());
  await model.request(5);

  expect(await orca.json(['halt'])).toEqual({ turns: 3, tasks: 3 });
  expect(isAlive(pid)).toBe(false);
  await closed;
  for (const run of [unconfined, asking, thinking]) expect((await run.done).code).toBe(130);
  expect(await orca.json(['approvals'])).toEqual([]);
  expect((await unattended(orca, [bash('true')], ['--continue'])).code).toBe(0);
});
