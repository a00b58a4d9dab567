// The daemon's running MCP servers. One lives for as long as a session holds it.
import { homePaths } from '@orca/protocol/home';
import { Mark } from '../../sandbox/marks.ts';
import { type ProgramChannel, Runner, type RunnerObserver } from '../../sandbox/runner-process.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import type { GiveWay } from '../../store/pace.ts';
import type { StdioLaunch } from './launch.ts';
import { Logins } from './logins.ts';
import type { Server } from './server.ts';

export interface Holder {
  onSecret(name: string, value: string): void;
}

export class McpPool {
  readonly logins: Logins;
  readonly #held = new Map<string, { server: Server; holders: Set<Holder> }>();
  /** By umask. A runner ends its programs, and all that they started, even if the daemon is killed. */
  readonly #runners = new Map<number | undefined, Runner>();

  constructor(
    private readonly sandboxes: Sandboxes,
    readonly version: string,
    readonly giveWay: GiveWay,
  ) {
    this.logins = new Logins(sandboxes.home);
  }

  hold(key: string, holder: Holder, create: (holders: Set<Holder>) => Server): Server {
    const holders = new Set<Holder>();
    const entry = this.#held.get(key) ?? { server: create(holders), holders };
    this.#held.set(key, entry);
    entry.holders.add(holder);
    return entry.server;
  }

  async release(key: string, holder: Holder): Promise<void> {
    const entry = this.#held.get(key);
    if (!entry?.holders.delete(holder) || entry.holders.size > 0) return;
    this.#held.delete(key);
    await entry.server.retire();
  }

  /** With exactly the environment of `launch`. */
  openUnconfined({ argv, cwd, env }: StdioLaunch, umask: number | undefined): ProgramChannel {
    const runner = this.#runners.get(umask) ?? this.#startRunner(umask);
    const program = runner.openProgram({ argv, cwd, env });
    void program.exited.then(() => {
      if (runner.programs.size > 0 || this.#runners.get(umask) !== runner) return;
      this.#runners.delete(umask);
      return runner.close();
    });
    return program;
  }

  #startRunner(umask: number | undefined): Runner {
    const { home, binaries } = this.sandboxes;
    const observer: RunnerObserver = {
      onTaskEnded() {},
      onListening() {},
      onExit: () => this.#runners.get(umask) === runner && this.#runners.delete(umask),
    };
    const runner = new Runner([process.execPath, homePaths(home).runner], false, observer, Mark.create(home));
    runner.setUp({ workspace: '/', env: {}, binaries, umask });
    this.#runners.set(umask, runner);
    return runner;
  }
}
