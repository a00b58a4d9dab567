// What the owner's terminals can do with jobs, besides looking.
import { hash, randomUUID } from 'node:crypto';
import { relative } from 'node:path';
import { setImmediate as nextTick, setTimeout as pause } from 'node:timers/promises';
import type { ParsedParams, Result } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { attachment } from '@orca/protocol/quoted-issue';
import { giveConsent, hasConsent } from '../../config/consents.ts';
import type { Settings } from '../../config/settings.ts';
import { worktreeAt } from '../../config/worktree-records.ts';
import { planSetup } from '../../sessions/worktrees/lifecycle.ts';
import { branchOf } from '../../workspace/worktrees/repository.ts';
import { argumentsFor, profileNamed } from '../hosted/profiles.ts';
import { openProject } from '../project.ts';
import { reviveTerminal, storeTerminal } from '../unattended.ts';
import { targetTip } from './branches.ts';
import type { Dispatcher } from './dispatcher.ts';
import { isGivenUp, type Job, openAttempt } from './job.ts';
import { Site } from './site.ts';
import { orderSpecs, readJobFile } from './specs.ts';

/** Every event of every session may be a change, so they are looked at in batches. */
const SETTLE_MS = 50;
const REMOVED_AT_ONCE = 100;
/** About how many characters a stored job has. */
const JOB_LENGTH = 2000;

export async function addJobs(
  dispatcher: Dispatcher,
  { caller, overrides, file, defaults, setup, parallel, ...request }: ParsedParams<'job/add'>,
): Promise<Result<'job/add'>> {
  const { board } = dispatcher;
  const { home, giveWay } = board.services;
  const terminal = { caller, overrides };
  const { place, worktrees, settings } = await openProject(terminal, board.services, { needsSandbox: true });
  const { primary: project } = worktrees;
  const { repository } = worktrees.place;
  const specs = [...request.jobs, ...(file ? await readJobFile(file) : [])].map((spec) => ({
    ...spec,
    after: [...(spec.after ?? []), ...(defaults.after ?? [])],
    verifier: spec.verifier ?? defaults.verifier,
    ...hosting(spec.agent ?? defaults.agent, settings, caller.env),
  }));
  const ordered = () => orderSpecs(specs, new Set(board.of(project).keys()));
  ordered();
  if (settings.mode === 'plan')
    throw new OrcaError('A job changes files, so it needs another --mode than plan.');

  const { gitDir } = worktreeAt(home, place.workspace) ?? repository.mainCheckout(project);
  const head = await repository.commitOf('HEAD', gitDir);
  if (!head) throw new OrcaError('This repository has no commit yet. Make one first.');
  const into = request.into ?? `orca-jobs/${branchOf(gitDir ?? '') ?? head.slice(0, 12)}`;
  if (into.startsWith('-') || (await repository.run(['check-ref-format', `refs/heads/${into}`])).code !== 0)
    throw new OrcaError(`${JSON.stringify(into)} cannot name a branch. Check --into.`);

  const stored = { ...(await storeTerminal(terminal, board.services)), cwd: project };
  const usable =
    specs.some(({ agent }) => !agent) &&
    (await reviveTerminal(stored, [terminal, undefined], board.services));
  if (usable && 'waiting' in usable) throw new OrcaError(`No job was added. ${usable.waiting}`, 'config');
  const consent = setup ? planSetup({ path: project, primary: project }).consent : undefined;
  if (consent?.content && !hasConsent(home, consent)) {
    if (request.approved !== consent.content) return { jobs: [], consent };
    giveConsent(home, consent);
  }

  await targetTip(worktrees, { into, base: head });
  const shared = {
    project,
    folder: relative(place.workspace, place.cwd),
    terminal: stored,
    base: head,
    into,
    isIntoNamed: !!request.into,
    setup,
    batch: parallel ? { id: randomUUID(), parallel } : undefined,
  };
  // Ordered again, since another client may have added jobs meanwhile.
  const jobs = ordered().map(
    (spec): Job => ({
      ...spec,
      ...shared,
      depth: 0,
      purse: randomUUID(),
      attempts: [],
      forgiven: 0,
      notes: [],
    }),
  );
  board.save(...jobs);
  for (const job of jobs) board.terminals.set(job, terminal);
  dispatcher.dispatch();
  await giveWay(jobs.length * JOB_LENGTH);
  const added = new Set(jobs.map(({ id }) => id));
  return { jobs: board.summaries(project).filter(({ id }) => added.has(id)) };
}

function hosting(agent: string | undefined, { hosted = {}, mode }: Settings, env: Record<string, string>) {
  if (!agent || agent.toLowerCase() === 'orca') return { agent: undefined, variables: [] };
  const profile = profileNamed(agent, hosted);
  if (mode === 'suggest')
    throw new OrcaError(`Orca cannot ask before ${profile.name}'s edits. Pass --mode auto-edit.`);
  // It throws if the agent needs a terminal.
  argumentsFor(profile, { prompt: 'any', headless: true });
  return { agent: profile.name, variables: profile.variables.filter((name) => env[name]) };
}

export async function waitForChange(
  { board }: Dispatcher,
  project: string,
  { ids, seen }: { ids: string[]; seen?: string },
  signal: AbortSignal,
): Promise<Result<'job/wait'>> {
  for (;;) {
    const jobs = board.summaries(project, ids);
    const digest = hash('sha256', JSON.stringify(jobs));
    if (digest !== seen || signal.aborted) return { jobs, seen: digest };
    let wake = () => {};
    const changed = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const unwatch = board.services.sessions.watch(wake);
    board.watchers.add(wake);
    signal.addEventListener('abort', wake);
    await changed;
    unwatch();
    board.watchers.delete(wake);
    signal.removeEventListener('abort', wake);
    await pause(SETTLE_MS);
  }
}

export function answerJob({ board }: Dispatcher, job: Job, answer: string): void {
  const attempt = openAttempt(job);
  if (!job.question || !attempt) throw new OrcaError(`Job ${job.id} has no open question.`);
  attempt.reply = `The user answers: ${answer}\n\n${attachment('your question', job.question)}`;
  job.notes.push(attempt.reply);
  job.question = undefined;
  board.save(job);
}

/** With no ids, every job that has failed, and none that was cancelled. Returns their ids. */
export function retryJobs({ board }: Dispatcher, project: string, ids: string[], note?: string): string[] {
  const chosen = board.select(project, ids);
  const failed = chosen.filter(({ end }) =>
    ids.length > 0 ? isGivenUp(end?.state) : end?.state === 'failed',
  );
  const other = ids.length > 0 && chosen.find((job) => !failed.includes(job));
  if (other)
    throw new OrcaError(`Job ${other.id} has neither failed nor been cancelled, so it cannot be retried.`);
  if (failed.length === 0)
    throw new OrcaError('No job has failed. To retry one that was cancelled, name it.');
  for (const job of failed) {
    Object.assign(job, { end: undefined, forgiven: job.attempts.length, purse: randomUUID() });
    if (note) job.notes.push(note);
  }
  board.save(...failed);
  return failed.map(({ id }) => id);
}

/** With no ids, the completed jobs that nothing waits for. */
export async function removeJobs(dispatcher: Dispatcher, project: string, ids: string[], force: boolean) {
  const { board } = dispatcher;
  const all = board.select(project, []);
  const named = new Set(ids.length > 0 ? board.select(project, ids) : []);
  const staying = all.filter((it) => it.end?.state !== 'completed' && !named.has(it));
  const waiters = new Map(staying.reverse().flatMap((it) => it.after.map((id) => [id, it] as const)));
  const jobs =
    ids.length > 0 ? [...named] : all.filter(({ id, end }) => end?.state === 'completed' && !waiters.has(id));
  for (const job of jobs) {
    const waiter = waiters.get(job.id);
    if (waiter) throw new OrcaError(`Job ${waiter.id} comes after ${job.id}. Remove both, or neither.`);
    if (openAttempt(job) || board.phases.has(job))
      throw new OrcaError(`Job ${job.id} is under way. Run \`orca job cancel ${job.id}\` first.`, 'busy');
  }
  await dispatcher.withholding(jobs, async () => {
    // All or none, so that the same command can be given again with --force.
    for (const job of jobs) {
      const kept = job.attempts.length > 0 ? await (await Site.open(board, job)).clear(force) : [];
      if (kept.length > 0)
        throw new OrcaError(`No job was removed, because of job ${job.id}. ${kept.join(' ')}`, 'busy');
    }
    for (const left = jobs.toReversed(); left.length > 0; await nextTick())
      board.remove(project, left.splice(0, REMOVED_AT_ONCE));
  });
  return jobs.map(({ id }) => id);
}
