// Keeps the sessions in a worktree informed of a setup script that runs beside them, and shows them its questions.
import type { Approval, EventDraft, SessionEvent } from '@orca/protocol';
import { relayed } from '../children/relay.ts';
import type { Follower } from '../log.ts';
import type { Session } from '../session.ts';
import type { Sessions } from '../sessions.ts';

const RUNNING = "This worktree's setup script is still running, so dependencies may be missing for now.";

const question = ({ id: sessionId, log }: Session, approval: Approval): EventDraft => ({
  type: 'approval.requested',
  approval: { ...approval, child: { sessionId, title: log.view.title, kind: 'script' } },
});

/** A script's question or its answer, for the log of a session that the user watches. */
export function questionsOf(script: Session, event: SessionEvent): EventDraft | undefined {
  if (event.type === 'approval.requested') return question(script, event.approval);
  return event.type === 'approval.resolved' ? relayed(event, script.log.view) : undefined;
}

export class Bystanders {
  readonly #told = new WeakSet<Session>();
  #script?: Session;
  #unwatch?: () => void;

  constructor(
    private readonly sessions: Sessions,
    private readonly path: string,
  ) {}

  readonly follow = (script: Session): Follower => {
    this.#script = script;
    // A session is announced just before it is listed.
    this.#unwatch = this.sessions.watch(() => void setImmediate(() => this.#greet()));
    return {
      onEvent: (event) => {
        const news = questionsOf(script, event);
        if (!news) return;
        for (const session of this.#present()) if (this.#told.has(session)) session.record(news, event.actor);
      },
    };
  };

  end(message: string): void {
    this.#unwatch?.();
    this.#script = undefined;
    for (const session of this.#present()) session.warden.tell(message);
  }

  #present(): Session[] {
    return this.sessions.loaded.filter(
      ({ log: { view } }) => view.workspace === this.path && view.kind === 'agent' && !view.parent,
    );
  }

  #greet(): void {
    const script = this.#script;
    if (!script) return;
    for (const session of this.#present().filter((it) => !this.#told.has(it))) {
      this.#told.add(session);
      session.warden.tell(RUNNING);
      for (const approval of script.log.view.approvals) session.record(question(script, approval), 'orca');
    }
  }
}
