import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { PassThrough, type Readable } from 'node:stream';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { readLines } from './lines.ts';
import type { Mark } from './marks.ts';
import { TASK_VARIABLE } from './runner/commands/process-tree.ts';
import {
  FromRunner,
  type Operation,
  type Progress,
  RESULTS,
  type Requests,
  type Results,
  type RunnerSetup,
  type ToRunner,
} from './wire.ts';

/** Room for the largest image in base64. */
const MAX_MESSAGE_LENGTH = 6_000_000;
const MAX_LIVE_OUTPUT = 1_000_000;
const FLOOD_LENGTH = 32_000;
/** How long a runner may take to obey a cancel or a close. A command can suspend it. */
const PATIENCE_MS = 6000;

export interface CallOptions {
  signal?: AbortSignal;
  onOutput?(text: string): void;
}

/** The way to a program that is talked to. */
export interface Channel<Ending> {
  output: Readable;
  /** Null ends its input. */
  write(text: string | null): void;
  kill(): void;
  /** Never rejects. */
  exited: Promise<Ending>;
}

/** It ends with the cause. */
export type DriverChannel = Channel<string>;

/** If it could not start or its runner died, the code is 127 and `stderr` says why. */
export type ProgramChannel = Channel<Results['program']>;

export interface RunnerObserver {
  onTaskEnded(runner: Runner, taskId: string, progress: Progress): void;
  onListening(ports: number[]): void;
  onExit(runner: Runner): void;
}

interface Call {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onOutput(text: string): void;
}

/** The child that does file work and runs commands. Calls that are open when it ends fail, as do later ones. */
export class Runner {
  /** Whatever its latest set-up was made from. */
  setUpFor?: object;
  /** The task id of each that is open. */
  readonly programs = new Set<string>();
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #calls = new Map<number, Call>();
  readonly #exited: Promise<void>;
  #lastId = 0;
  #fault?: string;
  #ending?: OrcaError;

  constructor(
    command: string[],
    readonly isConfined: boolean,
    private readonly observer: RunnerObserver,
    /** A sandbox needs none, since it takes its processes with it. */
    mark?: Mark,
  ) {
    const [file = '', ...args] = command;
    // It inherits nothing, and has its own session so that, unconfined, it outlives the daemon to clean up.
    const child = spawn(file, args, {
      cwd: '/',
      env: mark ? { [TASK_VARIABLE]: mark.text } : {},
      detached: true,
    });
    this.#child = child;
    let stderr = '';
    child.on('error', (error) => this.kill(error.message));
    child.stdout.on('error', (error) => this.kill(error.message));
    // A write fails only when the runner is gone, which its exit reports.
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-4000);
    });
    readLines(child.stdout, MAX_MESSAGE_LENGTH, (line) => this.#receive(line));
    // Node would read up to 2 MB of a flood before it turned to another session.
    child.stdout.on('data', ({ length }: string) => {
      if (length < FLOOD_LENGTH) return;
      child.stdout.pause();
      setImmediate(() => child.stdout.resume());
    });
    // A command that took the runner's pipes must not hide its end.
    child.on('exit', () => setTimeout(() => this.#dropPipes(), 500).unref());
    this.#exited = new Promise((resolve) => {
      child.on('close', (code, signal) => {
        const cause =
          this.#fault ??
          /^(\w*Error|bwrap:|sandbox-exec:).*/m.exec(stderr)?.[0] ??
          signal ??
          `exit code ${code}`;
        const error = new OrcaError(
          `Orca's runner, the process that runs tools, ended (${cause}), so the outcome of this call is ` +
            'unknown and running commands were stopped. The next call starts a new runner.',
        );
        this.#ending = error;
        for (const call of this.#calls.values()) call.reject(error);
        observer.onExit(this);
        if (mark && code !== 0) return resolve(sweep(command, [mark]));
        mark?.remove();
        resolve();
      });
    });
  }

  get pid(): number {
    return this.#child.pid ?? 0;
  }

  send(message: ToRunner): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  setUp(setup: RunnerSetup): void {
    this.send({ type: 'setup', setup });
  }

  dial(port: number, path: string): void {
    this.send({ type: 'dial', port, path });
  }

  readonly openDriver = (): DriverChannel => this.#open('driver', null, messageOf);

  /** Whoever opens one must read its output, and limit it. */
  openProgram(request: Requests['program']): ProgramChannel {
    const taskId = randomUUID();
    this.programs.add(taskId);
    const program = this.#open('program', { ...request, taskId }, (error) => ({
      exitCode: 127,
      stderr: messageOf(error),
    }));
    void program.exited.then(() => this.programs.delete(taskId));
    return program;
  }

  #open<Name extends 'driver' | 'program'>(
    operation: Name,
    args: Requests[Name],
    onFailure: (error: unknown) => Results[Name],
  ): Channel<Results[Name]> {
    const [output, killer] = [new PassThrough(), new AbortController()];
    const exited = this.call(operation, args, {
      signal: killer.signal,
      onOutput: (text) => output.write(text),
    });
    const id = this.#lastId;
    return {
      output,
      write: (text) => this.#ending ?? this.send({ type: 'input', id, text }),
      kill: () => killer.abort(),
      exited: exited.catch(onFailure).finally(() => output.end()),
    };
  }

  async call<Name extends Operation>(
    operation: Name,
    args: Requests[Name],
    options: CallOptions = {},
  ): Promise<Results[Name]> {
    options.signal?.throwIfAborted();
    if (this.#ending) throw this.#ending;
    const result = RESULTS[operation].safeParse(await this.#request(operation, args, options));
    if (!result.success) throw new OrcaError("Orca's runner gave a malformed answer. Try the call again.");
    return result.data;
  }

  async #request(operation: Operation, args: unknown, { signal, onOutput }: CallOptions): Promise<unknown> {
    const id = ++this.#lastId;
    let allowance =
      operation === 'driver' || operation === 'program' ? Number.POSITIVE_INFINITY : MAX_LIVE_OUTPUT;
    let watchdog: NodeJS.Timeout | undefined;
    const cancel = () => {
      this.send({ type: 'cancel', id });
      watchdog = this.#killUnlessDone();
    };
    const forward = (text: string) => {
      allowance -= text.length;
      if (allowance > 0) onOutput?.(text);
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#calls.set(id, { resolve, reject, onOutput: forward });
        this.send({ type: 'request', id, operation, args });
      });
    } finally {
      this.#calls.delete(id);
      signal?.removeEventListener('abort', cancel);
      clearTimeout(watchdog);
    }
  }

  async close(): Promise<void> {
    this.#child.stdin.end();
    const watchdog = this.#killUnlessDone();
    await this.#exited;
    clearTimeout(watchdog);
  }

  kill(fault: string): void {
    this.#fault ??= fault;
    this.#child.kill('SIGKILL');
  }

  #killUnlessDone(): NodeJS.Timeout {
    return setTimeout(() => this.kill('it stopped answering'), PATIENCE_MS);
  }

  #dropPipes(): void {
    this.#child.stdout.destroy();
    this.#child.stderr.destroy();
  }

  #receive(line: string): void {
    let message: FromRunner;
    try {
      message = FromRunner.parse(JSON.parse(line));
    } catch {
      this.kill('it sent a malformed message');
      return;
    }
    if (message.type === 'ended') this.observer.onTaskEnded(this, message.taskId, message.progress);
    else if (message.type === 'listening') this.observer.onListening(message.ports);
    else if (message.type === 'result') this.#calls.get(message.id)?.resolve(message.result);
    else if (message.type === 'error') this.#calls.get(message.id)?.reject(new OrcaError(message.message));
    else this.#calls.get(message.id)?.onOutput(message.text);
  }
}

/** Has a new runner end what dead ones have left behind. Never rejects. */
export async function sweep(command: string[], marks: Mark[]): Promise<void> {
  if (marks.length === 0) return;
  const sweeper = new Runner(command, false, { onTaskEnded() {}, onListening() {}, onExit() {} });
  try {
    await sweeper.call('sweep', { marks: marks.map(({ text }) => text) });
    for (const mark of marks) mark.remove();
  } catch {
    // The marks stay for the next daemon.
  }
  await sweeper.close();
}
