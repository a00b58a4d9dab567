// The language client: shows a server the files as they were and as they are, and compares its errors.

import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { messageOf } from '@orca/protocol/errors';
import { decodeText, head } from '@orca/protocol/text';
import { waitFor } from '@orca/protocol/wait';
import type { LanguageServer, Results } from '../../wire.ts';
import type { Call } from '../call.ts';
import { compare } from './compare.ts';
import { Connection } from './connection.ts';
import { dependents } from './dependents.ts';
import { Watcher } from './watcher.ts';

const MAX_CHANGED_FILES = 30;
const MAX_OPENED_BYTES = 1024 * 1024;
const MAX_ERRORS = 1000;
const MAX_MESSAGE_LENGTH = 800;
const MAX_FAILURES = 3;
const TIME_LIMIT_MS = 120_000;
const NOTHING = { errors: [], fixed: 0 };

function textOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_OPENED_BYTES ? decodeText(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

export class Checker {
  /** What each changed file held before the changes that are being judged. */
  readonly #before = new Map<string, string>();
  #watcher: Watcher;
  #connection?: Connection;
  #queue: Promise<unknown> = Promise.resolve();
  #failures = 0;
  /** Why it was given up, until a check has said so. */
  #failure?: string;

  constructor(private readonly server: LanguageServer) {
    this.#watcher = new Watcher(server);
  }

  addChange(path: string, before: Buffer): void {
    if (!this.#before.has(path)) this.#before.set(path, decodeText(before));
    for (const oldest of [...this.#before.keys()].slice(0, -MAX_CHANGED_FILES)) this.#before.delete(oldest);
  }

  forgetChanges(): void {
    this.#before.clear();
  }

  /** A cancelled check is answered at once, while the server finishes what it is doing. */
  async check(call: Call): Promise<Results['diagnose']> {
    const before = new Map(this.#before);
    const result = this.#queue.then(() => this.#attempt(before, call));
    this.#queue = result;
    await waitFor(result, undefined, call.signal);
    call.signal.throwIfAborted();
    const failure = this.#failure;
    this.#failure = undefined;
    return { ...(await result), failure };
  }

  stop(cause = 'it was stopped'): void {
    this.#connection?.kill(cause);
    this.#connection = undefined;
  }

  async #attempt(before: Map<string, string>, call: Call): Promise<Results['diagnose']> {
    if (this.#failures >= MAX_FAILURES || before.size === 0 || call.signal.aborted) return NOTHING;
    const watchdog = setTimeout(() => this.#connection?.kill('it stopped answering'), TIME_LIMIT_MS);
    try {
      return await this.#judge(before, call);
    } catch (error) {
      // One that never came up would fail in the same way again.
      this.#failures += this.#connection?.hasStarted ? 1 : MAX_FAILURES;
      if (this.#failures >= MAX_FAILURES) this.#failure = head(messageOf(error), MAX_MESSAGE_LENGTH);
      this.stop();
      return NOTHING;
    } finally {
      clearTimeout(watchdog);
    }
  }

  #start({ host, emit }: Call): Connection {
    emit('started');
    this.#watcher = new Watcher(this.server);
    this.#connection = new Connection(this.server, host);
    return this.#connection;
  }

  async #judge(before: Map<string, string>, call: Call): Promise<Results['diagnose']> {
    const { server } = this;
    // Before the search, so that the server starts meanwhile.
    const connection = this.#connection?.isAlive ? this.#connection : this.#start(call);
    const edited = [...before.keys()];
    const [changes, others] = await Promise.all([
      this.#watcher.changes(),
      dependents(edited, server, call.host),
    ]);
    if (changes.some(({ path }) => server.projectFiles.includes(basename(path)))) {
      this.stop();
      return call.signal.aborted ? NOTHING : this.#judge(before, call);
    }
    await connection.tellOf(changes);

    const now = new Map(
      [...edited, ...others].flatMap((path) => {
        const text = textOf(path);
        return text === undefined ? [] : [[path, text] as const];
      }),
    );
    const then = new Map([...now].map(([path, text]) => [path, before.get(path) ?? text]));
    if (call.signal.aborted) return NOTHING;
    const old = await connection.errorsIn(then);
    if (call.signal.aborted) return NOTHING;
    const { added, gone } = compare(old, await connection.errorsIn(now));
    return {
      errors: added
        .slice(0, MAX_ERRORS)
        .map(({ source: _, ...error }) => ({ ...error, message: head(error.message, MAX_MESSAGE_LENGTH) })),
      // What a server says of an empty file was never said to the model.
      fixed: gone.filter(({ path }) => then.get(path)).length,
    };
  }
}
