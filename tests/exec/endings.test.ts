import { expect } from 'vitest';
import { daemonWithHeldClock } from '../support/clock.ts';
import { bash, call, hang, say, together } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { ended, isAlive } from '../support/process.ts';
import { closing, commandPid, endless, held, JSONL, payloads } from './helpers.ts';

const look = () => call('glob', { pattern: '*' });

test('each limit ends the turn with 4, and a resumed turn has a fresh budget', async ({ orca, model }) => {
  const { clock } = await daemonWithHeldClock(orca);
  const outOfTime = () => {
    clock.advance(1000);
    return hang();
  };
  const cases = [
    [['--max-turns', '1'], look(), { turn_budget: { max_turns: 1 } }],
    [
      ['--max-tool-calls', '1'],
      together(look(), bash('touch x')),
      { tool_call_budget: { max_tool_calls: 1 } },
    ],
    [['--max-budget', '0.000001'], look(), { cost_budget: { max_cost_usd_micros: 1 } }],
    [['--max-wall-time-secs', '1'], outOfTime, { wall_time_budget: { max_wall_time_ms: 1000 } }],
  ];
  for (const [flags, step, reason] of cases) {
    model.script(step);
    const run = await orca.run([...JSONL, ...flags, 'go']);
    expect(run.code).toBe(4);
    expect(closing(run)).toMatchObject({
      status: 'budget_exhausted',
      terminal: { stopped: { reason, resumable: true } },
    });
  }
  expect(orca.exists('x')).toBe(false);
  model.script(say('ok'));
  expect(await orca.run(['exec', 'resume', '--last', '--max-turns', '1'])).toMatchObject({ code: 0 });
});

test('limits come from defaults, then config, then flags', async ({ orca, model }) => {
  const limits = async (...flags) => {
    model.script(say('ok'));
    await orca.run(['exec', ...flags, 'go']);
    const { events } = await orca.json(['sessions', 'show', 'latest']);
    return events.find(({ type }) => type === 'turn.started').limits;
  };
  expect(await limits()).toEqual({ steps: 1000, toolCalls: null, costUsd: 20, wallTimeMs: 14_400_000 });
  orca.configure('[budget]\nmax_turns = 5\nmax_tool_calls = 7');
  expect(await limits('--max-turns', 'unlimited')).toMatchObject({ steps: null, toolCalls: 7 });
});

test('a cost limit that cannot be enforced says so', async ({ orca }) => {
  const run = await orca.play([look(), look()], { args: ['--model', 'unpriced', '--max-cost-usd', '1'] });
  expect(run.stderr.match(/price of this model is unknown/g)).toHaveLength(1);
  expect(closing(run).terminal.completed.usage.cost_usd_micros).toBe(null);
});

test('a failed verifier goes back to the model, a bounded number of times', async ({ orca, model }) => {
  const args = ['exec', '--mode', 'full-auto', '--verifier', 'cat fixed', 'go'];
  model.script(say('one'), say('two'), say('three'));
  const failed = await orca.run(args);
  expect(failed).toMatchObject({ code: 2, stdout: 'three\n' });
  expect(failed.stderr).toMatch(/No such file.*`cat fixed` exited with 1/s);
  expect(model.messages.at(-1).content).toMatch(/exited with 1.*No such file/s);

  model.script(say('early'), bash('touch fixed'), say('repaired'));
  expect(await orca.run(args)).toMatchObject({ code: 0, stdout: 'repaired\n' });
});

test('stdout matches the output schema, or is empty', async ({ orca, model }) => {
  const schema = { $async: true, type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
  orca.write({ 's.json': JSON.stringify(schema) });
  const args = ['exec', '--output-schema', 's.json', 'count'];
  model.script(say('Three.'), say('{"n":"3"}'), say('```json\n{"n":3}\n```'));
  expect(await orca.run(args)).toMatchObject({ code: 0, stdout: '{"n":3}\n' });
  const [note, prompt] = model.requests[0].body.messages.slice(-2);
  expect([note.content, prompt.content]).toEqual([expect.stringContaining(JSON.stringify(schema)), 'count']);
  expect(model.messages.at(-1).content).toContain('answer/n must be integer');

  orca.configure('[budget]\nmax_repairs = 0');
  model.script(say('{}'));
  expect(await orca.run(args)).toMatchObject({ code: 2, stdout: '' });

  // A list as `items` is valid only in draft 7, whose URL is often written with https.
  const draft7 = { $schema: 'https://json-schema.org/draft-07/schema#', items: [{ type: 'integer' }] };
  orca.write({ 's.json': JSON.stringify(draft7) });
  model.script(say('[1]'), say('["1"]'));
  expect(await orca.run(args)).toMatchObject({ code: 0, stdout: '[1]\n' });
  expect(await orca.run(args)).toMatchObject({ code: 2, stdout: '' });
});

test('a signal stops the turn and its command, and the last event is written', async ({ orca, model }) => {
  for (const [signal, code] of Object.entries({ SIGINT: 130, SIGTERM: 143, SIGHUP: 129 })) {
    model.script(endless());
    const run = orca.start([...JSONL, 'go']);
    const pid = await commandPid(run);
    run.child.kill(signal);
    expect((await run.done).code).toBe(code);
    expect(closing(run)).toMatchObject({ status: 'cancelled', terminal: { cancelled: { reason: 'user' } } });
    expect(payloads(run, 'tool.call.completed')).toMatchObject([{ status: 'cancelled' }]);
    expect(isAlive(pid)).toBe(false);
  }
});

test('a second signal ends the wait for a daemon that does not answer', async ({ orca, model }) => {
  model.script(hang());
  const run = orca.start([...JSONL, 'go']);
  await run.event('turn.started');
  const { pid } = orca.address();
  process.kill(pid, 'SIGSTOP');
  run.child.kill('SIGINT');
  run.child.kill('SIGTERM');
  const { code } = await run.done.finally(() => process.kill(pid, 'SIGCONT'));
  expect([130, 143]).toContain(code);
  expect(closing(run).status).toBe('cancelled');
});

test('when exec is killed, its turn is cancelled', async ({ orca, model }) => {
  model.script(endless());
  const run = orca.start([...JSONL, 'go']);
  const pid = await commandPid(run);
  run.child.kill('SIGKILL');
  await ended(pid);
  const shown = await orca.run(['sessions', 'show', 'latest', '--follow']);
  expect(shown.code).toBe(130);
  expect(shown.stdout + shown.stderr).toContain('The client that started the turn left');
  expect(model.requests).toHaveLength(1);
});

test('a detached turn runs on, and can be followed or stopped', async ({ orca, model }) => {
  const step = held(say('Finished.'));
  model.script(step, hang());
  const { code, stdout } = await orca.run(['exec', '--detach', 'go']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^[\da-f-]{36}\n$/)]);
  const id = stdout.trim();
  for (const args of [
    ['exec', 'resume', id],
    ['sessions', 'rm', id],
  ]) {
    expect(await orca.run(args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('orca sessions stop'),
    });
  }
  const follower = orca.start(['sessions', 'show', id, '--follow']);
  await follower.until((run) => run.stdout.includes('running'));
  step.release();
  expect(await follower.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/Finished\.\n$/) });

  const again = await orca.run([...JSONL, '--detach', '--resume', id, 'more']);
  expect(again.events).toMatchObject([{ type: 'session.started', payload: { session_id: id } }]);
  expect(await orca.json(['sessions', 'stop', id])).toEqual({ id, stopped: true });
  expect(await orca.json(['sessions'])).toMatchObject([{ state: 'idle', outcome: { status: 'cancelled' } }]);
});
