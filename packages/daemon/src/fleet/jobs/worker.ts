// The session that does an attempt's work: starts it, or takes it up after a restart, and sees it to its end.
import { setTimeout as pause } from 'node:timers/promises';
import type { Outcome, SessionEvent } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { tail } from '@orca/protocol/text';
import type { SessionLog } from '../../sessions/log.ts';
import type { Session } from '../../sessions/session.ts';
import type { Terminal } from '../../sessions/setup.ts';
import { reviveTerminal, standIn, startUnattended } from '../unattended.ts';
import type { Board } from './board.ts';
import { briefing, GO_ON } from './briefing.ts';
import { type Attempt, type Job, titleOf } from './job.ts';
import type { Site } from './site.ts';

const MAX_SUMMARY = 4000;
const BUSY_POLL_MS = 20;

/** Throws if the job has to wait for a key. */
export async function workerTerminal(board: Board, job: Job): Promise<Terminal> {
  const lenders = board.lendersOf(job);
  if (job.agent) {
    const lender = lenders.find(({ caller }) => job.variables.every((name) => caller.env[name]));
    if (lender || job.variables.length === 0) return standIn(job.terminal, lender);
    throw new OrcaError(`It needs a terminal in which ${job.variables.join(' and ')} is set.`);
  }
  const terminal = await reviveTerminal(job.terminal, [...lenders, undefined], board.services);
  if ('waiting' in terminal) throw new OrcaError(terminal.waiting);
  return terminal;
}

/** What every step of one attempt works with. */
export interface AttemptContext {
  board: Board;
  site: Site;
  job: Job;
  attempt: Attempt;
  signal: AbortSignal;
}

export class Worker {
  /** What may explain a failure: a hosted agent's last screen, or the verifier's last output. */
  evidence?: string;

  constructor(private readonly context: AttemptContext) {}

  /** Undefined if it has ended on a question. A worker that finished before a restart is not run again. */
  async run(setupProblem?: string): Promise<Outcome | undefined> {
    const { job, attempt } = this.context;
    let outcome = await this.#end();
    if (outcome?.status === 'cancelled' && !attempt.report) outcome = undefined;
    while (!job.question && (!outcome || attempt.reply)) {
      const exhausted = this.#exhaustion();
      if (exhausted) return exhausted;
      await this.#start(setupProblem);
      outcome = await this.#end();
    }
    if (job.question) return undefined;
    // Its own limit was only what was left of the job's.
    return (outcome?.status === 'budget_exhausted' && this.#exhaustion()) || outcome;
  }

  #exhaustion(): Outcome | undefined {
    const { board, site, job } = this.context;
    const { costLimit: value } = site;
    const isSpent = !!value && board.spentBy(job) >= value;
    return isSpent ? { status: 'budget_exhausted', limit: 'costUsd', value } : undefined;
  }

  /** Jobs that share a cost limit spend side by side, so it is checked at each step. */
  #note(session: Session, event: SessionEvent): void {
    const { board, job, attempt } = this.context;
    attempt.costUsd = session.log.view.usage.costUsd ?? attempt.costUsd;
    const exhausted = event.type === 'step.started' && this.#exhaustion();
    if (exhausted) session.turn?.stop(exhausted);
    if (job.hasOutsideText || !('sources' in event && event.sources?.length)) return;
    job.hasOutsideText = true;
    queueMicrotask(() => session.tolerating(() => board.save(job)));
  }

  async #start(setupProblem?: string): Promise<void> {
    const { board, site, job, attempt, signal } = this.context;
    const { caller, overrides } = await workerTerminal(board, job);
    const terminal = {
      caller: { ...caller, cwd: site.folderIn(attempt.worktree) },
      overrides: { ...overrides, grants: [...(overrides.grants ?? []), 'job', 'mail'] },
    };
    const { reply } = attempt;
    const prompt = briefing(job, attempt, board.dependenciesOf(job), setupProblem);
    signal.throwIfAborted();
    const { session } = await (job.agent
      ? this.#startHosted(terminal, prompt)
      : this.#startOwn(terminal, prompt));
    Object.assign(attempt, { session: session.id, report: undefined, summary: undefined });
    if (attempt.reply === reply) attempt.reply = undefined;
    board.save(job);
  }

  /** It has no conversation to go on with, so it is briefed afresh each time. */
  async #startHosted(terminal: Terminal, prompt: string) {
    const { startHosted } = await import('../hosted/start.ts');
    const { board, job } = this.context;
    const { agent } = job;
    const params = { ...terminal, agent, prompt, title: `${agent}: ${titleOf(job)}`, headless: true };
    return startHosted(board.services, params, `job:${job.id}`);
  }

  #startOwn({ caller, overrides }: Terminal, prompt: string) {
    const { board, site, job, attempt } = this.context;
    const session = this.#log()?.view.id;
    // The cost limit is the job's, and not each attempt's.
    const spent = board.spentBy(job);
    const left = spent > 0 && site.costLimit && { costUsd: Math.max(site.costLimit - spent, Number.EPSILON) };
    const params = {
      ...(session ? { prompt: attempt.reply ?? GO_ON, from: { session } } : { prompt }),
      caller,
      overrides: { ...overrides, limits: { ...overrides.limits, ...left } },
      // In full-auto it would run unconfined.
      verifier: overrides.mode === 'full-auto' ? undefined : job.verifier,
    };
    return startUnattended(board.services.sessions, params, `job:${job.id}`);
  }

  /** The user may have deleted the session. */
  #log(): SessionLog | undefined {
    const { sessions, store } = this.context.board.services;
    const { session } = this.context.attempt;
    return session && store.sessions.withPrefix(session).length > 0 ? sessions.find({ session }) : undefined;
  }

  /** How its latest turn ended, once nothing of it is at work. */
  async #end(): Promise<Outcome | undefined> {
    const { board, job, attempt, signal } = this.context;
    const log = this.#log();
    if (!log) return undefined;
    const session = board.services.sessions.inUse(log);
    if (session) await this.#outlast(session);
    const { outcome, usage, lastSeq } = log.view;
    attempt.costUsd = usage.costUsd ?? attempt.costUsd;
    signal.throwIfAborted();
    const latest = log.page(Math.max(0, lastSeq - 20));
    const ended = latest.findLast((event) => event.type === 'turn.ended');
    attempt.summary ??= tail(ended?.answer?.trim() ?? '', MAX_SUMMARY) || undefined;
    const checked = latest.findLast((event) => event.type === 'verification.completed');
    this.evidence = job.agent ? attempt.summary : checked && tail(checked.output, MAX_SUMMARY);
    return outcome ?? { status: 'cancelled', by: 'system', message: 'Its end was not recorded.' };
  }

  /** A turn that an earlier daemon left at an approval goes on when that is answered. */
  async #outlast(session: Session): Promise<void> {
    const { signal } = this.context;
    // When the daemon stops, it ends the session itself, and keeps an approval open if it can.
    const stop = () => signal.reason.by === 'user' && session.cancel(signal.reason);
    let wake = () => {};
    const onEvent = (event: SessionEvent) => {
      this.#note(session, event);
      wake();
    };
    const unfollow = session.follow({ onEvent });
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    while (session.busy || session.isSuspended) {
      if (session.turn) await session.turnEnded;
      else if (session.busy) await pause(BUSY_POLL_MS);
      else await new Promise<void>((resolve) => (wake = resolve));
    }
    signal.removeEventListener('abort', stop);
    await session.tasks.stopAll().finally(unfollow);
  }
}
