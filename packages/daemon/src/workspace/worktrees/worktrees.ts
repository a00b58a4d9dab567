// The worktrees of one repository. It holds no state, so open it for each use.
import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Caller, Confinement } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { isInside } from '../../config/files.ts';
import { replaceFile } from '../../config/text-file.ts';
import {
  projectOf,
  recordFile,
  type Worktree,
  worktreeAt,
  worktreeFolder,
  worktreesRoot,
} from '../../config/worktree-records.ts';
import { gitLayout } from '../../sandbox/git/layout.ts';
import { hostEnvironment } from '../../sandbox/host-programs.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import { realHome } from '../root.ts';
import { clearStaleLock, type GitPlace, withGit, withIndexLock } from './confined-git.ts';
import { type MergeResult, mergeWork } from './merge.ts';
import { discard, workAtRisk } from './removal.ts';
import { branchOf, RepositoryGit } from './repository.ts';
import {
  checkKnown,
  diffWork,
  draftCommit,
  isMissing,
  type ReadyWorktree,
  summarise,
  type WorkDiff,
  type WorkSummary,
} from './work.ts';

const NAME = /^(?!.*(\.\.|\.$|\.lock$))[A-Za-z0-9][\w.-]{0,63}$/;

export interface Removal {
  /** Drops uncommitted and unmerged work. */
  force?: boolean;
  /** Who still works in the folder, if anyone. */
  userOf?(path: string): string | undefined;
  /** Runs once nothing stands in the way. If it throws, the worktree stays. */
  before?(worktree: ReadyWorktree): Promise<void>;
}

/** `workspace` is the caller's: the primary checkout, or one of its worktrees. */
export async function openWorktrees(
  sandboxes: Sandboxes,
  workspace: string,
  caller: Pick<Caller, 'env' | 'umask'>,
  confinement: Confinement,
): Promise<Worktrees> {
  const { home } = sandboxes;
  const primary = projectOf(home, workspace);
  const writable = [primary, worktreesRoot(home)];
  const layout = gitLayout(primary, writable);
  if (!layout)
    throw new OrcaError(
      `${primary} is not a git repository, and a worktree needs one. Run git init, and commit.`,
    );
  if (isInside(primary, worktreesRoot(home)))
    throw new OrcaError(
      `Worktrees are kept in ${worktreesRoot(home)}, which is inside this repository. Set ORCA_HOME to a folder outside it.`,
    );
  if (existsSync(`${layout.commonDir}/reftable`))
    throw new OrcaError(
      'Orca cannot keep a worktree to its own branch in a reftable repository. Run git refs migrate --ref-format=files.',
    );
  // A `.git` that a command has just made is checked before any git meets it.
  await Promise.allSettled(sandboxes.unchecked.holders(primary).map((holder) => holder.afterCommand()));
  const host = { env: hostEnvironment({ env: caller.env, writable }), writable };
  const probe = confinement === 'external' ? undefined : await sandboxes.prober.probe(host);
  if (probe && 'problem' in probe && confinement !== 'off')
    throw new OrcaError(`Worktrees need a sandbox, since git may run filters in them. ${probe.problem}`);
  return new Worktrees(primary, workspace, {
    sandboxes,
    repository: new RepositoryGit(layout.commonDir, host, caller.umask),
    backend: probe && 'backend' in probe ? probe.backend : undefined,
    env: host.env,
    userHome: realHome(caller.env),
  });
}

export class Worktrees {
  readonly #home: string;
  readonly #folder: string;

  constructor(
    readonly primary: string,
    private readonly workspace: string,
    readonly place: GitPlace,
  ) {
    this.#home = place.sandboxes.home;
    this.#folder = worktreeFolder(this.#home, primary);
  }

  /** Oldest first. */
  async list(): Promise<ReadyWorktree[]> {
    const files = await readdir(dirname(recordFile(this.#home, this.#pathOf('any')))).catch(() => []);
    return files
      .flatMap((file) => (file.endsWith('.json') && this.find(file.slice(0, -'.json'.length))) || [])
      .sort((a, b) => a.createdAt - b.createdAt);
  }

  find(name: string): ReadyWorktree | undefined {
    const record = worktreeAt(this.#home, this.#pathOf(name));
    return record?.gitDir ? { ...record, gitDir: record.gitDir } : undefined;
  }

  get(name: string): ReadyWorktree {
    const worktree = this.find(name);
    if (worktree) return worktree;
    throw new OrcaError(`There is no worktree "${name}". \`orca worktree list\` shows them.`, 'notFound');
  }

  /** `base` is any revision, by default the caller's HEAD. With `reuse`, one that exists is returned as it is. */
  create(name: string, { base, reuse }: { base?: string; reuse?: boolean } = {}): Promise<ReadyWorktree> {
    const path = this.#pathOf(name);
    return this.#alone(name, async () => {
      const existing = this.find(name);
      if (existing && isMissing(existing))
        throw new OrcaError(
          `The folder of worktree ${name} is gone. Merge or remove it, or choose another name.`,
        );
      if (existing && reuse)
        return this.#inTurn(() => clearStaleLock(checkKnown(existing))).then(() => existing);
      if (existing) throw new OrcaError(`Worktree ${name} exists already, at ${path}. Choose another name.`);
      await discard(this.place, path);
      const record = await this.#inTurn(() => this.#plan(name, base));
      try {
        return await this.#checkOut(record);
      } catch (error) {
        await discard(this.place, path);
        if (!(await this.place.repository.tipOf('orca'))) throw error;
        throw new OrcaError(
          `git cannot make ${record.branch} beside your branch "orca". Rename that with \`git branch -m orca NEW-NAME\`.`,
        );
      }
    });
  }

  update(name: string, changes: Pick<Partial<Worktree>, 'shared' | 'isSetUp'>): void {
    this.#save({ ...this.get(name), ...changes });
  }

  describe(name: string): Promise<WorkSummary> {
    return summarise(this.place, this.get(name));
  }

  /** All that a merge would bring: committed, uncommitted and untracked. */
  diff(name: string): Promise<WorkDiff> {
    return diffWork(this.place, this.get(name));
  }

  /** Commits all the work to its branch. No hook runs, and the commit is not signed. */
  commit(name: string, message?: string): Promise<{ commit: string; isNew: boolean; leftOut: string[] }> {
    return this.#changing(name, (worktree) =>
      withIndexLock(worktree, () =>
        withGit(this.place, worktree, 'read', async (git) => {
          const { keep, ...draft } = await draftCommit(this.place.repository, git, worktree, message);
          await keep();
          return draft;
        }),
      ),
    );
  }

  /** Commits what is uncommitted, with `message`, and merges. It is all or nothing, and harmless to repeat. */
  merge(name: string, options: { into?: string; message?: string } = {}): Promise<MergeResult> {
    return this.#changing(name, (worktree) => mergeWork(this.place, worktree, options));
  }

  /** Removes its folder and its branch. Throws a `busy` error if that would lose work. */
  remove(name: string, { force, userOf, before }: Removal = {}): Promise<void> {
    const path = this.#pathOf(name);
    return this.#alone(name, async () => {
      if (this.find(name) || !worktreeAt(this.#home, path)) {
        const worktree = this.get(name);
        const check = async () => {
          const reason = !force && ((await workAtRisk(this.place, worktree)) ?? userOf?.(path));
          if (reason) throw new OrcaError(`Worktree ${name} was kept: ${reason}`, 'busy');
        };
        await check();
        if (before) await before(worktree).then(check);
        this.#save({ ...worktree, gitDir: undefined });
      }
      await discard(this.place, path);
    });
  }

  async #plan(name: string, base: string | undefined): Promise<Worktree> {
    const { repository } = this.place;
    const path = this.#pathOf(name);
    const { gitDir } = repository.mainCheckout(this.primary);
    const callers = worktreeAt(this.#home, this.workspace)?.gitDir ?? gitDir;
    const start = await repository.commitOf(base ?? 'HEAD', callers);
    if (!start) {
      throw new OrcaError(
        base === undefined
          ? 'This repository has no commit yet. Make one first.'
          : `There is no branch or commit "${base}". Check --base.`,
      );
    }
    // A folder of its own among the refs is what lets a sandbox open this branch and no other.
    const branch = `orca/${name}/work`;
    const [taken] = await repository.branchesIn(dirname(branch));
    if (taken || existsSync(path))
      throw new OrcaError(
        `${taken ?? path} exists already, and is no worktree of Orca's. Choose another name.`,
      );
    const target = base && (await repository.tipOf(base)) ? base : branchOf(callers);
    return { name, path, primary: this.primary, branch, start, target, createdAt: Date.now(), shared: [] };
  }

  async #checkOut(record: Worktree): Promise<ReadyWorktree> {
    const { repository } = this.place;
    const { path, branch, start } = record;
    await mkdir(this.#folder, { recursive: true, mode: 0o700 }).catch((error) => {
      throw new OrcaError(
        `Cannot make a folder for worktrees: ${messageOf(error)}. Create ${worktreesRoot(this.#home)}, or a symlink there.`,
      );
    });
    this.#save(record);
    const gitDir = await this.#inTurn(async () => {
      await repository.text('worktree', 'add', '--no-checkout', '--no-track', '-b', branch, path, start);
      return gitLayout(path, [])?.gitDir;
    });
    if (!gitDir) throw new OrcaError(`git made no worktree at ${path}.`);
    const worktree = { ...record, gitDir };
    // The slow part, so other sessions' git goes on beside it.
    await withGit(this.place, worktree, 'write', async (git) => {
      await git.output(['read-tree', '--reset', '-u', start]);
      await git.keepIndex();
    });
    this.#save(worktree);
    return worktree;
  }

  #pathOf(name: string): string {
    if (NAME.test(name)) return join(this.#folder, name);
    throw new OrcaError(
      `${JSON.stringify(name.slice(0, 80))} cannot name a worktree. Use up to 64 letters, digits, dots, dashes and underscores, as in fix-login.`,
    );
  }

  #save(record: Worktree): void {
    replaceFile(recordFile(this.#home, record.path), JSON.stringify(record));
  }

  #alone<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.place.sandboxes.exclusively(this.#pathOf(name), work);
  }

  /** In the same line as the git commands of every session. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.place.sandboxes.exclusively(this.place.repository.commonDir, work);
  }

  #changing<T>(name: string, work: (worktree: ReadyWorktree) => Promise<T>): Promise<T> {
    return this.#alone(name, () => this.#inTurn(() => work(checkKnown(this.get(name)))));
  }
}
