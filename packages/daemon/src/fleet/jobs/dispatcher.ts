// Decides which jobs run, and stops them.

import { rmSync } from 'node:fs';
import type { Outcome } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { homePaths } from '@orca/protocol/home';
import { jobSettings } from '../../config/jobs.ts';
import { bySystem } from '../../sessions/recovery.ts';
import type { Terminal } from '../../sessions/setup.ts';
import { createPace } from '../../store/pace.ts';
import { tellUser } from '../project.ts';
import { standIn } from '../unattended.ts';
import { abandon, runAttempt } from './attempt.ts';
import { Board, type JobServices } from './board.ts';
import { type Job, openAttempt } from './job.ts';

/** The client that started this daemon may be about to lend its environment, which is better than none. */
const LENDER_PATIENCE_MS = 1000;

export class Dispatcher {
  readonly board: Board;
  readonly #runs = new Map<Job, { stopper: AbortController; ended: Promise<void> }>();
  /** Those that are being cancelled or removed. */
  readonly #withheld = new Set<Job>();
  #awaitsLenders = true;
  #isClosed = false;
  #lendings = 0;

  constructor(services: JobServices) {
    this.board = new Board(services);
    setTimeout(() => {
      this.#awaitsLenders = false;
      this.dispatch();
    }, LENDER_PATIENCE_MS);
  }

  get isWorking(): boolean {
    return this.#runs.size > 0 || (this.#awaitsLenders && this.hasOpenJobs);
  }

  /** Whether any job could still run with no `retry`. */
  get hasOpenJobs(): boolean {
    return this.board.all.some((job) => this.#canRun(job) || (!job.end && job.question));
  }

  /** Starts what can be started. Attempts that were cut short go first. */
  dispatch(): void {
    const { board } = this;
    if (this.#isClosed || board.isHalted) return;
    const { maxRunning } = jobSettings(board.services.home);
    const ready = board.all.filter(
      (job) =>
        this.#canRun(job) &&
        ![this.#runs, this.#withheld, board.holds].some((it) => it.has(job)) &&
        (!this.#awaitsLenders || board.lendersOf(job).length > 0),
    );
    for (const job of [...new Set([...ready.filter(openAttempt), ...ready])]) {
      if (this.#runs.size >= maxRunning) return;
      const { batch } = job;
      const others = [...this.#runs.keys()].filter((it) => it.batch?.id === batch?.id);
      if (!batch || others.length < batch.parallel) this.#start(job);
    }
  }

  /** The project's jobs may use this terminal's key and variables, and those that were held try again. */
  lend(project: string, terminal: Terminal): void {
    const { terminals, holds } = this.board;
    terminals.set(project, terminal);
    this.#lendings++;
    for (const job of holds.keys()) if (job.project === project) holds.delete(job);
    this.dispatch();
  }

  resume(project: string, terminal: Terminal): void {
    rmSync(homePaths(this.board.services.home).jobsHalted, { force: true });
    this.lend(project, terminal);
    this.board.changed();
  }

  /** Stops what runs. The attempts stay open, and go on when dispatch does. */
  async interrupt(outcome: Outcome): Promise<void> {
    const runs = [...this.#runs.values()];
    for (const { stopper } of runs) stopper.abort(outcome);
    this.board.changed();
    await Promise.all(runs.map(({ ended }) => ended));
  }

  close(): void {
    this.#isClosed = true;
    void this.interrupt(bySystem('The daemon was stopped.'));
  }

  cancel(jobs: Job[], message: string): Promise<void> {
    const outcome = { status: 'cancelled', by: 'user', message } as const;
    return this.withholding(jobs, async () => {
      for (const job of jobs) this.#runs.get(job)?.stopper.abort(outcome);
      const pace = createPace();
      for (const job of jobs) {
        await pace();
        await this.#runs.get(job)?.ended;
        await Promise.all(this.board.sessionsOf(job).map((session) => session.stop(outcome)));
        await abandon(this.board, job, message);
      }
    });
  }

  /** None of `jobs` is started while `work` runs. */
  async withholding<T>(jobs: Job[], work: () => Promise<T>): Promise<T> {
    for (const job of jobs) this.#withheld.add(job);
    return work().finally(() => {
      for (const job of jobs) this.#withheld.delete(job);
      this.dispatch();
    });
  }

  #canRun(job: Job): boolean {
    return (
      !job.end &&
      !job.question &&
      this.board.dependenciesOf(job).every(({ end }) => end?.state === 'completed')
    );
  }

  #start(job: Job): void {
    const { board } = this;
    const [stopper, lendings] = [new AbortController(), this.#lendings];
    board.phases.set(job, 'Starting.');
    const [lender] = board.lendersOf(job);
    const ended = runAttempt(board, job, stopper.signal)
      .catch((error) => {
        // What it lacked may have been lent in the meantime.
        if (stopper.signal.aborted || lendings !== this.#lendings) return;
        if (!(error instanceof OrcaError)) board.services.reportBug(error);
        board.holds.set(job, messageOf(error));
      })
      .finally(() => {
        this.#runs.delete(job);
        board.phases.delete(job);
        this.dispatch();
        board.changed();
        if (!stopper.signal.aborted) this.#tell(job, lender);
      });
    this.#runs.set(job, { stopper, ended });
  }

  /** Its worker may have ended well, or never begun. */
  #tell(job: Job, lender?: Terminal): void {
    const { holds, services } = this.board;
    const failure = job.end?.state === 'failed' ? job.end.reason : undefined;
    const message = failure ?? job.question ?? holds.get(job);
    if (!message) return;
    const session = job.attempts.at(-1)?.session;
    const news = { kind: failure ? 'failed' : 'blocked', message, title: `Job ${job.id}`, session };
    tellUser(standIn(job.terminal, lender), services.home, news).catch(services.reportBug);
  }
}
