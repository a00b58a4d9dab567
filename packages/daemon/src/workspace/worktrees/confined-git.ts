// git where it reads or writes a work tree. There it may start a filter or a merge driver, which an agent could have
// written, so it runs in a sandbox with no network, and on a copy of the index.

import { existsSync } from 'node:fs';
import { cp, lstat, rename, rm, writeFile } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { OrcaError, systemCode } from '@orca/protocol/errors';
import { gitSettings, INERT_GIT } from '@orca/protocol/git';
import type { Backend } from '../../sandbox/backends/backend.ts';
import { HostGit } from '../../sandbox/git/host-git.ts';
import { readSmallFile } from '../../sandbox/git/layout.ts';
import { runOnHost } from '../../sandbox/host-programs.ts';
import { arrange } from '../../sandbox/policy.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import { Scratch } from '../../sandbox/scratch.ts';
import type { SandboxSpec } from '../../sandbox/spec.ts';
import { baseView, PROXY_PORT } from '../../sandbox/view/base-view.ts';
import { policyFor } from '../../sandbox/view/guards.ts';
import { cover, reveal } from '../../sandbox/view/reveal.ts';
import { type Checkout, outputOf, PATIENCE_MS, type RepositoryGit } from './repository.ts';

const SETTINGS = [...INERT_GIT, ...gitSettings(['core.splitIndex=false', 'checkout.workers=0'])];
const LOCK_PATIENCE_MS = 2000;
const LOCK_TEXT = 'Orca is updating this checkout.\n';

export interface GitPlace extends Pick<SandboxSpec, 'env' | 'userHome'> {
  sandboxes: Sandboxes;
  repository: RepositoryGit;
  /** Undefined only where the user has chosen to do without a sandbox. */
  backend?: Backend;
  alsoReads?: string[];
}

export interface ConfinedGit extends Checkout {
  run(args: string[], input?: Buffer): ReturnType<typeof runOnHost>;
  output(args: string[], input?: Buffer): Promise<Buffer>;
  /** Another program, in the same sandbox and folder. */
  start(command: string[], input?: Buffer): ReturnType<typeof runOnHost>;
  /** Makes the copy of the index the real one. */
  keepIndex(): Promise<void>;
}

export async function withGit<T>(
  place: GitPlace,
  checkout: Checkout,
  files: 'read' | 'write',
  work: (git: ConfinedGit) => Promise<T>,
): Promise<T> {
  const { path, gitDir } = checkout;
  const scratch = new Scratch(place.sandboxes.home, path, !!place.backend?.isolates);
  const [index, copy] = [`${gitDir}/index`, `${scratch.temp.host}/index`];
  try {
    // git tells by the index's time which files may have changed within the same second.
    if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
    const { launch, program } = await enclose(place, path, files, scratch);
    const own = {
      GIT_INDEX_FILE: `${scratch.temp.inside}/index`,
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
    };
    const prelude = `umask ${place.repository.umask.toString(8)} && cd "$0" && exec "$@"`;
    const start = (command: string[], input?: Buffer) =>
      launch(['/bin/sh', '-c', prelude, path, ...command], own, input);
    // Both are named, so the `.git` file in the work tree decides nothing.
    const git = [program, `--git-dir=${gitDir}`, `--work-tree=${path}`, ...SETTINGS];
    const run: ConfinedGit['run'] = (args, input) => start([...git, ...args], input);
    return await work({
      ...checkout,
      run,
      output: async (args, input) => outputOf(args[0] ?? '', await run(args, input)),
      start,
      async keepIndex() {
        if (!(await lstat(copy)).isFile()) throw new OrcaError(`A git filter in ${path} replaced the index.`);
        await cp(copy, `${index}.orca`, { preserveTimestamps: true });
        await rename(`${index}.orca`, index);
      },
    });
  } finally {
    await scratch.remove();
  }
}

interface Launcher {
  program: string;
  launch(command: string[], variables: Record<string, string>, input?: Buffer): ReturnType<typeof runOnHost>;
}

const spawn = (command: string[], env: Record<string, string>, input?: Buffer) =>
  runOnHost(command, { env, input, signal: AbortSignal.timeout(PATIENCE_MS) });

async function enclose(
  place: GitPlace,
  workspace: string,
  files: 'read' | 'write',
  scratch: Scratch,
): Promise<Launcher> {
  const { sandboxes, repository, backend, env, userHome } = place;
  if (!backend) {
    const git = new HostGit({ env, writable: [workspace] }, workspace);
    return {
      program: git.program,
      launch: (command, own, input) => spawn(command, { ...git.env, ...own }, input),
    };
  }
  const view = await baseView({
    spec: {
      backend,
      workspace,
      userHome,
      env,
      inheritsEnvironment: false,
      readOnly: files === 'read',
      grants: { read: place.alsoReads ?? [], write: [], sockets: [], variables: [], ports: [] },
      fileRules: { hidden: [], readOnly: [], open: [] },
    },
    backend,
    scratch,
    binaries: sandboxes.binaries,
    orcaHome: sandboxes.home,
    proxyUrl: `http://127.0.0.1:${PROXY_PORT}`,
  });
  scratch.provide('gitignore', view.userIgnores);
  const usual = policyFor(view, []);
  const { commonDir } = repository;
  const mounts = arrange([
    ...cover(commonDir, 'read'),
    // A merge may bring a change to the project's settings.
    ...usual.mounts.filter(({ path }) => path !== `${workspace}/.orca`),
    ...['objects', 'lfs'].flatMap((name) => reveal(`${commonDir}/${name}`, ['/'], 'write')),
    ...cover(`${commonDir}/objects/info`, 'read'),
  ]);
  return {
    program: view.git.program,
    launch(command, own, input) {
      // They are set inside, since one such as LD_LIBRARY_PATH would act on the sandbox's own program.
      const variables = Object.entries({ ...view.env, ...own }).map((variable) => variable.join('='));
      return spawn(backend.wrap({ ...usual, mounts }, ['/usr/bin/env', ...variables, ...command]), {}, input);
    },
  };
}

/** Callers take turns, so a lock with Orca's text is from a crash. */
export async function clearStaleLock({ gitDir }: Checkout): Promise<void> {
  if (readSmallFile(`${gitDir}/index.lock`) === LOCK_TEXT) await rm(`${gitDir}/index.lock`);
}

/** Keeps other git commands off a checkout. An editor's `git status` holds the lock for a moment, so this waits. */
export async function withIndexLock<T>(checkout: Checkout, work: () => Promise<T>): Promise<T> {
  const lock = `${checkout.gitDir}/index.lock`;
  await clearStaleLock(checkout);
  for (const deadline = Date.now() + LOCK_PATIENCE_MS; ; await pause(50)) {
    try {
      await writeFile(lock, LOCK_TEXT, { flag: 'wx' });
      break;
    } catch (error) {
      if (systemCode(error) !== 'EEXIST') throw error;
      if (Date.now() < deadline) continue;
      throw new OrcaError(
        `Another git command is at work in ${checkout.path}. Try again when it ends. If none is running, delete ${lock}.`,
        'busy',
      );
    }
  }
  return work().finally(() => rm(lock, { force: true }));
}
