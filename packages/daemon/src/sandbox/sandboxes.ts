// What the sandboxes of all sessions share.
import { existsSync, readdirSync } from 'node:fs';
import { homePaths } from '@orca/protocol/home';
import { isInside } from '../config/files.ts';
import { removePath } from '../store/folders.ts';
import { Prober } from './backends/probe.ts';
import { type Binaries, findBinaries } from './binaries.ts';
import { Mark } from './marks.ts';
import { sweep } from './runner-process.ts';
import { type FileRules, GuardedFiles } from './view/guarded-files.ts';

const MAX_WATCHED_FOLDERS = 256;
/** A home folder is too large to search whole. */
const DEPTH_IN_HOME = 3;

interface Holder {
  /** Checks any `.git` that has appeared. */
  afterCommand(): Promise<void>;
}

/** The folders in which a running sandbox could make a `.git` of its own, and so write its config. */
class Unchecked {
  readonly #roots = new Map<Holder, string[]>();

  of(sandbox: Holder): string[] {
    return this.#roots.get(sandbox) ?? [];
  }

  set(sandbox: Holder, roots: string[]): void {
    if (roots.length > 0) this.#roots.set(sandbox, roots);
    else this.#roots.delete(sandbox);
  }

  holders(root: string): Holder[] {
    return [...this.#roots.keys()].filter((sandbox) => this.of(sandbox).includes(root));
  }
}

export class Sandboxes {
  readonly prober = new Prober();
  readonly unchecked = new Unchecked();
  readonly #guardedFiles = new Map<string, GuardedFiles>();
  readonly #queues = new Map<string, Promise<unknown>>();
  /** Found at the start, since an upgrade may move them while this daemon still runs. */
  readonly binaries: Binaries;

  constructor(
    readonly home: string,
    installRoot: string,
  ) {
    this.binaries = findBinaries(installRoot);
  }

  /** Clears away the temporary files and the processes of a daemon that died. */
  sweep(): Promise<unknown> {
    const { sandboxes: folder, runner } = homePaths(this.home);
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return Promise.allSettled([
      sweep([process.execPath, runner], Mark.leftIn(this.home)),
      ...names.map((name) => removePath(`${folder}/${name}`)),
    ]);
  }

  guardedFiles(root: string, { hidden, readOnly }: FileRules, userHome: string | undefined): GuardedFiles {
    const depth = userHome && isInside(root, userHome) ? DEPTH_IN_HOME : Number.POSITIVE_INFINITY;
    const key = JSON.stringify([root, depth, hidden.map(String), readOnly.map(String)]);
    const files = this.#guardedFiles.get(key) ?? new GuardedFiles(root, { hidden, readOnly }, depth);
    this.#guardedFiles.delete(key);
    this.#guardedFiles.set(key, files);
    for (const oldest of [...this.#guardedFiles.keys()].slice(0, -MAX_WATCHED_FOLDERS))
      this.#guardedFiles.delete(oldest);
    return files;
  }

  /**
   * One at a time for each key. For a git folder the key is its path, so that no git outside a sandbox meets one
   * that has not been checked.
   */
  readonly exclusively = <T>(key: string, work: () => Promise<T>): Promise<T> => {
    const result = (this.#queues.get(key) ?? Promise.resolve()).then(work);
    const last: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#queues.get(key) === last && this.#queues.delete(key));
    this.#queues.set(key, last);
    return result;
  };

  readonly quarantine = (): string =>
    `${homePaths(this.home).quarantine}/${new Date().toISOString().replaceAll(':', '-')}`;
}
