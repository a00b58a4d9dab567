// A job's side of the store. All that it saves forms one stream, which is cut into packs of a fixed size.
import { hash } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { now } from '../clock.ts';

const PACK_BYTES = 1024 * 1024;
const MIN_COMPRESSED_BYTES = 16 * 1024;
const CACHED_PACKS = 16;
const SLICE_MS = 25;

/** Work that stops to have a pack kept or fetched, or just to let the runner answer other calls. */
export type Work<T> = Generator<{ put?: Buffer; get?: string }, T, Buffer | undefined>;

export class Damaged extends Error {
  constructor() {
    super('its checkpoint is missing or damaged');
  }
}

export const digestOf = (data: Buffer | string): string => hash('sha256', data, 'base64url').slice(0, 27);

function parseRef(ref: string) {
  const [stream = '', offset, length] = ref.split(',');
  return { stream, from: Number(offset), to: Number(offset) + Number(length) };
}

export const lengthOf = (ref: string): number => Number(ref.slice(ref.lastIndexOf(',') + 1));

/** The names of the packs that hold what `refs` lead to. */
export function packsOf(refs: Iterable<string | undefined>): string[] {
  const names = new Set<string>();
  for (const ref of refs) {
    const { stream, from, to } = parseRef(ref ?? '');
    if (to > from)
      for (let at = Math.floor(from / PACK_BYTES); at * PACK_BYTES < to; at++) names.add(`${stream}.${at}`);
  }
  return [...names];
}

function encode(bytes: Buffer): Buffer {
  if (bytes.length < MIN_COMPRESSED_BYTES) return Buffer.concat([Buffer.of(0), bytes]);
  const options = { chunkSize: PACK_BYTES, params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };
  return Buffer.concat([Buffer.of(1), brotliCompressSync(bytes, options)]);
}

function decode(pack: Buffer | undefined): Buffer {
  if (pack?.[0] === 0) return pack.subarray(1);
  try {
    const options = { chunkSize: PACK_BYTES, maxOutputLength: PACK_BYTES };
    return brotliDecompressSync((pack as Buffer).subarray(1), options);
  } catch {
    throw new Damaged();
  }
}

export class Packs {
  /** Where content is already, by its digest. */
  readonly known = new Map<string, string>();
  readonly #cache = new Map<string, Buffer>();
  #pending: Buffer[] = [];
  #length = 0;
  #pausedAt = now();

  constructor(private readonly stream: string) {}

  get isPauseDue(): boolean {
    return now() - this.#pausedAt > SLICE_MS;
  }

  *pause(): Work<void> {
    yield {};
    this.#pausedAt = now();
  }

  /** Saves bytes unless they are known, and returns their ref. */
  *save(bytes: Buffer, digest: string): Work<string> {
    const ref = this.known.get(digest) ?? (yield* this.#append(bytes));
    this.known.set(digest, ref);
    return ref;
  }

  *load(ref: string, digest: string): Work<Buffer> {
    const bytes = yield* this.#read(ref);
    if (digestOf(bytes) !== digest) throw new Damaged();
    return bytes;
  }

  /** For texts that hold no NUL. */
  *saveList(texts: string[]): Work<string> {
    const body = Buffer.from(texts.join('\0'));
    return yield* this.#append(Buffer.concat([Buffer.from(digestOf(body)), body]));
  }

  *loadList(ref: string): Work<string[]> {
    const bytes = yield* this.#read(ref);
    const { length } = digestOf('');
    const body = bytes.subarray(length);
    if (digestOf(body) !== bytes.toString('latin1', 0, length)) throw new Damaged();
    return body.length > 0 ? body.toString().split('\0') : [];
  }

  /** What has not been handed over yet, as a pack. */
  takePack(): Buffer | undefined {
    const pieces = this.#pending.splice(0);
    return pieces.length > 0 ? encode(Buffer.concat(pieces)) : undefined;
  }

  *#append(bytes: Buffer): Work<string> {
    const ref = `${this.stream},${this.#length},${bytes.length}`;
    for (let at = 0; at < bytes.length; ) {
      const piece = bytes.subarray(at, at + PACK_BYTES - (this.#length % PACK_BYTES));
      this.#pending.push(piece);
      this.#length += piece.length;
      at += piece.length;
      if (this.#length % PACK_BYTES === 0) yield { put: this.takePack() };
    }
    return ref;
  }

  *#read(ref: string): Work<Buffer> {
    const pieces: Buffer[] = [];
    const { from, to } = parseRef(ref);
    let start = from - (from % PACK_BYTES);
    for (const name of packsOf([ref])) {
      const pack = this.#cache.get(name) ?? decode(yield { get: name });
      this.#cache.delete(name);
      this.#cache.set(name, pack);
      for (const oldest of [...this.#cache.keys()].slice(0, -CACHED_PACKS)) this.#cache.delete(oldest);
      pieces.push(pack.subarray(Math.max(0, from - start), to - start));
      start += PACK_BYTES;
    }
    return Buffer.concat(pieces);
  }
}
