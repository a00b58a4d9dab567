import type { Result, SessionView } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import type { StoredSession } from '../store/session-queries.ts';
import type { Store } from '../store/store.ts';
import { SessionLog } from './log.ts';
import type { Session } from './session.ts';

export interface Selection {
  session: string;
  cwd?: string;
}

export class Directory {
  protected readonly inMemory = new Map<string, Session>();

  constructor(
    protected readonly store: Store,
    private readonly workspaceOf: (cwd: string) => string,
  ) {}

  get loaded(): Session[] {
    return [...this.inMemory.values()];
  }

  /** The log of a session, for reading. */
  find({ session: selector, cwd }: Selection): SessionLog {
    const wanted = selector.toLowerCase();
    const loaded = this.inMemory.get(wanted);
    if (loaded) return loaded.log;
    const named = wanted === 'latest' ? this.#latest(cwd) : this.store.sessions.named(selector);
    const stored = named.length > 0 ? named : this.store.sessions.withPrefix(wanted);
    const logs = new Map(stored.map((session) => [session.view.id, new SessionLog(this.store, session)]));
    for (const { id, log } of this.inMemory.values())
      if (logs.has(id) || (named.length === 0 && id.startsWith(wanted))) logs.set(id, log);
    const [log, another] = logs.values();
    if (another) throw new OrcaError(`Several sessions start with "${selector}". Give more of the id.`);
    if (log) return log;
    throw new OrcaError(`There is no session "${selector}". \`orca sessions list\` shows them.`, 'notFound');
  }

  list(query: {
    cwd?: string;
    parent?: string;
    limit: number;
    cursor?: string;
    active?: boolean;
  }): Result<'session/list'> {
    if (query.active) return { sessions: this.loaded.map(({ log }) => this.viewOf(log)) };
    const [updatedAt, key] = query.cursor?.split(':').map(Number) ?? [];
    const page = this.store.sessions.list({
      workspace: query.cwd && this.workspaceOf(query.cwd),
      parent: query.parent && this.find({ session: query.parent }).view.id,
      limit: query.limit,
      before: updatedAt !== undefined && key !== undefined ? [updatedAt, key] : undefined,
    });
    return { sessions: page.sessions.map((it) => this.viewOf(it)), cursor: page.next?.join(':') };
  }

  /** The view for clients. A full disk can leave a turn or a goal open in the log, and nobody should wait for that. */
  viewOf({ view }: { view: SessionView }): SessionView {
    const session = this.inMemory.get(view.id);
    if (session?.busy || session?.isSuspended) return view;
    if (view.goal?.status === 'active') view = { ...view, goal: { ...view.goal, status: 'paused' } };
    if (view.state === 'idle') return view;
    const message = 'The end of this turn could not be stored.';
    return {
      ...view,
      state: 'idle',
      approvals: [],
      outcome: { status: 'failed', cause: 'persistence', message },
    };
  }

  inUse({ view }: SessionLog): Session | undefined {
    return this.inMemory.get(view.id);
  }

  #latest(cwd: string | undefined): StoredSession[] {
    const workspace = cwd && this.workspaceOf(cwd);
    const { sessions } = this.store.sessions.list({ workspace, limit: 1, onlyAgents: true });
    if (sessions.length > 0) return sessions;
    const where = workspace ? ` in ${workspace}` : '';
    throw new OrcaError(
      `There is no saved session${where} yet. Start one with \`orca exec PROMPT\`.`,
      'notFound',
    );
  }
}
