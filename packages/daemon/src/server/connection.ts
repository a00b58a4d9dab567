// One client's WebSocket: JSON-RPC in, results and notifications out.

import { setMaxListeners } from 'node:events';
import type { Duplex } from 'node:stream';
import type { Method, Notification, ParsedParams, Result } from '@orca/protocol';
import { CLOSE_STOPPING } from '@orca/protocol/constants';
import { ERROR_CODES, messageOf, OrcaError } from '@orca/protocol/errors';
import type * as Methods from '@orca/protocol/methods';
import { DAEMON_METHODS } from '@orca/protocol/methods/daemon';
import { SESSION_METHODS } from '@orca/protocol/methods/sessions';
import type { WebSocket } from 'ws';
import * as z from 'zod';

const CONGESTED_BYTES = 512 * 1024;
/** One frame of a display. */
const GATHER_MS = 16;

const Request = z.object({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.string(), z.number(), z.null()]).optional(),
  method: z.string(),
  params: z.unknown().optional(),
});

export interface RequestContext {
  connection: Connection;
  /** Runs once the response is sent, so that notifications follow it. */
  afterResponse(action: () => void): void;
}

export type Handlers = {
  [M in Method]: (params: ParsedParams<M>, context: RequestContext) => Result<M> | Promise<Result<M>>;
};

/** Those whose methods are named `Resource/...`. */
export type HandlersOf<Resource extends string> = Pick<Handlers, Extract<Method, `${Resource}/${string}`>>;

export class Connection {
  readonly #onClosed = new Set<() => void>();
  #left?: AbortSignal;
  #requests = 0;
  #unsent = 0;
  #onDrained: (() => void)[] = [];
  #flushNext?: NodeJS.Immediate;
  #flushLater?: NodeJS.Timeout;

  constructor(
    private readonly socket: WebSocket,
    private readonly stream: Duplex,
    /** How events name this client. */
    readonly actor: string,
    private readonly host: {
      handlers: Handlers;
      accepting(): boolean;
      /** Turns an error that is no bug into one for the user. */
      explain(error: unknown): unknown;
      reportBug(error: unknown): void;
    },
  ) {
    socket.on('message', (data) => void this.#receive(data.toString()));
    socket.on('close', () => {
      for (const action of this.#onClosed) action();
    });
    // ws closes the socket after any error, which is all there is to do.
    socket.on('error', () => {});
  }

  /** As the client states it at the end of its name, or 0. */
  get pid(): number {
    return Number(/:(\d{1,9})$/.exec(this.actor)?.[1] ?? 0);
  }

  /** For work that only this client waits for. */
  get left(): AbortSignal {
    if (!this.#left) {
      const stopper = new AbortController();
      this.whenClosed(() => stopper.abort(new OrcaError('The client has left.')));
      this.#left = stopper.signal;
      setMaxListeners(0, this.#left);
    }
    return this.#left;
  }

  get busy(): boolean {
    return this.#requests + this.#unsent > 0;
  }

  get congested(): boolean {
    return this.socket.bufferedAmount > CONGESTED_BYTES;
  }

  /** Resolves once the kernel has taken all that was sent, or the client is gone. */
  drained(): Promise<void> {
    return this.#unsent > 0 ? new Promise((resolve) => this.#onDrained.push(resolve)) : Promise.resolve();
  }

  /** Runs an action once the client is gone, even if it is gone already. Returns the way to call it off. */
  whenClosed(action: () => void): () => void {
    if (this.socket.readyState === this.socket.CLOSED) setImmediate(action);
    else this.#onClosed.add(action);
    return () => this.#onClosed.delete(action);
  }

  /** One that `canWait` is held for a moment, in case more follow. */
  notify(notification: Notification, { canWait = false } = {}): void {
    this.#send(notification, canWait);
  }

  close(): void {
    this.socket.close(CLOSE_STOPPING);
  }

  async #receive(text: string): Promise<void> {
    const followUps: (() => void)[] = [];
    let id: z.infer<typeof Request>['id'] = null;
    this.#requests++;
    try {
      const request = parseRequest(text);
      id = request.id;
      const result = await this.#dispatch(request, {
        connection: this,
        afterResponse: (it) => followUps.push(it),
      });
      if (id !== undefined) this.#send({ id, result });
      for (const followUp of followUps) followUp();
    } catch (thrown) {
      const error = this.host.explain(thrown);
      if (!(error instanceof OrcaError)) this.host.reportBug(error);
      const code = error instanceof OrcaError ? error.code : ERROR_CODES.internal;
      if (id !== undefined) this.#send({ id, error: { code, message: messageOf(error) } });
    } finally {
      this.#requests--;
    }
  }

  #dispatch({ method, params = {} }: z.infer<typeof Request>, context: RequestContext): unknown {
    if (!this.host.accepting()) throw new OrcaError('The daemon is stopping. Try again.', 'stopping');
    const schema = paramsOf(method);
    if (!schema) throw new OrcaError(`There is no method ${JSON.stringify(method)}.`, 'unknownMethod');
    const parsed = schema.safeParse(params);
    if (!parsed.success) {
      throw new OrcaError(
        `Invalid parameters for ${method}:\n${z.prettifyError(parsed.error)}`,
        'invalidParams',
      );
    }
    const handler = this.host.handlers[method as Method] as (
      params: unknown,
      context: RequestContext,
    ) => unknown;
    return handler(parsed.data, context);
  }

  #send(message: object, canWait = false): void {
    // Events come in bursts. One write for each burst wakes the client once, and after the turn has moved on.
    if (!this.stream.writableCorked) this.stream.cork();
    if (canWait && !this.congested) this.#flushLater ??= setTimeout(this.#flush, GATHER_MS);
    else this.#flushNext ??= setImmediate(this.#flush);
    this.#unsent++;
    this.socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }), this.#sent);
  }

  readonly #flush = (): void => {
    clearImmediate(this.#flushNext);
    clearTimeout(this.#flushLater);
    this.#flushNext = this.#flushLater = undefined;
    this.stream.uncork();
  };

  readonly #sent = (): void => {
    if (--this.#unsent === 0) for (const resolve of this.#onDrained.splice(0)) resolve();
  };
}

/**
 * Waits for each client's side of the close, also of those that join meanwhile. A client that is cut off
 * never learns that its request was left alone, and so cannot repeat it.
 */
export async function closeAll(connections: ReadonlySet<Connection>): Promise<void> {
  while (connections.size > 0) {
    const closed = [...connections].map((it) => new Promise<void>((resolve) => it.whenClosed(resolve)));
    for (const connection of connections) connection.close();
    await Promise.all(closed);
  }
}

/** Schemas are slow to build, so those that no turn needs wait for their first use. */
function paramsOf(method: string): z.ZodType | undefined {
  const among = (methods: Record<string, { params: z.ZodType }>) =>
    Object.hasOwn(methods, method) ? methods[method]?.params : undefined;
  return (
    among(SESSION_METHODS) ??
    among(DAEMON_METHODS) ??
    among((require('@orca/protocol/methods') as typeof Methods).METHODS)
  );
}

function parseRequest(text: string): z.infer<typeof Request> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw new OrcaError('The message is not JSON.', 'parse');
  }
  const request = Request.safeParse(json);
  if (request.success) return request.data;
  throw new OrcaError(
    'A message must be one JSON-RPC 2.0 request: {"jsonrpc","id","method","params"}.',
    'invalidRequest',
  );
}
