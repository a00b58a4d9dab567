// The worktree that an agent works in.

import { OrcaError } from '@orca/protocol/errors';
import { shellWord } from '@orca/protocol/text';
import * as z from 'zod';
import { replaceFile } from '../../config/text-file.ts';
import { recordFile, type Worktree, worktreeAt } from '../../config/worktree-records.ts';
import { argumentsOf } from '../../tools/arguments.ts';
import { MAX_OUTPUT } from '../../tools/declared.ts';
import { asJson, type Verb, type VerbContext, verb } from './verb.ts';

function ownWorktree({ home, workspace }: VerbContext): Worktree {
  const worktree = worktreeAt(home, workspace);
  if (!worktree?.gitDir) throw new OrcaError("You do not work in a worktree of Orca's.");
  return worktree;
}

const show = verb({
  name: 'worktree_show',
  description: 'Show your worktree: its branch, its start and the branch that it merges into.',
  schema: argumentsOf({}),
  action: 'read',
  async run(_, context) {
    const { name, path, branch, start, target, comment } = ownWorktree(context);
    return asJson({ name, path, branch, start, target, comment });
  },
});

/** Run in the agent's sandbox, so that it shows no file that the agent could not read. */
function diffScript({ start, target }: Worktree, stat: boolean | undefined): string {
  const diff = `git --no-pager diff --no-ext-diff --no-textconv --no-color${stat ? ' --numstat' : ''}`;
  const tip = shellWord(`refs/heads/${target}`);
  return `${diff} "$(git merge-base HEAD ${start} ${tip} 2>/dev/null || echo ${start})" || exit
    git ls-files -oz --exclude-standard | while IFS= read -rd '' file; do ${diff} --no-index -- /dev/null "$file"; done; true`;
}

const diff = verb({
  name: 'worktree_diff',
  description: 'Show all the work in your worktree: committed, uncommitted and untracked.',
  schema: argumentsOf({ stat: z.boolean().optional().describe('Only the lines changed in each file') }),
  action: 'read',
  effects: async (_, { scripts }) => [
    {
      kind: 'extension',
      tool: 'worktree_diff',
      changes: scripts.confinement === 'unavailable',
      isConfined: true,
    },
  ],
  async run({ stat }, context) {
    const { tasks, workspace: cwd, signal } = context;
    const command = diffScript(ownWorktree(context), stat);
    const spec = { command, cwd, terminal: 'pipe', lifetime: 'task' } as const;
    const { output, exitCode, truncated } = (await tasks.start(spec, { maxBytes: MAX_OUTPUT }, { signal }))
      .snapshot;
    return {
      status: exitCode === 0 ? 'completed' : 'failed',
      output: output || 'Nothing has changed.',
      truncated,
    };
  },
});

const comment = verb({
  name: 'worktree_comment',
  description: 'Set the one line that the owner sees beside your worktree.',
  schema: argumentsOf({ text: z.string().max(200) }),
  action: 'agent',
  target: ({ text }) => text,
  async run({ text }, context) {
    const worktree = {
      ...ownWorktree(context),
      comment: context.agent.warden.masker.mask(text).trim() || undefined,
    };
    replaceFile(recordFile(context.home, worktree.path), JSON.stringify(worktree));
    return asJson({ comment: worktree.comment ?? null });
  },
});

export const worktreeVerbs: Verb[] = [show, diff, comment];
