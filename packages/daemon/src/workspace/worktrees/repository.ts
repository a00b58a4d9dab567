// A repository's refs and objects. The git that runs here reads no work tree, so it starts no filter or driver.
import { readdir } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import { HostGit } from '../../sandbox/git/host-git.ts';
import { gitLayout, readSmallFile } from '../../sandbox/git/layout.ts';
import type { HostPlace, RunOptions } from '../../sandbox/host-programs.ts';

export const PATIENCE_MS = 30 * 60 * 1000;
const FALLBACK_IDENTITY = ['-c', 'user.name=Orca', '-c', 'user.email=orca@localhost'];

export interface Checkout {
  path: string;
  gitDir: string;
}

export function outputOf(name: string, run: { code: number; stdout: Buffer; stderr: string }): Buffer {
  if (run.code === 0) return run.stdout;
  const said = run.stderr.trim().slice(-2000) || `exit code ${run.code}`;
  // git does not say why a write failed.
  const hint = /unable to write/.test(said) ? '. The disk may be full. Free some space, then try again.' : '';
  throw new OrcaError(`git ${name} failed: ${said}${hint}`);
}

/** Paths are kept as their bytes, since a file's name need not be UTF-8. */
export const splitPaths = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1);
export const joinPaths = (paths: string[]): Buffer =>
  Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');
export const readable = (path: string): string => Buffer.from(path, 'latin1').toString();
export const onDisk = (root: string, path: string): Buffer =>
  Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);

export const branchOf = (gitDir: string): string | undefined =>
  /^ref: refs\/heads\/(.+)/.exec(readSmallFile(`${gitDir}/HEAD`))?.[1];

export class RepositoryGit {
  readonly #git: HostGit;

  constructor(
    readonly commonDir: string,
    place: HostPlace,
    readonly umask = 0o022,
  ) {
    this.#git = new HostGit(place, commonDir);
  }

  /** A `--git-dir` among `args` takes the place of the common one. */
  run(args: string[], options: Partial<RunOptions> = {}) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    return this.#git.run([`--git-dir=${this.commonDir}`, ...args], { signal, umask: this.umask, ...options });
  }

  async text(...args: string[]): Promise<string> {
    const name = args.find((arg) => /^[a-z][a-z-]+$/.test(arg)) ?? '';
    return outputOf(name, await this.run(args))
      .toString()
      .trimEnd();
  }

  async commitOf(revision: string, gitDir = this.commonDir): Promise<string | undefined> {
    const verify = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
    return (await this.run([`--git-dir=${gitDir}`, ...verify])).stdout.toString().trim() || undefined;
  }

  /** Unlike a revision, the name cannot be a tag's, or end in `~1`. */
  async tipOf(branch: string): Promise<string | undefined> {
    const { stdout } = await this.run(['show-ref', '--verify', '--hash', `refs/heads/${branch}`]);
    return stdout.toString().trim() || undefined;
  }

  async branchesIn(folder: string): Promise<string[]> {
    const names = await this.text('for-each-ref', '--format=%(refname:lstrip=2)', `refs/heads/${folder}`);
    return names.split('\n').filter(Boolean);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.run(['merge-base', '--is-ancestor', ancestor, commit])).code === 0;
  }

  async makeCommit(tree: string, parents: string[], message: string): Promise<string> {
    const identity = (await this.run(['var', 'GIT_COMMITTER_IDENT'])).code === 0 ? [] : FALLBACK_IDENTITY;
    const args = [...identity, 'commit-tree', '--no-gpg-sign', ...parents.flatMap((it) => ['-p', it]), tree];
    const made = await this.run(args, { input: Buffer.from(`${message.trim()}\n`) });
    return outputOf('commit-tree', made).toString().trim();
  }

  /** The primary checkout may itself be a linked work tree of the user's. */
  mainCheckout(primary: string): Checkout {
    return { path: primary, gitDir: gitLayout(primary, [])?.gitDir ?? this.commonDir };
  }

  /** Every entry that git has for a linked work tree, whether or not its folder is still there. */
  async linked(): Promise<Checkout[]> {
    const names = await readdir(`${this.commonDir}/worktrees`).catch(() => []);
    return names.map((name) => {
      const gitDir = `${this.commonDir}/worktrees/${name}`;
      return { gitDir, path: dirname(resolve(gitDir, readSmallFile(`${gitDir}/gitdir`).trim())) };
    });
  }

  /** Where a branch is checked out or being rebased. Only a folder that points back counts. */
  async checkoutOf(branch: string, primary: string): Promise<Checkout | undefined> {
    const main = [primary, dirname(this.commonDir)].map((path) => ({ path, gitDir: this.commonDir }));
    const isRebased = (gitDir: string) =>
      ['merge', 'apply'].some(
        (kind) => readSmallFile(`${gitDir}/rebase-${kind}/head-name`).trim() === `refs/heads/${branch}`,
      );
    return [...main, ...(await this.linked())].find(
      ({ path, gitDir }) =>
        (branchOf(gitDir) === branch || isRebased(gitDir)) && gitLayout(path, [])?.gitDir === gitDir,
    );
  }
}
