// The driver's process: requests on stdin, and results and events on stdout.
import { createInterface } from 'node:readline';
import { DRIVER_PROTOCOL } from './constants.ts';
import type { Driver } from './driver.ts';
import { Operator } from './operator/operator.ts';
import type { FromDriver, Method, Requests, ToDriver } from './wire.ts';

/** `afterUse` is called on the way out of a driver that has observed a window. */
export function serve(open: (hello: Requests['hello']) => Promise<Driver>, afterUse?: () => void): void {
  const send = (message: FromDriver) => void process.stdout.write(`${JSON.stringify(message)}\n`);
  const calls = new Map<number, AbortController>();
  let operator: Operator<unknown> | undefined;
  let hasObserved = false;

  function cancelAll(): void {
    for (const call of calls.values()) call.abort(new Error('The call was interrupted.'));
  }

  async function answer(method: Method, args: unknown, signal: AbortSignal): Promise<unknown> {
    hasObserved ||= method === 'observe';
    if (method !== 'hello') return operator?.call(method, args as never, signal);
    const hello = args as Requests['hello'];
    if (hello.protocol !== DRIVER_PROTOCOL)
      throw new Error(
        'Orca was upgraded while its daemon ran. The user must run `orca daemon stop`, then go on.',
      );
    const driver = await open(hello);
    operator = new Operator(driver, hello, send);
    if (!hello.isPrivate) {
      await driver.watchEscape(() => {
        // First, so that the daemon knows why the call ends.
        send({ event: 'escape' });
        cancelAll();
      });
    }
    return driver.about;
  }

  function receive(message: ToDriver): void {
    if ('cancel' in message) {
      cancelAll();
      return;
    }
    const { id, method, args } = message;
    const call = new AbortController();
    calls.set(id, call);
    void answer(method, args, call.signal)
      .then(
        (result) => send({ id, result }),
        (error) => send({ id, error: String(error?.message ?? error).slice(0, 2000) }),
      )
      .finally(() => calls.delete(id));
  }

  /** An action that is cut short still releases its keys and restores the desktop. */
  function shutDown(): void {
    cancelAll();
    void Promise.resolve(operator?.close()).finally(() => {
      if (hasObserved) afterUse?.();
      process.exit();
    });
  }

  createInterface({ input: process.stdin })
    .on('line', (line) => receive(JSON.parse(line)))
    .on('close', shutDown);
  process.stdout.on('error', shutDown);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, shutDown);
}
