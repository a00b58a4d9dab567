import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { Task } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { head } from '@orca/protocol/text';
import { sandboxHint } from '../sandbox/hints.ts';
import type { CallOptions, Runner } from '../sandbox/runner-process.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { PageRequest, Progress, Snapshot } from '../sandbox/wire.ts';
import type { Masker } from '../secrets/masker.ts';
import type { ChildTask } from './child.ts';
import { ChildTasks } from './child-tasks.ts';
import {
  type CommandSpec,
  type CommandTask,
  describeTask,
  fetchesPackages,
  noticeOf,
} from './command-task.ts';

const MAX_RUNNING = 64;
const MAX_SOURCES = 10;
const MAX_REMEMBERED = 256;
const VERIFIER_OUTPUT_BYTES = 16_000;
const STOP_PATIENCE_MS = 5000;

type PageChoice = Omit<PageRequest, 'taskId'>;

/** Leaves the output unread, for the model. */
const NO_OUTPUT: PageChoice = { cursor: 0, maxBytes: 0 };

/** A task, and the output that one call read from it. */
export interface Reading {
  task: CommandTask;
  snapshot: Snapshot;
  /** What the sandbox has to say of it. */
  notes: string[];
  /** The hosts whose text the output may hold. */
  sources: string[];
}

interface TasksOptions {
  sandbox: Sandbox;
  warden: { masker: Masker; takeNotes(): string[]; takeContacts(): string[] };
  /** For a task that outlives its call: when it goes to the background, and when it ends. */
  onChange(task: Task): void;
  /** Wraps a wait for children. */
  whileIdle(wait: () => Promise<void>): Promise<void>;
}

/** A session's background work. The runner holds the processes and output of commands; this holds what is known of them. */
export class Tasks {
  readonly children: ChildTasks;
  /** Call when the session leaves a sandbox that lives on. */
  readonly close: () => void;
  readonly #tasks = new Map<string, CommandTask>();
  readonly #endings = new EventEmitter();

  constructor(private readonly options: TasksOptions) {
    const of = (runner: Runner) => this.#live().filter((task) => task.runner === runner);
    this.children = new ChildTasks((task) => {
      options.onChange(task);
      this.#endings.emit('end');
    });
    this.close = options.sandbox.observe({
      onTaskEnded: (runner, taskId, progress) =>
        this.#update(
          of(runner).find(({ id }) => id === taskId),
          progress,
        ),
      onExit: (runner) => this.#abandon(of(runner)),
      hasTasks: (runner) => of(runner).length > 0,
    });
  }

  get running(): number {
    return this.runningCommands + this.children.live.length;
  }

  get runningCommands(): number {
    return this.#live().length;
  }

  /** The commands that outlived their call. */
  list(): CommandTask[] {
    return [...this.#tasks.values()].filter((task) => task.isBackground);
  }

  findCommand(id: string): CommandTask {
    const task = this.find(id);
    if ('child' in task) throw new OrcaError(`${id} is no command. Use subagent_message to steer an agent.`);
    return task;
  }

  find(id: string): CommandTask | ChildTask {
    const task = this.#tasks.get(id) ?? this.children.get(id);
    if (task) return task;
    throw new OrcaError(
      `There is no task ${id.slice(0, 40)}. Tasks do not survive a restart of Orca; task_list shows the current ones.`,
    );
  }

  /** Whether a task runs outside a sandbox that other commands are in. */
  isUnsandboxed(id: string): boolean {
    return this.options.sandbox.spec.backend !== undefined && !this.findCommand(id).runner.isConfined;
  }

  /** Whether the caller has a variable that Orca would hand on. */
  hasVariable(name: string): boolean {
    return Object.hasOwn(this.options.sandbox.spec.env, name);
  }

  async start(spec: CommandSpec, wait: { yieldMs?: number; maxBytes: number }, options: CallOptions) {
    if (this.runningCommands >= MAX_RUNNING)
      throw new OrcaError(`${MAX_RUNNING} commands are already running. End some with task_stop first.`);
    const { command, cwd, terminal, deadline, lifetime, unsandboxed, readOnly } = spec;
    const { sandbox } = this.options;
    const runner = await (readOnly ? sandbox.forReading() : sandbox.forCommand({ unconfined: unsandboxed }));
    const task: CommandTask = {
      // Random, so that an id in a resumed conversation never names a new task.
      id: `cmd_${randomUUID().slice(-10)}`,
      description: head(command, 200),
      runner,
      fetchesPackages: fetchesPackages(command),
      contacts: new Set(),
      terminal,
      deadline,
      lifetime,
      readOnly,
      progress: { running: true, exitCode: null },
      isBackground: false,
      endSeen: false,
    };
    this.#shareContacts();
    this.#remember(task);
    const request = {
      taskId: task.id,
      command,
      cwd,
      pty: terminal === 'pty',
      timeoutMs: deadline?.ms,
      ...wait,
    };
    const snapshot = await runner.call('start', request, options).catch((error: unknown) => {
      this.#tasks.delete(task.id);
      throw error;
    });
    if (snapshot.running) {
      task.isBackground = true;
      // The runner may have reported the end already, in the same breath as its answer.
      this.options.onChange(describeTask({ ...task, progress: snapshot }));
      if (!task.progress.running) this.options.onChange(describeTask(task));
    }
    this.#update(task, snapshot);
    await sandbox.afterCommand();
    return this.#reading(task, snapshot, {});
  }

  async read(task: CommandTask, page: PageChoice, signal?: AbortSignal) {
    const snapshot = await task.runner
      .call('output', { taskId: task.id, ...page }, { signal })
      .catch((error: unknown): Snapshot => {
        if (task.progress.running) throw error;
        return { ...task.progress, output: messageOf(error), nextCursor: 0, gap: 0, truncated: false };
      });
    return this.#reading(task, snapshot, page);
  }

  async send(
    task: CommandTask,
    input: { chars: string; yieldMs: number; maxBytes: number },
    options: CallOptions,
  ) {
    return this.#reading(
      task,
      await task.runner.call('input', { taskId: task.id, ...input }, options),
      input,
    );
  }

  async stop(task: CommandTask, page: PageChoice): Promise<Reading> {
    if (!task.progress.running) return this.read(task, page);
    const signal = AbortSignal.timeout(STOP_PATIENCE_MS);
    return this.#reading(
      task,
      await task.runner.call('stop', { taskId: task.id, ...page }, { signal }),
      page,
    );
  }

  /** The model did not ask for this, so it is told. */
  async stopUnasked(task: CommandTask | ChildTask): Promise<void> {
    if ('child' in task) return this.children.stop(task, 'It was stopped by the user, or with its parent.');
    try {
      await this.stop(task, NO_OUTPUT);
    } finally {
      task.endSeen = false;
    }
  }

  async stopAll(lifetime?: 'task'): Promise<void> {
    const tasks = [...this.#live(), ...this.children.live].filter(
      (task) => !lifetime || task.lifetime === lifetime,
    );
    await Promise.allSettled(tasks.map((task) => this.stopUnasked(task)));
  }

  /** Waits until `isDone`, which is tried whenever a task ends. Gives up after `ms`, or when `signal` aborts. */
  async waitUntil(isDone: () => boolean, ms: number, signal: AbortSignal): Promise<void> {
    const patience = new AbortController();
    const giveUp = () => patience.abort();
    const timer = setTimeout(giveUp, ms);
    signal.addEventListener('abort', giveUp);
    const wait = async () => {
      while (!isDone() && !signal.aborted && !patience.signal.aborted)
        await once(this.#endings, 'end', { signal: patience.signal }).catch(() => {});
    };
    await (this.children.live.length > 0 && !isDone() ? this.options.whileIdle(wait) : wait());
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
  }

  /** One line for each background task whose end the model has not seen. */
  takeNotices({ keepsOutput = true } = {}): string[] {
    const unseen = this.list().filter((task) => !task.progress.running && !task.endSeen);
    for (const task of unseen) task.endSeen = true;
    const output = keepsOutput ? 'task_read_output has its output.' : 'Its output is gone.';
    return [
      ...unseen.map((task) => `${noticeOf(task)} ${output}`),
      ...this.children.takeNotices({ keepsOutput }),
    ];
  }

  /** Runs a command for Orca itself. Whatever it leaves running is stopped. */
  async runToEnd(command: string, { cwd, signal }: { cwd: string; signal: AbortSignal }) {
    const spec = { command, cwd, terminal: 'pipe', lifetime: 'task' } as const;
    const { task, snapshot, notes } = await this.start(spec, { maxBytes: VERIFIER_OUTPUT_BYTES }, { signal });
    if (snapshot.running) await this.stop(task, NO_OUTPUT);
    return { exitCode: snapshot.exitCode ?? 1, output: [snapshot.output, ...notes].join('\n') };
  }

  #live(): CommandTask[] {
    return [...this.#tasks.values()].filter((task) => task.progress.running);
  }

  #remember(task: CommandTask): void {
    if (this.#tasks.size >= MAX_REMEMBERED) {
      const ended = [...this.#tasks.values()].filter(({ progress }) => !progress.running);
      const forgotten = ended.slice(0, MAX_REMEMBERED / 2).find((old) => !old.isBackground) ?? ended[0];
      if (forgotten) this.#tasks.delete(forgotten.id);
    }
    this.#tasks.set(task.id, task);
  }

  #reading(task: CommandTask, snapshot: Snapshot, page: Partial<PageChoice>): Reading {
    const { sandbox, warden } = this.options;
    const { running, truncated, exitCode } = snapshot;
    this.#update(task, snapshot);
    if (!running) task.endSeen = true;
    if (page === NO_OUTPUT) return { task, snapshot, notes: [], sources: [] };
    const isLaterPage = page.maxBytes !== undefined && page.cursor !== 0;
    const output = warden.masker.maskPage(snapshot.output, {
      atStart: isLaterPage,
      atEnd: running || truncated,
    });
    const policy = sandbox.policyOf(task.runner);
    const hint = policy && sandboxHint(output, !!exitCode, policy, task.readOnly || sandbox.spec.readOnly);
    this.#shareContacts();
    const notes = [...warden.takeNotes(), ...(hint ? [hint] : [])];
    return { task, snapshot: { ...snapshot, output }, notes, sources: [...task.contacts] };
  }

  /** Called before the set of running tasks changes, and before any is read. */
  #shareContacts(): void {
    const hosts = this.options.warden.takeContacts();
    for (const { contacts, fetchesPackages } of hosts.length > 0 ? this.#live() : [])
      for (const host of hosts) if (!fetchesPackages && contacts.size < MAX_SOURCES) contacts.add(host);
  }

  #update(task: CommandTask | undefined, { running, exitCode, cause }: Progress): void {
    if (!task?.progress.running) return;
    this.#shareContacts();
    task.progress = { running, exitCode, cause };
    if (running) return;
    if (task.isBackground) this.options.onChange(describeTask(task));
    this.#endings.emit('end');
  }

  #abandon(orphans: CommandTask[]): void {
    for (const task of orphans) this.#update(task, { running: false, exitCode: null, cause: 'stopped' });
  }
}
