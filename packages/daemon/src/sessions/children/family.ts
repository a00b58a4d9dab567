// A session's ties to its parent and its children, while they are in memory.
import type { EventOf, SessionEvent } from '@orca/protocol';
import { unreadablePaths } from '../../gate/policy.ts';
import { QuestionQueue } from '../../gate/question-queue.ts';
import type { Session } from '../session.ts';
import type { Turn } from '../turn.ts';
import { relayed } from './relay.ts';
import { Seats } from './seats.ts';

export class Family {
  /** The session itself, unless it is at work for a parent. */
  readonly root: Session;
  /** Whose sandbox the session works in. */
  readonly landlord: Session;
  readonly seats: Seats;
  readonly questions: QuestionQueue;
  readonly #children = new Set<Session>();

  constructor(
    private readonly session: Session,
    private readonly reportBug: (error: unknown) => void,
    readonly parent?: Session,
    isInside = false,
  ) {
    const above = parent?.family;
    this.root = above?.root ?? session;
    this.landlord = above && isInside ? above.landlord : session;
    this.seats = above?.seats ?? new Seats();
    this.questions = above?.questions ?? new QuestionQueue();
    if (above) above.#children.add(session);
  }

  onEvent(event: SessionEvent): void {
    try {
      if (event.type === 'session.configured')
        for (const child of this.#children) this.#setMode(child, event);
      const news = this.parent && relayed(event, this.session.log.view);
      if (news) this.parent?.record(news, event.actor);
    } catch (error) {
      this.reportBug(error);
    }
  }

  /** Gives a turn's rules to the children, also those that an earlier turn started. */
  handDown({ gate }: Turn): void {
    for (const { turn } of this.#children) {
      if (!turn?.gate.rules.inherit(gate.rules)) continue;
      turn.plan.unreadable = unreadablePaths(turn.gate.policy);
      turn.configureSandbox().catch(this.reportBug);
    }
  }

  /** An agent gives up its seat while it waits, since its children may need it. */
  readonly whileIdle = async (wait: () => Promise<void>): Promise<void> => {
    const { turn } = this.session;
    const seat = turn?.plan.child?.seat;
    seat?.vacate();
    await wait();
    if (turn) await seat?.take(turn.signal).catch(() => {});
  };

  leave(): void {
    if (this.parent) this.parent.family.#children.delete(this.session);
    this.landlord.warden.guests.delete(this.session.warden);
  }

  /** A child's mode is always its parent's. */
  #setMode(child: Session, { setup: { mode }, sandbox }: EventOf<'session.configured'>): void {
    const { setup } = child.log.view;
    if (!child.turn) return;
    // Even if its log has this mode: a turn that began late has taken its parent's without an event.
    child.turn.changeMode(mode).catch(this.reportBug);
    if (setup.mode !== mode)
      child.record({ type: 'session.configured', setup: { ...setup, mode }, sandbox }, 'orca');
  }
}
