// What is known of each model: built-in facts, and a public list that is refreshed in the background.
import { readFileSync, statSync } from 'node:fs';
import { waitFor } from '@orca/protocol/wait';
import * as z from 'zod';
import { replaceFile } from '../../config/text-file.ts';
import { readBody, type Send } from '../http.ts';

const HOUR_MS = 3_600_000;
const REFRESH_TIMEOUT_MS = 30_000;
const MAX_LIST_LENGTH = 32 * 1024 * 1024;
/** How long a finished step waits for a first price. */
const PATIENCE_MS = 2000;
const CHECKED_ON = '2026-10-20';
const FIELDS = ['last_updated', 'cost', 'limit', 'modalities'];

/** An entry as models.dev has it. Prices are USD per million tokens. */
const Facts = z.lazy(() => {
  const price = z.number().nonnegative();
  // The list has 0 for a limit that it does not know.
  const size = z.number().transform((tokens) => (tokens > 0 ? tokens : undefined));
  return z
    .object({
      last_updated: z.string(),
      cost: z.object({
        input: price,
        output: price,
        cache_read: price.optional(),
        cache_write: price.optional(),
      }),
      limit: z.object({ context: size, output: size }).partial(),
      modalities: z.object({ input: z.array(z.string()) }),
    })
    .partial();
});
export type Facts = z.infer<typeof Facts>;

const limit = { context: 1_000_000, output: 393_216 };
const BUILT_IN: Record<string, Facts> = {
  'deepseek/deepseek-flash': {
    cost: { cache_read: 0.003, input: 0.15, output: 0.6 },
    limit,
    modalities: { input: ['text', 'image'] },
  },
  'deepseek/deepseek-v4-pro': {
    cost: { cache_read: 0.022, input: 0.66, output: 1.98 },
    limit,
    modalities: { input: ['text'] },
  },
};

export class Catalog {
  #list?: Record<string, unknown>;
  #triedAt = 0;
  #refreshing?: Promise<unknown>;

  constructor(
    private readonly file: string,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  /** `id` is `provider/name`. A list that is older than the built-in facts only adds models. */
  facts(id: string): Facts {
    this.#list ??= this.#readCache();
    const listed = id in this.#list ? Facts.safeParse(this.#list[id], { jitless: true }).data : undefined;
    const builtIn = BUILT_IN[id];
    return (listed?.last_updated ?? '') > CHECKED_ON ? { ...builtIn, ...listed } : (builtIn ?? listed ?? {});
  }

  ids(): string[] {
    this.#list ??= this.#readCache();
    return Object.keys({ ...BUILT_IN, ...this.#list });
  }

  /** Resolves when a refresh that is under way has ended, or has taken too long. */
  async settled(): Promise<void> {
    await this.#refreshing;
  }

  refreshIfStale(route: () => Send, headers: Record<string, string>): void {
    const now = Date.now();
    if (now - this.#triedAt < HOUR_MS) return;
    this.#triedAt = now;
    if (now - (statSync(this.file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < 24 * HOUR_MS) return;
    this.#refreshing = waitFor(this.#refresh(route, headers).catch(this.onFailure), PATIENCE_MS);
  }

  async #refresh(route: () => Send, headers: Record<string, string>): Promise<void> {
    const response = await route()({ headers, signal: AbortSignal.timeout(REFRESH_TIMEOUT_MS) });
    const text = await readBody(response, MAX_LIST_LENGTH);
    if (response.statusCode !== 200) throw new Error(`HTTP ${response.statusCode}`);
    const providers: Record<string, { models?: Record<string, Facts | null> } | null> = JSON.parse(text);
    const entries = Object.entries(providers).flatMap(([provider, listed]) =>
      Object.entries(listed?.models ?? {}).map(([name, facts]) => [
        `${provider}/${name}`,
        Object.fromEntries(Object.entries(facts ?? {}).filter(([field]) => FIELDS.includes(field))),
      ]),
    );
    if (entries.length === 0) throw new Error('The list has no models.');
    this.#list = Object.fromEntries(entries);
    replaceFile(this.file, JSON.stringify(this.#list));
  }

  #readCache(): Record<string, unknown> {
    try {
      return { ...JSON.parse(readFileSync(this.file, 'utf8')) };
    } catch {
      return {};
    }
  }
}
