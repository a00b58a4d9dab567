// Finds stored sessions, and brings the cached view of each up to date with its log.
import { parseJson } from '@orca/protocol/text';
import { SessionView } from '@orca/protocol/values';
import { foldView, initialView } from '@orca/protocol/view';
import type { Database, Statement } from 'better-sqlite3';
import type { DecodedEvent } from './event-rows.ts';

export interface StoredSession {
  key: number;
  view: SessionView;
}

interface SessionRow {
  key: number;
  id: string;
  updated_at: number;
  view: string;
}

type ListPosition = [updatedAt: number, key: number];

export class SessionQueries {
  readonly #selectUsedAt: Statement<[string], number>;

  constructor(
    private readonly database: Database,
    private readonly read: <T>(work: () => T) => T,
    private readonly page: (key: number, afterSeq: number) => DecodedEvent[],
  ) {
    this.#selectUsedAt = database
      .prepare<[string], number>('SELECT updated_at FROM sessions WHERE id = ?')
      .pluck();
  }

  /** Newest first. To go on, pass `next` as `before`. */
  list(query: {
    workspace?: string;
    parent?: string;
    onlyAgents?: boolean;
    limit: number;
    before?: ListPosition;
  }) {
    const [updatedAt, key] = query.before ?? [Number.MAX_SAFE_INTEGER, 0];
    const inWorkspace = query.workspace === undefined ? '' : 'AND workspace = :workspace';
    const ofKind = query.onlyAgents ? "AND +kind = 'agent'" : '';
    const rows = this.#rows(
      `(updated_at, key) < (:updatedAt, :key) AND parent IS :parent ${inWorkspace} ${ofKind} ORDER BY updated_at DESC, key DESC LIMIT :limit`,
      { ...query, parent: query.parent ?? null, updatedAt, key },
    );
    const last = rows[query.limit - 1];
    const next: ListPosition | undefined = last && [last.updated_at, last.key];
    return { sessions: this.#sessions(rows), next };
  }

  /** Newest first, with or without a parent. */
  ofKind(kind: SessionView['kind'], workspace: string, limit: number): StoredSession[] {
    const where = 'kind = :kind AND workspace = :workspace ORDER BY updated_at DESC LIMIT :limit';
    return this.#sessions(this.#rows(where, { kind, workspace, limit }));
  }

  /** At most two: enough to tell whether the prefix is ambiguous. */
  withPrefix(prefix: string): StoredSession[] {
    return this.#sessions(
      this.#rows('id >= :prefix AND id < :end LIMIT 2', { prefix, end: `${prefix}\uffff` }),
    );
  }

  withKey(key: number): StoredSession | undefined {
    return this.#sessions(this.#rows('key = :key', { key }))[0];
  }

  named(name: string): StoredSession[] {
    return this.#sessions(this.#rows('name = :name', { name }));
  }

  /** When a turn last made it the latest. Undefined if it is gone. */
  usedAt(id: string): number | undefined {
    return this.read(() => this.#selectUsedAt.get(id));
  }

  /** Sessions whose last turn, or a task, has no end in the log. */
  unfinished(): StoredSession[] {
    return this.#sessions(this.#rows('unfinished', {}));
  }

  /** Each comes before its parent. */
  descendants(id: string): StoredSession[] {
    const children = this.#sessions(this.#rows('parent = :id', { id }));
    return children.flatMap((child) => [...this.descendants(child.view.id), child]);
  }

  #rows(condition: string, values: object): SessionRow[] {
    const query = `SELECT key, id, updated_at, view FROM sessions WHERE NOT hidden AND ${condition}`;
    return this.read(() => this.database.prepare<[object], SessionRow>(query).all(values));
  }

  #sessions(rows: SessionRow[]): StoredSession[] {
    return rows.flatMap((row) => this.#upToDate(row) ?? []);
  }

  /** Folds in the events that the cached view lacks: all of them, if the cache is unreadable. */
  #upToDate({ key, id, view: cached }: SessionRow): StoredSession | undefined {
    let view = parseView(cached);
    for (;;) {
      const page = this.page(key, view?.lastSeq ?? 0);
      if (page.length === 0) return view && { key, view };
      for (const { event } of page) {
        if (view) view = foldView(view, event);
        else if (event.type === 'session.created') view = initialView(id, event);
        else return undefined;
      }
    }
  }
}

const parseView = (text: string): SessionView | undefined => SessionView.safeParse(parseJson(text)).data;
