import { expect } from 'vitest';
import { Client } from '../daemon/client.ts';
import { payloads } from '../exec/helpers.ts';
import { delegate, resultsOf, scriptAgents, subagent } from '../subagents/helpers.ts';
import { bash, call, say, together } from '../support/model.ts';
import { KEY, test } from '../support/orca.ts';

const hook = (event, command, more = '') =>
  `[[hooks]]\nevent = "${event}"\ncommand = '''${command}'''\n${more}\n`;

const GUARD = `case $ORCA_TOOL_TARGET in
  refuse) echo '{"action":"deny","reason":"not today"}';;
  crash) echo oops >&2; exit 3;;
  unknown) echo '{"action":"ask"}';;
  garbled) echo '{"action":"deny","reason":"a "quote""}';;
  invalid) echo '{"action":"modify","modified_arguments":{"command":1}}';;
  forbidden) echo '{"action":"modify","modified_target":"rm kept"}';;
  rewrite) echo '{"action":"modify","modified_target":"touch rewritten"}';;
  *) echo '{"action":"allow"}';;
esac`;

test('a pre-tool hook blocks or changes a call, and the gate has the last word', async ({ orca, model }) => {
  orca.write({ [`${orca.home}/hooks/guard.sh`]: GUARD, kept: '' });
  orca.configure(
    hook('pre_tool_use', 'sh ~/.orca/hooks/guard.sh', 'tool = "Bash"') +
      hook('pre_tool_use', 'sleep 60', 'tool = "glob"\ntimeout_secs = 1') +
      hook('post_tool_use', 'echo formatted >> "$ORCA_TOOL_TARGET"; echo untidy; exit 1', 'tool = "write_*"'),
  );
  const blocked = ['refuse', 'crash', 'hang', 'unknown', 'garbled', 'invalid', 'forbidden', 'rm kept'];
  const commands = [...blocked, `: ${'x'.repeat(70_000)}`, 'rewrite'].map((it) =>
    it === 'hang' ? call('glob', { pattern: '*' }) : bash(it),
  );
  const run = await orca.play([together(...commands, call('write_file', { path: 'new', content: 'x\n' }))], {
    mode: 'auto-edit',
    args: ['--deny', 'bash:rm *'],
  });
  const reasons = ['not today', 'exited with 3. oops', 'after 1 s', 'not know its answer', 'not one JSON'];
  expect(run.results.slice(0, 9)).toEqual(
    [...reasons, 'made the call invalid', '--deny', '--deny', '64 KiB'].map((it) =>
      expect.stringContaining(it),
    ),
  );
  expect([orca.exists('kept'), orca.exists('rewritten'), orca.read('new')]).toEqual([
    true,
    true,
    'x\nformatted\n',
  ]);
  expect(run.results[0]).toBe('Not run. The pre_tool_use hook (number 1 in config.toml) said no: not today');
  expect(payloads(run, 'tool.call.requested')[9].target).toBe('touch rewritten');
  expect(model.messages.at(-1).content).toMatch(/changed the arguments.*touch rewritten.*untidy/s);
  const audit = (await orca.json(['audit'])).filter(({ target }) => /rewrit/.test(target));
  expect(audit.map(({ target, outcome }) => `${target}: ${outcome}`).sort()).toEqual([
    'rewrite: modified',
    'touch rewritten: completed',
    'touch rewritten: started',
  ]);
  expect((await orca.run(['rewind', 'latest', '--yes'])).code).toBe(0);
  expect([orca.exists('rewritten'), orca.exists('new')]).toEqual([false, false]);

  const seen = scriptAgents(model, { go: delegate(subagent('child')), child: [bash('refuse'), say('ok')] });
  await orca.run(['exec', 'go']);
  expect(resultsOf(seen.child[1])[0]).toContain('not today');
});

test('each event has its facts, and only a hook that is let out sees the host', async ({ orca, model }) => {
  const events = 'session_start pre_model_call post_model_call pre_tool_use post_tool_use on_budget_warning';
  const record =
    'cat >> facts; echo "$ORCA_HOOK_EVENT $ORCA_SESSION_STATUS$ORCA_TOOL_STATUS$ORCA_USAGE_INPUT_TOKENS$ORCA_BUDGET" >> order';
  orca.write({ [`${orca.userHome}/secret`]: 'private' });
  orca.configure(
    `${events} pre_compact post_compact session_end`
      .split(' ')
      .map((it) => hook(it, record))
      .join('') +
      hook('session_start', 'echo "inside:$(cat ~/secret)."') +
      hook('session_start', 'echo "host:$(cat ~/secret) $PWD $DEEPSEEK_API_KEY."', 'sandbox = false') +
      hook('pre_model_call', `test ! -e halt && echo '{"action":"inject","context":"refrain"}'`),
  );
  const options = { mode: 'auto-edit', args: ['--max-tool-calls', '1'] };
  await orca.play([bash('echo hi')], options);
  await orca.run(['daemon', 'stop']);
  expect(orca.read('order').trim().split(/\s*\n/)).toEqual([
    'session_start',
    'pre_model_call',
    'post_model_call 100',
    'pre_tool_use',
    'post_tool_use completed',
    'on_budget_warning toolCalls',
    'pre_model_call',
    'post_model_call 100',
    'session_end success',
  ]);
  expect(JSON.parse(orca.read('facts').split('\n')[4])).toMatchObject({
    cwd: orca.workspace,
    tool: { name: 'bash', action: 'shell', arguments: { command: 'echo hi' } },
    result: { status: 'completed', exit_code: 0 },
  });
  const { text } = model.requests.at(-1);
  expect(text).toMatch(/inside:\..*host:private \/ \./);
  expect([text.includes(KEY), text.split('refrain').length]).toEqual([false, 2]);

  const client = await Client.open(orca);
  model.script(say('A summary.'));
  await client.startTurn(orca, '', { mode: 'auto-edit', purpose: 'compact', from: { session: 'latest' } });
  await client.event('turn.ended');
  expect(orca.read('facts')).toMatch(/"pre_compact".*"before_messages":\d+.*\n.*"after_messages":\d+/);

  orca.write({ halt: '' });
  const halted = await orca.run(['exec', 'go']);
  expect([halted.code > 0, model.requests.length]).toEqual([true, 3]);
  expect(halted.stderr).toContain('pre_model_call hook');

  orca.configure(hook('pre_tool_use', 'true', 'tool = "bahs"'));
  expect((await orca.run(['exec', 'go'])).stderr).toMatch(/config.toml:4: hooks.tool names no tool.*"bash"/);
});
