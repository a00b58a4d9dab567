// The model's part of a turn: it gives the agent loop what it needs, and checks the answer.

import type { Outcome, SessionEvent, ToolCall } from '@orca/protocol';
import { issueSources } from '@orca/protocol/quoted-issue';
import { Context } from '../agent/context.ts';
import { type Agent, runAgent } from '../agent/loop.ts';
import { patiently } from '../agent/patience.ts';
import { isToolDenied } from '../gate/policy.ts';
import { toolSpec } from '../tools/builtin.ts';
import { readLog } from '../tools/read-log.ts';
import type { Budget } from './budget.ts';
import { type Check, passChecks, verifierCheck } from './checks.ts';
import { exhaustion, GoalKeeper } from './goal.ts';
import type { Turn, TurnHost } from './turn.ts';
import { TurnCalls } from './turn-calls.ts';
import { stepHooks } from './turn-hooks.ts';
import type { TurnPlan } from './turn-plan.ts';
import type { Recorder } from './undo/recorder.ts';
import { describeImages } from './vision.ts';

export interface Ending {
  outcome: Outcome;
  answer?: string;
}

export class TurnAgent {
  readonly context: Context;
  readonly goal: GoalKeeper;
  readonly calls: TurnCalls;
  /** What the model is told at its next step. */
  readonly notices: string[] = [];

  constructor(
    private readonly plan: TurnPlan,
    private readonly host: TurnHost,
    private readonly turn: Turn,
    private readonly parts: { budget: Budget; recorder: Recorder; system: string },
  ) {
    const { model, offeredTools, request, settings } = plan;
    const { log } = host;
    const { system } = parts;
    const canReadLog = () => !isToolDenied(this.turn.gate.policy, readLog.name);
    this.context = new Context({
      model,
      system,
      tools: (isCompacted) =>
        [...offeredTools, ...(isCompacted && canReadLog() ? [readLog] : [])].map(toolSpec),
      limit: settings.runtime.compactAtTokens,
      signal: this.turn.signal,
      hasGoal: () => (log.view.goal?.status ?? 'complete') !== 'complete',
      resumedAtSeq: log.loadedAtSeq,
      readAfter: async (seq) => (await log.readAll(seq)).events,
      hooks: this.turn.hooks,
      giveWay: host.giveWay,
      loadImage: (blob) => this.#loadImage(blob),
      record: this.turn.record,
    });
    this.goal = new GoalKeeper({
      context: this.context,
      isOwn: request.purpose === 'goal',
      goal: () => log.view.goal,
      verify: (command) =>
        this.#verifier(command)('').then((result) => ('repair' in result ? result.repair : undefined)),
      record: this.turn.record,
    });
    this.calls = new TurnCalls(plan, host, turn, { ...parts, transcript: this.context.transcript });
  }

  /** `openCalls` are those that an earlier daemon left unrun. */
  async run(openCalls?: ToolCall[]): Promise<Ending> {
    const { request, model, settings, schemaCheck } = this.plan;
    const { log, tasks, warden } = this.host;
    const { signal, record } = this.turn;
    const { plan } = this;
    if (request.purpose === 'compact')
      return this.context.compactNow(plan.prompt.trim()).then(() => ({ outcome: { status: 'success' } }));
    if (plan.visionModel) await describeImages(plan.visionModel, plan, { signal, record });
    const agent: Agent = {
      ask: (observer) => this.#patiently(() => this.context.step(observer)),
      ...stepHooks(this.turn, this.parts.budget),
      contextWindow: model.contextWindow,
      signal,
      record,
      stream: (delta) => log.stream(delta),
      admitStep: () => {
        this.#checkGoalBudget();
        return this.parts.budget.admitStep();
      },
      runCalls: (calls) => this.calls.run(calls).then(() => this.turn.recordWarnings()),
      takeNotices: () => [
        ...tasks.takeNotices(),
        ...warden.takeNotes(),
        ...this.calls.takeNotices(),
        ...(this.turn.hooks?.takeNotices() ?? []),
        ...this.notices.splice(0),
      ],
      hearUser: () => this.#hearUser(),
    };
    // A goal's verifier runs when the goal is claimed, and not after every turn on the way.
    const verifier = request.purpose !== 'goal' && request.verifier && this.#verifier(request.verifier);
    const checks = [schemaCheck, verifier].filter((check) => !!check);
    if (openCalls) await agent.runCalls(openCalls);
    for (let repairs = 0; ; repairs++) {
      let answer = await runAgent(agent);
      if (repairs === 0 && this.#warnOfChildren()) answer = await runAgent(agent);
      const result = await passChecks(checks, answer);
      if ('answer' in result)
        return {
          outcome: (await this.#patiently(() => this.goal.judge())) ?? { status: 'success' },
          answer: result.answer,
        };
      if (repairs === settings.maxRepairs) {
        const outcome = { status: 'verification_failed', message: result.problem } as const;
        return { outcome, answer: schemaCheck ? undefined : answer };
      }
      record({ type: 'message.note', text: result.repair });
    }
  }

  note(event: SessionEvent): void {
    if (event.type === 'child.reported') this.#checkGoalBudget();
    this.calls.note(event);
    this.goal.note(event);
    this.context.apply(event);
  }

  /** A model that answers before its subagents have ended would lose their work unawares. */
  #warnOfChildren(): boolean {
    const ids = this.host.tasks.children.live.flatMap(({ id, lifetime }) => (lifetime === 'task' ? id : []));
    const text = `Still running: ${ids.join(', ')}. Your answer would stop them. Use task_wait, or answer again to stop them.`;
    if (ids.length > 0) this.turn.record({ type: 'message.note', text });
    return ids.length > 0;
  }

  #checkGoalBudget(): void {
    const { goal } = this.host.log.view;
    const exhausted = goal?.status === 'active' && exhaustion(goal, ['costUsd', 'tokens']);
    if (exhausted) this.turn.stop(exhausted);
  }

  #verifier(command: string): Check {
    const { signal, record } = this.turn;
    return verifierCheck(command, {
      checkpoint: () => this.parts.recorder.beforeCommand(),
      tasks: this.host.tasks,
      cwd: this.plan.place.cwd,
      signal,
      record,
    });
  }

  #patiently<T>(request: () => Promise<T>): Promise<T> {
    const { log } = this.host;
    return patiently(request, {
      isUnattended: () => log.isUnattended,
      checkSpend: () => {
        this.#checkGoalBudget();
        this.parts.budget.checkCost();
      },
      hasAnswered: () => log.view.usage.inputTokens > 0,
      signal: this.turn.signal,
      record: this.turn.record,
    });
  }

  #hearUser(): boolean {
    for (const note of this.plan.instructions.memory.takeNotes()) this.turn.record(note);
    const { queue } = this.host;
    const { steers } = queue;
    for (const { id } of steers) {
      const { text, images, actor } = queue.message(id);
      this.turn.record({ type: 'message.user', text, images, sources: issueSources(text) }, actor);
      // A parent's message is not the user's word.
      if (actor !== 'model') this.plan.skills?.hear(text);
      queue.remove(id, 'orca');
    }
    this.calls.noteSkills();
    return steers.length > 0;
  }

  #loadImage(blob: string): Buffer | undefined {
    const bytes = this.host.log.store.blobs.get(blob);
    if (!bytes)
      this.plan.warnings.push('An image of this session is missing from the store, and is left out.');
    return bytes;
  }
}
