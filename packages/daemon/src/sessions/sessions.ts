// All of the daemon's sessions. Those in use are in memory; the rest are only in the store.

import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import type { EventOf, SessionView } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { homePaths } from '@orca/protocol/home';
import type { SkillMemory } from '../extensions/skills/library.ts';
import type { Models } from '../models/models.ts';
import { IN_MEMORY } from '../store/database.ts';
import { Store } from '../store/store.ts';
import type { Program } from '../tasks/child.ts';
import type { Seat } from './children/seats.ts';
import { findLasting } from './continuation.ts';
import { Directory } from './directory.ts';
import { SessionLog } from './log.ts';
import { Neighbours } from './neighbours.ts';
import { bySystem, DAEMON_DIED, endOpenWork, lostWithDaemon } from './recovery.ts';
import { endOfMessage } from './rewind.ts';
import { Session, type SessionHost } from './session.ts';
import type { Turn } from './turn.ts';
import type { ControlApi } from './turn-control.ts';
import { planTurn, type TurnRequest } from './turn-plan.ts';

export interface SessionsOptions
  extends Pick<SessionHost, 'sandboxes' | 'desktops' | 'checkpoints' | 'mcp' | 'giveWay' | 'reportBug'> {
  home: string;
  store: Store;
  models: Models;
  control(): Promise<ControlApi>;
  workspaceOf(cwd: string): string;
}

export class Sessions extends Directory {
  hasRunTurn = false;
  /** Its terminals will come back to an empty session, so none is deleted then. */
  #isClosing = false;
  readonly #closing = new Set<Promise<void>>();
  /** The id of each session that is being copied, once for each copy. */
  readonly #forking: string[] = [];
  readonly #skillMemory: SkillMemory = new Map();
  readonly #watchers = new Set<() => void>();
  readonly #seats = new Set<Seat>();
  readonly #neighbours = new Neighbours();

  constructor(private readonly options: SessionsOptions) {
    super(options.store, options.workspaceOf);
  }

  /** Finishes what an earlier daemon left undone. */
  async recover(): Promise<void> {
    const { screens } = homePaths(this.options.home);
    const recoverOne = async (log: SessionLog) => {
      const lasting = await findLasting(log);
      if (lasting) return this.load(log).suspension.adopt(lasting);
      const screen = await readFile(`${screens}/${log.view.id}`, 'utf8').catch(() => undefined);
      await endOpenWork(log, lostWithDaemon(DAEMON_DIED, log.view), screen);
    };
    // One that is damaged must not cost the others their waiting approvals.
    for (const stored of this.store.sessions.unfinished())
      await recoverOne(new SessionLog(this.store, stored)).catch(this.options.reportBug);
    await rm(screens, { recursive: true, force: true });
    await this.store.removeHidden();
  }

  /** Brings a session into memory. The caller must put it to use at once, or it stays there. */
  load(log: SessionLog, parent?: Session, isInside?: boolean): Session {
    const { id } = log.view;
    const session =
      this.inMemory.get(id) ??
      new Session(
        log,
        {
          ...this.options,
          plan: (request, view) => planTurn(request, view, this.options, this.#skillMemory),
          onEvent: (it, event) => {
            this.#neighbours.notice(it, event, this.inMemory.values());
            this.#changed();
          },
          startChild: async (it, turn, spec) => {
            const { startChild } = await import('./children/start.ts');
            return startChild(it, turn, spec, {
              ...this.options,
              sessions: this,
              seats: this.#seats,
              load: this.#reopen.bind(this),
            });
          },
          onQuiet: (it) => this.#unload(it),
        },
        parent,
        isInside,
      );
    this.#changed();
    this.inMemory.set(id, session);
    return session;
  }

  /** Keeps a session in memory while `work` runs. */
  async using<T>(log: SessionLog, work: (session: Session) => T | Promise<T>): Promise<T> {
    const session = this.load(log);
    const release = session.follow({ onEvent() {} });
    try {
      return await work(session);
    } finally {
      release();
    }
  }

  /** Returns the function that ends the watching. */
  watch(onChange: () => void): () => void {
    this.#watchers.add(onChange);
    return () => this.#watchers.delete(onChange);
  }

  create(start: Parameters<typeof created>[0], actor: string, store = this.store): SessionLog {
    return new SessionLog(store, store.create(randomUUID(), created(start, actor)));
  }

  /** `onSession` runs, and `view` is taken, before the turn's first event. A `program` takes the model's place. */
  async startTurn(
    request: TurnRequest,
    actor: string,
    onSession: (session: Session) => void,
    program?: Program,
  ): Promise<{ turn?: Turn; queued?: number; view: SessionView }> {
    const { from, save, caller } = request;
    await this.options.giveWay(request.prompt.length);
    if (from && !save) throw new OrcaError('A run without history cannot resume or fork a session.');
    const source = from && this.find({ session: from.session, cwd: caller.cwd });
    const previous = source?.view;
    if (source?.view.parent && !from?.fork && source.view.kind !== program?.kind)
      return this.#steerChild(source, request, actor);
    if (previous && previous.kind !== 'agent' && previous.kind !== program?.kind)
      throw new OrcaError(`Session ${previous.id} is a ${previous.kind}, and takes no messages.`);
    if (source && from.atSeq) from.atSeq = await endOfMessage(source, from.atSeq);
    const plan = await planTurn(request, previous, this.options, this.#skillMemory);

    await this.options.giveWay(plan.prompt.length);
    plan.program = program;
    let log: SessionLog;
    if (!previous) {
      const store = save ? this.store : new Store(IN_MEMORY, this.store);
      log = this.create({ ...plan.place, setup: plan.setup, kind: program?.kind }, actor, store);
    } else {
      await this.inMemory.get(previous.id)?.interlude;
      // Found afresh, since the session may have moved on while the turn was planned.
      log = this.find({ session: previous.id });
      if (from?.fork) log = await this.fork(log, actor);
    }
    const session = program && log.view.kind !== 'agent' ? this.#reopen(log) : this.load(log);
    this.hasRunTurn = true;
    if ((session.busy || session.isSuspended) && request.ifBusy !== 'fail')
      return { queued: session.queue.add(plan, actor), view: session.log.view };
    if (!session.busy) onSession(session);
    const view = { ...session.log.view, setup: plan.setup };
    return { turn: await session.startTurn(plan, actor), view };
  }

  /** For another turn of a program. One that is in memory is bound to the parent that it was loaded for. */
  #reopen(log: SessionLog, parent?: Session, isInside?: boolean): Session {
    const { id, kind } = log.view;
    const loaded = this.inMemory.get(id);
    if (!loaded?.busy && (!loaded || (!loaded.family.parent && !parent)))
      return this.load(log, parent, isInside);
    throw new OrcaError(`The ${kind} ${id} is running, or a terminal is attached to it.`, 'busy');
  }

  /** A child has no authority but its parent's, so it takes a message only while it works for that. */
  #steerChild(log: SessionLog, { prompt, images, ifBusy, purpose }: TurnRequest, actor: string) {
    const { id, parent, kind } = log.view;
    const session = this.inMemory.get(id);
    if (
      session?.turn &&
      kind === 'agent' &&
      ifBusy !== 'fail' &&
      purpose === 'message' &&
      images.length === 0
    )
      return {
        queued: session.queue.addSteer(session.warden.masker.maskKnown(prompt), actor),
        view: log.view,
      };
    throw new OrcaError(
      `This session works for ${parent}, and takes only text, from \`orca attach\`, while it runs. Write to its parent, or fork it.`,
    );
  }

  async fork(source: SessionLog, actor: string): Promise<SessionLog> {
    if (source.store !== this.store) throw new OrcaError('A run without history cannot be forked.');
    const { key, view } = source;
    const first = created({ ...view, forkedFrom: view.id }, actor);
    this.#forking.push(view.id);
    const copy = await this.store
      .copy({ key, view }, randomUUID(), first)
      .finally(() => this.#forking.splice(this.#forking.indexOf(view.id), 1));
    await this.options.checkpoints
      .of(view.workspace)
      .copy(view.id, copy.view.id)
      .catch(this.options.reportBug);
    const log = new SessionLog(this.store, copy);
    await endOpenWork(log, bySystem('The session was forked in the middle of this turn.'));
    return log;
  }

  /** Whether a session, or a descendant of it, is in memory or being copied. */
  isBusyWith(id: string): boolean {
    const ids = [id, ...this.store.sessions.descendants(id).map(({ view }) => view.id)];
    return ids.some((it) => this.inMemory.has(it) || this.#forking.includes(it));
  }

  /** Whoever removes many can turn `shrinks` off, then shrink the store and collect the checkpoints once. */
  async remove(log: SessionLog, { shrinks = true } = {}): Promise<void> {
    const { id } = log.view;
    if (this.isBusyWith(id)) {
      throw new OrcaError(
        `Session ${id} is in use. Stop it with \`orca sessions stop ${id}\`, and close any client that follows it.`,
        'busy',
      );
    }
    const family = [...this.store.sessions.descendants(id), log];
    for (const { key } of family) await this.store.remove(key, { shrinks: shrinks && key === log.key });
    for (const { view } of shrinks ? family : []) await this.options.checkpoints.forget(view);
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.all(
      this.loaded.map((session) => session.suspension.stopWithDaemon().then(() => session.close())),
    );
    await Promise.all(this.#closing);
  }

  #changed(): void {
    for (const watcher of this.#watchers) watcher();
  }

  #unload(session: Session): void {
    if (session.inUse || this.inMemory.get(session.id) !== session) return;
    this.inMemory.delete(session.id);
    this.#changed();
    const { store, view, key } = session.log;
    const isEmpty = view.turns === 0 && !view.name && !view.title && !this.#isClosing;
    const closing = Promise.all([session.close(), isEmpty && store.remove(key)])
      .then(() => {})
      .catch(this.options.reportBug)
      .finally(() => {
        // Children share the store of a run without history.
        const isLast = !this.loaded.some(({ log }) => log.store === store);
        if (store !== this.store && isLast) store.close();
        this.#closing.delete(closing);
      });
    this.#closing.add(closing);
  }
}

function created(
  {
    workspace,
    cwd,
    setup,
    forkedFrom,
    kind,
  }: Pick<EventOf<'session.created'>, 'workspace' | 'cwd' | 'setup' | 'forkedFrom' | 'kind'>,
  actor: string,
): EventOf<'session.created'> {
  return { type: 'session.created', seq: 1, at: Date.now(), actor, workspace, cwd, setup, forkedFrom, kind };
}
