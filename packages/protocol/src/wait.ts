/**
 * Waits for `event`, but no longer than `ms` or until `signal` aborts. Unlike a race, it leaves no timer and no
 * listener behind. It rejects only if `event` does.
 */
export function waitFor(
  event: Promise<unknown>,
  ms: number | undefined,
  signal?: AbortSignal,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', done);
      resolve();
    };
    const timer = ms === undefined ? undefined : setTimeout(done, ms);
    signal?.addEventListener('abort', done);
    event.then(done, (error) => {
      reject(error);
      done();
    });
    if (signal?.aborted) done();
  });
}

/** Makes a function that starts each piece of work once the one before it has ended, well or badly. */
export function oneAtATime(): <T>(work: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
