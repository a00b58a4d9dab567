// One workspace's checkpoints on disk. The daemon only moves packs in and out; a runner makes and reads them.

import { randomBytes } from 'node:crypto';
import { accessSync, appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { copyFile, open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { oneAtATime } from '@orca/protocol/wait';
import {
  Index,
  JOB_RESULTS,
  type JobRequest,
  type JobResults,
  type Jobs,
} from '../../sandbox/checkpoint-wire.ts';
import type { Runner } from '../../sandbox/runner-process.ts';
import { removePath } from '../../store/folders.ts';
import { encodeLine, ifMissing, type Line, parseAs, readLedger, readOpenLines } from './ledger.ts';

/** A job pauses many times a second, unless a command has suspended its runner. */
const STEP_PATIENCE_MS = 30_000;
const JOB_PATIENCE_MS = 20 * 60_000;
/** From here on, a snapshot takes long enough to be worth preparing and keeping. */
export const LARGE_WORKSPACE = 2000;
const LEDGER = '.jsonl';

export interface Worker {
  runner: Runner;
  /** The absolute paths whose content no checkpoint may hold. */
  secret: RegExp[];
  signal?: AbortSignal;
}

export class CheckpointStore {
  readonly #finishing = new Map<string, Promise<unknown>>();
  #head?: Index;
  #users = 0;
  #sweeping: Promise<unknown> = Promise.resolve();
  #isCollectionDue = false;
  readonly #inOrder = oneAtATime();

  constructor(
    readonly folder: string,
    private readonly reportBug: (error: unknown) => void,
  ) {}

  /** Keeps every pack until the returned function is called, since a job's packs are in no ledger yet. */
  async hold(): Promise<() => void> {
    this.#users++;
    await this.#sweeping;
    return () => {
      if (--this.#users === 0 && this.#isCollectionDue) this.collect().catch(this.reportBug);
    };
  }

  async run<Name extends keyof Jobs>(
    name: Name,
    args: Jobs[Name],
    worker: Worker,
  ): Promise<JobResults[Name]> {
    const stream = randomBytes(8).toString('hex');
    const secret = worker.secret.map(({ source, flags }) => ({ source, flags }));
    const written: string[] = [];
    const giveUpAt = performance.now() + JOB_PATIENCE_MS;
    let request: JobRequest = { stream, start: { name, args, secret } };
    let writing: Promise<unknown> = Promise.resolve();
    try {
      for (;;) {
        worker.signal?.throwIfAborted();
        if (performance.now() > giveUpAt) throw new Error('it took too long');
        // The runner makes its next pack while the last one is written.
        const [{ put, get, done }] = await Promise.all([step(worker.runner, request), writing]);
        if (put !== undefined) {
          const pack = this.#pack(`${stream}.${written.length}`);
          if (written.push(pack) === 1) this.#makeFolder();
          writing = writeFile(pack, put, { encoding: 'base64', flag: 'wx', mode: 0o600 });
        }
        if (done) return await writing.then(() => JOB_RESULTS[name].parse(done.result));
        writing.catch(() => {});
        request = { stream, pack: get && (await readFile(this.#pack(get), 'base64').catch(ifMissing(null))) };
      }
    } catch (error) {
      step(worker.runner, { stream, drop: true }).catch(() => {});
      await writing.catch(() => {});
      await Promise.allSettled(written.map((pack) => rm(pack)));
      throw error;
    }
  }

  append(session: string, line: Line): void {
    this.#makeFolder();
    appendFileSync(this.#ledger(session), encodeLine({ ...line, at: Date.now() }), { mode: 0o600 });
  }

  /** For a last scan that goes on after its turn. */
  finishLater(session: string, scan: Promise<unknown>): void {
    this.#finishing.set(
      session,
      scan.finally(() => this.#finishing.delete(session)),
    );
  }

  async finished(session: string): Promise<void> {
    await this.#finishing.get(session);
  }

  lines(session: string): Promise<Line[]> {
    return readLedger(this.#ledger(session));
  }

  openLines(session: string): Promise<Line[]> {
    return readOpenLines(this.#ledger(session));
  }

  /** Waits until a line and its packs would survive a loss of power. */
  async flush(session: string, packs: string[]): Promise<void> {
    for (const file of [...packs.map((name) => this.#pack(name)), this.#ledger(session)]) await sync(file);
  }

  /** The workspace's latest snapshot, from which the next one needs only what has changed. */
  async head(): Promise<Index | undefined> {
    this.#head ??= parseAs(Index, await readFile(`${this.folder}/head.json`, 'utf8').catch(() => ''));
    // Someone may have cleared the folder by hand.
    return this.#head?.packs.slice(0, 1).every((name) => existsSync(this.#pack(name)))
      ? this.#head
      : undefined;
  }

  /** It reaches the disk later, and only after its packs: every later snapshot trusts them unread. */
  setHead(index: Index): void {
    const earlier = this.#head;
    this.#head = index;
    if (earlier?.base === index.base && earlier.delta === index.delta) return;
    const synced = new Set(earlier?.packs);
    const file = `${this.folder}/head.json`;
    this.#inOrder(async () => {
      for (const name of index.packs) if (!synced.has(name)) await sync(this.#pack(name));
      await writeFile(`${file}.new`, JSON.stringify(index), { mode: 0o600 });
      await rename(`${file}.new`, file);
    }).catch(() => {});
  }

  async copy(session: string, to: string): Promise<void> {
    await this.finished(session);
    await copyFile(this.#ledger(session), this.#ledger(to)).catch(ifMissing(undefined));
  }

  async forget(session: string): Promise<void> {
    await this.finished(session);
    await rm(this.#ledger(session), { force: true }).catch(ifMissing(undefined));
  }

  async sessions(): Promise<string[]> {
    const names = await readdir(this.folder).catch(ifMissing([]));
    return names.filter((name) => name.endsWith(LEDGER)).map((name) => name.slice(0, -LEDGER.length));
  }

  /** Deletes the packs that no session needs. While the store is in use, that is put off. */
  collect(): Promise<void> {
    return this.#inOrder(async () => {
      this.#isCollectionDue = this.#users > 0;
      if (this.#isCollectionDue) return;
      const sweep = this.#sweep();
      this.#sweeping = sweep.catch(() => {});
      await sweep;
    });
  }

  async #sweep(): Promise<void> {
    const sessions = await this.sessions();
    const head = await this.head();
    // A small snapshot is soon made again, and would keep old content of deleted sessions.
    const keepsHead = sessions.length > 0 && head && head.size >= LARGE_WORKSPACE;
    if (!keepsHead) {
      this.#head = undefined;
      await rm(`${this.folder}/head.json`, { force: true }).catch(ifMissing(undefined));
    }
    if (sessions.length === 0) return removePath(this.folder).catch(ifMissing(undefined));
    const needed = new Set(keepsHead ? head.packs : []);
    for (const session of sessions) {
      const indexes = (await this.openLines(session)).map(({ index }) => index);
      for (const line of [...(await this.lines(session)), ...indexes])
        for (const name of line?.packs ?? []) needed.add(name);
    }
    for (const name of await readdir(`${this.folder}/packs`).catch(ifMissing([])))
      if (!needed.has(name)) await rm(this.#pack(name), { force: true });
  }

  #makeFolder(): void {
    // A home that the user has removed must not come back.
    accessSync(dirname(dirname(this.folder)));
    mkdirSync(`${this.folder}/packs`, { recursive: true, mode: 0o700 });
  }

  #pack(name: string): string {
    return `${this.folder}/packs/${name}`;
  }

  #ledger(session: string): string {
    return `${this.folder}/${session}${LEDGER}`;
  }
}

async function step(runner: Runner, request: JobRequest) {
  const watchdog = setTimeout(() => runner.kill('it stopped answering'), STEP_PATIENCE_MS);
  return runner.call('checkpoint', request).finally(() => clearTimeout(watchdog));
}

async function sync(file: string): Promise<void> {
  const handle = await open(file);
  await handle.datasync().finally(() => handle.close());
}
