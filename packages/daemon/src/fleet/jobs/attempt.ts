// One attempt, from its worktree to its merge. Any step can be repeated after a crash, and none that is stored is.
import { randomBytes } from 'node:crypto';
import type { Outcome } from '@orca/protocol';
import { messageOf } from '@orca/protocol/errors';
import { jobSettings } from '../../config/jobs.ts';
import { problemOf } from '../../tasks/child.ts';
import type { Board } from './board.ts';
import { checkName, type Job, openAttempt } from './job.ts';
import { Site } from './site.ts';
import { type AttemptContext, Worker, workerTerminal } from './worker.ts';

/** A conflict is no fault of the worker's, and means that another job got through. */
const MAX_CONFLICTS = 10;

/** Throws if the job cannot go on until the user acts. The attempt then stays open. */
export async function runAttempt(board: Board, job: Job, signal: AbortSignal): Promise<void> {
  const site = await Site.open(board, job, signal);
  let attempt = openAttempt(job);
  if (!attempt) {
    await workerTerminal(board, job);
    signal.throwIfAborted();
    const worktree = `job-${job.id}-${job.attempts.length + 1}-${randomBytes(2).toString('hex')}`;
    attempt = { worktree, startedAt: Date.now(), costUsd: 0 };
    job.attempts.push(attempt);
    board.save(job);
  }
  await new AttemptRun({ board, site, job, attempt, signal }).run();
}

/** Cancels a job that nothing is running, unless its merge went through just before a crash. */
export async function abandon(board: Board, job: Job, reason: string): Promise<void> {
  const attempt = openAttempt(job);
  if (job.end) return;
  const isMerged = attempt?.verified && (await (await Site.open(board, job)).branches.has(attempt));
  if (attempt) Object.assign(attempt, isMerged ? { outcome: 'merged' } : { outcome: 'cancelled', reason });
  job.question = undefined;
  job.end =
    isMerged && attempt.verified
      ? { state: 'completed', commit: attempt.verified }
      : { state: 'cancelled', reason };
  board.save(job);
}

class AttemptRun {
  constructor(private readonly context: AttemptContext) {}

  async run(): Promise<void> {
    const { board, site, job, attempt } = this.context;
    if (attempt.verified && (await site.branches.has(attempt))) return this.#complete(attempt.verified);
    if (attempt.start && !site.worktrees.find(attempt.worktree))
      return this.#end('failed', 'Its worktree was removed.');
    if (!attempt.commit) await this.#work();
    const { commit } = attempt;
    if (!commit) return;
    this.#enter('Waiting to merge.');
    // One at a time, so that a verified merge is not outdated by another job's.
    const merged = await this.#inQueue(() => this.#merge(commit));
    if (merged) await this.#complete(merged);
    else board.save(job);
  }

  async #work(): Promise<void> {
    const { board, site, job, attempt } = this.context;
    let setupProblem: string | undefined;
    if (!attempt.session) {
      this.#enter('Setting up.');
      await this.#prepare();
      setupProblem = await site.setUp(attempt.worktree);
      // If an earlier attempt broke the setup, this one may mend it.
      if (setupProblem && !attempt.carriesWork) return this.#end('failed', setupProblem);
    }
    this.#enter('Working.');
    const worker = new Worker(this.context);
    const outcome = await worker.run(setupProblem);
    if (!outcome) return board.save(job);
    if (attempt.report === 'failed') return this.#end('failed', `The worker gave up: ${attempt.summary}`);
    if (!attempt.report && outcome.status !== 'success') return this.#fail(outcome, worker.evidence);

    let commit: string;
    try {
      commit = await site.branches.commit(attempt);
    } catch (error) {
      return this.#end('failed', messageOf(error));
    }
    if (commit === attempt.start && !attempt.report && !(attempt.carriesWork && attempt.summary))
      return this.#end(
        'failed',
        `The worker ended without changing anything.\n${attempt.summary ?? ''}`.trim(),
      );
    const unresolved = await site.branches.unresolved(commit, attempt.conflicts?.paths);
    if (unresolved.length > 0)
      return this.#end('failed', `Conflict markers are left in ${unresolved.join(', ')}.`);
    attempt.commit = commit;
    board.save(job);
  }

  /** The worktree has the target, the user's commits, the dependencies and the last attempt's work. */
  async #prepare(): Promise<void> {
    const { board, site, job, attempt } = this.context;
    const { worktrees, branches } = site;
    await branches.tip();
    const worktree = await worktrees.create(attempt.worktree, { base: job.into, reuse: true });
    if (!attempt.start) {
      const last = job.attempts.findLast((it) => it.session && worktrees.find(it.worktree));
      const left = last && (await branches.leftBy(last));
      const carried = last && left && (left !== last.start || last.carriesWork) ? [left] : [];
      const merged = board
        .dependenciesOf(job)
        .flatMap(({ end }) => (end?.state === 'completed' ? end.commit : []));
      const { commit, paths, parents } = await branches.combine(worktree, worktree.start, [
        ...(job.isIntoNamed ? [] : [job.base]),
        ...merged,
        ...carried,
      ]);
      const open = new Set([...paths, ...(await branches.unresolved(commit, last?.conflicts?.paths))]);
      attempt.conflicts = open.size > 0 ? { paths: [...open], parents } : undefined;
      attempt.carriesWork = carried.length > 0;
      attempt.start = commit;
      board.save(job);
    }
    await branches.checkOut(worktree, attempt.start);
  }

  /** Resolves with the target's new commit, which is the very one that the verifier passed. */
  async #merge(work: string): Promise<string | undefined> {
    const { board, site, job, attempt, signal } = this.context;
    const worktree = site.worktrees.get(attempt.worktree);
    for (;;) {
      this.#enter(job.verifier ? 'Verifying.' : 'Merging.');
      const tip = await site.branches.tip();
      const { commit, paths } = await site.branches.combine(worktree, tip, [work]);
      if (paths.length > 0)
        return void this.#end(
          'conflict',
          `It conflicts with ${job.into} in ${paths.slice(0, 20).join(', ')}.`,
        );
      const problem = job.verifier && (await site.verify(checkName(attempt), commit, job.verifier));
      if (problem) return void this.#end('failed', problem);
      signal.throwIfAborted();
      attempt.verified = commit;
      board.save(job);
      if (await site.branches.merge(worktree, tip, commit)) return commit;
    }
  }

  /** A job that is stopped while it waits leaves the queue at once. */
  #inQueue<T>(work: () => Promise<T>): Promise<T> {
    const { board, job, signal } = this.context;
    return new Promise((resolve, reject) => {
      const leave = () => reject(signal.reason);
      signal.addEventListener('abort', leave);
      const run = () => {
        signal.removeEventListener('abort', leave);
        return work();
      };
      board.services.sandboxes
        .exclusively(`jobs of ${job.project} into ${job.into}`, run)
        .then(resolve, reject);
    });
  }

  async #complete(commit: string): Promise<void> {
    const { board, site, job, attempt } = this.context;
    board.phases.set(job, 'Cleaning up.');
    await site.clear().catch(board.services.reportBug);
    attempt.outcome = 'merged';
    job.end = { state: 'completed', commit };
    board.save(job);
  }

  /** Another attempt would get around a limit, or around the user. */
  #fail(outcome: Outcome, evidence?: string): void {
    const isStopped = outcome.status === 'cancelled' && outcome.by === 'user';
    const reason = [problemOf({ outcome }), evidence].filter(Boolean).join('\n');
    this.#end(isStopped ? 'cancelled' : 'failed', reason, isStopped || outcome.status === 'budget_exhausted');
  }

  #end(outcome: 'failed' | 'conflict' | 'cancelled', reason: string, isFinal = false): void {
    const { board, job, attempt } = this.context;
    Object.assign(attempt, { outcome, reason });
    const alike = job.attempts.slice(job.forgiven).filter((it) => it.outcome === outcome);
    const limit = outcome === 'conflict' ? MAX_CONFLICTS : jobSettings(board.services.home).maxAttempts;
    const state = outcome === 'cancelled' ? outcome : 'failed';
    if (isFinal || alike.length >= limit) job.end = { state, reason: reason.split('\n', 1).join() };
    board.save(job);
  }

  #enter(phase: string): void {
    const { board, job, signal } = this.context;
    signal.throwIfAborted();
    board.phases.set(job, phase);
    board.changed();
  }
}
