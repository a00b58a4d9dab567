// Writes sessions and their events to SQLite. Every call does a bounded amount of work, or yields between batches.

import { setImmediate as nextTick } from 'node:timers/promises';
import type { EventOf, SessionEvent, SessionView } from '@orca/protocol';
import { initialView } from '@orca/protocol/view';
import type { Database, Statement } from 'better-sqlite3';
import { Audit, type AuditDraft } from './audit.ts';
import { Blobs } from './blobs.ts';
import { openDatabase, storageError } from './database.ts';
import { type DecodedEvent, decodeEvent, encodeEvent } from './event-rows.ts';
import { JobRows } from './job-rows.ts';
import { MailStore } from './mail.ts';
import { createPace } from './pace.ts';
import { SessionQueries, type StoredSession } from './session-queries.ts';
import { shrinkDatabase } from './space.ts';
import { UsageRows } from './usage-rows.ts';

const PAGE_EVENTS = 200;
const PAGE_CHARACTERS = 512 * 1024;
const MAX_RECALLED_LENGTH = 8000;
const RECALLED_PROMPTS = 500;
/** Deleting overwrites each byte, and one image can have megabytes. */
const REMOVED_AT_ONCE = { events: 50, blobs: 1 };

/** The stored view is a cache, which never falls far behind. */
const refreshesView = ({ type, seq }: SessionEvent): boolean =>
  ['turn.started', 'turn.ended', 'session.renamed', 'task.updated', 'goal.updated'].includes(type) ||
  seq % 50 === 0;

export class Store {
  readonly sessions: SessionQueries;
  readonly blobs: Blobs;
  readonly audit: Audit;
  readonly usage: UsageRows;
  readonly mail = new MailStore((work) => this.#write(() => work(this.#database)));
  readonly jobs = new JobRows((work) => this.#write(() => work(this.#database)));
  readonly #database: Database;
  readonly #insertSession: Statement<[string, string, number, number, string, string | null, string]>;
  readonly #updateSession: Statement<[number | null, number, string, string | null, number]>;
  readonly #insertEvent: Statement<[number, number, string]>;
  readonly #selectEvents: Statement<[number, number], { seq: number; event: string }>;
  readonly #transaction: (work: () => unknown) => unknown;

  /** A store that is not saved borrows the audit trail and the usage of one that is. */
  constructor(
    private readonly file: string,
    saved?: Store,
  ) {
    const database = openDatabase(file);
    this.#database = database;
    this.sessions = new SessionQueries(database, this.#read.bind(this), this.page.bind(this));
    this.blobs = new Blobs(database);
    this.audit = saved?.audit ?? new Audit(database);
    this.usage = saved?.usage ?? new UsageRows(database);
    this.#insertSession = database.prepare(
      'INSERT INTO sessions VALUES (NULL, ?, ?, ?, 0, ?, ?, NULL, ?, ?)',
    );
    this.#updateSession = database.prepare(
      'UPDATE sessions SET updated_at = coalesce(?, updated_at), unfinished = ?, view = ?, name = ? WHERE key = ?',
    );
    this.#insertEvent = database.prepare('INSERT INTO events VALUES (?, ?, ?)');
    this.#selectEvents = database.prepare(
      `SELECT seq, event FROM events WHERE session = ? AND seq > ? ORDER BY seq LIMIT ${PAGE_EVENTS}`,
    );
    this.#transaction = database.transaction((work: () => unknown) => work());
  }

  create(id: string, created: EventOf<'session.created'>, { hidden = false } = {}): StoredSession {
    const view = initialView(id, created);
    return this.#write(() => {
      const row = this.#insertSession.run(
        id,
        view.workspace,
        view.updatedAt,
        Number(hidden),
        JSON.stringify(view),
        view.parent ?? null,
        view.kind,
      );
      const key = Number(row.lastInsertRowid);
      this.#insertEvent.run(key, created.seq, JSON.stringify(created));
      return { key, view };
    });
  }

  /** `view` is the session's view with this event folded in. */
  append(key: number, event: SessionEvent, view: SessionView, entry?: AuditDraft): void {
    this.#write(() => {
      if (entry) this.audit.add(entry);
      this.#insertEvent.run(key, event.seq, encodeEvent(event, key, this.blobs));
      if ('usage' in event && event.usage && event.type !== 'child.reported')
        this.usage.add(event.at, view, event.usage);
      if (event.type === 'message.user' && !view.parent && event.text.length <= MAX_RECALLED_LENGTH) {
        this.#database
          .prepare('INSERT INTO prompts VALUES (?, ?, ?)')
          .run(key, view.workspace, event.text.toWellFormed());
      }
      if (refreshesView(event))
        this.#saveView(key, view, view.state !== 'idle' || event.type === 'turn.ended');
    });
  }

  /** For what happens outside any event. */
  addToAudit(entry: AuditDraft): void {
    this.#write(() => this.audit.add(entry));
  }

  putBlob(key: number, bytes: Buffer): string {
    return this.#write(() => this.blobs.put(key, bytes));
  }

  page(key: number, afterSeq: number): DecodedEvent[] {
    return this.#read(() => {
      const page: DecodedEvent[] = [];
      let characters = 0;
      for (const row of this.#selectEvents.iterate(key, afterSeq)) {
        const decoded = decodeEvent(row.event, row.seq, this.blobs);
        page.push(decoded);
        characters +=
          decoded.event.type === 'tool.completed' ? decoded.event.output.length : row.event.length;
        if (characters >= PAGE_CHARACTERS) break;
      }
      return page;
    });
  }

  recentPrompts(workspace: string): string[] {
    const query = `SELECT text FROM prompts WHERE workspace = ? ORDER BY rowid DESC LIMIT ${RECALLED_PROMPTS}`;
    return this.#read(() => [
      ...new Set(this.#database.prepare<[string], string>(query).pluck().all(workspace)),
    ]);
  }

  /** The copy stays hidden until it is whole. Events keep their numbers. */
  async copy(source: StoredSession, id: string, created: EventOf<'session.created'>): Promise<StoredSession> {
    const { key, view: fresh } = this.create(id, created, { hidden: true });
    const { lastSeq } = source.view;
    const copyEvents = this.#database.prepare(
      'INSERT INTO events SELECT ?, seq, event FROM events WHERE session = ? AND seq > ? AND seq <= ?',
    );
    this.#write(() => this.blobs.share(source.key, key));
    for (let seq = created.seq; seq < lastSeq; seq += PAGE_EVENTS) {
      this.#write(() => copyEvents.run(key, source.key, seq, Math.min(seq + PAGE_EVENTS, lastSeq)));
      await nextTick();
    }
    const view = {
      ...source.view,
      id,
      name: undefined,
      forkedFrom: created.forkedFrom,
      workspace: fresh.workspace,
      cwd: fresh.cwd,
      parent: fresh.parent,
      role: fresh.role,
      title: fresh.title || source.view.title,
      createdAt: created.at,
      updatedAt: created.at,
    };
    this.#write(() => {
      this.#saveView(key, view, true);
      this.#setHidden(key, false);
    });
    return { key, view };
  }

  /** The session disappears at once. Its rows follow in batches, so that other sessions can write meanwhile. */
  async remove(key: number, { shrinks = true } = {}): Promise<void> {
    const deleteEvents = this.#database.prepare(
      `DELETE FROM events WHERE rowid IN (SELECT rowid FROM events WHERE session = ? LIMIT ${REMOVED_AT_ONCE.events})`,
    );
    this.#write(() => this.#setHidden(key, true));
    const removeSome = () =>
      deleteEvents.run(key).changes > 0 || this.blobs.release(key, REMOVED_AT_ONCE.blobs);
    while (this.#write(removeSome)) await nextTick();
    this.#write(() => {
      this.#database.prepare('DELETE FROM prompts WHERE session = ?').run(key);
      this.#database.prepare('DELETE FROM sessions WHERE key = ?').run(key);
    });
    if (shrinks) await this.shrink();
  }

  shrink(): Promise<void> {
    return this.inSlices((database) => shrinkDatabase(database, createPace()));
  }

  /** For work on the whole store, which must keep to a `Pace`. */
  async inSlices<T>(work: (database: Database) => T | Promise<T>): Promise<T> {
    try {
      return await work(this.#database);
    } catch (error) {
      throw storageError(error, this.file);
    }
  }

  /** Clears away what a crash left of a removal or a fork. */
  async removeHidden(): Promise<void> {
    const keys = this.#database.prepare<[], number>('SELECT key FROM sessions WHERE hidden').pluck().all();
    for (const key of keys) await this.remove(key);
  }

  close(): void {
    this.#database.close();
  }

  /** Only a turn makes a session the latest: a task that ends later must not change what `--continue` picks. */
  #saveView(key: number, view: SessionView, isActivity: boolean): void {
    const isUnfinished = view.state !== 'idle' || view.tasks.length > 0 || view.goal?.status === 'active';
    this.#updateSession.run(
      isActivity ? view.updatedAt : null,
      Number(isUnfinished),
      JSON.stringify(view),
      view.name ?? null,
      key,
    );
  }

  #setHidden(key: number, hidden: boolean): void {
    this.#database.prepare('UPDATE sessions SET hidden = ? WHERE key = ?').run(Number(hidden), key);
  }

  #write<T>(work: () => T): T {
    return this.#read(() => this.#transaction(work) as T);
  }

  #read<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw storageError(error, this.file);
    }
  }
}
