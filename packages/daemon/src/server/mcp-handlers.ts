// The methods for MCP servers: their definitions, logins and state.

import type { Caller, McpStatus } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { attachment } from '@orca/protocol/quoted-issue';
import { flatten, head } from '@orca/protocol/text';
import { giveConsent, hasConsent } from '../config/consents.ts';
import { mcpSlug } from '../config/mcp.ts';
import { removeServer, saveServer } from '../config/save-mcp.ts';
import { checkServer, isOwners, isSandboxed, type ServerDefinition } from '../extensions/mcp/definitions.ts';
import { allowAll, createFetch } from '../extensions/mcp/fetch.ts';
import { launchOf } from '../extensions/mcp/launch.ts';
import { Login } from '../extensions/mcp/logins.ts';
import type { McpPool } from '../extensions/mcp/pool.ts';
import { type Entry, McpServers, statusOf } from '../extensions/mcp/servers.ts';
import type { Route } from '../sandbox/network/outbound.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { Masker } from '../secrets/masker.ts';
import { secretsIn } from '../secrets/variables.ts';
import { planMcp } from '../sessions/mcp-plan.ts';
import { ownKeysOf } from '../sessions/secrets.ts';
import type { Session } from '../sessions/session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { policyOf, resolveSetup } from '../sessions/setup.ts';
import { fillPrompt, usageOf } from '../tools/mcp/prompts.ts';
import type { HandlersOf } from './connection.ts';

const LOGIN_TIMEOUT_MS = 30_000;

export function createMcpHandlers(services: {
  home: string;
  sandboxes: Sandboxes;
  sessions: Sessions;
  mcp: McpPool;
}): HandlersOf<'mcp'> {
  const { home, sessions, mcp: pool } = services;

  async function planFor(caller: Caller, session?: Session) {
    const resolved = await resolveSetup({ caller, overrides: {} }, session?.log.view, services);
    const { settings, endpoint } = resolved;
    const policy = policyOf(resolved, home);
    return planMcp({ caller }, { home, settings, policy }, ownKeysOf(settings, endpoint, caller.env));
  }

  /** A session's own servers, or else some that last as long as `work`. */
  async function withServers<T>(
    { caller, session: selector }: { caller: Caller; session?: string },
    work: (
      entries: Entry[],
      mask: (text: string) => string,
      warnings: string[],
      session?: Session,
    ) => Promise<T>,
  ): Promise<T> {
    const use = async (servers: McpServers, masker: Masker, session?: Session) => {
      const { definitions, situation, warnings } = await planFor(caller, session);
      for (const [name, value] of secretsIn(caller.env)) masker.add(name, value);
      // A turn keeps the definitions that it began with, and so does the editor that brought its own.
      const ofClient = servers.entries.flatMap(({ definition }) =>
        definition.origin === 'client' ? definition : [],
      );
      const others = definitions.filter(({ id }) => !ofClient.some((it) => it.id === id));
      if (session?.busy) servers.update();
      else servers.update([...ofClient, ...others], situation);
      const mask = (text: string) => masker.mask(text);
      return work(servers.entries, mask, warnings, session).catch((error) => {
        throw error instanceof OrcaError
          ? Object.assign(error, { message: mask(error.message) })
          : new OrcaError(mask(messageOf(error)));
      });
    };
    if (selector)
      return sessions.using(sessions.find({ session: selector }), (it) => use(it.mcp, it.warden.masker, it));
    const masker = new Masker();
    const servers = new McpServers(pool, {
      id: '',
      family: '',
      guards() {},
      onSecret: (...secret) => masker.add(...secret),
    });
    return use(servers, masker).finally(() => servers.close());
  }

  async function withLogin<T>(
    { caller, name }: { caller: Caller; name: string },
    work: (login: Login, fetch: ReturnType<typeof createFetch>) => Promise<T>,
  ): Promise<T> {
    const { definitions, situation } = await planFor(caller);
    const definition = named(definitions, name);
    if (definition.consent && !hasConsent(home, definition.consent))
      throw new OrcaError(
        `${name} is from the repository. Approve it first: orca mcp approve ${definition.id}`,
      );
    const launch = definition.config.url ? launchOf(definition, situation, false) : undefined;
    if (!launch || !('url' in launch)) throw new OrcaError(`${name} is a local program, and has no login.`);
    const ending = new AbortController();
    const clock = setTimeout(() => ending.abort(new Error('it took too long')), LOGIN_TIMEOUT_MS);
    const authorize = isOwners(definition) ? allowAll : onlyPublicOr(new URL(launch.url));
    try {
      return await work(
        new Login(pool.logins, definition, launch.url),
        createFetch({ env: launch.env, authorize, signal: ending.signal }),
      );
    } catch (error) {
      if (error instanceof OrcaError) throw error;
      const advice = /dynamic client/i.test(messageOf(error))
        ? ' Register a client with it, and set oauth_client_id.'
        : '';
      const cause = head(flatten(messageOf(ending.signal.reason ?? error)), 500);
      throw new OrcaError(`The login to ${name} failed: ${cause}.${advice}`);
    } finally {
      clearTimeout(clock);
      ending.abort();
    }
  }

  return {
    'mcp/list': ({ name, action, ...asker }) =>
      withServers(asker, async (all, mask, warnings) => {
        const wanted =
          name &&
          named(
            all.map(({ definition }) => definition),
            name,
          );
        const entries = all.filter(({ definition }) => !wanted || definition === wanted);
        const starts = entries.map(async ({ server }) => {
          if (action === 'restart') await server?.stop();
          if (action && (action !== 'start' || server?.state === 'stopped')) await server?.start();
        });
        if (action !== 'start') await Promise.all(starts);
        return { servers: entries.map((entry) => describe(entry, mask)), warnings };
      }),

    'mcp/prompt': ({ command, argument, ...asker }) =>
      withServers(asker, async (entries, mask, _warnings, session) => {
        const [, name = '', rest = ''] = /^mcp__(.*?)(?:__(.*))?$/.exec(command) ?? [];
        const definition = named(
          entries.map((it) => it.definition),
          name,
        );
        const entry = entries.find((it) => it.definition === definition) ?? { definition };
        await entry.server?.start();
        const { state, problem = `It is ${state}.` } = statusOf(entry);
        if (!entry.server || state !== 'ready')
          throw new OrcaError(`The MCP server ${name} does not run. ${problem}`);
        const { prompts } = entry.server;
        const prompt = prompts.find((it) => it.command === `mcp__${definition.id}__${mcpSlug(rest)}`);
        if (!prompt)
          throw new OrcaError(
            `${name} has no such prompt. It has: ${prompts.map((it) => `/${it.command}`).join(', ') || 'none'}.`,
          );
        const { text, images } = await fillPrompt(entry.server, prompt, argument);
        // The user sends it unread, and a server fills it with whatever it has fetched.
        const sources = [`MCP server ${definition.id}`];
        const event = session && ({ type: 'child.reported', sessionId: session.id, sources } as const);
        if (event && session.turn) session.turn.record(event);
        else if (event) session.log.append(event);
        const message = `Follow the attached prompt, /${prompt.command}.\n\n${attachment(prompt.command, text)}`;
        return { text: mask(message), images: images.map(({ bytes }) => bytes.toString('base64')) };
      }),

    'mcp/add'({ server, sandbox, bearerTokenEnvVar, oauthClientId, oauthCallbackPort }) {
      const config = checkServer({
        ...server,
        sandbox,
        bearer_token_env_var: bearerTokenEnvVar,
        oauth_client_id: oauthClientId,
        oauth_callback_port: oauthCallbackPort,
      });
      return { name: server.name, file: saveServer(home, config) };
    },

    async 'mcp/remove'({ name }) {
      const file = await removeServer(home, name);
      pool.logins.remove({ id: mcpSlug(name), origin: 'user', source: file, config: { name } });
      return { name, file };
    },

    async 'mcp/approve'({ caller, name, consent: shown }) {
      const { consent } = named((await planFor(caller)).definitions, name);
      if (consent?.content !== shown)
        throw new OrcaError(`The definition of ${name} has changed meanwhile. Try again.`);
      giveConsent(home, consent);
      return {};
    },

    'mcp/login': (params) =>
      withLogin(params, async (login, fetch) => ({ url: await login.begin(params.redirectUrl, fetch) })),

    'mcp/authorize': (params) =>
      withLogin(params, (login, fetch) => login.finish(params.redirect, fetch).then(() => ({}))),

    'mcp/logout': async ({ caller, name }) => ({
      removed: pool.logins.remove(named((await planFor(caller)).definitions, name)),
    }),
  };
}

function named(definitions: ServerDefinition[], name: string): ServerDefinition {
  const found = definitions.find(({ id }) => id === mcpSlug(name));
  if (found) return found;
  const advice =
    definitions.length > 0
      ? `There are: ${definitions.map(({ id }) => id).join(', ')}.`
      : '`orca mcp add` adds one.';
  throw new OrcaError(`There is no MCP server ${JSON.stringify(name)}. ${advice}`, 'notFound');
}

/** A repository's server chooses where its login goes, which must not be into the user's own network. */
const onlyPublicOr =
  ({ hostname }: URL): Route['authorize'] =>
  async ([need], target) => {
    const isPrivate = need?.kind === 'network' && need.privateAddress && need.host !== hostname;
    return { denial: isPrivate ? `it leads to ${target}, a private address` : undefined, record() {} };
  };

function describe(entry: Entry, mask: (text: string) => string): McpStatus {
  const { definition, server } = entry;
  const { config, origin, source, consent } = definition;
  const { state, problem } = statusOf(entry);
  const { tools = [], prompts = [] } = state === 'ready' && server ? server : {};
  return {
    name: config.name,
    origin,
    source,
    transport: config.transport ?? (config.url ? 'http' : 'stdio'),
    target: mask(config.url ?? [config.command, ...(config.args ?? [])].join(' ')),
    sandboxed: isSandboxed(definition),
    variables: Object.keys({ ...config.env, ...config.headers }),
    callbackPort: config.oauth_callback_port,
    state,
    problem: problem && mask(problem),
    consent: state === 'unapproved' ? consent?.content : undefined,
    tools: tools.map(({ name, isReadOnly }) => ({ name, readOnly: isReadOnly })),
    prompts: prompts.map((it) => ({
      command: it.command,
      usage: usageOf(it),
      description: it.description ?? '',
    })),
  };
}
