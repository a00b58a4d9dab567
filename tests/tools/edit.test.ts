import fs from 'node:fs';
import { expect } from 'vitest';
import { bash, call, say, together } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { after, bytes, edit, read, write } from './steps.ts';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test('an edit changes only its own bytes, whatever the endings and encoding', async ({ orca }) => {
  const cases = {
    mixed: ['a\r\nb\r\nc\n', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\nc\n'],
    bom: ['\ufeffk=1\n', 'k=1', 'k=é', '\ufeffk=é\n'],
    little: [utf16('k=1\r\n'), 'k=1', 'k=中\nj', utf16('k=中\r\nj\r\n')],
    big: [utf16('k=1\n').swap16(), 'k=1', 'k=2', utf16('k=2\n').swap16()],
    latin: [bytes('caf\xE9\nn=1\n'), 'n=1', 'n=2', bytes('caf\xE9\nn=2\n')],
    gbk: [bytes('\xD6\xD0\nn=1\n'), 'n=1', 'n=2', bytes('\xD6\xD0\nn=2\n')],
    dollars: ['v=OLD', 'OLD', '$&$$$1', 'v=$&$$$1'],
  };
  const entries = Object.entries(cases);
  orca.write(Object.fromEntries(entries.map(([name, [content]]) => [name, content])));
  const { results } = await orca.play(entries.map(([name, [, from, to]]) => edit(name, from, to)));
  expect(results).toEqual(entries.map(([name]) => `edited ${name}`));
  for (const [name, [, , , expected]] of entries)
    expect(orca.read(name, null)).toEqual(Buffer.from(expected));
});

test('an edit that cannot be made exactly says why, and writes nothing', async ({ orca }) => {
  const files = {
    tabs: '\tgo()\n“q”  \n',
    twice: 'x\ny\nx\n',
    overlap: 'aaa',
    latin: bytes('caf\xE9\nn=1\n'),
  };
  orca.write(files);
  const { results } = await orca.play([
    edit('tabs', '    go()', 'stop()'),
    edit('tabs', '"q"', 'r'),
    edit('twice', 'x', 'z'),
    edit('overlap', 'aa', 'b'),
    edit('latin', 'n=1', 'n=é'),
    edit('twice', 'y', 'y'),
    edit('twice', '', 'y'),
    edit('absent', 'a', 'b'),
    call('edit', { path: 'twice', old_text: 'y' }),
    call('edit', {
      path: 'twice',
      edits: [
        { old_text: 'y', new_text: 'Y' },
        { old_text: 'nowhere', new_text: '' },
      ],
    }),
  ]);
  expect(results).toEqual(
    [
      'differ only in indentation or trailing spaces:\n1: \tgo()',
      'was not found',
      'more than once (line 1, 3)',
      'more than once',
      'only ASCII',
      'the same as the old',
      'use write_file',
      'absent does not exist',
      'both old_text and new_text',
      'Edit 2 of 2 failed',
    ].map((text) => expect.stringContaining(text)),
  );
  for (const [name, content] of Object.entries(files))
    expect(orca.read(name, null)).toEqual(Buffer.from(content));
});

test('several edits land, in one call or in one reply', async ({ orca }) => {
  orca.write({ f: 'one x\ntwo x\nthree\nfour\n' });
  const edits = [
    { old_text: 'x', new_text: 'y', replace_all: true },
    { old_text: 'two y', new_text: '2' },
  ];
  const { results } = await orca.play([
    call('edit', { path: 'f', edits }),
    together(edit('f', 'three', '3'), edit('f', 'four\n', '')),
  ]);
  expect(results[0]).toBe('edited f (3 replacements)');
  expect(orca.read('f')).toBe('one y\n2\n3\n');
});

test('symlinks, hard links, mode and owner survive', async ({ orca }) => {
  orca.write({ linked: 'echo 1\n', single: 'echo 1\n' });
  for (const name of ['linked', 'single']) {
    fs.chmodSync(orca.path(name), 0o755);
    fs.symlinkSync(name, orca.path(`${name}.sym`));
    if (process.getuid() === 0) fs.chownSync(orca.path(name), 1234, 1235);
  }
  fs.linkSync(orca.path('linked'), orca.path('hard'));
  const identity = () =>
    ['linked', 'single']
      .map((name) => fs.statSync(orca.path(name)))
      .map(({ mode, uid, gid }) => [mode, uid, gid]);
  const before = identity();
  await orca.play([
    edit('linked.sym', '1', 'longer'),
    edit('hard', 'longer', '22'),
    edit('single.sym', '1', '22'),
  ]);
  const names = ['hard', 'linked', 'linked.sym', 'single', 'single.sym'];
  expect(fs.readdirSync(orca.workspace).sort()).toEqual(names);
  for (const name of names) {
    expect(orca.read(name)).toBe('echo 22\n');
    expect(fs.lstatSync(orca.path(name)).isSymbolicLink()).toBe(name.endsWith('.sym'));
  }
  expect(identity()).toEqual(before);
});

test.runIf(process.platform === 'linux')(
  'a write that runs out of room leaves the file whole',
  async ({ orca }) => {
    orca.write({ single: 'start end', linked: 'start end' });
    fs.linkSync(orca.path('linked'), orca.path('hard'));
    const { results } = await orca.play([
      bash('prlimit --pid $PPID --fsize=1000'),
      edit('single', 'start', 'x'.repeat(5000)),
      edit('linked', 'start', 'x'.repeat(5000)),
    ]);
    expect(results.slice(1)).toEqual(Array(2).fill(expect.stringContaining('exceed the size limit')));
    expect([orca.read('single'), orca.read('linked')]).toEqual(['start end', 'start end']);
    expect(fs.readdirSync(orca.workspace).sort()).toEqual(['hard', 'linked', 'single']);
  },
);

test('write_file makes folders, and keeps the form of a file that it replaces', async ({ orca }) => {
  orca.write({ dos: '\ufeffa\r\nb\r\n', wide: utf16('a\n'), latin: bytes('caf\xE9\n') });
  const { results } = await orca.play([
    write('new/deep/f', 'é\n'),
    write('dos', 'x\ny\n'),
    write('wide', 'é\n'),
    write('latin', 'caf\ufffd\n'),
    write('new', 'x'),
    write('dos/f', 'x'),
  ]);
  expect(results[0]).toBe('wrote 3 bytes to new/deep/f');
  expect(orca.read('new/deep/f')).toBe('é\n');
  expect(orca.read('dos')).toBe('\ufeffx\r\ny\r\n');
  expect(orca.read('wide', null)).toEqual(utf16('é\n'));
  expect(orca.read('latin', 'latin1')).toBe('caf\xE9\n');
  expect(results.slice(3)).toEqual(
    ['only ASCII', 'is a folder', 'is a file, not a folder'].map((text) => expect.stringContaining(text)),
  );
});

test('write_file never discards a change that the model has not seen', async ({ orca }) => {
  orca.write({ f: 'a\nb\n', unread: 'old\n' });
  const save = () => orca.write({ f: 'a\nb\nuser\n', unread: 'user\n' });
  const { results } = await orca.play([
    read('f'),
    after(save, write('f', 'lost\n')),
    write('unread', 'lost\n'),
    edit('f', 'a', 'A'),
    write('f', 'lost\n'),
    read('f', { limit: 1 }),
    write('f', 'lost\n'),
    read('f'),
    bash('touch f; chmod +x f'),
    edit('f', 'b', 'B'),
    write('f', 'kept\n'),
    write('f', 'kept twice\n'),
  ]);
  for (const index of [1, 2, 4, 6]) expect(results[index]).toContain('Read it first');
  expect(results[7]).toBe('A\nb\nuser\n');
  expect([orca.read('f'), orca.read('unread')]).toEqual(['kept twice\n', 'user\n']);
});

test('a read that is cut does not count as seeing a change further on', async ({ orca }) => {
  const text = 'line\n'.repeat(20_000);
  orca.write({ changed: text, same: text });
  const { results } = await orca.play([
    after(() => fs.appendFileSync(orca.path('changed'), 'user\n'), read('changed')),
    write('changed', 'lost\n'),
    edit('changed', 'user', 'user, kept'),
    read('same'),
    write('same', 'new\n'),
  ]);
  expect(results[1]).toContain('use edit');
  expect([orca.read('changed').slice(text.length), orca.read('same')]).toEqual(['user, kept\n', 'new\n']);
});

test('a save during an approval is kept', async ({ orca, model }) => {
  orca.write({ edited: 'a\nb\n', written: 'a\n' });
  model.script(
    edit('edited', 'a', 'A'),
    read('written'),
    write('written', 'x'),
    write('fresh', 'x'),
    say('done'),
  );
  const run = orca.startWaiting(['--mode', 'suggest']);
  const previews = [];
  for (const name of ['edited', 'written', 'fresh']) {
    const { payload } = await run.event('approval.requested', ({ target }) => target.endsWith(name));
    previews.push(payload.preview);
    fs.appendFileSync(orca.path(name), 'user\n');
    await orca.run(['approvals', 'allow', payload.id]);
  }
  await run.done;
  expect(previews[0]).toBe('--- edited\n+++ edited\n@@ -1,2 +1,2 @@\n-a\n+A\n b\n');
  expect(['edited', 'written', 'fresh'].map((name) => orca.read(name))).toEqual([
    'A\nb\nuser\n',
    'a\nuser\n',
    'user\n',
  ]);
});
