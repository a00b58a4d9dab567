// Git worktrees of the caller's repository.
import * as z from 'zod';
import { method, terminal } from './common.ts';

const named = { ...terminal, name: z.string() };
const paths = z.array(z.string());
const leftOut = paths.describe('Uncommitted `.env` files and nested repositories, which stay where they are');

const Worktree = z.object({
  name: z.string(),
  path: z.string(),
  branch: z.string(),
  start: z.string().describe('The commit that it was made from'),
  target: z.string().optional().describe('The branch that it merges into by default'),
  createdAt: z.number(),
  isSetUp: z.boolean(),
  comment: z.string().optional().describe('Set by its agent'),
});

const scripted = {
  ...named,
  approved: z.string().optional().describe('The `content` of the consent, once the user has agreed to it'),
  approvals: z.enum(['wait', 'refuse']).default('wait').describe("For the script's connections"),
};
const consent = z.object({ subject: z.string(), content: z.string() }).optional();

export const WORKTREE_METHODS = {
  'worktree/create': method(
    'Makes a worktree on a branch of its own. It runs nothing of `orca.yaml`.',
    z.strictObject({
      ...named,
      base: z.string().min(1).optional().describe("Any revision; by default the caller's HEAD"),
      reuse: z.boolean().default(false).describe('Return one that exists'),
    }),
    z.object({
      worktree: Worktree,
      cwd: z.string().describe("The folder in it that matches the caller's"),
      isNew: z.boolean(),
    }),
  ),
  'worktree/setup': method(
    "Makes the approved links and copies, and runs the setup script. The caller gets that script's events and deltas.",
    z.strictObject({
      ...scripted,
      forAgent: z
        .boolean()
        .default(false)
        .describe('Do nothing if it is set up, and wait for the script only if `orca.yaml` says to'),
    }),
    z.object({
      status: z.enum(['ready', 'running', 'failed', 'needs_consent']),
      message: z.string().optional(),
      consent,
      problems: z.array(z.string()).describe('What was ignored, and why'),
      tabs: z
        .array(z.object({ title: z.string(), command: z.string(), color: z.string() }).partial())
        .describe('The `defaultTabs`, if they are approved'),
    }),
  ),
  'worktree/list': method(
    'Lists the worktrees, oldest first.',
    z.strictObject(terminal),
    z.object({
      worktrees: z.array(
        Worktree.extend({
          isMissing: z.boolean().describe('Its folder was deleted by other means'),
          unmerged: z.int().describe('The commits that only its branch has'),
          uncommitted: z.int().describe('The files that are changed, staged or untracked'),
          sessions: z.array(z.string()).describe('Those that use it now'),
          problem: z
            .string()
            .optional()
            .describe('Why its work could not be counted. Both counts are then 0'),
        }),
      ),
    }),
  ),
  'worktree/diff': method(
    'Shows all that a merge would bring: committed, uncommitted and untracked.',
    z.strictObject(named),
    z.object({
      files: z.array(z.object({ path: z.string(), added: z.int().optional(), removed: z.int().optional() })),
      patch: z.string(),
      isCut: z.boolean().describe('The patch ends at about 8 MiB'),
      leftOut,
    }),
  ),
  'worktree/merge': method(
    'Commits what is uncommitted, and merges. After `conflict` or `blocked`, nothing has changed.',
    z.strictObject({ ...named, into: z.string().min(1).optional(), message: z.string().min(1).optional() }),
    z.union([
      z.object({
        status: z.enum(['merged', 'already_merged']),
        into: z.string(),
        commit: z.string(),
        leftOut,
      }),
      z.object({ status: z.enum(['conflict', 'blocked']), into: z.string(), paths, advice: z.string() }),
    ]),
  ),
  'worktree/remove': method(
    'Runs the archive script, then removes a worktree and its branch. It fails if that would lose work.',
    z.strictObject({
      ...scripted,
      force: z.boolean().default(false).describe('Drop its work, and stop its sessions'),
      archive: z.boolean().default(true),
    }),
    z.object({ status: z.enum(['removed', 'needs_consent']), consent }),
  ),
};
