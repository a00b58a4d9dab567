// The work in a worktree: what is committed, what is not, and its difference from the base.
import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import type { Worktree } from '../../config/worktree-records.ts';
import { isEnvFile } from '../../secrets/variables.ts';
import { type ConfinedGit, type GitPlace, withGit } from './confined-git.ts';
import { branchOf, joinPaths, type RepositoryGit, readable, splitPaths } from './repository.ts';

const MAX_PATCH_BYTES = 8 * 1024 * 1024;
const UNDER_WAY = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];

export type ReadyWorktree = Worktree & { gitDir: string };

export interface WorkSummary {
  /** Its folder was deleted by other means. Its branch may still hold work. */
  isMissing: boolean;
  /** The commits that only worktrees have, its target aside. */
  unmerged: number;
  /** The paths that are changed, staged or untracked. */
  uncommitted: string[];
}

export interface WorkDiff {
  /** Lines are not counted in a binary file. */
  files: { path: string; added?: number; removed?: number }[];
  patch: string;
  isCut: boolean;
  /** Uncommitted `.env` files and nested repositories, which are never shown or committed. */
  leftOut: string[];
}

export const isMissing = ({ path }: Worktree): boolean => !existsSync(path);

/** Throws if git has no entry for its folder, as after the repository was cloned afresh. */
export function checkKnown(worktree: ReadyWorktree): ReadyWorktree {
  if (existsSync(worktree.gitDir) || isMissing(worktree)) return worktree;
  const { name, path } = worktree;
  throw new OrcaError(
    `This repository no longer knows worktree ${name}, as after a new clone. Copy what you need from ${path}, then run \`orca worktree rm ${name} --force\`.`,
  );
}

export const isUnderWay = (gitDir: string): boolean => UNDER_WAY.some((it) => existsSync(`${gitDir}/${it}`));

/** Each is two letters of state, a space and a path. git is kept out of submodules, whose config is the agent's. */
const statusOf = async (git: ConfinedGit): Promise<string[]> =>
  splitPaths(
    await git.output(['status', '--porcelain', '-z', '-uall', '--no-renames', '--ignore-submodules=dirty']),
  );

export async function summarise(place: GitPlace, worktree: ReadyWorktree): Promise<WorkSummary> {
  checkKnown(worktree);
  const { repository } = place;
  const own = `${dirname(worktree.branch)}/*`;
  const head = (await repository.commitOf('HEAD', worktree.gitDir)) ?? worktree.start;
  // Another worktree that was made from this one does not guard what it started with, so only the target counts.
  const targetTip = (worktree.target && (await repository.tipOf(worktree.target))) ?? worktree.start;
  const elsewhere = [
    worktree.start,
    targetTip,
    '--exclude=orca/*/*',
    '--branches',
    '--exclude=*/orca/*/*',
    '--remotes',
  ];
  const [unmerged, status] = await Promise.all([
    repository.text(
      'rev-list',
      '--count',
      '--ignore-missing',
      head,
      `--branches=${own}`,
      '--not',
      ...elsewhere,
    ),
    isMissing(worktree) ? [] : withGit(place, worktree, 'read', statusOf),
  ]);
  const uncommitted = status.map((line) => readable(line.slice(3)));
  return { isMissing: isMissing(worktree), unmerged: Number(unmerged), uncommitted };
}

/** The files as they are now, as a tree. Only the copy of the index changes. */
async function snapshot(git: ConfinedGit): Promise<{ tree: string; leftOut: string[] }> {
  const status = await statusOf(git);
  const pathsIn = (state: RegExp) => status.filter((line) => state.test(line)).map((line) => line.slice(3));
  const isLeftOut = (path: string) => path.endsWith('/') || isEnvFile(basename(path));
  const stagedSecrets = pathsIn(/^[AMT]/).filter(isLeftOut);
  if (stagedSecrets.length > 0) {
    const paths = joinPaths(stagedSecrets.map((path) => `:(literal)${path}`));
    await git.output(['reset', '-q', '--pathspec-from-file=-', '--pathspec-file-nul'], paths);
  }
  // What is only staged stays so: a file that was untracked and then ignored must not come back.
  const unstaged = pathsIn(/^.[^ ]/);
  const taken = joinPaths(unstaged.filter((path) => !isLeftOut(path)));
  if (taken.length > 0)
    await git.output(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], taken);
  const tree = (await git.output(['write-tree'])).toString().trim();
  return { tree, leftOut: [...new Set([...stagedSecrets, ...unstaged.filter(isLeftOut)])].map(readable) };
}

/** A commit of all the work, which no branch points to yet. It is `tip` if there is nothing to add. */
export async function draftCommit(
  repository: RepositoryGit,
  git: ConfinedGit,
  { name, path, branch, gitDir }: ReadyWorktree,
  message = `Work in ${name}`,
) {
  if (isUnderWay(gitDir))
    throw new OrcaError(`A merge, rebase or the like is under way in ${path}. Finish or abort it first.`);
  const tip = await repository.tipOf(branch);
  if (!tip || branchOf(gitDir) !== branch)
    throw new OrcaError(`${path} is not on its branch. Put its work on ${branch}, and switch to that.`);
  const { tree, leftOut } = await snapshot(git);
  const isSame = tree === (await repository.text('rev-parse', `${tip}^{tree}`));
  const commit = isSame ? tip : await repository.makeCommit(tree, [tip], message);
  async function keep(): Promise<void> {
    // The index goes first: after a crash between the two, the work is merely staged.
    await git.keepIndex();
    if (isSame) return;
    await repository.text('update-ref', '-m', 'orca: commit', `refs/heads/${branch}`, commit, tip ?? '');
  }
  return { commit, isNew: !isSame, leftOut, keep };
}

export async function diffWork(place: GitPlace, worktree: ReadyWorktree): Promise<WorkDiff> {
  const { repository } = place;
  const { start, target, branch, gitDir } = checkKnown(worktree);
  const head = (await repository.commitOf('HEAD', gitDir)) ?? (await repository.tipOf(branch)) ?? start;
  const targetTip = (target && (await repository.tipOf(target))) ?? start;
  // What it has taken in from its target since the start is not its own work.
  const common = await repository.run(['merge-base', head, start, targetTip]);
  const base = common.stdout.toString().trim() || start;
  const { tree, leftOut } = isMissing(worktree)
    ? { tree: head, leftOut: [] }
    : await withGit(place, worktree, 'read', snapshot);

  const compare = ['-c', 'core.quotePath=false', 'diff-tree', '-r', '--no-ext-diff', '--no-textconv'];
  const [chunks, enough] = [[] as Buffer[], new AbortController()];
  let size = 0;
  const [counts] = await Promise.all([
    repository.text(...compare, '--numstat', '-z', base, tree),
    repository.run([...compare, '--patch', '--find-renames', base, tree], {
      signal: enough.signal,
      onOutput(stream, bytes) {
        if (stream !== 'stdout' || enough.signal.aborted) return;
        chunks.push(bytes);
        size += bytes.length;
        if (size > MAX_PATCH_BYTES) enough.abort();
      },
    }),
  ]);
  const files = Array.from(counts.matchAll(/(\S+)\t(\S+)\t([^\0]+)\0/g), ([, added, removed, path = '']) =>
    added === '-' ? { path } : { path, added: Number(added), removed: Number(removed) },
  );
  return { files, patch: Buffer.concat(chunks).toString(), isCut: enough.signal.aborted, leftOut };
}
