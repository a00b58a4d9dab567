import { OrcaError } from '@orca/protocol/errors';
import { parse, TomlError } from 'smol-toml';
import type { AST } from 'toml-eslint-parser';
import { SIZE_LIMIT } from './files.ts';
import { repairAdvice } from './pasted.ts';
import { readTextFile } from './text-file.ts';

export type KeyPath = readonly PropertyKey[];

export interface TomlFile {
  path: string;
  text: string;
  data: Record<string, unknown>;
}

export function parseToml(path: string, text: string): TomlFile {
  // A deny rule with a mangled pattern would never apply. In a comment it does no harm.
  const mangled = text
    .split('\n')
    .findIndex((line) => line.includes('\ufffd') && !/^[^"']*#/.test(line.split('\ufffd', 1).join()));
  if (mangled !== -1)
    throw new OrcaError(`${path}:${mangled + 1}: this line is not UTF-8. Save the file as UTF-8.`, 'config');
  try {
    return { path, text, data: parse(text, { integersAsBigInt: 'asNeeded' }) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the parser's message quotes the file, which may hold a key.
    const cause = error.message.split('\n', 1).join().replace('Invalid TOML document: ', '');
    throw new OrcaError(
      `${path}:${error.line}: not valid TOML at column ${error.column}: ${cause}. ${repairAdvice(text)}`,
      'config',
    );
  }
}

export function readToml(path: string): TomlFile | undefined {
  const text = readTextFile(path, SIZE_LIMIT);
  return text === undefined ? undefined : parseToml(path, text);
}

/** A key path as TOML spells it, without array positions. */
export const keyName = (path: KeyPath): string =>
  path
    .filter((key) => typeof key === 'string')
    .map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key)))
    .join('.');

/** Gives `file:line` for a key, or for the nearest table when the key is missing. */
export type Locate = (path: KeyPath) => string;

/** Positions need a second, slower parser, so it is loaded only when there is something to point at. */
export async function locator(file: TomlFile): Promise<Locate> {
  const { parseTOML, getStaticTOMLValue } = await import('toml-eslint-parser');
  const lines = new Map<string, number>();
  const note = (path: KeyPath, node: AST.TOMLNode) => {
    for (let length = path.length; length > 0; length--) {
      const id = path.slice(0, length).join('\0');
      if (lines.has(id)) return;
      lines.set(id, node.loc.start.line);
    }
  };
  const visit = (node: AST.TOMLNode, path: KeyPath): void => {
    note(path, node);
    if (node.type === 'TOMLKeyValue') visit(node.value, [...path, ...getStaticTOMLValue(node.key)]);
    else if (node.type === 'TOMLArray')
      for (const [at, item] of node.elements.entries()) visit(item, [...path, at]);
    else if ('body' in node) {
      for (const child of node.body) visit(child, child.type === 'TOMLTable' ? child.resolvedKey : path);
    }
  };
  try {
    visit(parseTOML(file.text, { tomlVersion: '1.1' }), []);
  } catch {
    // This parser is the stricter of the two. Where they differ, the file is named without a line.
  }
  const locate: Locate = (path) => {
    const line = lines.get(path.join('\0'));
    if (line) return `${file.path}:${line}`;
    return path.length > 0 ? locate(path.slice(0, -1)) : file.path;
  };
  return locate;
}
