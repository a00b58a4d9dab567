import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { OrcaError } from '@orca/protocol/errors';
import { waitFor } from '@orca/protocol/wait';
import type { PageRequest, Progress, Requests, Snapshot } from '../../wire.ts';
import type { Call } from '../call.ts';
import { now } from '../clock.ts';
import type { Host } from '../host.ts';
import { OutputLog } from './output-log.ts';
import { OutputPages } from './output-pages.ts';
import type { Pipes } from './pipes.ts';
import { ProcessTree } from './process-tree.ts';
import { type Shell, startShell } from './shell.ts';

/** How long what the shell left behind may take to finish before it counts as background work. */
const SETTLE_MS = 150;
/** A caller that waits for less does not mean to see the command through. */
const MIN_HELD_MS = 5000;
const SURVIVOR_POLL_MS = 250;
const LIVE = { intervalMs: 100, bytes: 4096, totalLength: 512 * 1024 };

/** One command line, from its start until the last process that it made is gone. */
export class Command {
  readonly progress: Progress = { running: true, exitCode: null };
  readonly ended: Promise<void>;
  readonly #shellDone: Promise<void>;
  readonly #shell: Shell;
  readonly #tree: ProcessTree;
  readonly #log: OutputLog;
  readonly #pages: OutputPages;
  readonly #deadline?: NodeJS.Timeout;
  #unread = 0;
  #termination?: Promise<void>;
  #wake?: () => void;

  constructor(request: Requests['start'], host: Host, pipes: Pipes) {
    this.#log = new OutputLog(() => host.tempPath());
    this.#pages = new OutputPages(this.#log, request.pty);
    this.#shell = startShell(request, host, pipes, (bytes) => this.#log.append(bytes));
    this.#tree = ProcessTree.ofTask(request.taskId, this.#shell.pid);
    if (request.timeoutMs) this.#deadline = setTimeout(() => this.stop('timeout'), request.timeoutMs);
    this.#shellDone = this.#followShell();
    this.ended = this.#shellDone.then(() => this.#followSurvivors());
  }

  /** Shows the output live until the shell is done, `ms` have passed or the call is cancelled. */
  async watch(ms: number | undefined, { signal, emit, heldUntil }: Call): Promise<void> {
    let cursor = this.#unread;
    let allowance = LIVE.totalLength;
    const show = () => {
      const { text, start, end } = this.#pages.latest(cursor, LIVE.bytes);
      if (text && allowance > 0) emit(start > cursor ? `\n[…]\n${text}` : text);
      allowance -= text.length;
      cursor = end;
    };
    const ticker = setInterval(show, LIVE.intervalMs);
    let since: number;
    do {
      since = now();
      await waitFor(this.#shellDone, ms, signal);
    } while (
      heldUntil() > since &&
      this.progress.exitCode === null &&
      !signal.aborted &&
      (ms ?? 0) >= MIN_HELD_MS
    );
    clearInterval(ticker);
    if (allowance < LIVE.totalLength) show();
  }

  type(chars: string): void {
    if (this.progress.exitCode !== null) throw new OrcaError('The command has ended, so it takes no input.');
    if (!this.#shell.type)
      throw new OrcaError('This command has no stdin. Start it again with terminal "pty" to send it input.');
    this.#shell.type(chars);
  }

  stop(cause: NonNullable<Progress['cause']>): Promise<void> {
    if (this.progress.running && !this.#termination) {
      this.progress.cause = cause;
      this.#termination = this.#tree.terminate();
      if (this.progress.exitCode === null) this.#shell.hangUp?.();
      this.#wake?.();
    }
    return this.ended;
  }

  snapshot({ cursor, maxBytes }: PageRequest): Snapshot {
    const page =
      cursor === undefined
        ? this.#pages.overview(this.#unread, maxBytes)
        : this.#pages.page(cursor, maxBytes);
    this.#unread = cursor === undefined ? this.#pages.end : Math.max(this.#unread, page.nextCursor);
    return { ...this.progress, ...page };
  }

  discard(): void {
    this.#log.close();
  }

  async #followShell(): Promise<void> {
    const { exited, drained } = this.#shell;
    const exitCode = await exited;
    await waitFor(drained, SETTLE_MS);
    let survives = !this.#termination && this.#tree.hasSurvivors();
    if (survives) {
      await sleep(SETTLE_MS);
      survives = this.#tree.isAlive();
    }
    if (survives && !this.#termination) this.progress.exitCode = exitCode;
    else await this.#finish(exitCode);
  }

  async #followSurvivors(): Promise<void> {
    if (!this.progress.running) return;
    while (!this.#termination && this.#tree.isAlive()) {
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      await waitFor(woken, SURVIVOR_POLL_MS);
    }
    await this.#finish(this.progress.exitCode ?? 0);
  }

  async #finish(exitCode: number): Promise<void> {
    await this.#termination;
    // Output that is already in the pipe is read in the event loop's next round, even if the timer fires first.
    await waitFor(this.#shell.drained, SETTLE_MS);
    await setImmediate();
    clearTimeout(this.#deadline);
    this.#shell.release();
    this.#pages.isFinal = true;
    // A command that traps the signal may exit with 0, though it did not finish.
    this.progress.exitCode = this.progress.cause && exitCode === 0 ? 143 : exitCode;
    this.progress.running = false;
  }
}
