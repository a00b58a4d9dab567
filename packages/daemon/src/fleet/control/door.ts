// One agent's socket and token. Nothing but its granted verbs is behind it.

import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '@orca/protocol/errors';
import { parseJson, shellWord } from '@orca/protocol/text';
import { succeeded } from '@orca/protocol/view';
import * as z from 'zod';
import { readLines } from '../../sandbox/lines.ts';
import type { Session } from '../../sessions/session.ts';
import { type Serve, SOCKET_CALL } from '../../sessions/turn-control.ts';
import { toolSpec } from '../../tools/builtin.ts';
import type { Tool } from '../../tools/tool.ts';
import { FILES, MAX_FRAME, type Pass, type Reply } from './wire.ts';

const MAX_CONNECTIONS = 64;
const FRAME_PATIENCE_MS = 10_000;
/** An agent that goes faster is made to wait, so every call is on record and the record grows slowly. */
const PACE = { msPerCall: 50, charactersPerMs: 64, burstMs: 10_000 };

export const REVOKED = 'The owner has revoked your use of the control API. Go on without it.';

const Request = z.object({ token: z.string(), verb: z.string(), arguments: z.unknown().optional() });

const digest = (token: string) => Buffer.from(hash('sha256', token));

export interface DoorOptions {
  session: Session;
  tools: Tool[];
  serve: Serve;
  /** Aborts when the owner revokes the token. */
  revoked: AbortSignal;
  reportBug(error: unknown): void;
}

export class Door {
  readonly #token = randomBytes(32).toString('hex');
  readonly #server = createServer({ pauseOnConnect: true }, (socket) => this.#accept(socket));
  readonly #visits = new Map<Socket, Promise<void>>();
  readonly #closing = new AbortController();
  #descriptor?: number;
  #paidUntil = 0;
  #browsing: Promise<unknown> = Promise.resolve();
  #droppedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly folder: string,
    private readonly options: DoorOptions,
  ) {}

  /** `client` is the command that the agent's `orca` runs. */
  async open(client: string[]): Promise<void> {
    const { folder } = this;
    const { session, tools, reportBug } = this.options;
    session.warden.onSecret('control_token', this.#token);
    const pass: Pass = { token: this.#token, verbs: tools.map(toolSpec) };
    writeFileSync(`${folder}/${FILES.pass}`, JSON.stringify(pass), { mode: 0o600 });
    mkdirSync(`${folder}/bin`, { recursive: true });
    const script = `#!/bin/sh\nNODE_OPTIONS= exec ${[...client, folder].map(shellWord).join(' ')} "$@"\n`;
    writeFileSync(`${folder}/${FILES.command}`, script, { mode: 0o700 });
    // A socket's path must be short.
    if (process.platform === 'linux') this.#descriptor = openSync(folder, 'r');
    const near = this.#descriptor === undefined ? folder : `/proc/self/fd/${this.#descriptor}`;
    this.#server.maxConnections = MAX_CONNECTIONS;
    await once(this.#server.listen(`${near}/${FILES.socket}`), 'listening');
    this.#server.on('error', reportBug).on('drop', () => this.#noteDrop());
  }

  /** Resolves once the end of every call is on record. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#server.close();
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    rmSync(`${this.folder}/${FILES.pass}`, { force: true });
    for (const socket of this.#visits.keys()) socket.destroy();
    await Promise.all(this.#visits.values());
  }

  #accept(socket: Socket): void {
    const left = new AbortController();
    const closed = new Promise((resolve) => socket.on('error', () => {}).on('close', resolve));
    void closed.then(() => left.abort());
    const visit = this.#visit(socket, left.signal)
      .catch((error): Reply => ({ isError: true, output: messageOf(error) }))
      .then(async (reply) => {
        const line = JSON.stringify(reply);
        this.#charge(Math.min(line.length, MAX_FRAME) / PACE.charactersPerMs);
        socket.end(`${line}\n`).destroySoon();
        await closed;
        this.#visits.delete(socket);
      });
    this.#visits.set(socket, visit);
  }

  async #visit(socket: Socket, left: AbortSignal): Promise<Reply> {
    const { session, tools, serve, revoked } = this.options;
    const delay = this.#charge(PACE.msPerCall);
    if (delay > 0) await pause(delay, undefined, { signal: this.#closing.signal });
    const line = await firstLine(socket, left);
    this.#charge(line.length / PACE.charactersPerMs);
    const request = line.length > MAX_FRAME ? undefined : Request.safeParse(parseJson(line)).data;
    if (!request) {
      const advice = `A request is one line of JSON with token, verb and arguments, of at most ${MAX_FRAME / 1024} KiB.`;
      return this.#refuse('control', 'a bad request', advice);
    }
    const { token, verb } = request;
    if (!timingSafeEqual(digest(token), digest(this.#token)))
      return this.#refuse(verb, 'a wrong token', 'This token is not valid here.');
    if (revoked.aborted) return this.#refuse(verb, 'a revoked token', REVOKED);
    if (!tools.some(({ name }) => name === verb)) {
      const granted = tools.map(({ name }) => name.replace('_', ' ')).join(', ');
      return this.#refuse(verb, 'no grant', `That is not among the verbs that you were granted: ${granted}.`);
    }
    const id = SOCKET_CALL + randomBytes(6).toString('hex');
    const call = { id, name: verb, arguments: JSON.stringify(request.arguments ?? {}) };
    const run = () => serve(call, AbortSignal.any([left, revoked]));
    // There is one browser, and it takes one step at a time. Any other verb may wait beside the rest.
    const result = verb === 'browser' ? this.#browsing.then(run, run) : run();
    if (verb === 'browser') this.#browsing = result;
    const { status, output, images } = await result;
    return {
      isError: !succeeded(status),
      output: status === 'cancelled' && revoked.aborted ? REVOKED : output,
      images: images?.map(({ blob, mediaType }) => ({
        mimeType: mediaType,
        data: session.log.store.blobs.get(blob)?.toString('base64') ?? '',
      })),
    };
  }

  #refuse(verb: string, decidedBy: string, output: string): Reply {
    const { log, warden } = this.options.session;
    const tool = warden.masker.mask(verb).slice(0, 80).toWellFormed();
    log.audit({ kind: 'call', ref: '', actor: 'control', tool, target: '', decidedBy, outcome: 'denied' });
    return { isError: true, output };
  }

  /** These cannot be made to wait, so a second's worth share one entry. */
  #noteDrop(): void {
    if (performance.now() - this.#droppedAt < 1000) return;
    this.#droppedAt = performance.now();
    this.options.session.tolerating(() => this.#refuse('control', 'too many open calls', ''));
  }

  /** Returns how far the agent is ahead of its pace, in milliseconds. */
  #charge(ms: number): number {
    const now = performance.now();
    this.#paidUntil = Math.max(this.#paidUntil, now) + ms;
    return this.#paidUntil - now - PACE.burstMs;
  }
}

/** Empty if none comes, or if it is far too long. */
function firstLine(socket: Socket, left: AbortSignal): Promise<string> {
  const timer = setTimeout(() => socket.destroy(), FRAME_PATIENCE_MS);
  return new Promise<string>((resolve) => {
    if (left.aborted) return resolve('');
    left.addEventListener('abort', () => resolve(''));
    readLines(socket, MAX_FRAME, (line) => {
      resolve(line);
      // A call that waits must not give its caller a way to keep the daemon reading.
      socket.removeAllListeners('data').on('data', () => socket.destroy());
    });
    socket.resume();
  }).finally(() => clearTimeout(timer));
}
