// Finds text by reading the log itself. An index would slow every append, and keep a second copy of all text.
import type { Result, SessionEvent } from '@orca/protocol';
import { escapeRegExp } from '@orca/protocol/text';
import type { Database, Statement } from 'better-sqlite3';
import type { Blobs } from './blobs.ts';
import { decodeEvent, hasOutputBlob } from './event-rows.ts';
import type { Pace } from './pace.ts';
import type { Store } from './store.ts';

const MATCHES_PER_SESSION = 3;
const CONTEXT_CHARACTERS = 60;
const PAGE_CHARACTERS = 256 * 1024;

type Found = Result<'session/search'>;
type Match = Found['sessions'][number]['matches'][number];

export function searchSessions(
  store: Store,
  { text, workspace, limit }: { text: string; workspace?: string; limit: number },
  pace: Pace,
): Promise<Found> {
  return store.inSlices(async (database) => {
    const search = new Search(database, store.blobs, text, pace);
    // Taken at once, since a session that has a turn meanwhile moves to the top.
    const candidates = database
      .prepare<[object], number>(
        `SELECT key FROM sessions WHERE ${workspace ? 'workspace = :workspace' : 'true'} ORDER BY updated_at DESC, key DESC`,
      )
      .pluck()
      .all({ workspace });
    const sessions: Found['sessions'] = [];
    for (const key of candidates) {
      if (sessions.length === limit) return { sessions, isComplete: false };
      const matches = await search.in(key);
      const view = matches.length > 0 && store.sessions.withKey(key)?.view;
      if (!view) continue;
      const { id, name, title, updatedAt } = view;
      sessions.push({ id, name, title, workspace: view.workspace, updatedAt, matches });
    }
    return { sessions, isComplete: true };
  });
}

class Search {
  readonly #pattern: RegExp;
  /** Passes every row that could match while it is still JSON, which spares parsing the rest. */
  readonly #sieve: RegExp;
  readonly #rows: Statement<[number, number], string>;
  readonly #seqAt: Statement<[number, number, number], number>;

  constructor(
    database: Database,
    private readonly blobs: Blobs,
    text: string,
    private readonly pace: Pace,
  ) {
    this.#pattern = new RegExp(text.split(/\s+/).map(escapeRegExp).join('\\s+'), 'iu');
    const plainPieces = text.toWellFormed().split(/[\s"\\/\p{Cc}\ufffd]+/u);
    const piece = plainPieces.reduce((longest, it) => (it.length > longest.length ? it : longest));
    // A model may write any character of a call's arguments as \uXXXX, and does so for those outside ASCII.
    const asEscapes = /[^ -~]|[<>&]/.test(piece) ? '|\\\\\\\\u[\\da-f]{4}' : '';
    this.#sieve = new RegExp(escapeRegExp(piece) + asEscapes, 'iu');
    const newestFirst = 'FROM events WHERE session = ? AND seq < ? ORDER BY seq DESC';
    this.#rows = database.prepare<[number, number], string>(`SELECT event ${newestFirst}`).pluck();
    this.#seqAt = database
      .prepare<[number, number, number], number>(`SELECT seq ${newestFirst} LIMIT 1 OFFSET ?`)
      .pluck();
  }

  /** A session's latest matches, newest first. */
  async in(session: number): Promise<Match[]> {
    const matches: Match[] = [];
    for (let before: number | undefined = Number.MAX_SAFE_INTEGER; before !== undefined; ) {
      const { candidates, next } = this.#page(session, before);
      for (const row of candidates) {
        const match = this.#match(decodeEvent(row, 0, this.blobs).event);
        if (match && matches.push(match) === MATCHES_PER_SESSION) return matches;
        await this.pace();
      }
      before = next;
      await this.pace();
    }
    return matches;
  }

  #page(session: number, before: number): { candidates: string[]; next?: number } {
    const candidates: string[] = [];
    let [count, characters] = [0, 0];
    for (const row of this.#rows.iterate(session, before)) {
      if (hasOutputBlob(row) || this.#sieve.test(row)) candidates.push(row);
      characters += row.length;
      if (characters >= PAGE_CHARACTERS) break;
      count++;
    }
    const isCut = characters >= PAGE_CHARACTERS;
    return { candidates, next: isCut ? this.#seqAt.get(session, before, count) : undefined };
  }

  #match(event: SessionEvent): Match | undefined {
    const [kind, text = ''] = searchable(event) ?? [];
    const found = this.#pattern.exec(text);
    if (!kind || !found) return undefined;
    const [start, end] = [found.index, found.index + found[0].length];
    // Cut by characters, so that no pair of surrogates is split.
    const reach = 2 * CONTEXT_CHARACTERS + 1;
    const before = [...text.slice(Math.max(0, start - reach), start)].slice(-CONTEXT_CHARACTERS).join('');
    const after = [...text.slice(end, end + reach)].slice(0, CONTEXT_CHARACTERS).join('');
    return { seq: event.seq, at: event.at, kind, before, match: found[0].replace(/\s+/g, ' '), after };
  }
}

function searchable(event: SessionEvent): [Match['kind'], string] | undefined {
  switch (event.type) {
    case 'message.user':
      return ['user', event.text];
    case 'message.assistant':
      return ['assistant', event.text];
    case 'message.shell':
      return ['shell', `${event.command}\n${event.output}`];
    case 'tool.requested':
      return ['call', `${event.call.name} ${argumentValues(event.call.arguments)}`];
    case 'tool.completed':
      return ['output', printed(event.output)];
    case 'session.renamed':
      return ['name', event.name];
    default:
      return undefined;
  }
}

/** Without JSON's escapes, so that a command is found as it was run. */
function argumentValues(json: string): string {
  const values = (value: unknown): unknown[] =>
    value instanceof Object ? Object.values(value).flatMap(values) : [value];
  try {
    return values(JSON.parse(json)).join(' ');
  } catch {
    return json;
  }
}

/** A command's result is JSON, of which only what the command printed is of interest. */
function printed(result: string): string {
  const outputs: string[] = [];
  try {
    if (result.startsWith('{'))
      JSON.parse(
        result,
        (key, value) => key === 'output' && typeof value === 'string' && outputs.push(value),
      );
  } catch {
    return result;
  }
  return outputs.length > 0 ? outputs.join('\n') : result;
}
