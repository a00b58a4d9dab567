import { once } from 'node:events';
import fs from 'node:fs';
import { expect } from 'vitest';
import { METHODS, NOTIFICATIONS } from '../../packages/protocol/src/methods.ts';
import { PAGE, withReference } from '../../scripts/protocol-reference.ts';
import { held } from '../exec/helpers.ts';
import { bash, call, chunk, raw, say, sse, startStream, USAGE } from '../support/model.ts';
import { CHECKOUT, test } from '../support/orca.ts';
import { ended } from '../support/process.ts';
import { Client } from './client.ts';

const page = fs.readFileSync(PAGE, 'utf8');
const seqs = (events) => events.map(({ seq }) => seq);
const upTo = (last) => Array.from({ length: last }, (_, at) => at + 1);

test('the reference is current; `npm run docs` rewrites it', () => {
  expect(page).toBe(withReference(page));
});

test('the client in the docs runs a turn', async ({ orca, model }) => {
  orca.write({ '../client.mjs': /```js\n(.*?)```/s.exec(page)[1] });
  fs.symlinkSync(`${CHECKOUT}/node_modules`, `${orca.root}/node_modules`);
  await orca.json(['daemon', 'start']);
  model.script(say(['Hel', 'lo.']));
  const run = await orca.spawn(process.execPath, ['../client.mjs', 'greet me']).done;
  expect(run).toMatchObject({ code: 0, stdout: 'Hello.\nsuccess\n', stderr: '' });
});

test('results and notifications are just what their schemas say', async ({ orca, model }) => {
  const client = await Client.open(orca);
  const checked = async (method, params) => {
    const result = await client.call(method, params);
    expect(METHODS[method].result.parse(result)).toEqual(result);
    return result;
  };
  model.script(
    bash('echo hi'),
    call('write_file', { path: 'a', content: 'x' }),
    say('ok', { reasoning: 'hm' }),
  );
  const { id: session } = await client.startTurn(orca, 'go', { verifier: 'true' });
  await client.event('turn.ended');
  expect(client.messages[0]).toHaveProperty('result');
  for (const { method, params } of client.messages.slice(1))
    expect(NOTIFICATIONS[method].parse(params)).toEqual(params);
  for (const method of ['daemon/status', 'session/list', 'approval/list']) await checked(method);
  for (const action of ['read', 'attach', 'stop', 'fork', 'detach', 'remove'])
    await checked(`session/${action}`, { session });
  await checked('trust/set', { cwd: orca.workspace, trusted: true });
  await checked('daemon/stop');
  expect(await client.closed).toBe(1012);
});

test('a bad message gets an error, and the connection goes on', async ({ orca }) => {
  const client = await Client.open(orca);
  for (const text of ['{', '[]']) client.socket.send(text);
  await expect(client.call('toString')).rejects.toMatchObject({ code: -32601 });
  expect(client.messages.slice(0, 2)).toMatchObject(
    [-32700, -32600].map((code) => ({ id: null, error: { code } })),
  );
  await expect(client.call('session/list', { limt: 1 })).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining('limt'),
  });
  await expect(client.call('session/read', { session: "'%" })).rejects.toMatchObject({ code: -32001 });
  expect(await client.call('daemon/status')).toMatchObject({ clients: 1 });
});

test('a client that attaches mid-reply gets the text in flight, and each event once', async ({
  orca,
  model,
}) => {
  const rest = held(chunk({ content: 'lo' }, 'stop', { usage: USAGE }) + sse('[DONE]'));
  model.script(
    raw(async (response) => {
      startStream(response).write(chunk({ content: 'Hel' }));
      response.end(await rest());
    }),
  );
  const text = (client) =>
    client
      .notifications('session/delta')
      .map(({ delta }) => delta.text)
      .join('');
  const [first, second] = [await Client.open(orca), await Client.open(orca)];
  const { id: session } = await first.startTurn(orca, 'go', { detach: true });
  await first.call('session/attach', { session, afterSeq: 0 });
  await first.until(text);
  first.socket.terminate();

  await second.call('session/attach', { session, afterSeq: first.events.at(-1).seq });
  await second.until(text);
  rest.release();
  const { seq } = await second.event('turn.ended');
  expect([text(second), seqs([...first.events, ...second.events])]).toEqual(['Hello', upTo(seq)]);
});

test('a suspended client stalls nobody, and then catches up', async ({ orca, model }) => {
  const start = held(call('task_list'));
  const long = { ...call('task_list'), text: 'x'.repeat(200_000) };
  model.script(start, ...Array(15).fill(long), say('ok'));
  const [owner, suspended] = [await Client.open(orca), await Client.open(orca)];
  const { id: session } = await owner.startTurn(orca, 'go');
  await suspended.call('session/attach', { session, afterSeq: 0 });
  suspended.socket.pause();
  const behind = await Client.open(orca);
  await behind.call('session/attach', { session, afterSeq: 0 });
  behind.socket.pause();
  start.release();
  const { seq, outcome } = await owner.event('turn.ended');
  expect(outcome.status).toBe('success');
  suspended.socket.resume();
  await suspended.event('turn.ended');
  expect(seqs(suspended.events)).toEqual(upTo(seq));

  // One that is still behind when the daemon stops reads no more from the closed store.
  const { pid } = orca.address();
  const left = once(owner.socket, 'close');
  await owner.call('daemon/stop', {});
  await left;
  behind.socket.resume();
  await ended(pid);
  expect(orca.read(`${orca.home}/state/daemon.log`)).not.toContain('unexpected error');
});
