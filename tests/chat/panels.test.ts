import { expect } from 'vitest';
import { heldClock } from '../support/clock.ts';
import { bash, call, say } from '../support/model.ts';
import { test } from '../support/terminal.ts';
import { finishes, held, sessionsOf } from './helpers.ts';

test('typing and pasting never answer a panel, and a denial can carry a note', async ({
  orca,
  model,
  terminals,
}) => {
  const reply = held();
  model.script(reply, say('Understood.'));
  const clock = heldClock(orca);
  const terminal = await terminals.chat(['--mode', 'suggest', 'go'], { env: { NODE_OPTIONS: clock.flag } });
  // Someone who types without looking up, and never pauses for a whole second.
  const typeOne = async () => {
    clock.advance(900);
    const before = terminal.cursor.column;
    terminal.press(before < 40 ? '1' : 'ctrl+u');
    await terminal.until(() => terminal.cursor.column !== before);
  };
  await typeOne();
  await reply.end(bash('touch made'));
  while (!terminal.screen.includes('Allow once')) await typeOne();
  for (let more = 0; more < 5; more++) await typeOne();
  terminal.press('ctrl+u');
  await terminal.until(() => terminal.cursor.column === 0);
  clock.release();

  await terminal.shows('press a number');
  terminal.press('enter');
  terminal.paste('1\n1\nend of the paste');
  await terminal.shows('end of the paste');
  expect(await sessionsOf(orca)).toMatchObject([{ state: 'waiting', queue: [] }]);

  await terminal.answer('tab');
  terminal.send('use the Makefile');
  await finishes(terminal, 'Understood.');
  expect(terminal.text).toContain('Denied by you: use the Makefile');
  expect(model.results[0]).toContain('use the Makefile');
  expect(orca.exists('made')).toBe(false);
  expect(terminal.cursor.row).toBe('end of the paste');
});

test('a panel shows the whole diff and the rule, and saves that rule', async ({ orca, model, terminals }) => {
  const content = Array.from({ length: 60 }, (_, index) => `row ${index}.\n`).join('');
  const write = call('write_file', { path: 'long.txt', content });
  model.script(write, bash('touch a'), bash('touch a'), bash('touch b'), bash('touch c'), say('Done.'));
  const terminal = await terminals.chat(['--mode', 'suggest', 'go']);
  await terminal.shows('Write a file? long.txt');
  for (const line of content.trim().split('\n')) expect(terminal.count(`+${line}`)).toBe(1);
  await terminal.answer('down', 'enter');

  await terminal.shows('2. Allow for this session · bash `touch a`');
  await terminal.answer('2');
  await terminal.shows('5. Always allow in this project · bash `touch b`');
  await terminal.answer('5');
  await terminal.shows('Run a command? touch c');
  await terminal.answer('escape');
  await finishes(terminal, 'Done.');
  expect(terminal.count('? Run a command')).toBe(3);
  expect(['long.txt', 'a', 'b', 'c'].map((name) => orca.exists(name))).toEqual([true, true, true, false]);
  expect((await orca.run(['rules', 'list'])).stdout).toContain('touch b');
  // Four panels, and the end of the turn.
  await terminal.until(() => terminal.bells === 5);
});

test('a part of a command that asks is shown with the whole', async ({ orca, model, terminals }) => {
  orca.git('init');
  model.script(bash('true; git reset --hard; echo after'));
  const terminal = await terminals.chat(['go']);
  await terminal.shows(/│ git reset --hard\n +Part of: true; git reset --hard; echo after\n/);
});

test("the model's questions use the same panel", async ({ orca, model, terminals }) => {
  orca.configure('terminal_notifications = false\n');
  const options = (...labels) => labels.map((label) => ({ label }));
  const questions = [
    { header: 'Store', question: 'Which one?', options: options('SQLite', 'Postgres') },
    { question: 'Extras?', multiSelect: true, options: options('Auth', 'Logs', 'Cache') },
    { question: 'Name?', options: options('a', 'b') },
  ];
  const ask = call('ask_user_question', { questions });
  model.script(ask, ask, say('Thanks.'));
  const terminal = await terminals.chat(['go']);
  await terminal.shows('(1/3) Store: Which one?');
  await terminal.answer('2');
  await terminal.answer('1', '2', '3', '2', 'enter');
  await terminal.shows('(3/3) Name?');
  await terminal.answer('3');
  terminal.send('my own');
  await terminal.shows(/Name\? → my own.*\(1\/3\)/s);
  await terminal.answer('escape');
  await finishes(terminal, 'Thanks.');
  expect(JSON.parse(model.results[0])).toEqual({
    answers: { 'Which one?': 'Postgres', 'Extras?': 'Auth, Cache', 'Name?': 'my own' },
  });
  expect(model.results[1]).toContain('chose not to answer');
  expect(terminal.text).toContain('Skipped by you.');
  expect(terminal.bells).toBe(0);
});

test('escape sequences from the model, a tool or a command stay text', async ({ orca, model, terminals }) => {
  const codes = '\x1b[2J\x1b]52;c;aGk=\x07\x1b]0;title\x07\x9b2J';
  const command = `cat codes; exit 1 # harmless\recho hidden ${codes}\n# ${'long '.repeat(40)}the end`;
  orca.write({ codes });
  const markdown = `text ${codes} &#27;[2J &#x1b;]52;c;aGk=&#7; [a](http://x/&#27;[2J)\n\`\`\`js\n${codes}\n\`\`\`\n`;
  const question = {
    header: codes,
    question: codes,
    options: [{ label: codes, description: codes }, { label: 'b' }],
  };
  model.script(
    { reasoning: codes, text: ['\x1b', '[2J', markdown], ...bash(command) },
    call('ask_user_question', { questions: [question] }),
    call(`tool${codes}`),
    say('Finished.'),
  );
  const terminal = await terminals.chat(['--mode', 'suggest', `go ${codes}`]);
  await terminal.shows('Allow once');
  expect(terminal.text.replaceAll('\n', '')).toMatch(/cat codes; exit 1 # harmless\S+echo hidden .*the end/);
  await terminal.answer('1');
  await terminal.shows('Something else');
  await terminal.answer('1');
  await finishes(terminal, 'Finished.');
  terminal.send('!cat codes');
  await terminal.shows('! cat codes');
  terminal.press('ctrl+o');
  await terminal.shows('Transcript');
  terminal.press('g', 'q');
  await terminal.hides('Transcript');
  const dashboard = terminals.orca(['ps', '--watch']);
  await dashboard.shows('1 session');

  expect(terminal.text).toContain('[2J');
  for (const { output } of [terminal, dashboard])
    for (const code of ['\x1b[2J', '\x1b]52', '\x1b]0', '\x9b']) expect(output).not.toContain(code);
});
