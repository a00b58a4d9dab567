// A program on a pseudo-terminal in the sandbox, and its screen, which a thread keeps.
import { EventEmitter, once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { ParsedParams, Result } from '@orca/protocol';
import { libraryProgram } from '../../config/libraries.ts';
import type { ProgramChannel, Runner } from '../../sandbox/runner-process.ts';
import type { Requests, TerminalInput } from '../../sandbox/wire.ts';
import type { Masker } from '../../secrets/masker.ts';
import type { Emulator, Size } from './screen/emulator.ts';

/** Far more than a runner sends before it waits. */
const MAX_BACKLOG = 8 * 1024 * 1024;
const MAX_HEAP_MB = 512;
const PATIENCE_MS = 5000;
const FRAME_MS = 8;
/** For the emulator's answers to a program that asks much and reads nothing. */
const MAX_REPLIES_AT_ONCE = 1000;

export class HostedTerminal {
  readonly exited: ProgramChannel['exited'];
  /** Why Orca ended the program, if it did so for the terminal's sake. */
  fault?: string;
  readonly #program: ProgramChannel;
  readonly #thread: Worker;
  readonly #calls = new Map<number, (result: unknown) => void>();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #size: Size;
  #lastId = 0;
  #version = 1;
  #isWhole = true;
  #unread = '';
  #reading?: Promise<void>;
  #replies = 0;
  #knownSecrets = 0;
  #hasThread = true;
  #isOver = false;

  constructor(
    runner: Runner,
    request: Requests['program'] & { terminal: Size },
    private readonly masker: Masker,
  ) {
    this.#size = { cols: request.terminal.cols, rows: request.terminal.rows };
    this.#thread = new Worker(libraryProgram('terminal-thread'), {
      eval: true,
      workerData: this.#size,
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    });
    this.#thread.on('message', ({ id, result, keys }) => {
      if (keys && this.#replies++ < MAX_REPLIES_AT_ONCE) this.type(keys);
      this.#calls.get(id)?.(result);
      this.#calls.delete(id);
    });
    this.#thread.on('error', (error) => this.#fail(`Its screen could not be kept: ${error.message}`));
    this.#thread.on('exit', () => {
      this.#hasThread = false;
      for (const resolve of this.#calls.values()) resolve(undefined);
    });
    this.#program = runner.openProgram(request);
    this.#program.output.setEncoding('utf8').on('data', (text: string) => {
      if (this.#unread.length > MAX_BACKLOG) return runner.kill('it sent more than it was allowed to');
      this.#unread += text;
      this.#reading ??= this.#readOutput();
    });
    const drained = once(this.#program.output, 'end');
    this.exited = drained.then(() => this.#program.exited);
  }

  /** Grows with each change of the screen. */
  get version(): number {
    return this.#version;
  }

  type(keys: string): void {
    this.#send({ keys });
  }

  resize({ cols, rows }: Size): void {
    if (cols === this.#size.cols && rows === this.#size.rows) return;
    this.#size = { cols, rows };
    void this.#call('resize', this.#size).then(() => this.#changed());
    this.#send({ size: this.#size });
  }

  kill(): void {
    this.#program.kill();
  }

  /** As plain text, with secrets masked. `scrollback` is all of it, or a number of rows. */
  async read({ scrollback = false }: { scrollback?: boolean | number } = {}): Promise<string> {
    return (
      (await this.#call('text', scrollback === true ? Number.POSITIVE_INFINITY : Number(scrollback))) ?? ''
    );
  }

  /** Waits for a screen that the client has not seen. So a slow client skips screens, and costs nothing meanwhile. */
  async watch({
    size,
    seen,
  }: Pick<ParsedParams<'terminal/watch'>, 'size' | 'seen'>): Promise<Result<'terminal/watch'>['frame']> {
    if (seen?.version === this.#version && !this.#isOver) await once(this.#changes, 'change');
    if (!this.#isWhole) await pause(FRAME_MS);
    const [version, isLast] = [this.#version, this.#isOver];
    if (seen?.version === version) return undefined;
    const frame = await this.#call('frame', { ...size, scrolled: seen?.scrolled ?? -1 });
    return frame && { ...frame, version, isLast };
  }

  /** Once the program has ended. Returns all that the terminal holds. */
  async finish(): Promise<string> {
    const timer = setTimeout(() => void this.#thread.terminate(), PATIENCE_MS);
    await this.#reading;
    const text = await this.read({ scrollback: true });
    clearTimeout(timer);
    this.#isOver = true;
    this.#changed();
    // Clients that are attached have yet to fetch the last screen.
    setTimeout(() => void this.#thread.terminate(), PATIENCE_MS).unref();
    return text;
  }

  async #readOutput(): Promise<void> {
    while (this.#unread) {
      const text = this.#unread;
      [this.#unread, this.#replies] = ['', 0];
      this.#isWhole = (await this.#call('write', text)) ?? true;
      this.#send({ taken: text.length });
      this.#changed();
    }
    this.#reading = undefined;
  }

  #changed(): void {
    this.#version++;
    this.#changes.emit('change');
  }

  #fail(fault: string): void {
    this.fault ??= fault;
    this.kill();
  }

  #send(input: TerminalInput): void {
    this.#program.write(JSON.stringify(input));
  }

  /** Resolves with nothing if the thread is gone. */
  #call<Name extends keyof Emulator>(
    name: Name,
    argument: Parameters<Emulator[Name]>[0],
  ): Promise<Awaited<ReturnType<Emulator[Name]>> | undefined> {
    if (!this.#hasThread) return Promise.resolve(undefined);
    const { known } = this.masker;
    if (known.size !== this.#knownSecrets) this.#thread.postMessage({ name: 'setSecrets', argument: known });
    this.#knownSecrets = known.size;
    const id = ++this.#lastId;
    this.#thread.postMessage({ id, name, argument });
    return new Promise((resolve) => this.#calls.set(id, resolve as (result: unknown) => void));
  }
}
