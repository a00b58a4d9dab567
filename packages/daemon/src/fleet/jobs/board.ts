// Every job, and what is known of each only while this daemon runs.
import { existsSync } from 'node:fs';
import type { JobDetails, JobSummary } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { homePaths } from '@orca/protocol/home';
import { worktreeFolder } from '../../config/worktree-records.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import type { Terminal } from '../../sessions/setup.ts';
import type { GiveWay } from '../../store/pace.ts';
import type { Store } from '../../store/store.ts';
import { addressOf, checkName, costOf, isGivenUp, type Job, openAttempt, stateOf, titleOf } from './job.ts';

export interface JobServices {
  home: string;
  store: Store;
  sessions: Sessions;
  sandboxes: Sandboxes;
  giveWay: GiveWay;
  reportBug(error: unknown): void;
}

export class Board {
  /** The terminal that added a job, and the latest that resumed or waited in a project. */
  readonly terminals = new Map<Job | string, Terminal>();
  /** Why a job cannot go on until the user acts. */
  readonly holds = new Map<Job, string>();
  /** What a job that runs is doing. */
  readonly phases = new Map<Job, string>();
  readonly watchers = new Set<() => void>();
  readonly #projects = new Map<string, Map<string, Job>>();

  constructor(readonly services: JobServices) {
    for (const job of services.store.jobs.all<Job>()) this.of(job.project).set(job.id, job);
  }

  get isHalted(): boolean {
    return existsSync(homePaths(this.services.home).jobsHalted);
  }

  get all(): Job[] {
    return [...this.#projects.values()].flatMap((jobs) => [...jobs.values()]);
  }

  /** A job comes after those that it depends on. */
  of(project: string): Map<string, Job> {
    const jobs = this.#projects.get(project) ?? new Map();
    this.#projects.set(project, jobs);
    return jobs;
  }

  get(project: string, id: string): Job {
    const job = this.of(project).get(id.toLowerCase());
    if (job) return job;
    throw new OrcaError(`There is no job "${id}" in ${project}. \`orca job list\` shows them.`, 'notFound');
  }

  /** No ids mean all. */
  select(project: string, ids: string[]): Job[] {
    const chosen = new Set(ids.map((id) => this.get(project, id)));
    return [...this.of(project).values()].filter((job) => ids.length === 0 || chosen.has(job));
  }

  dependenciesOf({ project, after }: Job): Job[] {
    return after.map((id) => this.get(project, id));
  }

  lendersOf(job: Job): Terminal[] {
    return [job, job.project].flatMap((key) => this.terminals.get(key) ?? []);
  }

  /** What counts toward its cost limit. */
  spentBy({ project, purse }: Job): number {
    const sharers = [...this.of(project).values()].filter((it) => it.purse === purse);
    return costOf(sharers.flatMap(({ attempts, forgiven }) => attempts.slice(forgiven)));
  }

  save(...jobs: Job[]): void {
    this.services.store.jobs.save(jobs);
    for (const job of jobs) {
      this.of(job.project).set(job.id, job);
      if (job.end) for (const map of [this.terminals, this.holds]) map.delete(job);
    }
    this.changed();
  }

  remove(project: string, jobs: Job[]): void {
    const ids = new Set(jobs.map(({ id }) => id));
    const dependants = [...this.of(project).values()].filter(({ after }) => after.some((id) => ids.has(id)));
    for (const it of dependants) it.after = it.after.filter((id) => !ids.has(id));
    this.save(...dependants);
    for (const job of jobs) {
      this.services.store.jobs.remove(job);
      this.services.store.mail.forget(addressOf(job));
      this.of(project).delete(job.id);
      for (const map of [this.terminals, this.holds]) map.delete(job);
    }
  }

  changed(): void {
    for (const watcher of this.watchers) watcher();
  }

  summaries(project: string, ids: string[] = []): JobSummary[] {
    const { isHalted } = this;
    const all = new Map<string, JobSummary>();
    for (const job of this.of(project).values()) {
      const dependencies = job.after.flatMap((id) => all.get(id) ?? []);
      all.set(job.id, this.#summarise(job, dependencies, isHalted));
    }
    return this.select(project, ids).flatMap(({ id }) => all.get(id) ?? []);
  }

  details(job: Job): JobDetails {
    const { prompt, verifier, agent } = job;
    const attempts = job.attempts.map(
      ({ start, conflicts, carriesWork, report, reply, verified, ...shown }) => shown,
    );
    const [summary] = this.summaries(job.project, [job.id]) as [JobSummary];
    return { ...summary, prompt, verifier, agent, attempts };
  }

  #summarise(job: Job, dependencies: JobSummary[], isHalted: boolean): JobSummary {
    const { id, after, parent, into, question, end, attempts } = job;
    const state = stateOf(
      job,
      dependencies.map((it) => it.state),
    );
    const awaited = dependencies.filter((it) => it.state !== 'completed');
    const obstacle = awaited.find((it) => isGivenUp(it.state) || it.isStuck);
    const hold = isHalted ? 'Dispatch is halted.' : this.holds.get(job);
    const trouble =
      (question && `It asks: ${question}`) ||
      (obstacle?.state === 'failed' && `Job ${obstacle.id} has failed.`) ||
      (obstacle?.state === 'cancelled' && `Job ${obstacle.id} was cancelled.`) ||
      (hold && `${hold} To go on: orca job resume`) ||
      (obstacle && `Job ${obstacle.id} cannot go on.`);
    const progress =
      this.phases.get(job) ??
      (awaited.length > 0 ? `After ${awaited.map((it) => it.id).join(', ')}.` : 'Waiting for its turn.');
    const ending = end && (end.state === 'completed' ? `Merged into ${into}.` : end.reason);
    return {
      id,
      title: titleOf(job),
      state,
      detail: ending ?? (trouble || progress),
      isStuck: !end && !!trouble,
      after,
      parent,
      into,
      commit: end?.state === 'completed' ? end.commit : undefined,
      question,
      tries: attempts.length,
      costUsd: costOf(attempts),
      approvals: this.sessionsOf(job).flatMap(({ log }) => log.view.approvals),
    };
  }

  /** The worker and the scripts that are in the worktrees of its open attempt. */
  sessionsOf(job: Job) {
    const attempt = openAttempt(job);
    if (!attempt) return [];
    const folder = worktreeFolder(this.services.home, job.project);
    const paths = [attempt.worktree, checkName(attempt)].map((name) => `${folder}/${name}`);
    return this.services.sessions.loaded.filter(
      ({ log: { view } }) => !view.parent && paths.includes(view.workspace),
    );
  }
}
