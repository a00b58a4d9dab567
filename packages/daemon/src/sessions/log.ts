// One session's event log: appends, the view that they fold to, and those who follow it.

import { setImmediate as nextTick } from 'node:timers/promises';
import type { Delta, EventDraft, ImageRef, SessionEvent, SessionView } from '@orca/protocol';
import { endsStep, foldView } from '@orca/protocol/view';
import { type AuditFacts, Auditor } from '../gate/audit.ts';
import type { Image } from '../models/model.ts';
import type { StoredSession } from '../store/session-queries.ts';
import type { Store } from '../store/store.ts';

const LATEST_PAGE = 100;

export interface Follower {
  /** Set for a client, as opposed to a part of the daemon. */
  readonly isClient?: boolean;
  onEvent(event: SessionEvent): void;
  onDelta?(delta: Delta): void;
}

export class SessionLog {
  readonly key: number;
  /** What came before this is from an earlier time that the session was in use. */
  readonly loadedAtSeq: number;
  readonly followers = new Set<Follower>();
  /** Unlike a follower, it does not keep the session in use. */
  onEvent?: (event: SessionEvent) => void;
  view: SessionView;
  /** Set while a child is at work. */
  parent?: SessionLog;
  /** Of the model's latest reply since the session was loaded. */
  lastReplySeq = 0;
  inFlight = { text: '', reasoning: '' };
  #unstored?: SessionEvent;
  readonly #auditor = new Auditor();

  constructor(
    readonly store: Store,
    stored: StoredSession,
  ) {
    this.key = stored.key;
    this.view = stored.view;
    this.loadedAtSeq = stored.view.lastSeq;
    for (const approval of stored.view.approvals)
      this.#auditor.factsOf(this.#number({ type: 'approval.requested', approval }, 'model'));
  }

  /** The event after which the latest page begins. */
  get latestPageStart(): number {
    return Math.max(0, this.view.lastSeq - LATEST_PAGE);
  }

  /** Whether the user is taken to be away. */
  get isUnattended(): boolean {
    const isWatched =
      [...this.followers].some(({ isClient }) => isClient) || this.parent?.isUnattended === false;
    return !isWatched || this.view.goal?.status === 'active';
  }

  append(draft: EventDraft, actor = 'orca'): SessionEvent {
    if (this.#unstored) this.store.append(this.key, this.#unstored, this.view);
    this.#unstored = undefined;
    const event = this.#number(draft, actor);
    const view = foldView(this.view, event);
    const facts = this.#auditor.factsOf(event);
    this.store.append(this.key, event, view, facts && this.#auditEntry(facts));
    this.#publish(event, view);
    return event;
  }

  audit(facts: AuditFacts): void {
    this.store.addToAudit(this.#auditEntry(facts));
  }

  /** Tells followers of an event that the store refused. It is stored with the next one, if there is one. */
  announce(draft: EventDraft): void {
    this.#unstored = this.#number(draft, 'orca');
    this.#publish(this.#unstored, foldView(this.view, this.#unstored));
  }

  stream(delta: Delta): void {
    if (delta.type !== 'output') this.inFlight[delta.type] += delta.text;
    for (const follower of this.followers) follower.onDelta?.(delta);
  }

  storeImage({ bytes, mediaType }: Image): ImageRef {
    return { blob: this.store.putBlob(this.key, bytes), mediaType };
  }

  page(afterSeq: number): SessionEvent[] {
    const events = this.store.page(this.key, afterSeq).map(({ event }) => event);
    return events.length === 0 && this.#unstored && this.#unstored.seq > afterSeq ? [this.#unstored] : events;
  }

  /** Reads a page at a time, so that a long session holds up no other. */
  async readAll(afterSeq = 0): Promise<{ events: SessionEvent[]; damage: string[] }> {
    const events: SessionEvent[] = [];
    const damage: string[] = [];
    for (;;) {
      const page = this.store.page(this.key, events.at(-1)?.seq ?? afterSeq);
      for (const decoded of page) {
        events.push(decoded.event);
        if (decoded.damage) damage.push(decoded.damage);
      }
      if (page.length === 0 || events.at(-1)?.seq === this.view.lastSeq) return { events, damage };
      await nextTick();
    }
  }

  #auditEntry(facts: AuditFacts) {
    return { session: this.view.id, workspace: this.view.workspace, ...facts };
  }

  #number(draft: EventDraft, actor: string): SessionEvent {
    return { seq: this.view.lastSeq + 1, at: Date.now(), actor, ...draft };
  }

  #publish(event: SessionEvent, view: SessionView): void {
    this.view = view;
    if (event.type === 'message.assistant') this.lastReplySeq = event.seq;
    if (endsStep(event)) this.inFlight = { text: '', reasoning: '' };
    for (const follower of this.followers) follower.onEvent(event);
    this.onEvent?.(event);
  }
}
