import { messageOf, OrcaError } from '@orca/protocol/errors';
import type * as Yaml from '../libraries/yaml.ts';
import { loadLibrary } from './libraries.ts';
import { repairAdvice } from './pasted.ts';
import { isTable } from './values.ts';

/** `path` is only for messages. */
export function parseYaml(path: string, text: string): Record<string, unknown> {
  let data: unknown;
  try {
    data = loadLibrary<typeof Yaml>('yaml').parse(text, { logLevel: 'error' }) ?? {};
  } catch (error) {
    // The rest of the parser's message quotes the file, which may hold a key.
    const cause = messageOf(error).split('\n', 1).join().replace(/:$/, '');
    throw new OrcaError(`${path}: not valid YAML: ${cause}. ${repairAdvice(text)}`, 'config');
  }
  if (isTable(data)) return data;
  throw new OrcaError(
    `${path}: its YAML must be lines of the form "key: value". ${repairAdvice(text)}`,
    'config',
  );
}

/** Splits a Markdown file. One without front matter is all body. */
export function parseFrontMatter(
  path: string,
  text: string,
): { fields: Record<string, unknown>; body: string } {
  const [all, head] = /^(\s*---[ \t]*\n(?:.*\n)*?)---[ \t]*(?:\n|$)/.exec(text) ?? [];
  if (all === undefined || head === undefined) return { fields: {}, body: text.trim() };
  return { fields: parseYaml(path, head), body: text.slice(all.length).trim() };
}
