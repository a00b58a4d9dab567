// `orca job wait`: reports each change, asks the workers' approvals, and outlasts a crash of the daemon.
import type { JobSummary, Params } from '@orca/protocol';
import { ERROR_CODES, OrcaError } from '@orca/protocol/errors';
import type { Client } from '../connection/client.ts';
import { callDaemon } from '../connection/connect.ts';
import { canAsk, handleApprovals } from '../exec/approvals.ts';
import { inert } from '../print/terminal.ts';
import { detailOf } from './describe.ts';

const MAX_RESTARTS = 3;

const isSettled = ({ state, isStuck }: JobSummary) =>
  ['completed', 'failed', 'cancelled'].includes(state) || isStuck;

/** Resolves once no job can go on by itself. */
export async function followJobs(params: Params<'job/wait'>, json = false): Promise<JobSummary[]> {
  const told = new Map<string, string>();
  function tell(jobs: JobSummary[]): void {
    for (const job of jobs) {
      const attempt = job.tries > 1 ? ` (attempt ${job.tries})` : '';
      const line = `${job.id}: ${job.state}${attempt}. ${detailOf({ ...job, approvals: [] })}`;
      if (told.get(job.id) !== line && !json) process.stderr.write(`${inert(line)}\n`);
      told.set(job.id, line);
    }
  }

  for (let restarts = 0; ; restarts++) {
    const first = await callDaemon('job', 'job/wait', params);
    const { client } = first;
    const questions = handleApprovals(answering(client, params), !json && canAsk());
    let asked: string | undefined;
    try {
      for (
        let { jobs, seen } = first.result;
        ;
        { jobs, seen } = await client.call('job/wait', { ...params, seen })
      ) {
        const approvals = jobs.flatMap((job) => job.approvals.map((approval) => ({ job, approval })));
        // Other jobs' news would write over the question.
        if (asked && approvals.some(({ approval }) => approval.id === asked) && canAsk()) continue;
        const [next] = approvals;
        const isNew = !approvals.some(({ approval }) => approval.id === asked);
        if (isNew) questions.dismiss();
        tell(jobs);
        if (jobs.every(isSettled)) return jobs;
        if (!isNew) continue;
        asked = next?.approval.id;
        if (next)
          questions.show({ ...next.approval, reason: `Job ${next.job.id} asks. ${next.approval.reason}` });
      }
    } catch (error) {
      // A daemon that was told to stop is not started again behind the user's back.
      if (error instanceof OrcaError && error.code === ERROR_CODES.stopping)
        throw new OrcaError(
          'The daemon was stopped. The jobs are kept, and `orca job wait` goes on with them.',
        );
      const closed = await Promise.race([client.closed, undefined]);
      if (closed?.code !== ERROR_CODES.internal || restarts === MAX_RESTARTS) throw error;
    } finally {
      questions.dismiss();
      client.close();
    }
  }
}

/** An approval that has outlasted a daemon needs this terminal's key to go on. */
const answering = (client: Client, { caller, overrides }: Params<'job/wait'>): Pick<Client, 'call'> => ({
  call: (method, params) => client.call(method, { ...params, caller, overrides }),
});
