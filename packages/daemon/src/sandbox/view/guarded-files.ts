// Finds the files in a folder that commands must not see or change: `.env` files, and those that rules name.
// Folders are read again only when they have changed, so that this can be asked before every command.

import { type BigIntStats, type Dirent, readdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { setImmediate as nextTick } from 'node:timers/promises';
import { oneAtATime } from '@orca/protocol/wait';
import { isEnvFile } from '../../secrets/variables.ts';
import { inspect } from './reveal.ts';

/** Nobody keeps secrets in these, and they can hold most of a project's folders. */
const SKIPPED = new Set(['.git', 'node_modules', 'site-packages', '__pycache__']);
const ALWAYS_CHECKED = 100;
/** The rest is checked as often as takes at most this share of the time. */
const TIME_SHARE = 0.05;
/** A change in the same tick of a file system's clock as the last one would not show. */
const CLOCK_TICK_MS = 2000;
const SLICE_MS = 4;
/** A smaller folder is listed in less time than a trip to the thread pool takes. */
const LARGE_FOLDER_BYTES = 32 * 1024;

export interface FileRules {
  hidden: RegExp[];
  readOnly: RegExp[];
}

export interface GuardedFile {
  path: string;
  why: 'secret' | 'hidden' | 'readOnly';
  /** A file to show in its place. */
  standIn?: string;
}

async function list(folder: string, stats: BigIntStats | undefined): Promise<Dirent[] | undefined> {
  try {
    const options = { withFileTypes: true } as const;
    return Number(stats?.size) < LARGE_FOLDER_BYTES
      ? readdirSync(folder, options)
      : await readdir(folder, options);
  } catch {
    return undefined;
  }
}

export class GuardedFiles {
  /** Shallowest first. */
  readonly #stamps = new Map<string, string>();
  readonly #found = new Map<string, GuardedFile[]>();
  #fullCheck = { at: 0, tookMs: 0 };
  readonly #inOrder = oneAtATime();

  constructor(
    private readonly root: string,
    private readonly rules: FileRules,
    private readonly maxDepth: number,
  ) {}

  /** Some of the files may be gone already. */
  current({ thorough }: { thorough: boolean }): Promise<GuardedFile[]> {
    return this.#inOrder(() => this.#check(thorough));
  }

  async #check(thorough: boolean): Promise<GuardedFile[]> {
    const startedAt = performance.now();
    const isFull = thorough || (startedAt - this.#fullCheck.at) * TIME_SHARE >= this.#fullCheck.tookMs;
    const folders = new Set([this.root]);
    for (const folder of this.#stamps.keys()) {
      if (!isFull && folders.size >= ALWAYS_CHECKED) break;
      folders.add(folder);
    }
    let sliceStart = startedAt;
    for (const folder of folders) {
      const stats = inspect(folder);
      if (this.#hasChanged(folder, stats))
        for (const added of this.#take(folder, await list(folder, stats))) folders.add(added);
      if (performance.now() - sliceStart < SLICE_MS) continue;
      await nextTick();
      sliceStart = performance.now();
    }
    if (isFull) this.#fullCheck = { at: performance.now(), tookMs: performance.now() - startedAt };
    return [...this.#found.values()].flat();
  }

  #hasChanged(folder: string, stats: BigIntStats | undefined): boolean {
    if (!stats?.isDirectory()) {
      this.#stamps.delete(folder);
      this.#found.delete(folder);
      return false;
    }
    const stamp = `${stats.ino}:${stats.ctimeNs}`;
    if (this.#stamps.get(folder) === stamp) return false;
    this.#stamps.set(folder, Date.now() - Number(stats.ctimeMs) > CLOCK_TICK_MS ? stamp : '');
    return true;
  }

  /** Returns the folders in it that are new. */
  #take(folder: string, entries: Dirent[] | undefined): string[] {
    // A command could close a folder to this search, and open it again in the next sandbox.
    const found: GuardedFile[] = entries || folder === this.root ? [] : [{ path: folder, why: 'hidden' }];
    const added: string[] = [];
    const goesDeeper = folder.slice(this.root.length).split('/').length <= this.maxDepth;
    for (const entry of entries ?? []) {
      const path = `${folder === '/' ? '' : folder}/${entry.name}`;
      const why = this.#whyGuarded(path, entry.name, entry.isDirectory());
      if (why) found.push({ path, why });
      const isSearched = entry.isDirectory() && why !== 'hidden' && goesDeeper && !SKIPPED.has(entry.name);
      if (isSearched && !this.#stamps.has(path) && !/^\/(proc|sys|dev|run)$/.test(path)) added.push(path);
    }
    if (found.length > 0) this.#found.set(folder, found);
    else this.#found.delete(folder);
    return added;
  }

  #whyGuarded(path: string, name: string, isFolder: boolean): GuardedFile['why'] | undefined {
    if (this.rules.hidden.some((pattern) => pattern.test(path))) return 'hidden';
    if (!isFolder && isEnvFile(name)) return 'secret';
    const parent = path.slice(0, -name.length - 1);
    const isTopmost = (pattern: RegExp) =>
      pattern.test(path) && (parent === this.root || !pattern.test(parent));
    return this.rules.readOnly.some(isTopmost) ? 'readOnly' : undefined;
  }
}
