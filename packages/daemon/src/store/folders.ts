// Measures and removes folders that commands have written. Links are never followed, and a name may be any bytes.
import { lstatSync } from 'node:fs';
import { chmod, readdir, rmdir, unlink } from 'node:fs/promises';
import { systemCode } from '@orca/protocol/errors';
import type { Pace } from './pace.ts';

const BLOCK_BYTES = 512;

async function entriesOf(folder: Buffer): Promise<Buffer[]> {
  const names = await readdir(folder, 'buffer');
  return names.map((name) => Buffer.concat([folder, Buffer.from('/'), name]));
}

/** The room that it takes on the disk, and its latest change. What cannot be read counts as nothing. */
export async function measurePath(root: string, pace: Pace): Promise<{ bytes: number; usedAt: number }> {
  const total = { bytes: 0, usedAt: 0 };
  const linked = new Set<number>();
  const waiting: Buffer[] = [Buffer.from(root)];
  for (let path = waiting.pop(); path; path = waiting.pop()) {
    await pace();
    try {
      const stats = lstatSync(path);
      if (!linked.has(stats.ino)) total.bytes += stats.blocks * BLOCK_BYTES;
      if (stats.isFile() && stats.nlink > 1) linked.add(stats.ino);
      // An unpacked archive brings its own dates, which may lie in the future.
      if (stats.mtimeMs <= Date.now() + 1000)
        total.usedAt = Math.max(total.usedAt, Math.floor(stats.mtimeMs));
      if (stats.isDirectory()) for (const entry of await entriesOf(path)) waiting.push(entry);
    } catch (error) {
      if (!systemCode(error)) throw error;
    }
  }
  return total;
}

/** One file at a time: `fs.rm` would fill the thread pool that all sessions share, and fail on Go's read-only folders. */
export async function removePath(path: string | Buffer): Promise<void> {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  try {
    if (!stats?.isDirectory()) return stats && (await unlink(path));
    if ((stats.mode & 0o700) !== 0o700) await chmod(path, 0o700);
    for (const entry of await entriesOf(Buffer.from(path))) await removePath(entry);
    await rmdir(path);
  } catch (error) {
    // A process that is ending may remove its own files meanwhile.
    if (systemCode(error) !== 'ENOENT') throw error;
  }
}
