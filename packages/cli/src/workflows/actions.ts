// What the subcommands of `orca workflow` do.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { WorkflowRequest } from '@orca/protocol';
import { OrcaError, systemCode } from '@orca/protocol/errors';
import { duration, shortId } from '@orca/protocol/phrases';
import { limitsOf } from '../commands/limit-flags.ts';
import { type SessionFlags, terminalOf } from '../commands/session-flags.ts';
import { callOnce } from '../connection/connect.ts';
import type { ExecFlags } from '../exec/request.ts';
import { runExec } from '../exec/run.ts';
import { table } from '../print/format.ts';
import { notice, oneLine, report } from '../print/terminal.ts';
import { describeRun, progressOf } from '../print/workflows.ts';

type Flags = SessionFlags & { json?: boolean };
type RunFlags = ExecFlags & Pick<WorkflowRequest, 'args' | 'tokenBudget'>;

const NAME = 'workflow';

export function run(wanted: WorkflowRequest, flags: RunFlags): Promise<void> {
  const { args, tokenBudget, detach } = flags;
  return runExec([], { ...flags, history: true }, async () => ({
    prompt: '',
    ...terminalOf(flags, limitsOf(flags)),
    workflow: { ...wanted, args, tokenBudget },
    detach,
  }));
}

export async function resume(id: string, flags: RunFlags): Promise<void> {
  const { changed } = await callOnce(NAME, 'workflow/pause', { run: id, paused: false });
  if (changed) notice('The run had not come to rest yet, so it goes on where it was started.');
  else await run({ resume: id }, flags);
}

export async function list(flags: Flags & { limit?: number }): Promise<void> {
  report(
    await callOnce(NAME, 'workflow/list', { ...terminalOf(flags), limit: flags.limit }),
    flags,
    ({ saved, runs }) => {
      const rows = runs.map((it) => [
        shortId(it.runId),
        oneLine(it.workflowName, 40),
        it.status,
        `${duration(Date.now() - it.updatedAt)} ago`,
        progressOf(it),
      ]);
      return [
        saved.length > 0
          ? table([['SAVED', 'FILE'], ...saved.map(({ name, path }) => [name, path])])
          : 'No workflow is saved in ~/.orca/workflows, or in .orca/workflows of a trusted folder.',
        runs.length > 0
          ? table([['RUN', 'WORKFLOW', 'STATUS', 'UPDATED', 'PROGRESS'], ...rows])
          : 'None has run here.',
      ].join('\n\n');
    },
  );
}

export const show = async (id: string, flags: Flags): Promise<void> =>
  report(await callOnce(NAME, 'workflow/read', { run: id }), flags, describeRun);

export const source = async (script: string, flags: Flags): Promise<void> =>
  report(await callOnce(NAME, 'workflow/source', { ...terminalOf(flags), script }), flags, (it) =>
    it.script.trimEnd(),
  );

export async function pause(id: string, flags: Flags): Promise<void> {
  const { runId, changed } = await callOnce(NAME, 'workflow/pause', { run: id, paused: true });
  if (!changed) throw new OrcaError(`Run ${id} is not running, or is pausing already.`);
  report(
    { status: 'pause_requested', runId },
    flags,
    () => `Run ${shortId(runId)} pauses once its agents have finished.`,
  );
}

export async function stop(id: string, flags: Flags): Promise<void> {
  const { runId } = await callOnce(NAME, 'workflow/read', { run: id });
  const { stopped } = await callOnce(NAME, 'session/stop', { session: runId });
  report(
    { runId, stopped },
    flags,
    () => `Run ${shortId(runId)} ${stopped ? 'is stopped' : 'was not running'}.`,
  );
}

export async function clone(id: string, file: string | undefined, flags: Flags): Promise<void> {
  const { runId, workflowName, script } = await callOnce(NAME, 'workflow/read', { run: id });
  const scriptPath = resolve(file ?? `${workflowName.replace(/[^\p{L}\p{N}]+/gu, '-')}-${shortId(runId)}.js`);
  try {
    mkdirSync(dirname(scriptPath), { recursive: true });
    writeFileSync(scriptPath, script, { flag: 'wx' });
  } catch (error) {
    throw systemCode(error) === 'EEXIST'
      ? new OrcaError(`${scriptPath} exists already. Name another file.`)
      : error;
  }
  report({ runId, workflowName, scriptPath }, flags, () => scriptPath);
}
