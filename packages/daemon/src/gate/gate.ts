// A turn's gate: decides on a call, or on what a running command needs, and asks when that is the user's decision.

import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Approval, Question, Rule } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { type Consent, giveConsent, hasConsent } from '../config/consents.ts';
import { type Answer, type Asked, Asker, type AskerOptions, denialIn, type Waiting } from './asker.ts';
import { decide } from './decide.ts';
import type { Effect } from './effects.ts';
import type { Policy } from './policy.ts';
import type { QuestionQueue } from './question-queue.ts';
import { RuleBook, type RuleBookOptions } from './rule-book.ts';
import { describeRule, isExact, type Verdict } from './verdict.ts';

export interface GateRequest extends Pick<Approval, 'callId' | 'tool' | 'action' | 'target'> {
  effects(): Promise<Effect[]>;
  preview?(): Promise<string | undefined>;
  /** Returns nothing if an approval of this cannot outlast the daemon. */
  prove?(effects: Effect[]): Asked['proof'];
  /** Takes secrets out of text that a running command supplied. */
  mask?(text: string): string;
  /** Withdraws the question. */
  signal?: AbortSignal;
}

/** `decidedBy` is a rule, a mode or a terminal. */
export type Authorization = { decidedBy: string } & (
  | { effects: Effect[]; isExact?: boolean }
  | { denial: string }
);

export interface GateOptions extends RuleBookOptions, AskerOptions {
  questions: QuestionQueue;
  /** For a hosted agent. A rule that was saved in answer to it would widen Orca's own agent, and not it. */
  offersNoRules?: boolean;
  /** The user said no, and nothing more. */
  onPlainDenial(approval: Approval): void;
}

const newId = (): string => randomBytes(4).toString('hex');

export class Gate {
  readonly rules: RuleBook;
  readonly #asker: Asker;
  /** A program opens many connections to one host, so an answer on it holds for the turn. */
  readonly #networkAnswers = new Map<string, Authorization>();
  readonly #approvedCommands: Set<string>;
  /** The answer to an earlier daemon's question, until its call comes by again. */
  #restored?: Asked & { denial?: string; decidedBy: string };

  constructor(private readonly options: GateOptions) {
    this.#approvedCommands = options.questions.approvedCommands;
    this.#approvedCommands.clear();
    this.rules = new RuleBook(options);
    this.#asker = new Asker(options);
  }

  get policy(): Policy {
    return this.rules.policy;
  }

  /** The model's own questions wait in the same queue as approvals. */
  inquire(callId: string, questions: Question[]): Promise<Pick<Answer, 'answers' | 'message'>> {
    const target = questions.map(({ question }) => question).join('\n');
    const about = {
      callId,
      tool: 'ask_user_question',
      action: 'read',
      target,
      reason: 'The model has a question.',
    } as const;
    return this.#inQueue(
      async () => (await this.#asker.ask({ id: newId(), ...about, rules: [], questions })).answer ?? {},
    );
  }

  /**
   * Whether content from a repository may run. Only the owner decides that, in every mode, and a yes is kept. With
   * nobody to ask, the answer is no and the turn goes on.
   */
  consent(callId: string, consent: Consent, reason: string): Promise<boolean> {
    const { orcaHome } = this.options.policy;
    return this.#inQueue(async () => {
      if (hasConsent(orcaHome, consent)) return true;
      if (this.options.onUnanswerable) return false;
      const about = {
        tool: 'consent',
        action: 'shell',
        panel: 'content',
        rules: [],
      } satisfies Partial<Approval>;
      const { subject: target, content: preview } = consent;
      const { denial } = await this.#asker.ask({ id: newId(), callId, ...about, target, preview, reason });
      if (!denial) giveConsent(orcaHome, consent);
      return !denial;
    });
  }

  async authorize(question: GateRequest): Promise<Authorization> {
    const restored =
      question.prove && this.#restored?.approval.callId === question.callId ? this.#restored : undefined;
    if (restored) this.#restored = undefined;
    if (restored?.denial) return { denial: restored.denial, decidedBy: restored.decidedBy };
    const effects = await question.effects();
    if (this.options.signal.aborted) this.#forgetOnce();
    const isNewCall = effects.some((effect) => effect.kind === 'command' && !effect.isRunning);
    if (isNewCall) this.#approvedCommands.clear();
    const settled = this.#settle(effects);
    const isSameCall =
      restored && !('denial' in settled) && isDeepStrictEqual(question.prove?.(effects), restored.proof);
    if (isSameCall && (await question.preview?.()) === restored.approval.preview)
      return this.#approve({ effects, decidedBy: restored.decidedBy });
    if (!('suggestions' in settled)) return settled;
    return this.#inQueue(() => this.#askUntilSettled(question, effects));
  }

  #inQueue<T>(ask: () => Promise<T>): Promise<T> {
    return this.options.questions.join(ask, this.options.signal);
  }

  /** Returns the rules that the answer added. The first answer wins. */
  answer(answer: Answer, actor: string): Rule[] {
    return this.#resolve(this.#asker.waiting, answer, actor);
  }

  #resolve(waiting: Waiting | undefined, answer: Answer, actor: string): Rule[] {
    const { id, decision, scope, message, answers, wholeTool } = answer;
    if (waiting?.approval.id !== id) throw new OrcaError(`Approval ${id} is no longer waiting.`, 'notFound');
    const { approval } = waiting;
    if (approval.questions && decision === 'allow' && !answers) {
      throw new OrcaError(
        'This is a question. Answer it in `orca attach`, or reply with `orca approvals deny ID TEXT`.',
      );
    }
    if (approval.panel === 'window' && (scope === 'project' || scope === 'everywhere'))
      throw new OrcaError('A window id does not last, so it can be allowed once or for the session.');
    const offered = wholeTool ? (approval.toolRules ?? []) : approval.rules;
    const isGrant = approval.tool === 'request_permissions';
    const rules =
      decision === 'allow' && (scope !== 'once' || isGrant) ? this.rules.remember(offered, scope) : [];
    this.options.record({ type: 'approval.resolved', id, decision, scope, rules, message, answers }, actor);
    waiting.resolve(answer, actor);
    if (decision === 'deny' && !message) this.options.onPlainDenial(approval);
    return rules;
  }

  /** For a question that an earlier daemon asked. A yes covers only the very call that was shown. */
  answerRestored(asked: Asked, answer: Answer, actor: string): Rule[] {
    const resolve = () => (this.#restored = { ...asked, denial: denialIn(answer), decidedBy: actor });
    return this.#resolve({ approval: asked.approval, resolve }, answer, actor);
  }

  #approve(result: Extract<Authorization, { effects: unknown }>): Authorization {
    for (const effect of result.effects)
      if (effect.kind === 'command' && !effect.isRunning)
        this.#approvedCommands.add(effect.readings[0] ?? '');
    return result;
  }

  #settle(effects: Effect[]): Authorization | Extract<Verdict, { decision: 'ask' }> {
    const verdict = decide(effects, this.policy);
    const { rule } = verdict;
    const decidedBy = rule ? describeRule(rule) : `mode ${this.policy.mode}`;
    if (verdict.decision === 'allow') return { effects, decidedBy, isExact: isExact(rule) };
    if (verdict.decision === 'deny') return { denial: `Denied: ${verdict.reason}`, decidedBy };
    const [only, another] = effects;
    if (only?.kind === 'network') return this.#networkAnswers.get(JSON.stringify(effects)) ?? verdict;
    const wasJustApproved =
      only?.kind === 'command' &&
      only.isRunning &&
      !another &&
      this.#approvedCommands.has(only.readings[0] ?? '');
    return wasJustApproved ? { effects, decidedBy: 'the approval of its command line' } : verdict;
  }

  async #askUntilSettled(question: GateRequest, first: Effect[]): Promise<Authorization> {
    for (let effects = first; ; ) {
      const verdict = this.#settle(effects);
      if (!('suggestions' in verdict)) return verdict;
      const { callId, tool, mask = String } = question;
      const action = actionOf(question, effects);
      const { target = question.target, panel } = verdict;
      const reason = mask(verdict.reason);
      const { offersNoRules } = this.options;
      const isOffered =
        !offersNoRules && verdict.suggestions.every(({ pattern = '' }) => mask(pattern) === pattern);
      const rules = isOffered ? verdict.suggestions : [];
      const id = newId();
      const toolRules = offersNoRules ? undefined : (verdict.wider ?? this.rules.toolRules(effects, rules));
      const approval = {
        id,
        callId,
        tool,
        action,
        target,
        reason,
        preview: await question.preview?.(),
        rules,
        toolRules,
        panel,
      };
      const { denial, decidedBy } = await this.#asker.ask(
        approval,
        question.signal,
        question.prove?.(effects),
      );
      const result = denial ? { denial, decidedBy } : { effects, decidedBy };
      if (action === 'network') this.#networkAnswers.set(JSON.stringify(effects), result);
      if (denial) return result;
      // An approval covers only what was shown, and a symlink may have moved while it waited.
      const shown = effects;
      effects = await question.effects();
      // Nor does it lift a denial that came meanwhile, as with a change to plan mode.
      if (isDeepStrictEqual(effects, shown) && !('denial' in this.#settle(effects)))
        return this.#approve({ effects, decidedBy });
    }
  }

  /** A background command may outlive the turn, and what was allowed once does not. */
  #forgetOnce(): void {
    this.#networkAnswers.clear();
    this.#approvedCommands.clear();
    this.rules.forgetOnce();
  }
}

/** A tool that uses the network can also ask about something else, as a browser does about a file or a click. */
function actionOf({ action }: GateRequest, effects: Effect[]): Approval['action'] {
  if (action !== 'network' || effects.some(({ kind }) => kind === 'network')) return action;
  return effects.some((effect) => 'changes' in effect && effect.changes) ? 'write' : 'read';
}
