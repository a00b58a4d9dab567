// The secrets that a terminal brings, each with its name.
import type { Settings } from '../config/settings.ts';
import { type Endpoint, keyVariables } from '../models/providers.ts';
import { secretsIn } from '../secrets/variables.ts';

/** The keys of every provider, wherever they are set. */
export function ownKeysOf(
  settings: Settings,
  endpoint: Endpoint,
  env: Record<string, string>,
): [string, string][] {
  const configured = [settings.defaultProvider, endpoint, ...Object.values(settings.providers)];
  const keys = [
    ...keyVariables(settings).map((name) => [name, env[name]?.trim()]),
    ...Object.entries(settings.storedKeys),
    ...configured.map(({ apiKey }) => ['api_key', apiKey]),
  ];
  return keys.flatMap(([name, key]) => (name && key ? [[name, key] as [string, string]] : []));
}

/** Those, and the ones among its variables. */
export const secretsOf = (settings: Settings, endpoint: Endpoint, env: Record<string, string>) => [
  ...secretsIn(env),
  ...ownKeysOf(settings, endpoint, env),
];
