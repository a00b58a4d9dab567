import { basename } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import { clip } from '@orca/protocol/text';
import { isEnvFile } from '../../../secrets/variables.ts';
import type { Listing, Requests } from '../../wire.ts';
import type { Call } from '../call.ts';
import { Scope, sortKey } from './scope.ts';

/** Up to this many lines come from a parallel search and are sorted afterwards. */
const PARALLEL_LINES = 2000;
const MAX_LINES = 100_000;
const MAX_COLUMNS = 400;
const LINE_BREAK = /\n|(?<![\\^])\\n/;

interface Hit {
  path: string;
  /** `LINE:COLUMN:text` for a match, `LINE-text` for context, and undefined for a match in a binary file. */
  record?: string;
}

export async function grep(request: Requests['grep'], call: Call): Promise<Listing> {
  const scope = new Scope(request, call);
  const globs = globsOf(request);
  const isNamed = await selection(scope, globs);
  const isSecret = (path: string) => request.skipsEnvFiles && scope.isFolder && isEnvFile(basename(path));
  const isWanted = (path: string) => isNamed(path) && scope.isReadable(path) && !isSecret(path);
  const limit = Math.max(PARALLEL_LINES, Math.min(request.offset + request.limit, MAX_LINES)) + 1;
  const args = [...searchFlags(request, globs), `--max-count=${limit}`];
  const hits = await scope.search(async () => {
    const some = await collect(scope, args, isWanted, limit);
    // A parallel search that is cut short keeps different lines each time, which would spoil paging.
    return some.length < limit
      ? some.sort(byPath)
      : collect(scope, [...args, '--sort=path'], isWanted, limit);
  });
  const page = scope.page(
    hits,
    hits.length < limit,
    ({ path, record }) => scope.name(path) + describe(record),
  );
  if (hits.length > 0 || !LINE_BREAK.test(request.pattern)) return page;
  return {
    ...page,
    text: `${page.text}\n[A pattern cannot match a line break. Search for one line, with context.]`,
  };
}

/** Commas outside braces make a list. A glob may repeat the searched folder, as on ripgrep's command line. */
function globsOf({ glob = '', shown, path }: Requests['grep']): string[] {
  return glob.split(/,(?![^{]*\})/).flatMap((entry) => {
    const [, not = '', body = ''] = /^(!(?!\())?(.*?)\/?$/s.exec(entry.trim()) ?? [];
    const folder = [shown, path].find((it) => body.startsWith(`${it}/`));
    return body ? not + (folder ? `.${body.slice(folder.length)}` : body) : [];
  });
}

/** A glob that matches a folder covers the files in it, and one that starts with `!` leaves them out. */
async function selection(scope: Scope, globs: string[]): Promise<(path: string) => boolean> {
  const isExclusion = (glob: string) => /^!(?!\()/.test(glob);
  const matchers = (list: string[]) => Promise.all(list.map((glob) => scope.matcher(glob)));
  const included = await matchers(globs.filter((glob) => !isExclusion(glob)));
  const excluded = await matchers(globs.filter(isExclusion).map((glob) => glob.slice(1)));
  return (path) => {
    const covers = (matches: (path: string) => boolean) =>
      matches(path) || scope.foldersOf(path).some(matches);
    return (included.length === 0 || included.some(covers)) && !excluded.some(covers);
  };
}

function searchFlags({ pattern, ignoreCase, context }: Requests['grep'], globs: string[]): string[] {
  const [glob = ''] = globs.length === 1 ? globs : [];
  // ripgrep's own globs override ignore files, and its types do not. The type only saves it some reading.
  const ending = /\*\.(\w+|\{\w+(,\w+)+\})$/.exec(glob.startsWith('!') ? '' : glob)?.[0];
  return [
    ...['--with-filename', '--line-number', '--column', '--binary', '--crlf', '--engine=auto'],
    ...[`--max-columns=${MAX_COLUMNS}`, '--max-columns-preview', '--no-context-separator', '--no-messages'],
    ...(ending ? [`--type-add=wanted:${ending}`, '--type=wanted'] : []),
    ignoreCase ? '--ignore-case' : '--case-sensitive',
    `--context=${context}`,
    `--regexp=${withTail(pattern)}`,
  ];
}

/** To tell a line's first column, ripgrep keeps all of its matches. A match that takes in what follows leaves few. */
function withTail(pattern: string): string {
  // A pattern that calls itself would call the tail too.
  if (/\(\?[R0]|\\g/.test(pattern)) return pattern;
  // With a word boundary, all that a match covers beyond ASCII goes through the slowest engine.
  return `(?:${pattern})${/\\[bB<>]/.test(pattern) ? '.{0,40}' : '.*'}`;
}

async function collect(scope: Scope, args: string[], isWanted: (path: string) => boolean, limit: number) {
  const hits: Hit[] = [];
  const records = /([^\0]*?)(?:\0([^\n]*?)\r?|: binary file matches \([^\n]*)\n/gy;
  let partial = '';
  const { code, stderr } = await scope.ripgrep(args, (text) => {
    const received = partial + text;
    let parsed = 0;
    for (const [whole, path = '', record] of received.matchAll(records)) {
      parsed += whole.length;
      if (hits.length < limit && isWanted(path)) hits.push({ path, record });
    }
    partial = received.slice(parsed);
    return hits.length < limit;
  });
  if (code === 2 && stderr) throw invalidPattern(stderr);
  return hits;
}

function invalidPattern(stderr: string): OrcaError {
  const cause = /^error: (.*)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: /, '').split('\n', 1)[0];
  return new OrcaError(
    `The pattern is not a valid regex: ${cause}. ` +
      'It is matched against one line at a time; escape any of ()[]{}.*+?|^$\\ that is meant literally.',
  );
}

function byPath(a: Hit, b: Hit): number {
  if (a.path === b.path) return 0;
  return sortKey(a.path) < sortKey(b.path) ? -1 : 1;
}

function describe(record: string | undefined): string {
  if (record === undefined) return ': binary file matches';
  const [, line, column, whole = ''] = /^(\d+)(?::(\d+):|-)(.*)/s.exec(record) ?? [];
  const text = clip(
    whole.replace(/ \[\.\.\. (\d+ more match(es)?|omitted end of long line)\]$/, ''),
    2 * MAX_COLUMNS,
  );
  const isCut = text !== whole;
  if (!column) return `-${line}-${text}${isCut ? ' [line cut]' : ''}`;
  return `:${line}:${text}${isCut ? ` [line cut; first match at byte ${column}]` : ''}`;
}
