// One turn, from its recorded opening to its outcome. It holds the turn's authority and budget.

import type { Approval, EventDraft, Mode, Outcome, SessionEvent, Spend, ToolCall } from '@orca/protocol';
import type { Hooks } from '../agent/hooks.ts';
import { modeGuidance } from '../agent/prompt.ts';
import type { Desktops } from '../computer/desktops.ts';
import type { McpServers } from '../extensions/mcp/servers.ts';
import { Gate } from '../gate/gate.ts';
import { unreadablePaths } from '../gate/policy.ts';
import { approvedRule, type RuleBook } from '../gate/rule-book.ts';
import type { Prober } from '../sandbox/backends/probe.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { GiveWay } from '../store/pace.ts';
import type { Child, ChildSpec, Program, StartChild } from '../tasks/child.ts';
import type { Tasks } from '../tasks/tasks.ts';
import type { BrowserSlot } from '../tools/browser/access.ts';
import type { Pages } from '../tools/web/pages.ts';
import type { Checkpoints } from '../workspace/checkpoints/checkpoints.ts';
import { Budget, UNPRICED } from './budget.ts';
import type { Family } from './children/family.ts';
import { withContinuation } from './continuation.ts';
import type { SessionLog } from './log.ts';
import type { Queue } from './queue.ts';
import { bySystem, closeOpenCalls } from './recovery.ts';
import { chooseIsolation, sandboxSpec } from './sandbox-spec.ts';
import { type Ending, TurnAgent } from './turn-agent.ts';
import { openHooks, type SessionHooks } from './turn-hooks.ts';
import { failure, refusedConnection, unanswered } from './turn-outcomes.ts';
import type { TurnPlan } from './turn-plan.ts';
import { Recorder } from './undo/recorder.ts';
import type { Warden } from './warden.ts';

export interface TurnHost {
  log: SessionLog;
  sandbox: Sandbox;
  warden: Warden;
  prober: Prober;
  tasks: Tasks;
  queue: Queue;
  desktops: Desktops;
  checkpoints: Checkpoints;
  pages: Pages;
  browser: BrowserSlot;
  mcp: McpServers;
  sessionHooks: SessionHooks;
  family: Family;
  startChild(parent: Turn, spec: ChildSpec): Promise<Child>;
  giveWay: GiveWay;
  reportBug(error: unknown): void;
}

export class Turn {
  readonly gate: Gate;
  readonly hooks?: Hooks;
  readonly #stopper = new AbortController();
  readonly #budget: Budget;
  readonly #agent: TurnAgent;
  readonly #recorder: Recorder;
  readonly #project: string;
  readonly #leaveRecorder?: () => void;
  #stoppedWith?: Outcome;
  #isSuspended = false;
  #openCalls?: ToolCall[];

  /** `history` ends with the turn's opening. The turn empties it. */
  constructor(
    readonly plan: TurnPlan,
    private readonly host: TurnHost,
    private readonly history: SessionEvent[],
    system: string,
  ) {
    const { policy, request, settings } = plan;
    const parent = plan.child?.parent;
    this.#project = parent ? parent.#project : plan.place.workspace;
    const above = parent ? parent.#budget : undefined;
    const limits = { ...settings.limits, workflowTokens: plan.program?.tokenBudget ?? null };
    this.#budget = new Budget(limits, (outcome) => this.stop(outcome), above);
    if (request.overrides.limits?.costUsd && !parent) {
      this.#budget.onUnpriced = () => this.record({ type: 'warning', message: UNPRICED });
    }
    const { log } = host;
    this.hooks = openHooks(plan, host, this);
    const approved = history.flatMap((event) =>
      event.type === 'approval.resolved' && event.scope === 'session' ? (event.rules ?? []) : [],
    );
    const hasOutsideText = history.some((event) => 'sources' in event && event.sources);
    this.gate = new Gate({
      policy: { ...policy, hasOutsideText, rules: [...policy.rules, ...approved.map(approvedRule)] },
      signal: this.signal,
      record: (draft, actor) =>
        this.record(
          withContinuation(draft, plan, () => this.#budget.spend),
          actor,
        ),
      questions: host.family.questions,
      offersNoRules: plan.program?.kind === 'hosted',
      project: this.#project,
      onChange: () => host.family.handDown(this),
      onWaiting: (isWaiting) => host.sandbox.hold(isWaiting),
      // The model can open a window of its own, but has no way around an app that the user keeps from it.
      onPlainDenial: ({ panel, target }) => {
        if (panel === 'app' || panel === 'password')
          this.stop({ status: 'approval_required', message: `The use of ${target} was denied.` });
      },
      onUnanswerable: request.approvals === 'refuse' ? (approval) => this.#goWithout(approval) : undefined,
    });
    host.warden.gate = this.gate;
    if (parent) this.gate.rules.inherit(parent.gate.rules);
    host.family.handDown(this);
    for (const [name, value] of plan.secrets) host.warden.onSecret(name, value);
    const shared = parent && plan.child?.isInside ? parent.#recorder : undefined;
    if (shared) this.#leaveRecorder = shared.include(log);
    this.#recorder =
      shared ??
      new Recorder({
        ...host,
        saves: request.save,
        signal: this.signal,
        policy: () => this.gate.policy,
      });
    this.#agent = new TurnAgent(plan, host, this, {
      budget: this.#budget,
      recorder: this.#recorder,
      system,
    });
  }

  /** Aborts when the turn ends, or is told to. */
  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  readonly startChild: StartChild = (spec) => this.host.startChild(this, spec);

  /** The first reason to stop is the turn's outcome. */
  stop(outcome: Outcome): void {
    this.#stoppedWith ??= outcome;
    this.#budget.stop();
    this.#stopper.abort();
  }

  /** Before it runs, for a turn that an earlier daemon began: the calls that are still open, and what it had spent. */
  resume(calls: ToolCall[], spend: Spend): void {
    this.#openCalls = calls;
    this.#budget.resume(spend);
  }

  /** Stops, and leaves its approval and its calls open in the log. */
  suspend(): void {
    this.#isSuspended = true;
    this.stop(bySystem('The turn waits for an approval.'));
  }

  /** Applies to the next call. Commands that the new mode would confine more are stopped. */
  async changeMode(mode: Mode): Promise<void> {
    const { plan, host } = this;
    if (mode === plan.settings.mode) return;
    plan.settings.mode = mode;
    const isolation = await chooseIsolation(plan.settings, host.prober, {
      env: plan.request.caller.env,
      writable: [plan.place.workspace],
    });
    // A later change has overtaken this one.
    if (mode !== plan.settings.mode) return;
    plan.isolation = isolation;
    this.gate.rules.changeMode(mode, plan.isolation.confinement);
    plan.unreadable = unreadablePaths(this.gate.policy);
    this.#agent.notices.push(`The user changed the mode. ${modeGuidance(mode, plan.isolation.confinement)}`);
    await this.configureSandbox();
  }

  /** Never rejects, and always tells the session's followers how the turn ended. */
  async run(): Promise<void> {
    const { log, tasks, reportBug } = this.host;
    const ending = await this.#work().catch((error) => ({
      outcome: this.#stoppedWith ?? failure(error, reportBug),
    }));
    ending.outcome = this.#agent.goal.finalOutcome(ending.outcome);
    this.stop(ending.outcome);
    await this.#agent.calls.close().catch(reportBug);
    await tasks.stopAll(this.plan.child ? undefined : 'task').catch(reportBug);
    // A workflow goes on under these rules.
    this.gate.rules.forgetOnce();
    if (this.#leaveRecorder) this.#leaveRecorder();
    else await this.#recorder.close().catch(reportBug);
    if (this.#isSuspended) return;
    const { spend } = this.#budget;
    try {
      if (ending.outcome.status === 'failed' || this.#openCalls) await closeOpenCalls(log);
      log.append({ type: 'turn.ended', ...ending, spend });
    } catch (error) {
      log.announce({ type: 'turn.ended', ...ending, outcome: failure(error, reportBug), spend });
    }
  }

  async #work(): Promise<Ending> {
    const { plan, history } = this;
    await plan.child?.seat?.take(this.signal);
    // The parent's mode may have changed before this turn was there to be told.
    if (plan.child) await this.changeMode(plan.child.parent.host.log.view.setup.mode);
    // For a program too, whose agents use its MCP servers.
    await this.#agent.calls.open(history);
    if (plan.program) return this.#runProgram(plan.program);
    await this.#agent.context.load(history.splice(0));
    await this.host.giveWay(plan.prompt.length);
    this.recordWarnings();
    if (plan.child) await plan.child.prepare?.(this);
    await this.configureSandbox();
    if (!plan.child && !this.signal.aborted) await this.host.sessionHooks.begin(this.hooks);

    return this.#agent.run(this.#openCalls);
  }

  readonly record = (draft: EventDraft, actor?: string): void => {
    if (this.#isSuspended && /^(tool|approval)\./.test(draft.type)) return;
    // A child's budget has charged its ancestors' already.
    if ('usage' in draft && draft.usage && draft.type !== 'child.reported') this.#budget.charge(draft.usage);
    const book: RuleBook = this.gate.rules;
    if ('sources' in draft && draft.sources) book.noteOutsideText();
    if (draft.type === 'approval.resolved' && draft.isRelayed) book.learn(draft.rules ?? []);
    const event = this.host.log.append(draft, actor);
    this.#agent.note(event);
  };

  async #runProgram(program: Program): Promise<Ending> {
    const { signal, record, startChild, plan, host } = this;
    this.recordWarnings();
    await this.configureSandbox();
    const { id: sessionId } = host.log.view;
    const stop = (outcome: Outcome) => this.stop(outcome);
    const answer = await program.run({
      sessionId,
      workspace: plan.place.workspace,
      signal,
      history: this.history.splice(0),
      view: () => host.log.view,
      record,
      startChild,
      stop,
    });
    return { outcome: this.#stoppedWith ?? { status: 'success' }, answer };
  }

  async configureSandbox(): Promise<void> {
    if (this.plan.child?.isInside) return;
    const spec = sandboxSpec(this.plan, this.gate.policy);
    return this.host.sandbox.configure(this.plan.program?.confine?.(spec) ?? spec);
  }

  /** A refused connection is the command's to deal with. Anything else that cannot be asked ends the turn. */
  #goWithout(approval: Approval): void {
    if (approval.action !== 'network') this.stop(unanswered(approval));
    else this.host.log.append({ type: 'warning', message: refusedConnection(approval) });
  }

  recordWarnings(): void {
    for (const message of this.plan.warnings.splice(0)) this.record({ type: 'warning', message });
  }
}
