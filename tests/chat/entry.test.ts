import { expect } from 'vitest';
import { say } from '../support/model.ts';
import { test } from '../support/terminal.ts';
import { finishes } from './helpers.ts';

const NO_KEY = { env: { DEEPSEEK_API_KEY: undefined } };

test('the first run leads through provider, key and trust, once', async ({ orca, model, terminals }) => {
  orca.write({ 'AGENTS.md': 'Speak like a whale.' });
  const declined = terminals.orca([], NO_KEY);
  await declined.shows('Welcome to Orca');
  declined.press('escape');
  expect(await declined.exit).toBe(1);
  expect(declined.text).toContain('orca login');

  model.script(say('Hello.'));
  const terminal = terminals.orca(['hi there'], NO_KEY);
  await terminal.shows('› 1. deepseek');
  terminal.press('enter');
  await terminal.shows('API key for deepseek');
  terminal.paste('sk-pasted-not-real\n');
  terminal.press('enter');
  await terminal.shows('Yes, trust it');
  terminal.press('2');
  await finishes(terminal, 'Hello.');
  expect(model.requests[0].headers.authorization).toBe('Bearer sk-pasted-not-real');
  expect(model.requests[0].text).toContain('Speak like a whale.');
  expect(terminal.output).not.toContain('sk-pasted');

  expect((await terminals.chat([], NO_KEY)).output).not.toMatch(/Welcome|Trust/);
});

test('the first run can choose a local model, and /login stores a key later', async ({ orca, terminals }) => {
  const terminal = terminals.orca([], NO_KEY);
  await terminal.shows('5. ollama');
  terminal.press('5');
  await terminal.shows('Which model of ollama?');
  terminal.send('qwen3');
  await terminal.shows('Yes, trust it');
  terminal.press('enter');
  await terminal.shows('ollama/qwen3 · auto-edit');
  expect(orca.read(`${orca.home}/config.toml`)).toContain('ollama/qwen3');

  terminal.send('/login deepseek');
  await terminal.shows('API key for deepseek');
  terminal.send('sk-later-not-real');
  await terminal.shows('The key for deepseek is stored');
  expect(orca.read(`${orca.home}/auth.json`)).toContain('sk-later-not-real');
  expect(terminal.output).not.toContain('sk-');
});

test('orca login does not echo the key', async ({ orca, model, terminals }) => {
  const cancelled = terminals.orca(['login'], NO_KEY);
  await cancelled.shows('(not shown):');
  cancelled.type('sk-half\x03');
  expect(await cancelled.exit).toBe(1);
  expect(cancelled.text).toContain('Nothing was stored.');

  const terminal = terminals.orca(['login'], NO_KEY);
  await terminal.shows('(not shown):');
  terminal.send('sk-typed-not-reall\x7f');
  expect(await terminal.exit).toBe(0);
  expect(terminal.output + cancelled.output).not.toContain('sk-');
  await orca.play([], NO_KEY);
  expect(model.requests[0].headers.authorization).toBe('Bearer sk-typed-not-real');
});

test('without a terminal, or with a misspelt command, it says what to do', async ({ orca, model }) => {
  for (const [args, advice] of [
    [[], 'orca exec PROMPT'],
    [['ps', '--watch'], 'Leave out --watch'],
    [['sesions', 'list'], 'Did you mean sessions?'],
    [['resume', '3f9c'], 'Did you mean `orca --resume`?'],
    [['undo', 'the', 'rename'], 'this needs a terminal'],
  ]) {
    const { code, stderr } = await orca.run(args);
    expect(code).not.toBe(0);
    expect(stderr).toContain(advice);
  }
  expect(model.requests).toHaveLength(0);
});

const SHELLS = {
  bash: [['bash', '--norc'], 'eval "$(orca completion bash)"'],
  zsh: [['zsh', '-f'], 'autoload -U compinit; compinit -u -D; eval "$(orca completion zsh)"'],
  fish: [['fish', '--no-config', '--private'], 'orca completion fish | source'],
};

test.for(Object.keys(SHELLS))(
  '%s completes commands, values, sessions and files',
  async (name, { orca, terminals }) => {
    const [command, setUp] = SHELLS[name];
    orca.write({ 'schema.json': '' });
    await orca.play([]);
    const [{ id }] = await orca.json(['ps']);
    const shell = terminals.shell(command, { cols: 200 });
    shell.send(`${setUp}; printf 'loaded-%s\\n' it`);
    await shell.shows('loaded-it');
    for (const [typed, completed] of [
      ['orca sess', 'orca sessions'],
      ['orca exec --output-f', 'orca exec --output-format'],
      ['orca --mode sug', 'orca --mode suggest'],
      [`orca attach ${id.slice(0, 3)}`, `orca attach ${id.slice(0, 8)}`],
      ['orca exec --output-schema sch', 'orca exec --output-schema schema.json'],
    ]) {
      shell.type(`\x15${typed}\t`);
      await shell.until(() => shell.cursor.row.endsWith(completed), completed);
    }
  },
);
