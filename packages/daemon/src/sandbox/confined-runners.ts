// The runners inside a sandbox. One is replaced once its policy no longer fits the grants and the disk.
import { oneAtATime } from '@orca/protocol/wait';
import type { Backend } from './backends/backend.ts';
import { Enclosure, type EnclosureOptions } from './enclosure.ts';
import { compare, type SandboxPolicy } from './policy.ts';
import type { Runner } from './runner-process.ts';
import { type BaseView, writableFolders } from './view/base-view.ts';
import { inspect } from './view/reveal.ts';

interface Options extends Omit<EnclosureOptions, 'backend'> {
  start(view: BaseView, policy: SandboxPolicy): Runner;
  setUp(runner: Runner, view: BaseView): Runner;
  /** Tells the user if that ends a task. */
  stop(runners: Runner[]): Promise<void>;
  hasTasks(runner: Runner): boolean;
  resident(): Runner | undefined;
}

export class ConfinedRunners {
  /** The last is the current one. The others are narrower, and stay for the sake of their tasks. */
  readonly #policies = new Map<Runner, SandboxPolicy>();
  #enclosure?: Enclosure;
  readonly #inOrder = oneAtATime();

  constructor(private readonly options: Options) {}

  /** Each with the policy that it was started with. */
  get running(): ReadonlyMap<Runner, SandboxPolicy> {
    return this.#policies;
  }

  /** Undefined until `enclose` has made it. */
  get enclosure(): Enclosure | undefined {
    return this.#enclosure;
  }

  enclose(): Enclosure {
    this.#enclosure ??= new Enclosure({ ...this.options, backend: this.options.spec().backend as Backend });
    return this.#enclosure;
  }

  /** One whose policy has just been checked against the disk. */
  current(use: { runsCommand: boolean }): Promise<Runner> {
    return this.#inOrder(() => this.#current(use));
  }

  /** The last one that was started, without that check. */
  latest(): Promise<Runner> {
    return this.#inOrder(
      async () => [...this.#policies.keys()].at(-1) ?? this.#current({ runsCommand: false }),
    );
  }

  /** Stops those that can reach more than they now should. */
  async recheck(): Promise<void> {
    await this.#inOrder(() => this.#recheck());
  }

  /** Checks any `.git` that has appeared. */
  async afterCommand(): Promise<void> {
    if (this.#newRepositories().length > 0) await this.recheck();
  }

  /** For a runner that has ended. */
  forget(runner: Runner): void {
    this.#policies.delete(runner);
    this.#enclosure?.ports.update(runner, []);
  }

  async endAll(): Promise<void> {
    await this.#inOrder(() => Promise.all([...this.#policies.keys()].map((runner) => runner.close())));
  }

  /** Call once every runner of the session has ended. */
  async cleanUp(): Promise<void> {
    await this.#checkNewRepositories();
    await this.#enclosure?.close();
  }

  async #current({ runsCommand }: { runsCommand: boolean }): Promise<Runner> {
    const { shared, spec, guardedFiles, start, setUp, hasTasks } = this.options;
    const resident = this.options.resident();
    if (resident && this.#policies.has(resident)) return guardedFiles().then(() => resident);
    const policy = await this.#recheck();
    const view = await this.enclose().view();
    let [runner, running] = [...this.#policies].at(-1) ?? [];
    if (!runner || !running || compare(running, policy) !== 'same') {
      const idle = [...this.#policies.keys()].filter((old) => !old.programs.size && !hasTasks(old));
      await Promise.all(idle.map((old) => old.close()));
      runner = start(view, policy);
      this.#policies.set(runner, policy);
    }
    if (runsCommand && !spec().readOnly) {
      // These stay listed between commands, since a process may have slipped away from its command.
      const open = writableFolders(spec()).filter((root) => !inspect(`${root}/.git`));
      shared.unchecked.set(this, [...new Set([...shared.unchecked.of(this), ...open])]);
    }
    return setUp(runner, view);
  }

  /** Returns the policy that they should have. */
  async #recheck(): Promise<SandboxPolicy> {
    const { stop } = this.options;
    if (this.#newRepositories().length > 0) {
      await stop([...this.#policies.keys()]);
      await this.#checkNewRepositories();
    }
    const policy = await this.enclose().policy();
    await stop(
      [...this.#policies].filter(([, old]) => compare(old, policy) === 'narrower').map(([runner]) => runner),
    );
    return policy;
  }

  #newRepositories(): string[] {
    return this.options.shared.unchecked.of(this).filter((root) => inspect(`${root}/.git`));
  }

  /** Only once no runner is left that could change them. */
  async #checkNewRepositories(): Promise<void> {
    for (const root of this.#newRepositories()) await this.#enclosure?.checkNewRepository(root);
    this.options.shared.unchecked.set(this, []);
  }
}
