import { messageOf, OrcaError } from '@orca/protocol/errors';
import type * as Yaml from '../libraries/yaml.ts';
import { askLibrary, loadLibrary } from './libraries.ts';
import { repairAdvice } from './pasted.ts';
import { isTable } from './values.ts';

const MAX_PARSED_IN_LOOP = 32_000;
const OPTIONS = { logLevel: 'error' } as const;

/** `path` is only for messages. */
export function parseYaml(path: string, text: string): Record<string, unknown> {
  let data: unknown;
  try {
    data = loadLibrary<typeof Yaml>('yaml').parse(text, OPTIONS);
  } catch (error) {
    throw invalid(path, text, error);
  }
  return tableOf(path, text, data ?? {});
}

/** The same, in a thread if the text is long. */
export async function parseLongYaml(path: string, text: string): Promise<Record<string, unknown>> {
  if (text.length <= MAX_PARSED_IN_LOOP) return parseYaml(path, text);
  const parsing = askLibrary<(text: string, options: object) => unknown>('yaml-thread', text, OPTIONS);
  const data = await parsing.catch((error) => Promise.reject(invalid(path, text, error)));
  return tableOf(path, text, data ?? {});
}

function invalid(path: string, text: string, error: unknown): OrcaError {
  // The rest of the parser's message quotes the file, which may hold a key.
  const cause = messageOf(error).split('\n', 1).join().replace(/:$/, '');
  return new OrcaError(`${path}: not valid YAML: ${cause}. ${repairAdvice(text)}`, 'config');
}

function tableOf(path: string, text: string, data: unknown): Record<string, unknown> {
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
