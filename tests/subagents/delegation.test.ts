import { expect } from 'vitest';
import { closing, payloads } from '../exec/helpers.ts';
import { bash, call, hang, say, together } from '../support/model.ts';
import { test } from '../support/orca.ts';
import {
  collected,
  delegate,
  resultsOf,
  scriptAgents,
  startedIds,
  subagent,
  toolsOf,
  waitForAll,
} from './helpers.ts';

const JSONL = ['exec', '--output-format', 'jsonl'];

test('children are collected, counted once, undone and deleted with their parent', async ({
  orca,
  model,
}) => {
  orca.write({ kept: 'old' });
  const seen = scriptAgents(model, {
    go: delegate(
      subagent('look', { subagent_type: 'explorer' }),
      subagent('count', { schema: { type: 'object', required: ['n'] } }),
      subagent('write'),
      subagent('late', { deadline_ms: 1 }),
    ),
    look: [call('write_file', { path: 'no', content: '' }), say('found')],
    count: [bash('echo hi > made; echo new > kept; echo mine > /tmp/shared'), say('three'), say('{"n":3}')],
    write: [
      call('write_file', { path: 'written', content: 'x' }),
      bash('until [ -e /tmp/shared ]; do sleep 0.02; done'),
      say('wrote'),
    ],
    late: [hang()],
  });
  const run = await orca.run([...JSONL, 'go']);
  expect(run.code, run.stderr).toBe(0);
  expect(collected(seen.go)).toMatchObject([
    { status: 'completed', result: 'found' },
    { status: 'completed', result: { n: 3 } },
    { status: 'completed', result: 'wrote' },
    { status: 'failed', error: 'Its deadline of 1 ms passed.' },
  ]);
  expect(toolsOf(seen.look[0])).not.toContain('bash');
  expect(['no', 'made', 'written'].map((name) => orca.exists(name))).toEqual([false, true, true]);
  expect(payloads(run, 'subagent.started').map(({ description }) => description)).toEqual([
    'look',
    'count',
    'write',
    'late',
  ]);
  expect(payloads(run, 'subagent.completed')).toContainEqual(
    expect.objectContaining({ description: 'look', status: 'success', output: 'found', error: null }),
  );
  expect(closing(run)).toMatchObject({
    writes_applied: true,
    terminal: { completed: { usage: { tool_calls: 9 } } },
  });

  const [parent, ...others] = await orca.json(['sessions', 'list']);
  expect([parent.title, parent.usage.inputTokens, others]).toEqual(['go', 1100, []]);
  expect(JSON.stringify(await orca.json(['usage']))).toContain('"inputTokens":1100');
  const children = await orca.json(['sessions', 'list', '--parent', 'latest']);
  expect(children).toHaveLength(4);
  expect((await orca.run(['exec', '--resume', children[0].id, 'more'])).stderr).toContain(
    'Write to its parent',
  );

  await orca.json(['rewind', 'latest', '--yes']);
  expect([orca.exists('made'), orca.exists('written'), orca.read('kept')]).toEqual([false, false, 'old']);
  await orca.json(['sessions', 'rm', parent.id]);
  expect((await orca.run(['sessions', 'show', children[0].id])).stderr).toContain('There is no session');
});

test('a child is forked, steered and resumed, and agents stay as the first turn found them', async ({
  orca,
  model,
}) => {
  const file = `${orca.home}/agents/auditor.md`;
  const auditor = (body) =>
    `\ufeff---\r\nname: auditor\r\ndescription: Checks licences\r\nextends: explorer\r\ntools: Read, bash\r\nmodel: deepseek-v4-pro\r\n---\r\n${body}`;
  orca.write({
    [file]: auditor('First wording.'),
    [`${orca.home}/agents/bad.md`]: '---\nname: bad\ndescription: x\ntool: grep\n---\n',
  });
  let first = '';
  const seen = scriptAgents(model, {
    go: [
      together(subagent('audit', { subagent_type: 'auditor' }), subagent('twin', { context: 'fork' })),
      async (request) => {
        [first] = startedIds(request);
        // An earlier message would be part of its first request.
        while (seen.audit.length === 0) await model.request(model.requests.length + 1);
        return call('subagent_message', { task_id: first, message: 'and hurry' });
      },
      say('too early'),
      waitForAll,
      say('done'),
    ],
    audit: [
      async () => {
        while (seen.go.length < 4) await model.request(model.requests.length + 1);
        return say('slowly');
      },
      say('quickly'),
    ],
    twin: [say('twin here')],
    again: [
      () =>
        together(
          subagent('more', { resume_from: first }),
          subagent('x', { subagent_type: 'auditer' }),
          subagent('x', { model: 'openai/any' }),
        ),
      (request) => call('task_wait', { task_ids: startedIds(request).slice(-1) }),
      say('done'),
    ],
    more: [say('resumed')],
  });
  const run = await orca.run(['exec', 'go']);
  expect(run).toMatchObject({ code: 0, stderr: expect.stringMatching(/bad\.md: Unrecognized key: "tool"/) });
  expect(seen.go[0].body.messages[0].content).toContain('- auditor: Checks licences');
  expect(seen.go[3].text).toContain('Your answer would stop them');
  expect(collected(seen.go).map(({ result }) => result)).toEqual(['quickly', 'twin here']);
  expect(seen.audit.at(-1).text).toContain('and hurry');
  expect(seen.audit[0].body.model).toBe('deepseek-v4-pro');
  expect(toolsOf(seen.audit[0])).toEqual(['read_file', 'update_plan', 'report_blocker']);
  expect(seen.twin[0].body.messages.slice(1).map(({ content }) => content)).toEqual([
    'go',
    expect.stringContaining('are not yours'),
    'twin',
  ]);

  orca.write({ [file]: auditor('Second wording.') });
  await orca.killDaemon();
  expect((await orca.run(['exec', '--continue', 'again'])).code).toBe(0);
  expect(seen.more[0].text).toMatch(/First wording.*quickly.*more/s);
  expect(collected(seen.again)).toMatchObject([{ result: 'resumed' }]);
  expect(resultsOf(seen.again[1]).slice(-2)).toEqual([
    expect.stringContaining('Did you mean'),
    expect.stringContaining('a model of deepseek only'),
  ]);
});

test('limits on depth, seats, the queue and calls hold, and waiting parents never block their children', async ({
  orca,
  model,
}) => {
  orca.configure('[subagents]\nmax_running = 1\nmax_queued = 2\n');
  const seen = scriptAgents(model, {
    go: delegate(subagent('middle'), subagent('side')),
    middle: delegate(subagent('leaf'), subagent('too many')),
    side: [say('side')],
    leaf: [say('leaf')],
    spend: delegate(subagent('spender')),
    spender: ['a', 'b', 'c'].map((path) => call('write_file', { path, content: '' })),
  });
  expect((await orca.run(['exec', '--no-history', 'go'])).code).toBe(0);
  expect(collected(seen.middle)).toMatchObject([{ result: 'leaf' }]);
  expect(resultsOf(seen.middle[1])[1]).toContain('subagents.max_queued');
  expect(model.requests.indexOf(seen.side[0])).toBeGreaterThan(model.requests.indexOf(seen.middle[1]));
  expect(toolsOf(seen.leaf[0])).not.toContain('subagent');
  expect(await orca.json(['ps'])).toEqual([]);

  expect((await orca.run(['exec', '--max-tool-calls', '3', 'spend'])).code).toBe(4);
  expect(orca.exists('c')).toBe(false);
});

test('a parent learns of a message that its child never read', async ({ orca, model }) => {
  const toChild = (tool, more) => (request) => call(tool, { task_id: startedIds(request)[0], ...more });
  const seen = scriptAgents(model, {
    go: [
      subagent('slow'),
      async (request) => {
        while (seen.slow.length === 0) await model.request(model.requests.length + 1);
        return toChild('subagent_message', { message: 'and hurry' })(request);
      },
      toChild('task_stop'),
      waitForAll,
      say('done'),
    ],
    slow: [hang()],
  });
  await orca.run(['exec', 'go']);
  expect(collected(seen.go)[0].unread).toContain('before it read "and hurry"');
});
