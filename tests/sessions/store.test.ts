import fs from 'node:fs';
import Database from 'better-sqlite3';
import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { closing, JSONL, spoken } from '../exec/helpers.ts';
import { bash, call, say } from '../support/model.ts';
import { KEY, test } from '../support/orca.ts';
import { storedText } from '../support/stored.ts';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const storeOf = (orca) => `${orca.home}/state/sessions.sqlite3`;

async function tamper(orca, sql) {
  await orca.json(['daemon', 'stop']);
  new Database(storeOf(orca)).exec(sql).close();
}

test('sessions are listed, shown and exported', async ({ orca }) => {
  expect((await orca.run(['sessions'])).stdout).toBe('No sessions yet.\n');
  for (const command of ['show', 'fork', 'stop', 'rm'])
    expect((await orca.run(['sessions', command, ''])).stderr).toContain('The session id is empty');
  orca.write({ 'a.png': Buffer.from(PNG, 'base64') });
  const id = closing(await orca.play([call('read_file', { path: 'a.png' })])).session_id;
  await orca.play([], { cwd: orca.root });

  expect((await orca.run(['sessions', 'list', '--here'])).stdout).toMatch(
    new RegExp(`^ID +UPDATED.*\n${id.slice(0, 8)} .* ago +success +\\$[\\d.]+ +${orca.workspace} +go\n$`),
  );
  expect((await orca.run(['sessions', 'show', id])).stdout).toMatch(
    /user\n {2}go\n> read_file a.png\n.*done\n$/s,
  );
  const whole = await orca.json(['sessions', 'export', id]);
  expect(whole.events.map(({ seq }) => seq)).toEqual(Array.from(whole.events, (_, at) => at + 1));
  expect(whole).toMatchObject({ session: { id, lastSeq: whole.events.length }, blobs: [{ base64: PNG }] });
  expect((await orca.run(['sessions', 'export', id])).events).toEqual([
    { session: whole.session },
    ...whole.events.map((event) => ({ event })),
    ...whole.blobs,
  ]);
});

test('a long list pages, and an ambiguous prefix is refused', async ({ orca }) => {
  await orca.play([]);
  const client = await Client.open(orca);
  for (let copies = 0; copies < 120; copies++) await client.call('session/fork', { session: 'latest' });
  const ids = (await orca.json(['sessions'])).map(({ id }) => id);
  expect(new Set(ids).size).toBe(121);
  const { stdout, stderr } = await orca.run(['sessions']);
  expect([stdout.split('\n').length, stderr]).toEqual([22, expect.stringContaining('--limit')]);
  const shared = ids.map(([first]) => first).find((first, at, all) => all.indexOf(first) < at);
  expect((await orca.run(['sessions', 'rm', shared])).stderr).toContain('Several sessions');
});

test('keys, runs without history and removed sessions are in no file', async ({ orca, model }) => {
  model.script(say('ok'));
  const unsaved = await orca.run([...JSONL, '--no-history', 'canary-unsaved']);
  expect(closing(unsaved)).not.toHaveProperty('session_id');
  // Only in the output: the audit trail keeps the command itself.
  orca.write({ word: 'canary-removed' });
  const big = bash('yes $(cat word) | head -c 70000', { max_output_tokens: 20_000 });
  const id = closing(await orca.play([big])).session_id;
  expect(storedText(orca)).toContain('canary-removed');
  expect(storedText(orca)).not.toContain(KEY);

  expect(await orca.run(['sessions', 'rm', 'nope', id])).toMatchObject({
    code: 1,
    stdout: `Removed ${id}.\n`,
  });
  expect(await orca.json(['sessions'])).toEqual([]);
  expect(storedText(orca).match(/canary-\w+/)).toBe(null);
});

test('a session cannot be removed while it is being copied', async ({ orca }) => {
  const steps = Array.from({ length: 100 }, () => call('task_list'));
  const session = closing(await orca.play(steps)).session_id;
  const client = await Client.open(orca);
  const [fork] = await Promise.allSettled(
    ['fork', 'remove'].map((it) => client.call(`session/${it}`, { session })),
  );
  const copy = await orca.json(['sessions', 'show', fork.value.session.id]);
  expect(copy.events).toHaveLength(fork.value.session.lastSeq);
});

test('an unreadable event or a missing blob costs only itself', async ({ orca, model }) => {
  const big = bash('seq 12000', { max_output_tokens: 20_000 });
  model.script(big, bash('echo damaged'), say('done'));
  const client = await Client.open(orca);
  await client.startTurn(orca, 'go', { images: [PNG] });
  await client.event('turn.ended');
  await tamper(
    orca,
    `DELETE FROM blobs; UPDATE sessions SET view = '{';
     UPDATE events SET event = '{"ty' WHERE event LIKE '%tool.completed%damaged%'`,
  );
  expect(await orca.json(['sessions'])).toMatchObject([{ title: 'go', outcome: { status: 'success' } }]);
  expect((await orca.run(['sessions', 'show', 'latest'])).stdout).toMatch(/cannot be read.*done/s);
  expect(await orca.run(['sessions', 'export', 'latest'])).toMatchObject({ code: 0 });

  const run = await orca.play([], { args: ['--continue'] });
  expect(run.code).toBe(0);
  expect(run.stderr).toMatch(/output of event \d+ is missing.*Event \d+ .* cannot be read.*An image/s);
  expect(run.results).toEqual(Array(2).fill(expect.stringContaining('missing')));
  expect(spoken(model)).toEqual(['go\n(The image is no longer available.)', 'done', 'go']);
});

test('a store that is damaged or too new is reported, and left as it is', async ({ orca }) => {
  await orca.play([]);
  await tamper(orca, 'PRAGMA user_version = 999');
  for (const message of ['written by a newer Orca', 'The file is damaged']) {
    const before = fs.readFileSync(storeOf(orca));
    expect(await orca.run(['exec', 'go'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    });
    expect(await orca.run(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
    expect(fs.readFileSync(storeOf(orca)).equals(before)).toBe(true);
    fs.writeFileSync(storeOf(orca), 'not a database'.repeat(100));
  }
});

test('a full disk fails the turn visibly, and the session resumes once there is room', async ({
  orca,
  model,
}) => {
  await orca.spawn('bash', ['-c', 'ulimit -f 1024; "$0" "$1" daemon start', process.execPath, orca.bin]).done;
  model.script(...Array.from({ length: 200 }, () => call('task_list')));
  const run = await orca.run([...JSONL, 'go']);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('The disk may be full') });
  expect(closing(run).terminal.failed.class).toBe('persistence');
  expect(await orca.json(['sessions'])).toMatchObject([{ state: 'idle', outcome: { status: 'failed' } }]);
  expect((await orca.run(['sessions', 'show', 'latest', '--follow'])).code).toBe(1);

  await orca.json(['daemon', 'stop']);
  expect((await orca.play([], { args: ['--continue'] })).code).toBe(0);
  expect(model.results).toHaveLength(model.messages.filter(({ tool_calls }) => tool_calls).length);
});
