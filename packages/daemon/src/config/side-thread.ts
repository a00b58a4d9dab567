// A function that runs in a thread, since its input decides how long it takes and every session shares the daemon's loop.

import { once } from 'node:events';
import { parentPort, Worker } from 'node:worker_threads';
import { messageOf } from '@orca/protocol/errors';
import { oneAtATime } from '@orca/protocol/wait';

const IDLE_MS = 10_000;

/** The thread starts at the first call, and ends when none has come for a while. It answers one call at a time. */
export class SideThread {
  #worker?: Worker;
  #idle?: NodeJS.Timeout;
  readonly #inOrder = oneAtATime();

  constructor(private readonly program: string) {}

  ask(args: unknown[]): Promise<unknown> {
    return this.#inOrder(() => this.#ask(args));
  }

  async #ask(args: unknown[]): Promise<unknown> {
    clearTimeout(this.#idle);
    this.#worker ??= new Worker(this.program, { eval: true, env: {} }).on('error', () => this.#end());
    try {
      this.#worker.postMessage(args);
      const [reply] = await once(this.#worker, 'message');
      if ('error' in reply) throw new Error(reply.error);
      return reply.result;
    } finally {
      this.#idle = setTimeout(() => this.#end(), IDLE_MS).unref();
    }
  }

  #end(): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
  }
}

/** The thread's own side. */
export function answerDaemon<Args extends unknown[]>(answer: (...args: Args) => unknown): void {
  parentPort?.on('message', (args: Args) => {
    try {
      parentPort?.postMessage({ result: answer(...args) });
    } catch (error) {
      parentPort?.postMessage({ error: messageOf(error) });
    }
  });
}
