import { resolve } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import { count } from '@orca/protocol/phrases';
import { workingFolder } from '../commands/arguments.ts';
import { withIssue } from '../commands/issue-flag.ts';
import { limitsOf } from '../commands/limit-flags.ts';
import { terminalOf } from '../commands/session-flags.ts';
import { callOnce } from '../connection/connect.ts';
import { readPrompt } from '../exec/prompt.ts';
import type { ExecFlags } from '../exec/request.ts';
import { EXIT } from '../exit-codes.ts';
import { requireConsent } from '../print/confirm.ts';
import { notice, report } from '../print/terminal.ts';
import type { ScriptFlags } from '../worktrees/scripted.ts';
import { describeJob, jobTable } from './describe.ts';
import { followJobs } from './wait.ts';

interface AddFlags extends ExecFlags, ScriptFlags {
  file?: string;
  id?: string;
  after?: string[];
  agent?: string;
  into?: string;
  parallel?: number;
  setup: boolean;
  wait?: boolean;
}

const NAME = 'job';

export async function add(words: string[], flags: AddFlags): Promise<void> {
  const { file, id, verifier, agent, into, parallel, setup } = flags;
  if (file && (words.length > 0 || id))
    throw new OrcaError('Give either a prompt or --file, which has its own ids.');
  const params = {
    ...terminalOf(flags, limitsOf(flags)),
    ...(file
      ? { file: resolve(file) }
      : { jobs: [{ id, prompt: await withIssue(await readPrompt(words), flags) }] }),
    defaults: { after: flags.after?.flatMap((ids) => ids.match(/[^\s,]+/g) ?? []), verifier, agent },
    into,
    parallel,
    setup,
  };
  let result = await callOnce(NAME, 'job/add', params);
  while (result.consent) {
    await requireConsent(result.consent, flags);
    result = await callOnce(NAME, 'job/add', { ...params, approved: result.consent.content });
  }
  const { jobs } = result;
  if (!flags.json)
    notice(
      `Added ${count(jobs.length, 'job')}, to be merged into ${jobs[0]?.into}.${flags.wait ? '' : ' To follow: orca job wait'}`,
    );
  const ids = jobs.map((job) => job.id);
  if (flags.wait) return wait(ids, flags);
  const stuck = jobs.find(({ isStuck }) => isStuck);
  if (stuck) notice(stuck.detail);
  report(result, flags, () => ids.join('\n'));
}

export async function wait(ids: string[], flags: ScriptFlags): Promise<void> {
  const jobs = await followJobs({ ...terminalOf(flags), ids }, flags.json);
  report({ jobs }, flags, jobTable);
  if (jobs.some(({ state }) => state === 'failed' || state === 'cancelled')) process.exitCode = EXIT.failed;
  else if (jobs.some(({ isStuck }) => isStuck)) process.exitCode = EXIT.blocked;
}

export const list = async (flags: ScriptFlags) =>
  report(await callOnce(NAME, 'job/list', { cwd: workingFolder(flags) }), flags, jobTable);

export const show = async (id: string, flags: ScriptFlags) =>
  report(await callOnce(NAME, 'job/show', { cwd: workingFolder(flags), id }), flags, describeJob);

export const resume = async (flags: ScriptFlags) =>
  report(await callOnce(NAME, 'job/resume', terminalOf(flags)), flags, jobTable);

export const answer = async (id: string, words: string[], flags: ScriptFlags) =>
  report(
    await callOnce(NAME, 'job/answer', { ...terminalOf(flags), id, answer: words.join(' ') }),
    flags,
    jobTable,
  );

export async function cancel(ids: string[], flags: ScriptFlags & { all?: boolean }): Promise<void> {
  if (ids.length > 0 === !!flags.all) throw new OrcaError('Name the jobs to cancel, or pass --all.');
  report(await callOnce(NAME, 'job/cancel', { cwd: workingFolder(flags), ids }), flags, jobTable);
}

export const retry = async (ids: string[], flags: ScriptFlags & { message?: string }) =>
  report(
    await callOnce(NAME, 'job/retry', { ...terminalOf(flags), ids, note: flags.message }),
    flags,
    jobTable,
  );

export const remove = async (ids: string[], flags: ScriptFlags & { force?: boolean }) =>
  report(
    await callOnce(NAME, 'job/remove', { ...terminalOf(flags), ids, force: flags.force }),
    flags,
    ({ removed }) => `Removed ${count(removed.length, 'job')}.`,
  );
