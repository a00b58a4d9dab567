// One MCP server, from its start to its end. One that has died starts again when it is next needed.

import { once } from 'node:events';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Progress } from '@modelcontextprotocol/sdk/types.js';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import type { GiveWay } from '../../store/pace.ts';
import { type McpPrompt, type McpTool, promptsOf, toolsOf } from './catalog.ts';
import type { ServerDefinition } from './definitions.ts';
import { LoginNeeded } from './logins.ts';
import type { OfferMemory } from './memory.ts';
import { sdk } from './sdk.ts';
import type { Link } from './stdio.ts';

const STARTUP_TIMEOUT_MS = 60_000;
const TOOL_TIMEOUT_MS = 300_000;
const MAX_PAGES = 200;
const MAX_LISTED = 5000;
const MAX_PROBLEM = 1000;
/** About how many characters an item of a list has. */
const ITEM_LENGTH = 1000;
/** HTTP statuses that say nothing against the session, whose state and other calls a new one would lose. */
const PASSING = [408, 413, 429, 502, 503, 504];

export type Connect = (signal: AbortSignal, onLost: (cause: string) => void) => Promise<Link>;

interface RequestOptions {
  signal?: AbortSignal;
  onprogress?(progress: Progress): void;
}

/** One life of the server. */
interface Run {
  client: Client;
  ending: AbortController;
  link: Promise<Link>;
  /** Resolves with the cause. */
  ended?: Promise<string>;
}

export class Server {
  state: 'stopped' | 'starting' | 'ready' | 'needs login' | 'failed' = 'stopped';
  problem?: string;
  tools: McpTool[] = [];
  prompts: McpPrompt[] = [];
  hasResources = false;
  instructions?: string;
  #run?: Run;
  /** The start, and then each reading of the lists. */
  #settled: Promise<unknown> = Promise.resolve();
  #isStale = false;
  #isRetired = false;

  constructor(
    readonly definition: ServerDefinition,
    private readonly pool: { version: string; giveWay: GiveWay },
    private readonly connect: Connect,
    readonly memory: OfferMemory,
  ) {}

  /** Resolves when it is ready, or has failed to be. */
  async start(): Promise<void> {
    if (this.state !== 'starting' && this.state !== 'ready') {
      this.state = 'starting';
      this.#settled = this.#begin();
    }
    await this.#settled;
  }

  async stop(): Promise<void> {
    if (this.#run) await this.#end(this.#run, 'It was stopped.');
  }

  /** Stops it for good. */
  retire(): Promise<void> {
    this.#isRetired = true;
    return this.stop();
  }

  async request(method: string, params: Record<string, unknown>, options: RequestOptions = {}) {
    const { StreamableHTTPError, McpError, ErrorCode } = sdk();
    const { name, tool_timeout_ms: timeout = TOOL_TIMEOUT_MS } = this.definition.config;
    for (let isRetry = false; ; isRetry = true) {
      await this.start();
      const run = this.#run;
      if (!run || this.state !== 'ready')
        throw new OrcaError(`The MCP server ${name} does not run. ${this.problem}`);
      try {
        return await send(run, method, params, { ...options, timeout });
      } catch (error) {
        options.signal?.throwIfAborted();
        if (!run.ended && error instanceof McpError) {
          if (error.code !== ErrorCode.RequestTimeout) throw error;
          throw new OrcaError(
            `The MCP server ${name} was silent for ${timeout / 1000} s, so the call was cancelled. Check its effect before you repeat it. The user can raise tool_timeout_ms.`,
          );
        }
        if (error instanceof StreamableHTTPError && PASSING.includes(error.code ?? 0))
          throw new OrcaError(
            `The MCP server ${name} answered HTTP ${error.code}. Check the call's effect before you repeat it. ${error.message}`,
          );
        const cause = await this.#end(run, error);
        // A server that has forgotten the session has not run the request.
        if (error instanceof StreamableHTTPError && error.code === 404 && !isRetry) continue;
        const advice = error instanceof LoginNeeded ? '' : ' Check its effect before you repeat it.';
        throw new OrcaError(`The call to the MCP server ${name} failed.${advice} ${cause}`);
      }
    }
  }

  /** All pages of a list. */
  list(method: string, key: string, options?: RequestOptions): Promise<unknown[]> {
    return allPages(key, (params) => this.request(method, params, options));
  }

  async #begin(): Promise<void> {
    const { startup_timeout_ms: timeout = STARTUP_TIMEOUT_MS } = this.definition.config;
    let clock: NodeJS.Timeout | undefined;
    await this.#run?.ended;
    if (this.#isRetired) return void Object.assign(this, { state: 'stopped' });
    const ending = new AbortController();
    const run: Run = {
      client: new (sdk().Client)({ name: 'orca', version: this.pool.version }),
      ending,
      link: this.connect(ending.signal, (cause) => void this.#end(run, cause)),
    };
    this.#run = run;
    run.client.fallbackNotificationHandler = async ({ method }) => {
      if (/^notifications\/(tools|prompts)\/list_changed$/.test(method)) this.#readListsAgain(run);
    };
    const greet = async () => {
      const { transport } = await run.link;
      const late = `It did not start within ${timeout / 1000} s. Raise its startup_timeout_ms if it needs longer.`;
      clock = setTimeout(() => this.#end(run, late), timeout).unref();
      await run.client.connect(transport, { timeout });
      await this.#readLists(run);
    };
    await Promise.race([greet(), once(ending.signal, 'abort')]).catch((error) => this.#end(run, error));
    clearTimeout(clock);
    if (run.ended) return void (await run.ended);
    this.state = 'ready';
    this.problem = undefined;
  }

  async #readLists(run: Run): Promise<void> {
    const { tools, prompts, resources } = run.client.getServerCapabilities() ?? {};
    const timeout = this.definition.config.startup_timeout_ms ?? STARTUP_TIMEOUT_MS;
    const list = (key: string) => allPages(key, (params) => send(run, `${key}/list`, params, { timeout }));
    const lists = await Promise.all([
      tools ? list('tools') : [],
      prompts ? list('prompts').catch(() => []) : [],
    ]);
    const { giveWay } = this.pool;
    await giveWay(lists[0].length * ITEM_LENGTH);
    this.tools = toolsOf(this.definition, lists[0]);
    await giveWay(lists[1].length * ITEM_LENGTH);
    this.prompts = promptsOf(this.definition, lists[1]);
    this.hasResources = !!resources;
    this.instructions = run.client.getInstructions();
    this.memory.keep({ tools: this.tools, instructions: this.instructions });
    await giveWay(this.tools.length * ITEM_LENGTH);
  }

  /** However many notices come meanwhile, one reading waits. If it fails, the old lists stay. */
  #readListsAgain(run: Run): void {
    if (this.#isStale) return;
    this.#isStale = true;
    this.#settled = this.#settled.then(() => {
      this.#isStale = false;
      return this.#readLists(run).catch(() => {});
    });
  }

  /** The first cause counts. */
  #end(run: Run, cause: unknown): Promise<string> {
    const close = async () => {
      const wasReady = this.state === 'ready';
      // At once, so that whoever needs it next starts it again.
      if (wasReady) this.state = 'stopped';
      // Closing calls back, and `ended` must be set by then.
      await Promise.resolve();
      run.ending.abort();
      await run.client.close().catch(() => {});
      const lastWords = await run.link.then((link) => link.close()).catch(() => '');
      const text = messageOf(cause);
      const problem =
        `${text.length > MAX_PROBLEM ? text.slice(0, MAX_PROBLEM).replace(/\S*$/, '…') : text} ${lastWords}`.trim();
      this.problem = problem;
      // The old transport passes on only the text of an error.
      const needsLogin = text.includes(new LoginNeeded('').message);
      if (!wasReady) this.state = needsLogin ? 'needs login' : 'failed';
      return problem;
    };
    run.ended ??= close();
    return run.ended;
  }
}

async function send(
  { client }: Run,
  method: string,
  params: Record<string, unknown>,
  { signal, ...options }: RequestOptions & { timeout: number },
): Promise<Record<string, unknown>> {
  // The SDK never stops listening to a signal, and would cancel requests that are long answered.
  const own = new AbortController();
  const cancel = () => own.abort('The user stopped the call.');
  signal?.throwIfAborted();
  signal?.addEventListener('abort', cancel);
  return client
    .request({ method, params }, sdk().ResultSchema, {
      ...options,
      signal: own.signal,
      resetTimeoutOnProgress: true,
    })
    .finally(() => signal?.removeEventListener('abort', cancel));
}

async function allPages(
  key: string,
  read: (params: { cursor?: unknown }) => Promise<Record<string, unknown>>,
): Promise<unknown[]> {
  let items: unknown[] = [];
  const seen = new Set<unknown>();
  for (let cursor: unknown; !seen.has(cursor) && seen.size < MAX_PAGES && items.length < MAX_LISTED; ) {
    seen.add(cursor);
    const page = await read({ cursor });
    items = items.concat(page[key] ?? []);
    cursor = page.nextCursor || undefined;
  }
  return items.slice(0, MAX_LISTED);
}
