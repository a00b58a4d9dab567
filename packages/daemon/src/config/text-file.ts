// Small text files that people edit by hand.
import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf, OrcaError, systemCode } from '@orca/protocol/errors';
import { decodeText, encodingOf } from '@orca/protocol/text';

const ABSENT = new Set(['ENOENT', 'ENOTDIR']);

function readBytes(path: string, maxBytes: number): Buffer | undefined {
  let descriptor: number | undefined;
  try {
    // Most of these files are absent, and this finds out without the cost of an exception.
    if (!fs.statSync(path, { throwIfNoEntry: false })) return undefined;
    // Opening a FIFO would otherwise wait for a writer.
    descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) throw new Error('it is not a regular file. Use one in its place');
    if (stats.size > maxBytes) {
      throw new Error(`it has ${stats.size} bytes, and the limit is ${maxBytes}. Shorten it`);
    }
    return fs.readFileSync(descriptor);
  } catch (error) {
    if (ABSENT.has(systemCode(error) ?? '')) return undefined;
    throw new OrcaError(`Cannot read ${path}: ${messageOf(error)}.`, 'config');
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** The text with `\n` line endings and no BOM, or undefined when there is no such file. */
export function readTextFile(
  path: string,
  { maxBytes, keepsLoneCr }: { maxBytes: number; keepsLoneCr?: boolean },
): string | undefined {
  const bytes = readBytes(path, maxBytes);
  return bytes && decodeText(bytes).replace(keepsLoneCr ? /\r\n/g : /\r\n?/g, '\n');
}

export const lineEndingOf = (text: string): string => /\r\n?/.exec(text)?.[0] ?? '\n';

/**
 * Adds `text` in the file's own encoding and line endings. The bytes that were there do not change.
 * `inPlace` keeps what another program adds at the same moment, and may leave a part of `text` on a full disk.
 */
export function appendToTextFile(
  path: string,
  text: string,
  { maxBytes, inPlace }: { maxBytes: number; inPlace?: boolean },
): void {
  const before = readBytes(path, maxBytes) ?? Buffer.alloc(0);
  const encoding = encodingOf(before);
  const lines = text.replaceAll('\n', lineEndingOf(decodeText(before)));
  const added = Buffer.from(lines, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  if (before.length + added.length > maxBytes) {
    throw new OrcaError(`Cannot add to ${path}: it would pass the limit of ${maxBytes} bytes.`, 'config');
  }
  if (encoding === 'utf-16be') added.swap16();
  if (inPlace) appendBytes(path, added);
  else replaceFile(path, Buffer.concat([before, added]));
}

function appendBytes(path: string, bytes: Buffer): void {
  try {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    fs.appendFileSync(path, bytes, { mode: 0o600 });
  } catch (error) {
    throw new OrcaError(`Cannot add to ${path}: ${messageOf(error)}.`, 'config');
  }
}

/** `edit` gets the lines with their endings, and may add ASCII. The bytes that it keeps do not change. */
export function editLines(
  path: string,
  edit: (lines: string[]) => string[],
  { maxBytes }: { maxBytes: number },
): void {
  const bytes = readBytes(path, maxBytes) ?? Buffer.alloc(0);
  const encoding = encodingOf(bytes);
  const units = encoding === 'utf-8' ? 'latin1' : 'utf16le';
  const swapped = (buffer: Buffer) => (encoding === 'utf-16be' ? buffer.swap16() : buffer);
  const [, bom = '', text = ''] = /^(\ufeff|\xef\xbb\xbf)?(.*)$/s.exec(swapped(bytes).toString(units)) ?? [];
  const kept = edit(text.split(/(?<=\n|\r(?!\n))/));
  replaceFile(path, swapped(Buffer.from(bom + kept.join(''), units)));
}

/** Replaces a file in one step, keeping its mode and any symlink to it. */
export function replaceFile(path: string, contents: Buffer | string): void {
  let temporary: string | undefined;
  try {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const target = linkTarget(path);
    const stats = fs.statSync(target, { throwIfNoEntry: false });
    if (stats) fs.accessSync(target, fs.constants.W_OK);
    temporary = `${target}.${process.pid}.new`;
    fs.writeFileSync(temporary, contents, { mode: 0o600, flush: true });
    if (stats) fs.chmodSync(temporary, stats.mode);
    fs.renameSync(temporary, target);
  } catch (error) {
    if (temporary) fs.rmSync(temporary, { force: true });
    throw new OrcaError(`Cannot write ${path}, so it is unchanged: ${messageOf(error)}.`, 'config');
  }
}

function linkTarget(path: string): string {
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync.native(path);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) return path;
  return linkTarget(resolve(fs.realpathSync.native(dirname(path)), fs.readlinkSync(path)));
}
