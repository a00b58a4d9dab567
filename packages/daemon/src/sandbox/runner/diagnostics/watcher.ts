// Finds the files that have changed behind a server's back. Most servers leave that to their client.
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { setImmediate as nextTick } from 'node:timers/promises';
import type { LanguageServer } from '../../wire.ts';

/** Ignore files are not obeyed, since generated code is part of a program. */
const SKIPPED = new Set([
  '.git',
  'node_modules',
  'site-packages',
  '__pycache__',
  'target',
  '.cache',
  '.next',
]);
const SLICE_MS = 5;
const [CREATED, CHANGED, DELETED] = [1, 2, 3];

export interface FileChange {
  path: string;
  type: number;
}

function list(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function stampOf(path: string): string {
  try {
    const stats = statSync(path);
    // Tools keep their caches among the installed packages, and touch the folder on every run.
    if (stats.isDirectory()) return packagesIn(path).join();
    return `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
  } catch {
    return '';
  }
}

const packagesIn = (folder: string): string[] =>
  list(folder).flatMap(({ name }) =>
    name.startsWith('@') ? packagesIn(`${folder}/${name}`) : /^(\.|__)/.test(name) ? [] : name,
  );

export class Watcher {
  #stamps?: Map<string, string>;

  constructor(private readonly server: LanguageServer) {}

  /** Since this was last asked. */
  async changes(): Promise<FileChange[]> {
    const now = await this.#scan();
    const before = this.#stamps ?? now;
    this.#stamps = now;
    const changes: FileChange[] = [];
    for (const [path, stamp] of now)
      if (before.get(path) !== stamp) changes.push({ path, type: before.has(path) ? CHANGED : CREATED });
    for (const path of before.keys()) if (!now.has(path)) changes.push({ path, type: DELETED });
    return changes;
  }

  async #scan(): Promise<Map<string, string>> {
    const { root, languages, alsoReads = [], projectFiles } = this.server;
    const extensions = new Set([...Object.keys(languages), ...alsoReads]);
    const stamps = new Map<string, string>();
    const folders = [root];
    let sliceStart = performance.now();
    for (const folder of folders) {
      for (const entry of list(folder)) {
        const path = `${folder}/${entry.name}`;
        if (entry.isDirectory() && !SKIPPED.has(entry.name)) folders.push(path);
        else if (extensions.has(extname(entry.name)) || projectFiles.includes(entry.name))
          stamps.set(path, stampOf(path));
      }
      if (performance.now() - sliceStart < SLICE_MS) continue;
      await nextTick();
      sliceStart = performance.now();
    }
    return stamps;
  }
}
