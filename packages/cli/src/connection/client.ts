// JSON-RPC over the daemon's WebSocket.
import { connect, type Socket } from 'node:net';
import type { Method, Notification, Params, Result } from '@orca/protocol';
import { CLOSE_STOPPING } from '@orca/protocol/constants';
import { OrcaError, systemCode } from '@orca/protocol/errors';
import type { DaemonAddress } from '@orca/protocol/home';
import { upgrade, type WebSocket } from './web-socket.ts';

const HANDSHAKE_PATIENCE_MS = 10_000;

type Incoming = Notification | { id: number; result?: unknown; error?: { code: number; message: string } };

/** How events name this process. */
export const actorOf = (name: string): string => `${name}:${process.pid}`;

export class Client {
  /** Resolves, with the error to report if that was unexpected, once the daemon has closed the connection. */
  readonly closed: Promise<OrcaError>;
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #lastId = 0;
  #closedWith?: OrcaError;
  #listener?: (notification: Notification) => void;
  readonly #backlog: Notification[] = [];

  private constructor(
    private readonly socket: Socket,
    private readonly webSocket: WebSocket,
    readonly address: DaemonAddress,
    readonly name: string,
  ) {
    webSocket.onMessage((text) => this.#receive(JSON.parse(text)));
    this.closed = webSocket.closed.then(closeError);
    // A race of each call with `closed` would keep every answer in memory for as long as the connection lasts.
    void this.closed.then((error) => {
      this.#closedWith = error;
      for (const { reject } of this.#pending.values()) reject(error);
    });
  }

  /** Resolves with nothing when no daemon listens at the address. */
  static async open(address: DaemonAddress, name: string): Promise<Client | undefined> {
    const socket = connect(address.socket);
    const headers = { authorization: `Bearer ${address.token}`, 'orca-client': actorOf(name) };
    const timer = setTimeout(() => socket.destroy(unresponsive(address)), HANDSHAKE_PATIENCE_MS);
    try {
      return new Client(socket, await upgrade(socket, headers), address, name);
    } catch (error) {
      if (error instanceof OrcaError || systemCode(error) === 'EAGAIN') throw unresponsive(address);
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (this.#closedWith) return Promise.reject(this.#closedWith);
    const id = ++this.#lastId;
    const answered = new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
    this.webSocket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
    return answered as Promise<Result<M>>;
  }

  /** Notifications that came before there was a listener are delivered first. */
  listen(listener: (notification: Notification) => void): void {
    this.#listener = listener;
    for (const notification of this.#backlog.splice(0)) listener(notification);
  }

  pause(): void {
    this.socket.pause();
  }

  resume(): void {
    this.socket.resume();
  }

  close(): void {
    this.socket.destroy();
  }

  #receive(message: Incoming): void {
    if ('method' in message) {
      if (this.#listener) this.#listener(message);
      else this.#backlog.push(message);
      return;
    }
    const pending = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.error) pending?.reject(new OrcaError(message.error.message, message.error.code));
    else pending?.resolve(message.result);
  }
}

const closeError = (code: number | undefined): OrcaError =>
  code === CLOSE_STOPPING
    ? new OrcaError('The daemon was stopped. Try again.', 'stopping')
    : new OrcaError('The connection to the daemon was lost. `orca daemon logs` may say why.', 'internal');

const unresponsive = ({ pid }: DaemonAddress): OrcaError =>
  new OrcaError(
    `The daemon (pid ${pid}) does not answer. It was left alone, since it may be running turns. Try again shortly, or end it with \`kill -9 ${pid}\`; saved sessions can be resumed.`,
  );
