// What a release has stored opens, whole, in every later one.
import fs from 'node:fs';
import Database from 'better-sqlite3';
import { expect } from 'vitest';
import { say } from '../support/model.ts';
import { test } from '../support/orca.ts';

test('a store of format 1 is read whole, and its session goes on', async ({ orca, model }) => {
  fs.mkdirSync(`${orca.home}/state`, { recursive: true });
  const database = new Database(`${orca.home}/state/sessions.sqlite3`);
  database.exec(fs.readFileSync(new URL('released/format-1.sql', import.meta.url), 'utf8'));
  // The session's folder and model server become this test's.
  for (const [old, current] of [
    ['/tmp/orca-test-ba83XV/app', orca.workspace],
    ['http://127.0.0.1:33973', model.url],
  ]) {
    const move = (table, column) =>
      database.prepare(`UPDATE ${table} SET ${column} = replace(${column}, ?, ?)`).run(old, current);
    move('events', 'event');
    move('sessions', 'view');
    move('sessions', 'workspace');
  }
  database.close();

  const [session, ...others] = await orca.json(['sessions']);
  expect([session, others]).toMatchObject([{ title: 'go', turns: 2, lastSeq: 53 }, []]);
  expect(await orca.json(['audit', 'verify'])).toMatchObject({ intact: true, entries: 15 });
  expect((await orca.json(['usage', '--since', 'all'])).total).toMatchObject({ requests: 10 });
  expect((await orca.json(['storage'])).kinds).toContainEqual(
    expect.objectContaining({ kind: 'blobs', count: 1 }),
  );

  model.script(say('Still here.'));
  const run = await orca.run(['exec', '--resume', session.id, 'And now?']);
  expect(run).toMatchObject({ code: 0, stdout: 'Still here.\n' });
  expect(run.stderr).not.toContain('orca:');
  const { messages } = model.requests[0].body;
  expect(messages.filter(({ role }) => role === 'tool')).toHaveLength(7);
  for (const kept of ['edited a.txt', 'forbids `rm a.txt`', 'café ☕', 'Again done.'])
    expect(JSON.stringify(messages)).toContain(kept);
});
