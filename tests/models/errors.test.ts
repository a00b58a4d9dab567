import { expect } from 'vitest';
import { daemonWithHeldClock } from '../support/clock.ts';
import { call, chunk, raw, say, sse } from '../support/model.ts';
import { test } from '../support/orca.ts';
import {
  addProviders,
  exec,
  failure,
  messagesReply,
  payloads,
  retries,
  start,
  status,
  stream,
  textBlock,
} from './wire.ts';

const wait = (seconds) => status(429, { message: 'Slow down' }, { 'retry-after': seconds });

test('a passing fault does not fail the run, and the same request goes again', async ({ orca, model }) => {
  const faults = [
    ['rate_limit', status(429, { message: 'invalid api key, context length' })],
    ['rate_limit', wait(new Date(0).toUTCString())],
    ['server', status(500, { message: 'context length exceeded' })],
    ['server', status(522, '<html>Timed out</html>')],
    ['network', raw((response) => response.destroy())],
    ['server', stream(chunk({ content: 'x' }), sse({ error: { code: 502, message: 'Upstream died' } }))],
    ['server', stream(chunk({ content: 'x' }, 'insufficient_system_resource'))],
  ];
  const run = await orca.play(faults.flatMap(([, fault]) => [fault, call('glob', { pattern: '*' })]));
  expect([run.code, retries(run)]).toEqual([0, faults.map(([kind]) => kind)]);
  for (const at of faults.keys()) expect(model.requests[2 * at + 1].text).toBe(model.requests[2 * at].text);
  expect(run.stdout).not.toContain('<html>');
});

test('an overload inside a Messages stream is retried', async ({ orca, model }) => {
  addProviders(orca);
  const overloaded = sse({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } });
  model.script(stream('event: error\n', overloaded), stream(messagesReply([textBlock('ok')])));
  const run = await exec(orca, ['--model', 'messages/m']);
  expect([run.code, retries(run)]).toEqual([0, ['server']]);
});

test('all kinds of fault share one cap on attempts', async ({ orca, model }) => {
  model.script(...[429, 500, 429, 503, 429, 529].map((code) => status(code)), say('too late'));
  const run = await exec(orca);
  expect([run.code, model.requests.length]).toEqual([1, 6]);
  expect(failure(run)).toContain('after 6 attempts. HTTP 529');
});

test('Retry-After is shown and obeyed', async ({ orca, model }) => {
  const times = [];
  const timed = (step) => () => times.push(performance.now()) && step;
  model.script(timed(wait('2')), timed(say('ok')));
  const { code, stdout, stderr } = await orca.run(['exec', 'go']);
  expect([code, stdout]).toEqual([0, 'ok\n']);
  expect(stderr).toContain('HTTP 429: Slow down (attempt 1 of 6; retrying in 2 s)');
  expect(times[1] - times[0]).toBeGreaterThan(1900);
});

test('a wait is shared by one account only, and ends on an interrupt or a deadline', async ({
  orca,
  model,
}) => {
  model.script(wait('240'), say('ok'));
  const { clock } = await daemonWithHeldClock(orca);
  const first = start(orca);
  expect((await first.event('provider.retry')).payload).toMatchObject({ delay_ms: 240_000 });
  first.child.kill('SIGINT');
  expect((await first.done).code).toBe(130);

  const second = start(orca, ['--max-wall-time-secs', '1']);
  await second.event('provider.retry');
  clock.advance(1000);
  expect([(await second.done).code, retries(second), model.requests.length]).toEqual([4, ['rate_limit'], 1]);
  const other = await exec(orca, ['--api-key', 'another-account']);
  expect([other.code, retries(other)]).toEqual([0, []]);
});

test("a lasting fault fails at once, with the provider's message and the next step", async ({
  orca,
  model,
}) => {
  const faults = [
    [status(401, { message: 'Bad key' }), /HTTP 401: Bad key\. Check the API key/],
    [status(402, { message: 'No funds' }), /HTTP 402: No funds\. Check the account's balance/],
    [status(400, { message: 'Your credit balance is too low' }), /too low\. Check the account's balance/],
    [status(429, { message: 'Spent', code: 'insufficient_quota' }), /Spent\. Check the account's balance/],
    [wait('7200'), /Slow down\. It asks for a wait of 120 min/],
    [status(422, 'plain words'), /HTTP 422: plain words\. Check the model's name/],
    [
      status(400, { message: 'The maximum context length is 9 tokens' }),
      /9 tokens\. Compaction did not make it fit/,
    ],
    [status(413, '<html>'), /Payload Too Large\. Compaction did not make it fit/],
    [
      stream(sse({ error: { message: 'Context window exceeded' } })),
      /exceeded\. Compaction did not make it fit/,
    ],
    [stream(sse({ object: 'error', code: 400, message: 'No tool parser' })), /No tool parser\. Check/],
  ];
  for (const [fault, message] of faults) {
    model.script(fault);
    const run = await exec(orca);
    expect(failure(run)).toMatch(message);
    expect([run.code, payloads(run, 'provider.retry')]).toEqual([1, []]);
  }
  expect(model.requests.map(({ body }) => body.model)).toEqual(faults.map(() => 'deepseek-flash'));
});

test('a server that is not running is named', async ({ orca, model }) => {
  await model.close();
  const run = await exec(orca);
  expect(failure(run)).toContain(`deepseek (${new URL(model.url).host}) failed after 3 attempts`);
  expect(failure(run)).toContain('that the server is running');
});
