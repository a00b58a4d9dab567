// Opens the model that a turn's settings name. Connections, prices and rate limits are shared by all sessions.
import { hash } from 'node:crypto';
import { OrcaError } from '@orca/protocol/errors';
import type { Environment } from '../config/environment.ts';
import type { ModelSettings, Settings, WireFormat } from '../config/settings.ts';
import { type Channel, HttpConversation } from './conversation.ts';
import { chatFormat } from './formats/chat.ts';
import type { Format, FormatOptions, Tokens } from './formats/format.ts';
import { messagesFormat } from './formats/messages.ts';
import { responsesFormat } from './formats/responses.ts';
import { Http } from './http.ts';
import type { Model } from './model.ts';
import { Catalog, type Facts } from './prices/catalog.ts';
import { isPeak } from './prices/peak.ts';
import { type Endpoint, missingKeyAdvice, modelSettings, resolveEndpoint } from './providers.ts';

/** Asking for a model's whole output limit would leave little of its context for the input. */
const USUAL_MAX_OUTPUT_TOKENS = 64_000;

const FORMATS: Record<WireFormat, (options: FormatOptions) => Format> = {
  deepseek: (options) => chatFormat(options, { isDeepSeek: true }),
  chat: chatFormat,
  messages: messagesFormat,
  responses: responsesFormat,
};

export interface ModelsOptions {
  pricesFile: string;
  userAgent: string;
  onRefreshFailure(error: unknown): void;
}

export class Models {
  readonly #http = new Http();
  readonly #limits = new Map<string, Channel['limit']>();
  readonly #catalog: Catalog;
  readonly #headers: Record<string, string>;

  constructor({ pricesFile, userAgent, onRefreshFailure }: ModelsOptions) {
    this.#catalog = new Catalog(pricesFile, onRefreshFailure);
    this.#headers = { 'user-agent': userAgent };
  }

  open(settings: Settings, env: Environment, endpoint = resolveEndpoint(settings, env)): Model {
    const { provider, model: name, baseUrl, apiKey } = endpoint;
    if (endpoint.keyVariable && !apiKey) throw new OrcaError(missingKeyAdvice(endpoint), 'config');
    const id = `${provider}/${name}`;
    const own = modelSettings(settings, endpoint);
    const { pricingUrl, runtime } = settings;
    // Someone who runs a model of their own expects no other connection.
    if (pricingUrl && apiKey && !own.pricing) {
      this.#catalog.refreshIfStale(() => this.#http.route(new URL(pricingUrl), env), this.#headers);
    }

    const facts = this.#catalog.facts(id);
    const required = endpoint.format === 'messages' && facts.limit?.output;
    const maxOutputTokens =
      own.maxOutputTokens ?? (required ? Math.min(required, USUAL_MAX_OUTPUT_TOKENS) : undefined);
    const format = FORMATS[endpoint.format]({
      ...endpoint,
      effort: settings.reasoningEffort,
      maxOutputTokens,
    });
    const supportsImages =
      own.supportsImages ??
      facts.modalities?.input.includes('image') ??
      (provider === 'anthropic' || provider === 'openai');
    const url = new URL(baseUrl);
    url.pathname = url.pathname.replace(/\/$/, '') + format.path;
    const channel: Channel = {
      format,
      runtime,
      send: this.#http.route(url, env),
      headers: {
        ...this.#headers,
        'content-type': 'application/json',
        ...format.headers,
        ...endpoint.headers,
      },
      label: `${provider} (${url.host})`,
      model: id,
      origin: `${id} ${endpoint.format} ${url.origin}`,
      supportsImages,
      secrets: secretsOf(endpoint),
      limit: this.#limitOf(endpoint),
      cost: (tokens, charged) => this.#cost(id, own, tokens, charged),
    };
    return {
      provider,
      name,
      baseUrl,
      contextWindow:
        own.contextWindow ?? endpoint.contextWindow ?? runtime.contextWindow ?? facts.limit?.context,
      supportsImages,
      startConversation: (system, tools) => new HttpConversation(channel, format.opening(system, tools)),
    };
  }

  /** The names of a provider's models that the config or the price list has. */
  known(provider: string, { models }: Settings): string[] {
    const ids = [...Object.keys(models), ...this.#catalog.ids()].filter((id) =>
      id.startsWith(`${provider}/`),
    );
    return [...new Set(ids)].map((id) => id.slice(provider.length + 1));
  }

  #limitOf({ baseUrl, apiKey }: Endpoint): Channel['limit'] {
    const account = hash('sha256', `${baseUrl} ${apiKey}`);
    const limit = this.#limits.get(account) ?? { until: 0 };
    this.#limits.set(account, limit);
    return limit;
  }

  async #cost(id: string, { pricing }: ModelSettings, tokens: Tokens, charged: number | undefined) {
    if (pricing) {
      const { inputCacheMiss: input, inputCacheHit: cache_read, output } = pricing;
      return costAt({ input, cache_read, output }, tokens);
    }
    if (charged !== undefined) return charged;
    if (!this.#catalog.facts(id).cost) await this.#catalog.settled();
    const { cost } = this.#catalog.facts(id);
    if (!cost) return null;
    return costAt(cost, tokens) * (id.startsWith('deepseek/') && isPeak(new Date()) ? 2 : 1);
  }
}

function costAt(prices: NonNullable<Facts['cost']>, tokens: Tokens): number {
  const { input, output, cache_read: read = input, cache_write: write = input } = prices;
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = tokens;
  const uncached = Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens);
  return (uncached * input + cacheReadTokens * read + cacheWriteTokens * write + outputTokens * output) / 1e6;
}

/** The key, and the last word of each extra header, which may be a key too. */
const secretsOf = ({ apiKey, headers }: Endpoint): string[] =>
  [apiKey ?? '', ...Object.values(headers).map((value) => value.split(' ').at(-1) ?? '')].filter(
    (secret) => secret.length >= 6,
  );
