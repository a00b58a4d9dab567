// A child's log, which is empty or goes on from a copy of another's.
import { randomUUID } from 'node:crypto';
import type { EventOf } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { titleOf } from '@orca/protocol/view';
import type { ChildSpec } from '../../tasks/child.ts';
import { SessionLog } from '../log.ts';
import type { Session } from '../session.ts';
import type { TurnPlan } from '../turn-plan.ts';

export interface Source {
  log: SessionLog;
  role?: string;
  /** Its workspace, if that was a worktree of its own. */
  worktree?: string;
  /** Later events are left out. */
  upToSeq?: number;
}

export async function sourceOf(
  { log, tasks }: Session,
  from: ChildSpec['from'],
): Promise<Source | undefined> {
  if (!from) return undefined;
  // Without the reply that is starting the child, whose calls have no results yet.
  if (from === 'parent') return { log, upToSeq: log.lastReplySeq - 1 };
  const { store, view } = log;
  const stored = from.child.length >= 8 ? store.sessions.withPrefix(from.child)[0] : undefined;
  // A fork of a session knows the children of its original.
  const parents = [view.id, view.forkedFrom];
  if (!stored?.view.parent || !parents.includes(stored.view.parent) || stored.view.kind !== 'agent')
    throw new OrcaError(
      `This session has had no subagent ${from.child.slice(0, 40)}. Give the task_id of one.`,
      'notFound',
    );
  if (tasks.children.live.some(({ child }) => child.sessionId === stored.view.id))
    throw new OrcaError(`${from.child} is still running. Use subagent_message, or wait for it.`);
  const { role, workspace } = stored.view;
  const worktree = workspace === view.workspace ? undefined : workspace;
  const user = tasks.children.live.find(({ child }) => child.view().workspace === worktree);
  if (user) throw new OrcaError(`${user.id} is at work in the worktree of ${from.child}. Wait for it.`);
  return { log: new SessionLog(store, stored), role, worktree };
}

export function resumedLog({ store, view }: SessionLog, id: string): SessionLog {
  const [stored] = store.sessions.withPrefix(id);
  if (stored?.view.parent === view.id) return new SessionLog(store, stored);
  throw new OrcaError(`This session did not start ${id}. The user can go on with \`orca workflow resume\`.`);
}

export async function createChildLog(
  parent: SessionLog,
  { place: { workspace, cwd }, setup }: TurnPlan,
  { program, description, role = 'general' }: ChildSpec,
  source: Source | undefined,
): Promise<SessionLog> {
  const { store } = parent;
  const created: EventOf<'session.created'> = {
    type: 'session.created',
    seq: 1,
    at: Date.now(),
    actor: 'model',
    workspace,
    cwd,
    setup,
    kind: program?.kind,
    parent: parent.view.id,
    role: program ? undefined : role,
    title: titleOf(description),
  };
  if (!source) return new SessionLog(store, store.create(randomUUID(), created));
  const { key, view } = source.log;
  const log = new SessionLog(store, await store.copy({ key, view }, randomUUID(), created));
  if (source.upToSeq !== undefined) log.append({ type: 'session.rewound', toSeq: source.upToSeq });
  log.append({ type: 'session.inherited', from: view.id, setup });
  return log;
}
