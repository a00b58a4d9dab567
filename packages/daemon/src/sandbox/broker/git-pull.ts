// The second half of a pull. The fetch ran outside the sandbox, and this runs inside, on what was fetched.
import { readTextFile } from '../../config/text-file.ts';
import type { HostGit } from '../git/host-git.ts';
import type { GitCommand } from '../git/risks.ts';

const MAX_LISTING_BYTES = 64 * 1024 * 1024;

export interface Pull {
  options: string[];
  config: Map<string, string>;
  /** The branch that is checked out. Empty on a detached HEAD. */
  branch: string;
  /** The remote-tracking ref of what is pulled. */
  tracking: string;
  gitDir: string;
}

export async function finishPull(git: HostGit, pull: Pull): Promise<Pick<GitCommand, 'name' | 'args'>> {
  const { options, tracking, gitDir } = pull;
  // What is to be merged comes first, with nothing in the second column. The tracking ref outlives its branch.
  const listing = readTextFile(`${gitDir}/FETCH_HEAD`, { maxBytes: MAX_LISTING_BYTES });
  const [, fetched] = /^([0-9a-f]+)\t\t/.exec(listing ?? '') ?? [];
  if (!fetched)
    throw new Error(
      "git fetched nothing to merge: this branch's upstream is gone, or is on another remote. Name a remote and a branch.",
    );
  // A tag has no tracking branch, nor has every branch in a clone of a single one.
  if (fetched !== (await git.ask('rev-parse', '--verify', tracking)))
    return { name: 'pull', args: [...options, '.', fetched] };
  const rebase = rebaseOptions(pull);
  // A pull from `.` looks for no fork point, and would bring back the commits that a forced push removed.
  // On a detached HEAD git looks for none either, and keeps them.
  return rebase && pull.branch && (await wasRewritten(git, tracking))
    ? { name: 'rebase', args: [...rebase, '--fork-point', tracking] }
    : { name: 'pull', args: [...options, '.', tracking] };
}

/** Undefined if the pull does not rebase. */
function rebaseOptions({ options, config, branch }: Pull): string[] | undefined {
  const chosen = options.findLast((option) => /^(-r|--(no-)?rebase)/.test(option));
  const fastForward = options.findLast((option) => /^--(no-)?ff/.test(option));
  if (fastForward ? fastForward === '--ff-only' : !chosen && config.get('pull.ff') === 'only')
    return undefined;
  const mode = chosen ?? config.get(`branch.${branch}.rebase`) ?? config.get('pull.rebase') ?? '';
  if (/^(--no-rebase|--rebase=false|false|no|off|0|)$/i.test(mode)) return undefined;
  return [
    ...options.filter((option) => /^(-[qv]|--(quiet|verbose|(no-)?(autostash|stat)))$/.test(option)),
    ...(/^(m|(--rebase=)?merges)$/.test(mode) ? ['--rebase-merges'] : []),
  ];
}

/** Whether HEAD builds on a commit that the remote's branch once had, and has no longer. */
async function wasRewritten(git: HostGit, tracking: string): Promise<boolean> {
  const forkPoint = await git.ask('merge-base', '--fork-point', tracking, 'HEAD');
  return !!forkPoint && forkPoint !== (await git.ask('merge-base', tracking, forkPoint));
}
