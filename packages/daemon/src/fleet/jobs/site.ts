// Where a job's attempts run: its worktrees, with their setup, verifier and removal.
import { join } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import { worktreeAt, worktreeFolder } from '../../config/worktree-records.ts';
import { type LifecycleRequest, remove, setUp } from '../../sessions/worktrees/lifecycle.ts';
import { runScriptSession } from '../../sessions/worktrees/script.ts';
import { folderIn } from '../../workspace/root.ts';
import type { Worktrees } from '../../workspace/worktrees/worktrees.ts';
import { commandIn, openProject } from '../project.ts';
import { standIn } from '../unattended.ts';
import type { Board } from './board.ts';
import { Branches } from './branches.ts';
import { checkName, type Job } from './job.ts';

const KEPT_OUTPUT = 4000;

export class Site {
  readonly branches: Branches;
  readonly worktrees: Worktrees;

  private constructor(
    private readonly job: Job,
    private readonly request: Omit<LifecycleRequest, 'name'>,
    readonly costLimit: number | null,
  ) {
    this.worktrees = request.worktrees;
    this.branches = new Branches(this.worktrees, job);
  }

  static async open(board: Board, job: Job, signal?: AbortSignal): Promise<Site> {
    const [lender] = board.lendersOf(job);
    const terminal = standIn(job.terminal, lender);
    const { settings, worktrees } = await openProject(terminal, board.services, { needsSandbox: true });
    const request: Omit<LifecycleRequest, 'name'> = {
      ...terminal,
      sessions: board.services.sessions,
      worktrees,
      rules: settings.rules,
      approvals: 'wait',
      actor: `job:${job.id}`,
      signal,
      follow: () => ({ onEvent() {} }),
    };
    return new Site(job, request, settings.limits.costUsd);
  }

  /** The folder of a worktree that matches the one that the job was added in. */
  folderIn(name: string): string {
    return folderIn(this.worktrees.get(name).path, this.job.folder);
  }

  /** Resolves with why it failed, if it did. */
  async setUp(name: string): Promise<string | undefined> {
    if (!this.job.setup || this.worktrees.get(name).isSetUp) return undefined;
    let output = '';
    const follow = () => ({
      onEvent() {},
      onDelta({ text }: { text: string }) {
        output = (output + text).slice(-KEPT_OUTPUT);
      },
    });
    const { status, message } = await setUp({ ...this.request, name, follow }, false).catch((error) => {
      // A worker may have broken orca.yaml, and the next one can mend it.
      if (error instanceof OrcaError) return { status: 'failed', message: error.message };
      throw error;
    });
    if (status === 'needs_consent')
      throw new OrcaError(`Its setup needs your approval: run \`orca worktree setup ${name}\`.`);
    return this.#blame(message && `${message}\n${output}`);
  }

  /** Runs the verifier in a new checkout of `commit`, so that it sees nothing but what would be merged. */
  async verify(name: string, commit: string, verifier: string): Promise<string | undefined> {
    await this.drop(name);
    const worktree = await this.worktrees.create(name, { base: commit });
    const problem = await this.setUp(name);
    const script = commandIn(this.folderIn(name), verifier);
    const failure =
      !problem &&
      (await runScriptSession(this.request.sessions, worktree, { kind: 'verifier', script }, this.request));
    await this.drop(name);
    if (!failure) return problem;
    return this.#blame(
      `The verifier \`${verifier}\` failed in a clean checkout. ${failure.cause}\n${failure.output}`,
    );
  }

  /** Removes a worktree that holds nobody's work. */
  async drop(name: string): Promise<void> {
    if (this.#hasRecord(name)) await this.worktrees.remove(name, { force: true });
  }

  /** Removes the worktrees of all attempts. Resolves with why some were kept. */
  async clear(force = false): Promise<string[]> {
    const kept: string[] = [];
    for (const attempt of this.job.attempts) {
      const name = attempt.worktree;
      await this.drop(checkName(attempt));
      if (!this.#hasRecord(name)) continue;
      await remove({ ...this.request, name }, { force, archive: this.job.setup }).then(
        ({ consent }) => consent && kept.push(`Its archive script needs approval: orca worktree rm ${name}`),
        (error: Error) => kept.push(error.message),
      );
    }
    return kept;
  }

  /** Also true of one that a crash has left half made or half removed. */
  #hasRecord(name: string): boolean {
    const { home } = this.worktrees.place.sandboxes;
    return !!worktreeAt(home, join(worktreeFolder(home, this.job.project), name));
  }

  /** A script that was stopped says nothing about the work. */
  #blame(problem: string | undefined): string | undefined {
    this.request.signal?.throwIfAborted();
    return problem?.trim().toWellFormed();
  }
}
