// A workflow that outlives its turn has a ledger of its own. Its changes count as those of the turn that started it.
import type { SessionEvent } from '@orca/protocol';
import type { Line } from '../../workspace/checkpoints/ledger.ts';
import type { CheckpointStore } from '../../workspace/checkpoints/store.ts';
import { SessionLog } from '../log.ts';

export interface Offshoot {
  log: SessionLog;
  /** The parent's events that started or resumed it. */
  starts: SessionEvent[];
}

export const isRunning = ({ log }: Offshoot): boolean => log.view.state !== 'idle';

export function offshootsOf({ store }: SessionLog, events: SessionEvent[]): Offshoot[] {
  const starts = new Map<string, SessionEvent[]>();
  for (const event of events) {
    if (event.type !== 'task.updated') continue;
    const { sessionId, lifetime, state } = event.task;
    if (sessionId && lifetime === 'workspace' && state === 'running')
      starts.set(sessionId, [...(starts.get(sessionId) ?? []), event]);
  }
  return [...starts].flatMap(([id, its]) =>
    store.sessions.withPrefix(id).map((stored) => ({ log: new SessionLog(store, stored), starts: its })),
  );
}

/** The lines of a session and of its offshoots, each with the number of one of the session's own events. */
export async function linesWith(id: string, offshoots: Offshoot[], store: CheckpointStore): Promise<Line[]> {
  let lines = steady(await store.lines(id));
  for (const { log, starts } of offshoots) {
    const startOf = ({ at = 0 }: Line) => starts.findLast((start) => start.at <= at) ?? starts[0];
    const its = steady(await store.lines(log.view.id));
    lines = lines.concat(its.map((line) => ({ ...line, seq: startOf(line)?.seq ?? 0 })));
  }
  return lines;
}

/** A clock that was set back must not reorder a ledger. */
function steady(lines: Line[]): Line[] {
  let latest = 0;
  for (const line of lines) line.at = latest = Math.max(latest, line.at ?? 0);
  return lines;
}
