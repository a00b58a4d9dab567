// A session's runners. Each piece of work gets one whose confinement is right for it, started on first use.

import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { homePaths } from '@orca/protocol/home';
import type { Backend } from './backends/backend.ts';
import type { Binaries } from './binaries.ts';
import { Enclosure } from './enclosure.ts';
import { commandEnvironment, withControl } from './environment.ts';
import { Mark } from './marks.ts';
import { accessTo, compare, permits, type SandboxPolicy } from './policy.ts';
import { isInPrivateTmp } from './private-tmp.ts';
import { Runner, type RunnerObserver } from './runner-process.ts';
import type { Sandboxes } from './sandboxes.ts';
import type { PluginLimits, SandboxHost, SandboxSpec } from './spec.ts';
import { Stricter } from './stricter.ts';
import { forwardingOf, PROXY_PORT, writableFolders } from './view/base-view.ts';
import type { GuardedFile } from './view/guarded-files.ts';
import { inspect } from './view/reveal.ts';

/** No flag of V8's own: one would void the compiled code of Node's modules, and add a third to the start. */
const NODE_FLAGS = ['--v8-pool-size=1'];

export interface TaskObserver extends Pick<RunnerObserver, 'onTaskEnded' | 'onExit'> {
  hasTasks(runner: Runner): boolean;
}

export class Sandbox {
  /** Whether a question waits for the user. */
  isHeld = false;
  /** The runner of a hosted agent. What that asks for runs there too, since a rebuilt sandbox would end it. */
  resident?: Runner;
  readonly #stricter: Stricter<Sandbox>;
  #spec?: SandboxSpec;
  #enclosure?: Enclosure;
  #controlFolder?: string;
  #unconfined?: Runner;
  /** The last is the current one. The others are narrower, and stay for the sake of their tasks. */
  readonly #confined = new Map<Runner, SandboxPolicy>();
  #searchedWith?: SandboxSpec;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly shared: Sandboxes,
    private readonly host: SandboxHost,
    /** One for the session, and one for each child that works in here. */
    private readonly observers = new Set<TaskObserver>(),
  ) {
    const create = (within: SandboxHost) => new Sandbox(shared, within, observers);
    this.#stricter = new Stricter(shared.prober, host, () => this.spec, create);
  }

  get spec(): SandboxSpec {
    if (!this.#spec) throw new Error('The sandbox was used before it was configured.');
    return this.#spec;
  }

  get binaries(): Binaries {
    return this.shared.binaries;
  }

  /** The same in every turn, since a runner keeps its mounts. */
  controlFolder(): string {
    const { sandboxes } = homePaths(this.shared.home);
    mkdirSync(sandboxes, { recursive: true });
    this.#controlFolder ??= mkdtempSync(`${sandboxes}/`);
    return this.#controlFolder;
  }

  /** Returns the function that ends the observing. */
  observe(observer: TaskObserver): () => void {
    this.observers.add(observer);
    return () => this.observers.delete(observer);
  }

  /** Applies to later work. What runs with more than this allows is stopped. */
  async configure(spec: SandboxSpec): Promise<void> {
    const before = this.#spec;
    this.#spec = spec;
    await this.#stricter.configure(spec);
    const wasFreer =
      before &&
      ((!before.backend && spec.backend) || (before.inheritsEnvironment && !spec.inheritsEnvironment));
    if (wasFreer && this.#unconfined) await this.#stop([this.#unconfined]);
    if (spec.backend && this.#confined.size > 0) await this.#inOrder(() => this.#recheck());
  }

  /** For a command. The policy is checked against the disk first. */
  async forCommand({ unconfined = false } = {}): Promise<Runner> {
    const { workspace } = this.spec;
    const others = this.shared.unchecked.holders(workspace).filter((holder) => holder !== this);
    if (others.length > 0 && inspect(`${workspace}/.git`))
      await Promise.allSettled(others.map((other) => other.afterCommand()));
    if (this.spec.backend && !unconfined) return this.#inOrder(() => this.#current({ runsCommand: true }));
    await this.#guardedFiles();
    return this.unconfined();
  }

  /** A sandbox of the plugin's own, even where commands have none. Throws if there can be none. */
  async forPlugin(plugin: PluginLimits): Promise<Runner> {
    return (await this.#stricter.forPlugin(plugin)).forCommand();
  }

  /** For a command that must change nothing, whatever the mode. Throws if there can be no sandbox. */
  async forReading(): Promise<Runner> {
    return (await this.#stricter.forReading()).forCommand();
  }

  /** For a file tool. One that the gate let go beyond the sandbox runs outside it. */
  async forFile(path: string, access: 'read' | 'write'): Promise<Runner> {
    if (!this.spec.backend) return this.forCommand();
    const runner = await this.#inOrder(() => this.#current({ runsCommand: false }));
    const { mounts = [] } = this.#confined.get(runner) ?? {};
    return this.isPrivate(path) || permits(accessTo(path, mounts), access) ? runner : this.unconfined();
  }

  /** For a checkpoint, which leaves out secrets by itself, and so need not cost a running command its sandbox. */
  async forCheckpoint(): Promise<Runner> {
    if (!this.spec.backend) return this.unconfined();
    return this.#inOrder(
      async () => [...this.#confined.keys()].at(-1) ?? this.#current({ runsCommand: false }),
    );
  }

  /** Whether a path is in the sandbox's own `/tmp`. */
  isPrivate(path: string): boolean {
    return isInPrivateTmp(path, this.spec, this.#enclosure?.tempFolder, [...this.#confined.values()]);
  }

  /** A proxy URL for one confined program, whose connections `authorize` judges until `remove` is called. */
  addJudge(authorize: SandboxHost['authorize']): Promise<{ url: string; remove(): void }> {
    return this.#enclose().addJudge(authorize);
  }

  /** The policy that a runner was started with, if it is confined. */
  policyOf(runner: Runner): SandboxPolicy | undefined {
    return this.#confined.get(runner) ?? this.#stricter.reading?.policyOf(runner);
  }

  unconfined(): Runner {
    const { spec } = this;
    this.#unconfined ??= this.#start(
      [process.execPath, ...NODE_FLAGS, homePaths(this.shared.home).runner],
      false,
    );
    // Beside a sandbox, it runs only what the user has let out of it.
    return this.#setUp(this.#unconfined, () => ({
      env: spec.backend ? spec.env : withControl(commandEnvironment(spec), spec.control),
    }));
  }

  /** Call after a command, so that a repository it made is checked before the user's git meets it. */
  async afterCommand(): Promise<void> {
    for (const sandbox of this.#stricter.all) await sandbox.afterCommand();
    if (this.#newRepositories().length > 0) await this.#inOrder(() => this.#recheck());
  }

  /** Has a wait for the user's answer not count against a command's time to yield. */
  hold(isHeld: boolean): void {
    this.isHeld = isHeld;
    for (const sandbox of this.#stricter.all) sandbox.hold(isHeld);
    for (const runner of this.#confined.keys()) runner.send({ type: 'hold', isHeld });
  }

  /** Ends every sandbox, and all in it, without warning. */
  kill(): void {
    for (const sandbox of this.#stricter.all) sandbox.kill();
    for (const runner of this.#confined.keys()) runner.kill('it was halted');
  }

  /** Ends the runners and every process that they started. */
  async close(): Promise<void> {
    await Promise.all([this.#queue, ...this.#stricter.all.map((sandbox) => sandbox.close())]);
    await Promise.all([...this.#confined.keys()].map((runner) => runner.close()));
    await this.#unconfined?.close();
    await this.#checkNewRepositories();
    await this.#enclosure?.close();
    if (this.#controlFolder) rmSync(this.#controlFolder, { recursive: true, force: true });
  }

  #inOrder<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #current({ runsCommand }: { runsCommand: boolean }): Promise<Runner> {
    const { resident } = this;
    if (resident && this.#confined.has(resident)) return this.#guardedFiles().then(() => resident);
    const policy = await this.#recheck();
    const enclosure = this.#enclose();
    const view = await enclosure.view();
    let [runner, running] = [...this.#confined].at(-1) ?? [];
    if (!runner || !running || compare(running, policy) !== 'same') {
      const idle = [...this.#confined.keys()].filter((old) => !old.programs.size && !this.#hasTasks(old));
      await Promise.all(idle.map((old) => old.close()));
      runner = this.#start(
        view.backend.wrap(policy, [process.execPath, ...NODE_FLAGS, view.scratch.runner.inside]),
        true,
      );
      this.#confined.set(runner, policy);
    }
    if (runsCommand && !this.spec.readOnly) {
      // These stay listed between commands, since a process may have slipped away from its command.
      const { unchecked } = this.shared;
      const open = writableFolders(this.spec).filter((root) => !inspect(`${root}/.git`));
      unchecked.set(this, [...new Set([...unchecked.of(this), ...open])]);
    }
    return this.#setUp(runner, () => ({
      env: withControl(view.commandEnv, view.spec.control),
      forwarding: forwardingOf(view),
    }));
  }

  /** Stops the runners that can reach more than they now should, and returns the policy that they should have. */
  async #recheck(): Promise<SandboxPolicy> {
    if (this.#newRepositories().length > 0) {
      await this.#stop([...this.#confined.keys()]);
      await this.#checkNewRepositories();
    }
    const policy = await this.#enclose().policy();
    await this.#stop(
      [...this.#confined].filter(([, old]) => compare(old, policy) === 'narrower').map(([runner]) => runner),
    );
    return policy;
  }

  #hasTasks(runner: Runner): boolean {
    return [...this.observers].some((observer) => observer.hasTasks(runner));
  }

  #newRepositories(): string[] {
    return this.shared.unchecked.of(this).filter((root) => inspect(`${root}/.git`));
  }

  /** Only once no runner is left that could change them. */
  async #checkNewRepositories(): Promise<void> {
    for (const root of this.#newRepositories()) await this.#enclosure?.checkNewRepository(root);
    this.shared.unchecked.set(this, []);
  }

  async #stop(runners: Runner[]): Promise<void> {
    if (runners.some((runner) => this.#hasTasks(runner))) {
      this.host.tell(
        'The sandbox now has more to guard, so it was rebuilt and its background commands were stopped.',
      );
    }
    await Promise.all(runners.map((runner) => runner.close()));
  }

  #enclose(): Enclosure {
    this.#enclosure ??= new Enclosure({
      shared: this.shared,
      host: this.host,
      backend: this.spec.backend as Backend,
      spec: () => this.spec,
      guardedFiles: () => this.#guardedFiles(),
    });
    return this.#enclosure;
  }

  async #guardedFiles(): Promise<GuardedFile[]> {
    const { spec } = this;
    const thorough = this.#searchedWith !== spec;
    this.#searchedWith = spec;
    const roots = [...writableFolders(spec), ...spec.grants.read, ...(spec.grants.extensions ?? [])];
    const searches = roots.map((root) =>
      this.shared.guardedFiles(root, spec.fileRules, spec.userHome).current({ thorough }),
    );
    const files = (await Promise.all(searches)).flat();
    for (const { path, why } of files) if (why === 'secret') this.host.onSecretFile(path);
    return files;
  }

  #setUp(runner: Runner, own: () => Pick<Parameters<Runner['setUp']>[0], 'env' | 'forwarding'>): Runner {
    const { spec } = this;
    if (runner.setUpFor !== spec)
      runner.setUp({
        workspace: spec.workspace,
        umask: spec.umask,
        binaries: this.binaries,
        hasDesktop: spec.hasDesktop && runner.isConfined === !!spec.backend,
        ...own(),
      });
    runner.setUpFor = spec;
    return runner;
  }

  #start(command: string[], isConfined: boolean): Runner {
    const own: RunnerObserver = {
      onTaskEnded: (...ending) => {
        for (const observer of this.observers) observer.onTaskEnded(...ending);
      },
      onListening: (ports) => {
        const { reservedPort, readOnly, grants } = this.spec;
        const opened = ports.filter(
          (port) => port !== reservedPort && port !== PROXY_PORT && !grants.ports.includes(port),
        );
        if (isConfined && !readOnly) this.#enclosure?.ports.update(runner, opened);
      },
      onExit: () => {
        this.#confined.delete(runner);
        if (this.#unconfined === runner) this.#unconfined = undefined;
        this.#enclosure?.ports.update(runner, []);
        for (const observer of this.observers) observer.onExit(runner);
      },
    };
    const runner = new Runner(
      command,
      isConfined,
      own,
      isConfined ? undefined : Mark.create(this.shared.home),
    );
    return runner;
  }
}
