// Requests to one tracker's API. Its token goes to that origin and no other, and its rate limit is obeyed.

import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { parseJson } from '@orca/protocol/text';
import type * as z from 'zod';
import type { Environment } from '../../config/environment.ts';
import { Http, readBody } from '../../models/http.ts';

export const PAGE_SIZE = 100;
export const MAX_PAGES = 5;
const MAX_ANSWER = 8 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
/** Someone waits at a terminal, so a longer wait is theirs to make. */
const MAX_WAIT_MS = 15_000;
const MAX_ATTEMPTS = 3;
const UNSTATED_WAIT_MS = 60_000;

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  json: unknown;
}

export interface Tracker {
  name: string;
  url: URL;
  headers: Record<string, string>;
  /** Undefined unless the answer is a rate limit's. `resetAt` is in epoch milliseconds, if it is stated. */
  limitOf(answer: Answer): { resetAt?: number; advice?: string } | undefined;
}

export class Api {
  readonly #http = new Http();

  constructor(
    private readonly tracker: Tracker,
    private readonly env: Environment,
    private readonly signal: AbortSignal,
  ) {}

  async request(url: URL, body?: object): Promise<Answer> {
    const { name, limitOf } = this.tracker;
    if (url.origin !== this.tracker.url.origin) throw this.#elsewhere();
    for (let attempt = 1; ; attempt++) {
      const answer = await this.#send(url, body);
      if (answer.status >= 300 && answer.status < 400) throw this.#elsewhere();
      const limit = limitOf(answer);
      if (!limit) return answer;
      // By the server's clock, since this machine's may be off.
      const now = Date.parse(answer.headers.date ?? '') || Date.now();
      const stated = 1000 * Number(answer.headers['retry-after'] ?? Number.NaN);
      const waitMs = stated >= 0 ? stated : limit.resetAt ? limit.resetAt - now : UNSTATED_WAIT_MS;
      if (waitMs > MAX_WAIT_MS || attempt === MAX_ATTEMPTS) {
        const minutes = Math.max(1, Math.ceil(waitMs / 60_000));
        throw new OrcaError(
          `${name}'s rate limit is reached. Try again in ${minutes} min.${limit.advice ?? ''}`,
        );
      }
      await pause(Math.max(0, waitMs) * attempt, undefined, { signal: this.signal });
    }
  }

  parse<T>(schema: z.ZodType<T>, { json, status }: Answer): T {
    const { data } = schema.safeParse(json, { jitless: true });
    if (data) return data;
    throw new OrcaError(
      `${this.tracker.url.host} answered with HTTP ${status} and no issue. Try again, or check [issues] in config.toml.`,
    );
  }

  async #send(url: URL, body?: object): Promise<Answer> {
    const send = this.#http.route(url, this.env);
    const late = AbortSignal.timeout(TIMEOUT_MS);
    try {
      const response = await send({
        headers: { 'user-agent': 'orca', ...this.tracker.headers },
        body: body && [Buffer.from(JSON.stringify(body))],
        signal: AbortSignal.any([this.signal, late]),
      });
      const text = await readBody(response, MAX_ANSWER);
      if (text.length > MAX_ANSWER) throw new Error('its answer is larger than 8 MiB');
      return { status: response.statusCode ?? 0, headers: response.headers, json: parseJson(text) };
    } catch (error) {
      const cause = late.aborted ? `no answer in ${TIMEOUT_MS / 1000} s` : messageOf(error);
      throw new OrcaError(`Cannot read the issue from ${url.host}: ${cause}. Check the connection.`);
    }
  }

  #elsewhere(): OrcaError {
    return new OrcaError(
      `${this.tracker.url.host} pointed to another address, which Orca does not follow. If the API has moved, set it under [issues] in config.toml.`,
    );
  }
}
