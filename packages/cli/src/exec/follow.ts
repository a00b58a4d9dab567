import type { SessionEvent, SessionView, Spend } from '@orca/protocol';
import { ERROR_CODES, OrcaError } from '@orca/protocol/errors';
import { addUsage, foldView, letsGoalGoOn } from '@orca/protocol/view';
import type { Client } from '../connection/client.ts';
import type { Ending, Printer } from '../print/printer.ts';
import type { ApprovalHandler } from './approvals.ts';

const GOAL_PAUSED = { status: 'cancelled', by: 'system', message: 'The goal was paused.' } as const;

const total = (a: Spend | undefined, b: Spend | undefined): Spend | undefined =>
  a && b
    ? {
        steps: a.steps + b.steps,
        toolCalls: a.toolCalls + b.toolCalls,
        wallTimeMs: a.wallTimeMs + b.wallTimeMs,
        usage: addUsage(a.usage, b.usage),
      }
    : (a ?? b);

/** The result is given each event after `start`. It returns the ending of the turn, or of the last turn of its goal. */
export function watchEnding(
  start: SessionView,
): (event: SessionEvent, view: SessionView) => Ending | undefined {
  let hasGoal = start.goal?.status === 'active';
  let ending: Ending | undefined;
  return (event, view) => {
    if (event.type === 'turn.started') hasGoal = view.goal?.status === 'active';
    if (event.type === 'turn.ended') ending = { ...event, spend: total(ending?.spend, event.spend) };
    // A goal can be paused between two of its turns, before this client has seen one end.
    if (event.type === 'goal.updated' && hasGoal && view.goal?.status !== 'active')
      ending ??= { outcome: GOAL_PAUSED };
    if (!ending || view.state !== 'idle' || view.goal?.status === 'active') return undefined;
    const isUnmet = hasGoal && view.goal?.status !== 'complete' && letsGoalGoOn(ending.outcome);
    return isUnmet ? { ...ending, outcome: GOAL_PAUSED } : ending;
  };
}

/** Prints the events of an attached session that come after `view`, until its turn ends, or the last of its goal. */
export function followTurn(
  client: Client,
  start: SessionView,
  printer: Printer,
  approvals?: ApprovalHandler,
): Promise<Ending> {
  let view = start;
  let isLasting = false;
  const endingAt = watchEnding(start);
  return new Promise((resolve, reject) => {
    void client.closed.then((error) => {
      const advice = 'The daemon stopped, and the approval still waits. `orca approvals` can answer it.';
      if (isLasting && view.approvals.length > 0) return reject(new OrcaError(advice));
      // The turn may well have ended, so to try again would do its work twice.
      const unread = `The daemon was stopped before all of the turn was read. See \`orca sessions show ${view.id}\`.`;
      reject(error.code === ERROR_CODES.stopping ? new OrcaError(unread) : error);
    });
    process.stdout.on('drain', () => client.resume());
    client.listen(({ method, params }) => {
      // What a slow reader has yet to take then waits in the session's log, not in this process.
      if (process.stdout.writableNeedDrain) client.pause();
      if (method === 'session/delta') return printer.delta(params.delta);
      if (method !== 'session/event') return;
      const { event } = params;
      view = foldView(view, event);
      if (event.type === 'approval.requested') isLasting = !!event.continuation;
      if (event.type === 'approval.resolved') approvals?.dismiss();
      printer.event(event, view);
      if (event.type === 'approval.requested') approvals?.show(event.approval);
      const ending = endingAt(event, view);
      if (!ending) return;
      client.listen(() => {});
      resolve(ending);
    });
  });
}
