// Adds and removes the [[tables]] of a file that the user edits too. All else in it stays as it is.
import { isDeepStrictEqual } from 'node:util';
import { SIZE_LIMIT } from './files.ts';
import { appendToTextFile, editLines } from './text-file.ts';
import { type KeyPath, parseToml, type TomlFile } from './toml-file.ts';

/** False, with the file unchanged, if it would no longer be TOML or would not read back as `isRight` wants. */
export function appendTables(file: TomlFile, toml: string, isRight = (_after: TomlFile) => true): boolean {
  const gap = file.text === '' ? '' : file.text.endsWith('\n') ? '\n' : '\n\n';
  try {
    if (!isRight(parseToml(file.path, file.text + gap + toml))) return false;
  } catch {
    return false;
  }
  appendToTextFile(file.path, gap + toml, SIZE_LIMIT);
  return true;
}

/** With the tables inside them. False, with the file unchanged, if one is part of an inline list. */
export async function removeTables(file: TomlFile, paths: KeyPath[]): Promise<boolean> {
  const { parseTOML } = await import('toml-eslint-parser');
  const nodes = parseTOML(file.text, { tomlVersion: '1.1' }).body[0].body;
  const spansOf = (path: KeyPath) =>
    nodes.flatMap((node) =>
      node.type === 'TOMLTable' && isDeepStrictEqual(node.resolvedKey.slice(0, path.length), path)
        ? [node.key, ...node.body].map(({ loc }) => loc)
        : [],
    );
  const found = paths.map(spansOf);
  if (found.some(({ length }) => length === 0)) return false;
  const spans = found.flat();
  const isKept = (_: string, at: number) =>
    !spans.some(({ start, end }) => start.line <= at + 1 && at + 1 <= end.line);
  if (spans.length > 0) editLines(file.path, (lines) => lines.filter(isKept), SIZE_LIMIT);
  return true;
}
