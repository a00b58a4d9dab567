// A child's own checkout. It is removed only if it holds no work.
import { randomBytes } from 'node:crypto';
import { relative } from 'node:path';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { worktreeAt } from '../../config/worktree-records.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import type { ChildResult } from '../../tasks/child.ts';
import { folderIn, type Place } from '../../workspace/root.ts';
import { openWorktrees } from '../../workspace/worktrees/worktrees.ts';
import type { Session } from '../session.ts';
import type { Sessions } from '../sessions.ts';
import type { Turn } from '../turn.ts';
import type { TurnPlan } from '../turn-plan.ts';
import { setUpChild } from './setup.ts';

export interface ChildWorktree {
  place: Place;
  /** For the child. */
  guidance: string;
  setUp(sessions: Sessions, child: Session, turn: Turn): Promise<void>;
  /** Commits the work, or removes a worktree that has none. Never rejects. */
  finish(message: string): Promise<ChildResult['worktree']>;
}

/** `previous` is the workspace of the child that this one goes on from. What that left is taken up where it lies. */
export async function openChildWorktree(
  { place, request, isolation, settings }: TurnPlan,
  sandboxes: Sandboxes,
  previous: string | undefined,
): Promise<ChildWorktree> {
  if (settings.mode === 'plan') throw new OrcaError('Plan mode changes nothing, so it makes no worktree.');
  const worktrees = await openWorktrees(sandboxes, place.workspace, request.caller, isolation.confinement);
  const kept = previous ? worktreeAt(sandboxes.home, previous)?.name : undefined;
  const name = kept ?? `agent-${randomBytes(4).toString('hex')}`;
  const { path, branch } = await worktrees.create(name, { reuse: !!kept });
  const cwd = folderIn(path, relative(place.workspace, place.cwd));

  async function settle(message: string): Promise<string | undefined> {
    const { uncommitted } = await worktrees.describe(name);
    const { leftOut = [] } = uncommitted.length > 0 ? await worktrees.commit(name, message) : {};
    const { unmerged } = await worktrees.describe(name);
    if (unmerged === 0 && leftOut.length === 0) return void (await worktrees.remove(name));
    const rest = leftOut.length > 0 ? ` Not committed, and only in ${path}: ${leftOut.join(', ')}.` : '';
    return `Its work is on branch ${branch}, and not in your checkout. Read it with \`git diff HEAD...${branch}\`, and take it with \`git merge ${branch}\`.${rest}`;
  }

  return {
    place: { ...place, workspace: path, cwd },
    guidance: `You work in a git worktree of your own, on branch ${branch}. It lacks the uncommitted and ignored files of ${place.workspace}, but for what its setup brings; a path under that folder in your task means the same path in your workspace. What you leave is committed for you.`,
    setUp: (sessions, child, turn) => setUpChild({ sessions, worktrees, name }, child, turn),
    async finish(message) {
      const summary = await settle(message).catch(
        (error) =>
          `Its work is in ${path}, and may not all be on branch ${branch}: ${messageOf(error)} The user can take it with \`orca worktree merge ${name}\`.`,
      );
      return summary === undefined ? undefined : { path, branch, summary };
    },
  };
}
