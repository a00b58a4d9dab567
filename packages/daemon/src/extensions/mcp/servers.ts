// A session's MCP servers. A server keeps state, such as a browser's tabs, so only a session and its subagents share one.
import type { Confinement, McpStatus } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { hasConsent } from '../../config/consents.ts';
import { authorizeWithin } from '../../sandbox/plugin-limits.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { SandboxHost } from '../../sandbox/spec.ts';
import { isOwners, isSandboxed, type ServerDefinition } from './definitions.ts';
import { allowAll } from './fetch.ts';
import { httpLink } from './http.ts';
import { type Launch, launchOf, type Situation } from './launch.ts';
import { Login } from './logins.ts';
import { OfferMemory } from './memory.ts';
import type { Holder, McpPool } from './pool.ts';
import { type Connect, Server } from './server.ts';
import { stdioLink } from './stdio.ts';

export interface ServersHost extends Holder {
  id: string;
  /** The session that this one descends from, or its own id. */
  family: string;
  /** Undefined until a turn has set up the sandbox and the gate. */
  guards(): { confinement: Confinement; sandbox: Sandbox; authorize: SandboxHost['authorize'] } | undefined;
}

/** Without a `server`, it has the reason. */
export interface Entry {
  definition: ServerDefinition;
  key?: string;
  server?: Server;
  state?: McpStatus['state'];
  problem?: string;
}

export const statusOf = (entry: Entry): Pick<McpStatus, 'state' | 'problem'> => {
  const { state = 'stopped', problem } = entry.server ?? entry;
  return { state, problem };
};

/** Whether its connections are the gate's to judge. */
export const isGated = (definition: ServerDefinition): boolean =>
  !!definition.config.url && isSandboxed(definition);

export class McpServers {
  entries: Entry[] = [];
  /** What the user has been warned of. */
  readonly reported = new Set<string>();
  readonly #cleanups: (() => Promise<void>)[] = [];
  #situation?: Situation;
  #releasing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly pool: McpPool,
    private readonly host: ServersHost,
  ) {}

  /** Starts none. Stops those that are gone, or would now be started otherwise. */
  update(definitions = this.entries.map(({ definition }) => definition), situation = this.#situation): void {
    const before = this.entries;
    this.#situation = situation;
    this.entries = situation ? definitions.map((definition) => this.#enter(definition, situation)) : [];
    const gone = before.flatMap(({ key }) => (key && !this.entries.some((it) => it.key === key) ? key : []));
    if (gone.length > 0)
      this.#releasing = Promise.all([
        this.#releasing,
        ...gone.map((key) => this.pool.release(key, this.host)),
      ]);
  }

  /** They start again when they are next needed. */
  stop(): Promise<unknown> {
    return Promise.all(this.entries.map(({ server }) => server?.stop()));
  }

  async close(): Promise<void> {
    this.update([]);
    await Promise.all([this.#releasing, ...this.#cleanups.splice(0).map((cleanUp) => cleanUp())]);
  }

  whenClosed(cleanUp: () => Promise<void>): void {
    this.#cleanups.push(cleanUp);
  }

  #enter(definition: ServerDefinition, situation: Situation): Entry {
    const { config, consent, plugin } = definition;
    if (config.disabled) return { definition, state: 'disabled' };
    if (consent && !hasConsent(situation.home, consent)) {
      const problem = `It is from the repository, and starts only once it is approved: orca mcp approve ${definition.id}`;
      return { definition, state: 'unapproved', problem };
    }
    const guards = isSandboxed(definition) ? this.host.guards() : undefined;
    if (isSandboxed(definition) && !guards)
      return { definition, state: 'stopped', problem: "It starts with a session's turn, in its sandbox." };
    try {
      if (guards?.confinement === 'unavailable' && config.command)
        throw new OrcaError(
          'It may run only in a sandbox, and there is none. `orca doctor` says how to get one.',
        );
      const isConfined = !!plugin || (!!guards && guards.confinement !== 'external');
      const launch = launchOf(definition, situation, isConfined);
      for (const [name, value] of launch.secrets) this.host.onSecret(name, value);
      const owner = guards ? this.host.id : this.host.family;
      const key = JSON.stringify([
        owner,
        isOwners(definition),
        !plugin && guards?.confinement,
        plugin,
        config,
        launch,
        situation.umask,
      ]);
      const identity = [config, 'url' in launch && launch.url, isOwners(definition) || definition.source];
      const server = this.pool.hold(
        key,
        this.host,
        (holders) =>
          new Server(
            definition,
            this.pool,
            this.#connector(definition, launch, situation, holders),
            new OfferMemory(situation.home, identity),
          ),
      );
      return { definition, key, server };
    } catch (error) {
      return { definition, state: 'failed', problem: messageOf(error) };
    }
  }

  #connector(
    definition: ServerDefinition,
    launch: Launch,
    { umask, workspace }: Situation,
    holders: Set<Holder>,
  ): Connect {
    const { pool } = this;
    const guards = isSandboxed(definition) ? this.host.guards() : undefined;
    const { plugin } = definition;
    const authorize = guards?.authorize ?? allowAll;
    return async (signal, onLost) => {
      if ('url' in launch) {
        const onSecret = (name: string, value: string) => {
          for (const holder of holders) holder.onSecret(name, value);
        };
        const login = new Login(pool.logins, definition, launch.url);
        return httpLink(definition, launch, {
          login,
          authorize: plugin ? authorizeWithin(authorize, plugin) : authorize,
          signal,
          onSecret,
          onLost,
        });
      }
      const { argv, cwd, env } = launch;
      // In full-auto, commands have no sandbox to share, so it gets one of its own as a plugin does.
      const own = { name: `mcp ${definition.id}`, folder: workspace, writes: true, hosts: ['*'], env: [] };
      const limits = plugin ?? (guards?.confinement === 'off' ? own : undefined);
      if (limits && guards)
        return stdioLink((await guards.sandbox.forPlugin(limits)).openProgram({ argv, cwd, env }), onLost);
      if (guards?.confinement !== 'on') return stdioLink(pool.openUnconfined(launch, umask), onLost);
      const runner = await guards.sandbox.forCommand();
      if (!runner.isConfined) throw new OrcaError('The mode changed while it started.');
      return stdioLink(runner.openProgram({ argv, cwd, env }), onLost);
    };
  }
}
