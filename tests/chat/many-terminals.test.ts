import { expect } from 'vitest';
import { bash, call, hang, say } from '../support/model.ts';
import { test } from '../support/terminal.ts';
import { finishes, held, sessionsOf, userTexts } from './helpers.ts';

test('two terminals share the stream, the queue and the approvals', async ({ orca, model, terminals }) => {
  const reply = held();
  model.script(reply, say('It ran.'), say('Second answer.'));
  const first = await terminals.chat(['--mode', 'suggest', 'start here']);
  await reply.write('The first half');
  await first.shows('The first half');
  const second = await terminals.chat(['attach', 'latest']);
  const both = [first, second];
  await reply.write(' and the second.');
  second.send('from the other side');
  for (const it of both) await it.shows(/half and the second\..*queued: from the other side/s);

  await reply.end(bash('echo once >> ran.txt'));
  for (const it of both) await it.shows(/echo once >> ran.txt.*1\. Allow once.*press a number/s);
  expect(await sessionsOf(orca)).toMatchObject([{ state: 'waiting' }]);
  expect(orca.exists('ran.txt')).toBe(false);

  // The first terminal is stopped, so its denial is certain to come second.
  process.kill(first.child.pid, 'SIGSTOP');
  first.press('4');
  await second.answer('1');
  await finishes(second, 'Second answer.');
  process.kill(first.child.pid, 'SIGCONT');
  await finishes(first, 'Second answer.');

  expect(second.text).toContain('Allowed once by you.');
  expect(first.text).toContain(`Allowed once by another terminal (chat, pid ${second.child.pid}).`);
  expect(orca.read('ran.txt')).toBe('once\n');
  expect(userTexts(model)).toEqual(['start here', 'from the other side']);
  for (const it of both) {
    expect(it.text).not.toMatch(/1\. Allow once|Denied/);
    for (const text of ['start here', 'The first half', 'It ran.', 'from the other side'])
      expect(it.count(text), text).toBe(1);
  }
});

test('a turn outlives its terminals, and a later one shows each event once', async ({
  orca,
  model,
  terminals,
}) => {
  const reply = held();
  model.script(reply, say('All done.'));
  const closed = await terminals.chat(['--mode', 'suggest', 'a long job']);
  await reply.write('Part one.\n');
  await closed.shows('Part one.');
  expect(await closed.hangUp()).toBe(129);

  const detached = await terminals.chat(['chat', 'attach', 'latest']);
  await detached.shows('Part one.');
  detached.send('/detach');
  expect(await detached.exit).toBe(0);
  const [, id] = /The turn goes on\. To come back: orca attach (\w+)/.exec(detached.text);

  await reply.end({ text: 'Part two.', ...bash('touch made') });
  const last = await terminals.chat(['attach', id]);
  await last.answer('1');
  await finishes(last, 'All done.');
  expect(orca.exists('made')).toBe(true);
  for (const text of ['a long job', 'Part one.', 'Part two.', 'Allowed once'])
    expect(last.count(text)).toBe(1);
});

test('a session of exec can be picked, watched and continued', async ({ orca, model, terminals }) => {
  const reply = held();
  model.script(reply, say('Continued.'));
  const run = orca.start(['exec', 'the scripted job']);
  await reply.write('From a script');
  const terminal = terminals.orca(['attach']);
  await terminal.shows(/the scripted job.*running/);
  terminal.press('enter');
  await terminal.shows('From a script');
  terminal.send('and then this');
  await terminal.shows('queued: and then this');
  await reply.end({ text: ', to the end.' });
  expect(await run.done).toMatchObject({ code: 0, stdout: 'From a script, to the end.\n' });
  await finishes(terminal, 'Continued.');
  expect(userTexts(model)).toEqual(['the scripted job', 'and then this']);
});

test('the chat comes back after the daemon dies, and waits after it is stopped', async ({
  orca,
  model,
  terminals,
}) => {
  model.script(say('Before.'), hang(), say('After the crash.'), say('After the stop.'));
  const terminal = await terminals.chat(['first message']);
  await finishes(terminal, 'Before.');
  terminal.send('second message');
  await model.request(2);
  terminal.type('a draft');
  await terminal.shows(/› second message.*a draft/s);
  await orca.killDaemon();
  await finishes(terminal, 'The daemon stopped before this turn ended.');
  terminal.press('enter');
  await finishes(terminal, 'After the crash.');

  await orca.run(['daemon', 'stop']);
  await terminal.shows('The daemon has stopped. Your next message starts it.');
  expect(orca.address()).toBeUndefined();
  terminal.send('last message');
  await finishes(terminal, 'After the stop.');
  const said = ['first message', 'second message', 'a draft', 'last message'];
  expect(userTexts(model).join('\n')).toMatch(new RegExp(said.join('.*'), 's'));
  for (const text of [...said, 'Before.', 'After the crash.', 'stopped before'])
    expect(terminal.count(text), `${text} in ${terminal.text}`).toBe(1);
});

test('a second session that writes in the checkout is told of the first', async ({ model, terminals }) => {
  const write = (path) => call('write_file', { path, content: 'x\n' });
  model.script(write('a'), say('One.'), write('b'), write('c'), say('Two.'));
  await finishes(await terminals.chat(['first job']), 'One.');
  const second = await terminals.chat(['second job'], { cols: 200 });
  await finishes(second, 'Two.');
  const notice = '("first job") is working in this checkout too';
  expect(second.count(notice)).toBe(1);
  expect(model.messages.some(({ content }) => content?.includes(notice))).toBe(true);
});

test('ps lists the sessions, and with --watch answers, attaches and stops', async ({
  orca,
  model,
  terminals,
}) => {
  // Wide enough for a workspace in any temporary folder.
  const dashboard = terminals.orca(['ps', '--watch'], { cols: 200 });
  await dashboard.shows('No sessions yet');
  model.script(bash('touch made'), hang());
  await (await terminals.chat(['--mode', 'suggest', 'needs an answer'])).shows('Allow once');
  await dashboard.shows(/1 waiting.*needs an answer +waiting.*bash touch made/s);
  await dashboard.until(() => dashboard.bells === 1);

  const [session] = await sessionsOf(orca);
  expect(session).toMatchObject({ state: 'waiting', workspace: orca.workspace });
  const { stdout } = await orca.run(['ps']);
  expect(stdout).toMatch(/^ID +STATE +COST +WORKSPACE +SESSION +NOW\n\w{8} +waiting .*bash touch made\n$/);

  dashboard.press('a');
  await dashboard.answer('1');
  await model.request(2);
  expect(orca.exists('made')).toBe(true);
  await dashboard.shows('1 running');
  dashboard.press('enter');
  await dashboard.shows(/› needs an answer.*esc to interrupt/s);
  dashboard.press('ctrl+d');
  await dashboard.shows('1 running');
  dashboard.press('s');
  await dashboard.shows('Stop "needs an answer"?');
  dashboard.press('2');
  await dashboard.shows(/needs an answer +cancelled/);
  dashboard.press('q');
  expect(await dashboard.exit).toBe(0);
  expect(dashboard.emulator.buffer.active.type).toBe('normal');
});
