// One D-Bus connection, for calls only.
import { connect } from 'node:net';
import { createClient, type MessageBus } from 'dbus-native';

const CALL_MS = 2000;
const DISCONNECTED = 'org.freedesktop.DBus.Error.Disconnected';

/** A connection's name, and an object's path on it. */
export type Address = [name: string, path: string];

export const DAEMON: Address = ['org.freedesktop.DBus', '/org/freedesktop/DBus'];

export class DBusError extends Error {
  constructor(
    readonly dbusName: string,
    message: string,
  ) {
    super(message);
  }
}

export class Connection {
  isClosed = false;
  readonly #bus: MessageBus;
  readonly #callMs: number;

  /** A peer is an app's own socket, with no bus behind it. */
  constructor(address: string, { isPeer = false, callMs = CALL_MS } = {}) {
    this.#callMs = callMs;
    // An app supplies the address, and other kinds of address can name a program to run.
    const [, kind, path = ''] = /(?:^|;)unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
    if (!kind) throw new Error(`The D-Bus address ${address} is not a Unix socket.`);
    const stream = connect((kind === 'abstract' ? '\0' : '') + decodeURIComponent(path));
    stream.on('close', () => this.close());
    this.#bus = createClient({ stream, direct: isPeer, plainValues: true, authMethods: ['EXTERNAL'] });
    // Open calls fail with it.
    this.#bus.connection.on('error', () => {});
  }

  /** `method` has its interface before the last dot. Several return values come as an array. */
  call<T>([destination, path]: Address, method: string, signature?: string, body?: unknown[]): Promise<T> {
    const dot = method.lastIndexOf('.');
    const names = { interface: method.slice(0, dot), member: method.slice(dot + 1) };
    const message = { destination, path, ...names, signature, body: signature ? body : undefined };
    return new Promise((resolve, reject) => {
      const gone = () => new DBusError(DISCONNECTED, 'The app or its accessibility bus has gone.');
      if (this.isClosed) throw gone();
      this.#bus.invoke(message, { timeout: this.#callMs }, (error, ...values) => {
        if (!error) resolve(values.length > 1 ? values : values[0]);
        else if (error.name === 'TimeoutError')
          reject(new Error('The app does not answer. Observe it again shortly.'));
        else reject(error.reply && error.dbusName ? new DBusError(error.dbusName, error.message) : gone());
      });
    });
  }

  close(): void {
    this.isClosed = true;
    this.#bus.connection.stream.destroy();
  }
}
