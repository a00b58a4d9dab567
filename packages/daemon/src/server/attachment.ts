// Sends a session's events to one client, each once and in order.
// A client that reads slowly is left behind, and catches up from the log: nothing piles up for it.
import { setImmediate as nextTick } from 'node:timers/promises';
import type { Delta, SessionEvent } from '@orca/protocol';
import { endsStep } from '@orca/protocol/view';
import type { Follower } from '../sessions/log.ts';
import type { Session } from '../sessions/session.ts';
import type { Connection } from './connection.ts';

/** Every step has these, and no client answers them. */
const PROGRESS = new Set<SessionEvent['type']>([
  'step.started',
  'message.assistant',
  'tool.requested',
  'tool.started',
  'tool.completed',
]);

export class Attachment implements Follower {
  readonly isClient = true;
  readonly #unfollow: () => void;
  #state: 'behind' | 'live' | 'ended' = 'behind';
  #sentSeq: number;
  #sentInFlight = { text: 0, reasoning: 0 };

  /** Sends nothing until `catchUp` is called. */
  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
    private readonly options: { afterSeq: number; deltas: boolean; reportBug(error: unknown): void },
  ) {
    this.#sentSeq = options.afterSeq;
    this.#unfollow = session.follow(this);
  }

  get behind(): boolean {
    return this.#state === 'behind';
  }

  onEvent(event: SessionEvent): void {
    if (this.#keepsUp()) this.#sendEvent(event);
  }

  onDelta(delta: Delta): void {
    if (this.options.deltas && this.#keepsUp()) this.#sendDelta(delta);
  }

  catchUp(): void {
    this.#catchUp().catch((error) => {
      this.options.reportBug(error);
      this.connection.close();
    });
  }

  end(): void {
    this.#state = 'ended';
    this.#unfollow();
  }

  #keepsUp(): boolean {
    if (this.#state === 'live' && this.connection.congested) {
      this.#state = 'behind';
      this.catchUp();
    }
    return this.#state === 'live';
  }

  async #catchUp(): Promise<void> {
    const { log } = this.session;
    for (let pages = 0; ; pages++) {
      if (this.connection.congested) await this.connection.drained();
      else if (pages > 0) await nextTick();
      if (!this.behind) return;
      const page = log.page(this.#sentSeq);
      for (const event of page) this.#sendEvent(event);
      if (page.length === 0 || this.#sentSeq >= log.view.lastSeq) break;
    }
    this.#state = 'live';
    for (const type of ['reasoning', 'text'] as const) {
      const text = log.inFlight[type].slice(this.#sentInFlight[type]);
      if (text && this.options.deltas) this.#sendDelta({ type, text });
    }
  }

  #sendEvent(event: SessionEvent): void {
    this.#sentSeq = event.seq;
    if (endsStep(event)) this.#sentInFlight = { text: 0, reasoning: 0 };
    this.connection.notify(
      { method: 'session/event', params: { sessionId: this.session.id, event } },
      { canWait: this.#state === 'live' && PROGRESS.has(event.type) },
    );
  }

  #sendDelta(delta: Delta): void {
    if (delta.type !== 'output') this.#sentInFlight[delta.type] += delta.text.length;
    this.connection.notify({ method: 'session/delta', params: { sessionId: this.session.id, delta } });
  }
}

/** Every client's attachments. A client is attached to a session at most once. */
export class Attachments {
  readonly #byConnection = new Map<Connection, Map<string, Attachment>>();

  constructor(private readonly reportBug: (error: unknown) => void) {}

  get anyBehind(): boolean {
    return [...this.#byConnection.values()].some((all) => [...all.values()].some(({ behind }) => behind));
  }

  add(connection: Connection, session: Session, options: { afterSeq: number; deltas: boolean }): Attachment {
    const attachment = new Attachment(connection, session, { ...options, reportBug: this.reportBug });
    this.remove(connection, session.id);
    const own = this.#byConnection.get(connection) ?? this.#track(connection);
    own.set(session.id, attachment);
    return attachment;
  }

  remove(connection: Connection, sessionId: string): void {
    const own = this.#byConnection.get(connection);
    own?.get(sessionId)?.end();
    own?.delete(sessionId);
  }

  /** Before the store closes, since a client that is behind would go on reading from it. */
  endAll(): void {
    for (const own of this.#byConnection.values()) for (const attachment of own.values()) attachment.end();
  }

  #track(connection: Connection): Map<string, Attachment> {
    const own = new Map<string, Attachment>();
    this.#byConnection.set(connection, own);
    connection.whenClosed(() => {
      for (const attachment of own.values()) attachment.end();
      this.#byConnection.delete(connection);
    });
    return own;
  }
}
