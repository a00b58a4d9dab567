// Starts a child session, and sees it to its end. A child has one turn: to go on from it is to start another.
import { setMaxListeners } from 'node:events';
import type { Outcome, SessionEvent } from '@orca/protocol';
import { MAX_TIMER_MS } from '@orca/protocol/constants';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { titleOf } from '@orca/protocol/view';
import type { Models } from '../../models/models.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import type { Child, ChildResult, ChildSpec } from '../../tasks/child.ts';
import { stoppedBecause } from '../../tasks/child-tasks.ts';
import type { SessionLog } from '../log.ts';
import type { Session } from '../session.ts';
import type { Sessions } from '../sessions.ts';
import type { Turn } from '../turn.ts';
import type { TurnPlan } from '../turn-plan.ts';
import { createChildLog, resumedLog, sourceOf } from './history.ts';
import { moveTo, planChild } from './plan.ts';
import type { Seat } from './seats.ts';
import { type ChildWorktree, openChildWorktree } from './worktree.ts';

/** The start of a session's id, which any command takes for the whole. */
const TASK_ID_LENGTH = 13;
const MAX_SOURCES = 10;
/** Each has a thread and an interpreter of its own, and takes no seat. */
const MAX_PROGRAMS = 8;

const FORK_NOTE =
  "The conversation so far is your parent's. Its goal, answer format and background tasks are not yours. Do only the task that follows.";

export interface Nursery {
  models: Models;
  sandboxes: Sandboxes;
  sessions: Sessions;
  /** Those of all sessions. */
  seats: Set<Seat>;
  load(log: SessionLog, parent: Session, isInside: boolean): Session;
}

export async function startChild(
  parent: Session,
  turn: Turn,
  spec: ChildSpec,
  nursery: Nursery,
): Promise<Child> {
  const source = await sourceOf(parent, spec.from);
  spec = { ...spec, role: spec.role ?? source?.role };
  const plan = await planChild(turn, spec, nursery.models);
  if (
    spec.program &&
    parent.tasks.children.live.filter(({ kind }) => kind !== 'agent').length >= MAX_PROGRAMS
  )
    throw new OrcaError(
      `${MAX_PROGRAMS} workflows of this session are running. Wait for one, or stop it.`,
      'busy',
    );
  const seat = spec.program ? undefined : parent.family.seats.reserve(plan.settings.subagents, nursery.seats);
  plan.child.seat = seat;
  let worktree: ChildWorktree | undefined;
  try {
    if (spec.isolation ? spec.isolation === 'worktree' : source?.worktree) {
      worktree = await openChildWorktree(plan, nursery.sandboxes, source?.worktree);
      moveTo(worktree, plan);
    }
    turn.signal.throwIfAborted();
    const log = spec.resumes
      ? resumedLog(parent.log, spec.resumes)
      : await createChildLog(parent.log, plan, spec, source);
    if (spec.from === 'parent') log.append({ type: 'message.note', text: FORK_NOTE });
    const session = nursery.load(log, parent, plan.child.isInside);
    plan.child.prepare = (own) => worktree?.setUp(nursery.sessions, session, own);
    const child = run(session, plan, spec, turn, worktree);
    const { taskId: id } = child;
    const { kind, title: description } = log.view;
    const { lifetime = 'task', schema } = spec;
    // A program has the result in hand, and no model to be told.
    const endSeen = parent.log.view.kind !== 'agent';
    parent.tasks.children.add({ id, kind, description, lifetime, child, hasSchema: !!schema, endSeen });
    return child;
  } catch (error) {
    seat?.leave();
    await worktree?.finish(spec.description);
    throw error;
  }
}

function run(
  session: Session,
  plan: TurnPlan,
  spec: ChildSpec,
  parentTurn: Turn,
  worktree?: ChildWorktree,
): Child {
  const { log, warden } = session;
  const found: Omit<ChildResult, 'outcome'> & { outcome?: Outcome } = { sources: [] };
  const unfollow = session.follow({ onEvent: (event) => gather(found, event) });

  const stopper = new AbortController();
  const stop = (outcome: Outcome) => stopper.abort(outcome);
  const { deadlineMs, lifetime = 'task' } = spec;
  const late = () =>
    stop({ status: 'failed', cause: 'runtime', message: `Its deadline of ${deadlineMs} ms passed.` });
  const timer = deadlineMs === undefined ? undefined : setTimeout(late, Math.min(deadlineMs, MAX_TIMER_MS));
  const abandon = () => stop(stoppedBecause('Its parent stopped it, or ended.'));
  const signals = [spec.signal ?? [], lifetime === 'task' ? parentTurn.signal : []].flat();
  setMaxListeners(0, parentTurn.signal, ...signals);
  for (const signal of signals) signal.addEventListener('abort', abandon);
  if (parentTurn.signal.aborted || spec.signal?.aborted) abandon();

  async function toEnd(): Promise<ChildResult> {
    try {
      const turn = await session.startTurn(plan, 'model');
      const obey = () => turn.stop(stopper.signal.reason);
      if (stopper.signal.aborted) obey();
      stopper.signal.addEventListener('abort', obey);
      await session.turnEnded;
    } catch (error) {
      found.outcome = { status: 'failed', cause: 'runtime', message: messageOf(error) };
    }
    clearTimeout(timer);
    for (const signal of signals) signal.removeEventListener('abort', abandon);
    plan.child?.seat?.leave();
    const { outcome = stoppedBecause('It never began.'), answer } = found;
    // Nobody could be asked, which ends a run whichever of its sessions had the question.
    if (outcome.status === 'approval_required' && lifetime === 'task') parentTurn.stop(outcome);
    const unread = session.queue.steers.map(({ preview }) => JSON.stringify(preview));
    if (unread.length > 0)
      found.unread = `It ended before it read ${unread.join(', ')}. If that still matters, use resume_from.`;
    found.worktree = await worktree?.finish(log.view.title);
    unfollow();
    return { ...found, outcome, answer: answer && warden.masker.maskKnown(answer) };
  }

  return {
    sessionId: session.id,
    taskId: session.id.slice(0, TASK_ID_LENGTH),
    view: () => log.view,
    result: toEnd(),
    send(message) {
      if (!session.turn || session.turn.signal.aborted || spec.program)
        throw new OrcaError(
          `${titleOf(spec.description)} takes no messages now. To go on from a subagent that has ended, start one with resume_from.`,
        );
      session.queue.addSteer(message, 'model');
    },
    stop,
  };
}

function gather(found: Partial<ChildResult> & Pick<ChildResult, 'sources'>, event: SessionEvent): void {
  if ('sources' in event && event.sources)
    found.sources = [...new Set([...found.sources, ...event.sources])].slice(0, MAX_SOURCES);
  if (event.type === 'message.assistant' && event.text) found.answer = event.text;
  if (event.type !== 'turn.ended') return;
  Object.assign(found, { outcome: event.outcome, answer: event.answer ?? found.answer, spend: event.spend });
}
