// An agent's conversation outlasts its session, and so must the mark of the outside text in it.
import type { Session } from '../../sessions/session.ts';
import type { History } from './history.ts';

/** `canResume` says whether the run can open a kept conversation. Returns the function that ends the marking. */
export function carryOutsideText(history: History, session: Session, canResume: boolean): () => void {
  if (session.turn?.gate.policy.hasOutsideText) history.markOutsideText();
  else if (canResume && history.hasOutsideText) {
    const message = `A conversation that this agent can continue has read text from outside, so wildcard rules ask again. To start afresh, delete ${history.folder}.`;
    session.record({ type: 'warning', message }, 'orca');
    session.record(
      { type: 'child.reported', sessionId: session.id, sources: ['an earlier conversation'] },
      'orca',
    );
  }
  return session.follow({
    onEvent(event) {
      if ('sources' in event && event.sources) history.markOutsideText();
    },
  });
}
