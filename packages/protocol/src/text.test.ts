import { expect, test } from 'vitest';
import { clip, expandHome, head, tail } from './text.ts';

test('a cut at any length keeps whole characters, and as many as fit', () => {
  const text = 'a😀😀b😀';
  const lengths = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
  const heads = ['', 'a', 'a', 'a😀', 'a😀', 'a😀😀', 'a😀😀b', 'a😀😀b', text, text];
  const tails = ['', '', '😀', 'b😀', 'b😀', '😀b😀', '😀b😀', '😀😀b😀', text, text];
  expect(lengths.map((it) => head(text, it))).toEqual(heads);
  expect(lengths.map((it) => tail(text, it))).toEqual(tails);
  expect([clip(text, 7), clip(text, 8)]).toEqual(['a😀😀b…', text]);
  expect([head('\ud83dx', 9), tail('x\ude00', 9)]).toEqual(['\ufffdx', 'x\ufffd']);
});

test('a home folder is put in as it is spelt, and only for a leading ~/', () => {
  const paths = ['~/a', '~b/a', 'a/~/b'].map((path) => expandHome(path, '/home/$&'));
  expect(paths).toEqual(['/home/$&/a', '~b/a', 'a/~/b']);
});
