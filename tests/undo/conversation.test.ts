import { expect } from 'vitest';
import { finishes, userTexts } from '../chat/helpers.ts';
import { bash, say } from '../support/model.ts';
import { test } from '../support/terminal.ts';
import { next, rewind, turn } from './helpers.ts';

const notes = (model) =>
  model.messages.filter(({ content }) => /^<orca-note>/.test(content)).map(({ content }) => content);

test('files and conversation go back together or apart, and come back', async ({ orca, model }) => {
  orca.write({ a: '0\n' });
  await turn(orca, 'one', ['echo 1 > a']);
  await next(orca, 'two', ['echo 2 > a']);
  await next(orca, 'three', ['echo 3 > a']);
  const step = async (...flags) => `${(await rewind(orca, ...flags)).point} ${orca.read('a').trim()}`;
  expect([await step(), await step(), await step('--redo')]).toEqual(['3 2', '2 1', 'r2 2']);
  await next(orca, 'four', []);
  expect([userTexts(model), notes(model)]).toEqual([['one', 'two', 'four'], []]);
  expect((await orca.run(['rewind', 'latest', '--redo', '--yes'])).stderr).toContain('go back to r1');

  expect(await step('--files')).toBe('2 1');
  await next(orca, 'five', []);
  expect(userTexts(model)).toEqual(['one', 'two', 'four', 'five']);
  expect(notes(model)).toEqual([
    expect.stringMatching(/before their message "two".*earlier version: \["a"\]/),
  ]);

  expect([await step('--conversation'), await step('--redo')]).toEqual(['5 1', 'r5 1']);
  expect(await step('--conversation', '--to', 'r1')).toBe('r1 1');
  await next(orca, 'six', []);
  expect(userTexts(model)).toEqual(['one', 'two', 'three', 'six']);
  expect(notes(model)).toEqual([expect.stringContaining('left the files as they were')]);
  expect((await orca.run(['rewind', 'latest', '--list'])).stdout).toMatch(/\n3 .* three +files taken back\n/);
  expect((await rewind(orca, '--to', '1')).later).toEqual(['2', '3', '5', '6']);
  expect(orca.read('a')).toBe('0\n');
  expect((await orca.run(['rewind', 'latest', '--yes'])).stderr).toContain('no turn left');
});

test('the chat previews, asks, and does only what it showed', async ({ orca, model, terminals }) => {
  orca.write({ a: 'zero\n' });
  model.script(bash('echo one > a'), say('First.'), bash('echo two > a; touch b'), say('Second.'));
  const terminal = await terminals.chat(['begin'], { rows: 70 });
  async function enter(line, shown) {
    terminal.send(line);
    await terminal.shows(shown);
  }
  async function press(key, shown) {
    terminal.press(key);
    await terminal.shows(shown);
  }
  await finishes(terminal, 'First.');
  terminal.send('go on');
  await finishes(terminal, 'Second.');
  await enter('/diff last', /-one\n\+two/);
  await press('q', 'Second.');

  await enter('/undo', /revert +a\n +remove +b.*Go back to before turn 2\?/s);
  await press('enter', 'Nothing was changed.');
  await enter('/undo', 'Go back to before turn 2?');
  orca.write({ b: 'mine' });
  await press('2', 'changed since the preview');
  expect(orca.read('a')).toBe('two\n');
  await press('enter', /b: it has changed since.*5\. Overwrite/s);
  await press('2', 'back to before turn 2: 1 restored, 1 kept.');
  await enter('/redo', 'Go back to before rewind r1?');
  await press('2', 'back to before rewind r1: 1 restored.');
  expect(orca.read('a')).toBe('two\n');

  await enter('/rewind', /r2 .*r1 .*2 +go on.*1 +begin/s);
  terminal.type('begin');
  await press('enter', 'Go back to before turn 1?');
  await press('3', 'Yes, the files\n');
  await press('2', 'Took the files back to before turn 1');
  expect([orca.read('a'), orca.read('b')]).toEqual(['zero\n', 'mine']);

  const asking = terminals.orca(['rewind', 'latest', '--redo']);
  await asking.shows(/revert +a.*Go ahead\?/s);
  asking.send('y');
  await asking.shows('Done.');
  expect(orca.read('a')).toBe('two\n');
});
