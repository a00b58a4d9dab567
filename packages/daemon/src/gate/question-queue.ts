/** One question at a time, since the answer to one may settle the next. A session and its descendants share a queue. */
export class QuestionQueue {
  /** The commands that the user has just read and allowed. A child's may run in its parent's sandbox. */
  readonly approvedCommands = new Set<string>();
  #last: Promise<unknown> = Promise.resolve();

  /** Whoever is stopped while it waits leaves at once. */
  join<T>(ask: () => Promise<T>, signal: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      const leave = () => reject(signal.reason);
      if (signal.aborted) return leave();
      signal.addEventListener('abort', leave);
      this.#last = this.#last.then(async () => {
        signal.removeEventListener('abort', leave);
        if (!signal.aborted) await ask().then(resolve, reject);
      });
    });
  }
}
