// Reads the workspace without following a link, opening anything but a regular file, or touching a `.git`.
import fs, { type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { systemCode } from '@orca/protocol/errors';
import { isCredentialName } from '../../../secrets/credential-files.ts';
import { digestOf, type Packs, type Work } from './packs.ts';
import { NONE, type Skip, type State, stampOf, stateOf, trustedStamp } from './state.ts';

export const MAX_FILE_BYTES = 10 * 1024 * 1024;
/** As large as a file tool will change. */
const MAX_PINNED_BYTES = 64 * 1024 * 1024;

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
const IF_THERE = { throwIfNoEntry: false };

export interface Found {
  state: State;
  stats?: Stats;
}

type Read = Found | { stamp: string; stats: Stats; bytes: Buffer };

export const isGitName = (name: string): boolean => name.length === 4 && name.toLowerCase() === '.git';

/** The sandbox puts a device in place of a hidden file, and that one's stamp says nothing. */
export const skipped = (why: Skip, stats?: Stats): Found => ({
  state: stateOf(stats && !stats.isCharacterDevice() ? stampOf(stats) : '-', why),
  stats,
});

const isAbsence = (error: unknown): boolean => /^(ENOENT|ENOTDIR|ELOOP)$/.test(systemCode(error) ?? '');

/** Undefined if there is nothing, or it cannot be reached. */
export function statOf(file: string): Stats | undefined {
  try {
    return fs.lstatSync(file, IF_THERE);
  } catch {
    return undefined;
  }
}

export class Tree {
  readonly #prefix: string;
  #checkedWay?: string;

  /** `secret` matches the absolute paths that rules keep from the model. */
  constructor(
    workspace: string,
    readonly secret: RegExp[],
    readonly packs: Packs,
  ) {
    this.#prefix = workspace.endsWith('/') ? workspace : `${workspace}/`;
  }

  absolute(path: string): string {
    return path ? this.#prefix + path : this.#prefix.slice(0, -1) || '/';
  }

  stat(path: string): Stats | undefined {
    return statOf(this.absolute(path));
  }

  /** Does synchronous work from the workspace's root, where the kernel has less of each path to look up. */
  inside(work: () => void): void {
    const before = process.cwd();
    process.chdir(this.#prefix);
    try {
      work();
    } finally {
      process.chdir(before);
    }
  }

  /** Undefined if the folder cannot be read, or is no longer where it was. */
  list(folder: string): string[] | undefined {
    try {
      return this.isReal(folder) ? fs.readdirSync(this.absolute(folder)) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Whether no link leads to it. On a disk that ignores case, this also checks the spelling. */
  isReal(path: string): boolean {
    return fs.realpathSync.native(this.absolute(path)) === this.absolute(path);
  }

  isSecret(path: string): boolean {
    return isCredentialName(path) || this.secret.some((pattern) => pattern.test(this.absolute(path)));
  }

  /** The state of any path. Its content is saved, unless `saves` is false. `isListed`: it comes from `list`. */
  *look(path: string, { maxBytes = MAX_PINNED_BYTES, saves = true, isListed = false } = {}): Work<Found> {
    const names = path.split('/');
    if (names.some(isGitName)) return skipped('git');
    if (names.some((name) => name === '' || name === '.' || name === '..')) return skipped('unreadable');
    let found: Read;
    try {
      found = this.#read(path, maxBytes, isListed);
    } catch (error) {
      return isAbsence(error) ? { state: NONE } : skipped('unreadable', this.stat(path));
    }
    if ('state' in found) return found;
    const { bytes, stats, stamp } = found;
    const digest = digestOf(bytes);
    const ref = saves ? yield* this.packs.save(bytes, digest) : '';
    const [kind, mode] = stats.isFile() ? (['file', stats.mode] as const) : (['link', 0] as const);
    return { state: stateOf(stamp, kind, mode, digest, ref), stats };
  }

  /** The text of a small regular file, or nothing. */
  text(path: string): string {
    try {
      const found = this.#read(path, MAX_FILE_BYTES);
      return 'bytes' in found && found.stats.isFile() ? found.bytes.toString() : '';
    } catch {
      return '';
    }
  }

  #read(path: string, maxBytes: number, isListed = false): Read {
    const file = this.absolute(path);
    const seen = fs.lstatSync(file, IF_THERE);
    if (!seen) return { state: NONE };
    // A scan checks the way once for all the files of a folder.
    const way = !isListed && (seen.isFile() || seen.isDirectory()) ? path : dirname(`/${path}`).slice(1);
    if (!(isListed && way === this.#checkedWay) && !this.isReal(way)) return { state: NONE };
    this.#checkedWay = way;
    if (this.isSecret(path)) return skipped('secret', seen);
    if (seen.isDirectory()) return { state: stateOf(trustedStamp(seen), 'folder', seen.mode), stats: seen };
    if (seen.isSymbolicLink())
      return { stamp: trustedStamp(seen), stats: seen, bytes: fs.readlinkSync(file, 'buffer') };
    if (!seen.isFile()) return skipped('special', seen);
    if (seen.size > maxBytes) return skipped('large', seen);

    const fd = fs.openSync(file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    try {
      const stats = fs.fstatSync(fd);
      if (stats.ino !== seen.ino || stats.dev !== seen.dev || stats.size > maxBytes)
        return skipped('unreadable', stats);
      const stamp = trustedStamp(stats);
      const bytes = Buffer.allocUnsafe(stats.size);
      let length = 0;
      for (let read = 1; read > 0 && length < bytes.length; length += read)
        read = fs.readSync(fd, bytes, length, bytes.length - length, length);
      return { stamp, stats, bytes: bytes.subarray(0, length) };
    } finally {
      fs.closeSync(fd);
    }
  }
}
