// A session's checkpoints: one line for each look at the workspace. The bulk is in the packs that it names.
import { readFile } from 'node:fs/promises';
import { setImmediate as nextTick } from 'node:timers/promises';
import { systemCode } from '@orca/protocol/errors';
import { parseJson } from '@orca/protocol/text';
import * as z from 'zod';
import { Index, Pinned } from '../../sandbox/checkpoint-wire.ts';

const LINES_PER_SLICE = 500;

const Line = z.object({
  /** An event of the turn or rewind that it belongs to. */
  seq: z.number(),
  /** When it was written, which orders it among the lines of other ledgers. */
  at: z.number().optional(),
  changes: z.string().optional(),
  packs: z.array(z.string()).optional(),
  /** Set while there may be changes that no line has yet. `index` and `pinned` are what to compare with. */
  isOpen: z.boolean().optional(),
  index: Index.optional(),
  pinned: Pinned.optional(),
  /** A file beyond the workspace that a file tool wrote to. */
  outside: z.string().optional(),
  /** Why some changes are missing. */
  problem: z.string().optional(),
});
export type Line = z.infer<typeof Line>;

/** The line feed goes first, so that a line which a full disk cut short spoils no other. */
export const encodeLine = (line: Line): string => `\n${JSON.stringify(line)}`;

export const parseAs = <T>(schema: z.ZodType<T>, text: string): T | undefined =>
  schema.safeParse(parseJson(text)).data;

export const ifMissing =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (!/^(ENOENT|ENOTDIR)$/.test(systemCode(error) ?? '')) throw error;
    return fallback;
  };

const textsOf = async (file: string): Promise<string[]> =>
  (await readFile(file, 'utf8').catch(ifMissing(''))).split('\n').slice(1);

export async function readLedger(file: string): Promise<Line[]> {
  const lines: Line[] = [];
  for (const [at, text] of (await textsOf(file)).entries()) {
    const line = parseAs(Line, text);
    if (line) lines.push(line);
    if ((at + 1) % LINES_PER_SLICE === 0) await nextTick();
  }
  return lines;
}

/** The lines of the last turn, if a crash or a failure kept it from its last look. */
export async function readOpenLines(file: string): Promise<Line[]> {
  const lines: Line[] = [];
  for (const text of (await textsOf(file)).reverse()) {
    const line = parseAs(Line, text);
    const [last] = lines;
    if (line && (last ? line.seq !== last.seq : !line.isOpen)) break;
    if (line) lines.push(line);
  }
  return lines.reverse();
}
