// A session while it is in use: its log, its sandbox and tasks, its queue, and the turn that runs.

import type { EventDraft, Outcome, SessionEvent, SessionView, Task } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import type { Desktops } from '../computer/desktops.ts';
import type { McpPool } from '../extensions/mcp/pool.ts';
import type { McpServers } from '../extensions/mcp/servers.ts';
import { Sandbox } from '../sandbox/sandbox.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { GiveWay } from '../store/pace.ts';
import type { Child, ChildSpec } from '../tasks/child.ts';
import { Tasks } from '../tasks/tasks.ts';
import type { BrowserSlot } from '../tools/browser/access.ts';
import { Pages } from '../tools/web/pages.ts';
import type { Checkpoints } from '../workspace/checkpoints/checkpoints.ts';
import { Family } from './children/family.ts';
import type { Follower, SessionLog } from './log.ts';
import { sessionServers } from './mcp-plan.ts';
import { Notifier } from './notify.ts';
import { Queue } from './queue.ts';
import { Sequel } from './sequel.ts';
import { Suspension } from './suspension.ts';
import { Turn } from './turn.ts';
import { SessionHooks } from './turn-hooks.ts';
import { recordOpening } from './turn-opening.ts';
import type { TurnPlan, TurnRequest } from './turn-plan.ts';
import { Warden } from './warden.ts';

export interface SessionHost {
  sandboxes: Sandboxes;
  desktops: Desktops;
  checkpoints: Checkpoints;
  mcp: McpPool;
  giveWay: GiveWay;
  plan(request: TurnRequest, view: SessionView): Promise<TurnPlan>;
  startChild(parent: Session, turn: Turn, spec: ChildSpec): Promise<Child>;
  onEvent(session: Session, event: SessionEvent): void;
  /** Called whenever the session may have fallen out of use. */
  onQuiet(session: Session): void;
  reportBug(error: unknown): void;
}

export class Session {
  readonly sandbox: Sandbox;
  readonly tasks: Tasks;
  readonly queue: Queue;
  readonly warden: Warden;
  readonly mcp: McpServers;
  readonly family: Family;
  readonly suspension: Suspension;
  /** Resolves when the work between turns has ended. */
  interlude: Promise<unknown> = Promise.resolve();
  readonly #notifier: Notifier;
  readonly #sequel: Sequel;
  readonly #pages = new Pages();
  readonly #browser: BrowserSlot = {};
  readonly #hooks = new SessionHooks();
  #turn?: Turn;
  #turnEnded: Promise<void> = Promise.resolve();
  #busy = false;
  #closed?: Promise<void>;

  constructor(
    readonly log: SessionLog,
    private readonly host: SessionHost,
    parent?: Session,
    isInside?: boolean,
  ) {
    this.family = new Family(this, host.reportBug, parent, isInside);
    this.suspension = new Suspension(this, {
      plan: host.plan,
      open: this.#open.bind(this),
      runOnceReady: (turn) => {
        this.#busy = true;
        this.interlude = turn.then(this.#run.bind(this), () => this.#rest());
      },
      reportBug: host.reportBug,
    });
    log.parent = parent?.log;
    log.onEvent = (event) => {
      this.suspension.onEvent(event);
      this.#notifier.onEvent(event);
      if (event.type === 'session.configured') this.mcp.update();
      this.family.onEvent(event);
      host.onEvent(this, event);
    };
    this.queue = new Queue(log);
    this.warden = new Warden(log, host.reportBug, parent?.warden);
    const { landlord } = this.family;
    this.sandbox = landlord === this ? new Sandbox(host.sandboxes, this.warden) : landlord.sandbox;
    if (landlord !== this) landlord.warden.guests.set(this.warden, () => this.tasks.runningCommands > 0);
    this.mcp = landlord === this ? sessionServers(host.mcp, this, this.sandbox) : landlord.mcp;
    this.#notifier = new Notifier(log, this.sandbox, host.reportBug);
    this.#sequel = new Sequel(this, {
      plan: host.plan,
      begin: this.#begin.bind(this),
      rest: () => this.#rest(),
      notifier: this.#notifier,
    });
    this.tasks = new Tasks({
      sandbox: this.sandbox,
      warden: this.warden,
      onChange: (task) => this.#taskChanged(task),
      whileIdle: this.family.whileIdle,
    });
  }

  get id(): string {
    return this.log.view.id;
  }

  get turn(): Turn | undefined {
    return this.#turn;
  }

  get turnEnded(): Promise<void> {
    return this.#turnEnded;
  }

  /** Whether a turn runs, or is about to. */
  get busy(): boolean {
    return this.#busy;
  }

  /** Whether a turn of an earlier daemon waits for an answer. */
  get isSuspended(): boolean {
    return this.suspension.outlastsDaemon && !this.#turn;
  }

  get inUse(): boolean {
    return this.#busy || this.isSuspended || this.tasks.running > 0 || this.log.followers.size > 0;
  }

  /** Returns the function that ends the following. */
  follow(follower: Follower): () => void {
    this.log.followers.add(follower);
    return () => {
      this.log.followers.delete(follower);
      this.host.onQuiet(this);
    };
  }

  /** Stores an event from outside the turn, in such a way that a running turn learns of it. */
  record(draft: EventDraft, actor: string): void {
    if (this.#turn) this.#turn.record(draft, actor);
    else this.log.append(draft, actor);
  }

  /** Resolves once the user's message is stored. The turn then runs by itself. */
  async startTurn(plan: TurnPlan, actor: string): Promise<Turn> {
    if (this.#busy) {
      throw new OrcaError(
        `Session ${this.id} is in the middle of a turn. Wait for it, stop it with \`orca sessions stop ${this.id}\`, or use --fork.`,
        'busy',
      );
    }
    this.#busy = true;
    try {
      return await this.#begin(plan, actor);
    } catch (error) {
      this.#rest();
      throw error;
    }
  }

  /** Does work that no turn may run beside, such as a rewind. */
  async betweenTurns<T>(work: () => Promise<T>, { onlyLooks = false } = {}): Promise<T> {
    if (this.#busy || (this.isSuspended && !onlyLooks))
      throw new OrcaError(`Session ${this.id} is at work. Wait for it, or stop it first.`, 'busy');
    this.#busy = true;
    const result = work().finally(() => this.#rest());
    this.interlude = result.catch(() => {});
    return result;
  }

  /** Starts the next queued message, unless a turn runs. `fallback` lends its caller to one that has lost its own. */
  async runQueue(fallback: TurnRequest): Promise<void> {
    if (this.#busy || this.isSuspended) return;
    this.#busy = true;
    await this.#startNext(fallback);
  }

  /** Stops the turn and every task, and says whether there were any. */
  async stop(outcome: Outcome): Promise<boolean> {
    if (this.isSuspended) await this.interlude;
    const wasWorking = this.tasks.running > 0;
    const hadTurn = this.cancel(outcome);
    await Promise.all([this.#turnEnded, this.interlude, this.tasks.stopAll()]);
    return hadTurn || wasWorking;
  }

  /** Stops the turn, also one that the queue is about to start. */
  cancel(outcome: Outcome): boolean {
    if (this.suspension.isLeftWaiting) return false;
    if (this.isSuspended) {
      this.suspension.cancel(outcome);
      return true;
    }
    this.#turn?.stop(outcome);
    this.tolerating(() => this.pauseGoal('orca'));
    if (this.#busy && this.queue.next) this.tolerating(() => this.queue.setPaused(true));
    return this.#turn !== undefined;
  }

  pauseGoal(actor: string): void {
    const { goal } = this.log.view;
    if (goal?.status === 'active')
      this.record({ type: 'goal.updated', goal: { ...goal, status: 'paused' } }, actor);
  }

  /** Stops all, and gives no command the time to end by itself. */
  halt(outcome: Outcome): Promise<boolean> {
    const stopped = this.stop(outcome);
    this.sandbox.kill();
    return this.mcp.stop().then(() => stopped);
  }

  /** Only once, though both the daemon's stop and the end of its use ask for it. */
  close(): Promise<void> {
    this.#closed ??= this.#close();
    return this.#closed;
  }

  #close(): Promise<void> {
    // The tasks go with the session, so the model's next turn has to learn of their end from the log.
    const text = this.tasks.takeNotices({ keepsOutput: false }).join('\n');
    if (text) this.tolerating(() => this.log.append({ type: 'message.note', text }));
    this.family.leave();
    if (this.family.landlord !== this) {
      this.tasks.close();
      return this.#browser.browser?.close() ?? Promise.resolve();
    }
    const checkpointed = this.host.checkpoints.of(this.log.view.workspace).finished(this.id);
    return Promise.all([
      this.#notifier.done,
      checkpointed,
      this.mcp.close().catch(this.host.reportBug),
      this.#hooks.end(this.log.view).catch(this.host.reportBug),
    ]).then(() => this.sandbox.close());
  }

  async #begin(plan: TurnPlan, actor: string, queuedId?: number | 'goal'): Promise<Turn> {
    await this.suspension.makeWay();
    const { history, system } = await recordOpening(plan, this, actor, queuedId);
    return this.#run(this.#open(plan, history, system));
  }

  #open(plan: TurnPlan, history: SessionEvent[], system: string): Turn {
    const { log, sandbox, queue, tasks, warden, mcp, family } = this;
    const { sandboxes, desktops, checkpoints, giveWay, reportBug } = this.host;
    const host = {
      log,
      sandbox,
      prober: sandboxes.prober,
      warden,
      tasks,
      queue,
      desktops,
      checkpoints,
      pages: this.#pages,
      browser: this.#browser,
      mcp,
      sessionHooks: this.#hooks,
      family,
      startChild: (turn: Turn, spec: ChildSpec) => this.host.startChild(this, turn, spec),
      giveWay,
      reportBug,
    };
    return new Turn(plan, host, history, system);
  }

  #run(turn: Turn): Turn {
    const { plan } = turn;
    this.#turn = turn;
    if (plan.request.purpose === 'goal') this.#sequel.goalRequest = plan.request;
    this.#notifier.command = plan.settings.notifyCommand;
    this.#turnEnded = turn
      .run()
      .then(() => (this.suspension.isLeftWaiting ? this.#rest() : this.#startNext(plan.request)));
    return turn;
  }

  async #startNext(fallback: TurnRequest): Promise<void> {
    this.#turn = undefined;
    await this.#sequel.start(fallback);
  }

  #rest(): void {
    this.#turn = undefined;
    this.#busy = false;
    this.host.onQuiet(this);
  }

  #taskChanged(task: Task): void {
    this.tolerating(() => this.log.append({ type: 'task.updated', task }));
    this.host.onQuiet(this);
  }

  /** For what must go on even if the store is full. */
  tolerating(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      this.host.reportBug(error);
    }
  }
}
