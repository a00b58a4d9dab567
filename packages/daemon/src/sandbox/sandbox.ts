// A session's runners. Each piece of work gets one whose confinement is right for it, started on first use.

import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { homePaths } from '@orca/protocol/home';
import type { Binaries } from './binaries.ts';
import { ConfinedRunners } from './confined-runners.ts';
import { commandEnvironment, withControl } from './environment.ts';
import { Mark } from './marks.ts';
import { accessTo, permits, type SandboxPolicy } from './policy.ts';
import { isInPrivateTmp } from './private-tmp.ts';
import { Runner, type RunnerObserver } from './runner-process.ts';
import type { Sandboxes } from './sandboxes.ts';
import type { PluginLimits, SandboxHost, SandboxSpec } from './spec.ts';
import { Stricter } from './stricter.ts';
import { forwardingOf, PROXY_PORT, writableFolders } from './view/base-view.ts';
import type { GuardedFile } from './view/guarded-files.ts';
import { inspect } from './view/reveal.ts';
import type { RunnerSetup } from './wire.ts';

/** No flag of V8's own: one would void the compiled code of Node's modules, and add a third to the start. */
const runnerCommand = (program: string): string[] => [process.execPath, '--v8-pool-size=1', program];

export interface TaskObserver extends Pick<RunnerObserver, 'onTaskEnded' | 'onExit'> {
  hasTasks(runner: Runner): boolean;
}

export class Sandbox {
  /** Whether a question waits for the user. */
  isHeld = false;
  /** The runner of a hosted agent. What that asks for runs there too, since a rebuilt sandbox would end it. */
  resident?: Runner;
  readonly #stricter: Stricter<Sandbox>;
  readonly #confined: ConfinedRunners;
  #spec?: SandboxSpec;
  #controlFolder?: string;
  #unconfined?: Runner;
  #searchedWith?: SandboxSpec;

  constructor(
    private readonly shared: Sandboxes,
    private readonly host: SandboxHost,
    /** One for the session, and one for each child that works in here. */
    private readonly observers = new Set<TaskObserver>(),
  ) {
    const create = (within: SandboxHost) => new Sandbox(shared, within, observers);
    this.#stricter = new Stricter(shared.prober, host, () => this.spec, create);
    this.#confined = new ConfinedRunners({
      shared,
      host,
      spec: () => this.spec,
      resident: () => this.resident,
      guardedFiles: () => this.#guardedFiles(),
      hasTasks: (runner) => this.#hasTasks(runner),
      stop: (runners) => this.#stop(runners),
      start: ({ backend, scratch }, policy) =>
        this.#start(backend.wrap(policy, runnerCommand(scratch.runner.inside)), true),
      setUp: (runner, view) =>
        this.#setUp(runner, () => ({
          env: withControl(view.commandEnv, view.spec.control),
          forwarding: forwardingOf(view),
        })),
    });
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
    if (spec.backend && this.#confined.running.size > 0) await this.#confined.recheck();
  }

  /** For a command. The policy is checked against the disk first. */
  async forCommand({ unconfined = false } = {}): Promise<Runner> {
    const { workspace } = this.spec;
    const others = this.shared.unchecked.holders(workspace).filter((holder) => holder !== this.#confined);
    if (others.length > 0 && inspect(`${workspace}/.git`))
      await Promise.allSettled(others.map((other) => other.afterCommand()));
    if (this.spec.backend && !unconfined) return this.#confined.current({ runsCommand: true });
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
    const runner = await this.#confined.current({ runsCommand: false });
    const { mounts = [] } = this.#confined.running.get(runner) ?? {};
    return this.isPrivate(path) || permits(accessTo(path, mounts), access) ? runner : this.unconfined();
  }

  /** For a checkpoint, which leaves out secrets by itself, and so need not cost a running command its sandbox. */
  async forCheckpoint(): Promise<Runner> {
    return this.spec.backend ? this.#confined.latest() : this.unconfined();
  }

  /** Whether a path is in the sandbox's own `/tmp`. */
  isPrivate(path: string): boolean {
    const { enclosure, running } = this.#confined;
    return isInPrivateTmp(path, this.spec, enclosure?.tempFolder, [...running.values()]);
  }

  /** A proxy URL for one confined program, whose connections `authorize` judges until `remove` is called. */
  addJudge(authorize: SandboxHost['authorize']): Promise<{ url: string; remove(): void }> {
    return this.#confined.enclose().addJudge(authorize);
  }

  /** The policy that a runner was started with, if it is confined. */
  policyOf(runner: Runner): SandboxPolicy | undefined {
    return this.#confined.running.get(runner) ?? this.#stricter.reading?.policyOf(runner);
  }

  unconfined(): Runner {
    const { spec } = this;
    this.#unconfined ??= this.#start(runnerCommand(homePaths(this.shared.home).runner), false);
    // Beside a sandbox, it runs only what the user has let out of it.
    return this.#setUp(this.#unconfined, () => ({
      env: spec.backend ? spec.env : withControl(commandEnvironment(spec), spec.control),
    }));
  }

  /** Call after a command, so that a repository it made is checked before the user's git meets it. */
  async afterCommand(): Promise<void> {
    for (const sandbox of this.#stricter.all) await sandbox.afterCommand();
    await this.#confined.afterCommand();
  }

  /** Has a wait for the user's answer not count against a command's time to yield. */
  hold(isHeld: boolean): void {
    this.isHeld = isHeld;
    for (const sandbox of this.#stricter.all) sandbox.hold(isHeld);
    for (const runner of this.#confined.running.keys()) runner.send({ type: 'hold', isHeld });
  }

  /** Ends every sandbox, and all in it, without warning. */
  kill(): void {
    for (const sandbox of this.#stricter.all) sandbox.kill();
    for (const runner of this.#confined.running.keys()) runner.kill('it was halted');
  }

  /** Ends the runners and every process that they started. */
  async close(): Promise<void> {
    await Promise.all(this.#stricter.all.map((sandbox) => sandbox.close()));
    await this.#confined.endAll();
    await this.#unconfined?.close();
    await this.#confined.cleanUp();
    if (this.#controlFolder) rmSync(this.#controlFolder, { recursive: true, force: true });
  }

  #hasTasks(runner: Runner): boolean {
    return [...this.observers].some((observer) => observer.hasTasks(runner));
  }

  async #stop(runners: Runner[]): Promise<void> {
    if (runners.some((runner) => this.#hasTasks(runner))) {
      this.host.tell(
        'The sandbox now has more to guard, so it was rebuilt and its background commands were stopped.',
      );
    }
    await Promise.all(runners.map((runner) => runner.close()));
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

  #setUp(runner: Runner, own: () => Pick<RunnerSetup, 'env' | 'forwarding'>): Runner {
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
        if (isConfined && !readOnly) this.#confined.enclosure?.ports.update(runner, opened);
      },
      onExit: () => {
        this.#confined.forget(runner);
        if (this.#unconfined === runner) this.#unconfined = undefined;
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
