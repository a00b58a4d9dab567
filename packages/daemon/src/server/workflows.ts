// What the user can do with workflows, without a model.
import type { ParsedParams, Result, SessionView, WorkflowRequest, WorkflowScript } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { inspect } from '../extensions/workflows/interpreter.ts';
import { Journal } from '../extensions/workflows/journal.ts';
import { WorkflowRun } from '../extensions/workflows/run.ts';
import { isScriptPath, readScript, savedWorkflow, savedWorkflows } from '../extensions/workflows/saved.ts';
import { decide } from '../gate/decide.ts';
import { createPolicy } from '../gate/policy.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { SessionLog } from '../sessions/log.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { resolveSetup, type Terminal } from '../sessions/setup.ts';
import type { TurnRequest } from '../sessions/turn-plan.ts';
import type { Store } from '../store/store.ts';
import type { Program } from '../tasks/child.ts';
import { absolutePath, displayPath, realPath } from '../workspace/paths.ts';

export interface WorkflowServices {
  home: string;
  store: Store;
  sessions: Sessions;
  sandboxes: Sandboxes;
}

async function surroundings(terminal: Terminal, services: WorkflowServices, session?: SessionView) {
  const { place, settings, isolation } = await resolveSetup(terminal, session, services);
  return { settings, isolation, place: { ...place, home: services.home, trusted: settings.trusted } };
}

async function locate(
  script: string,
  { caller }: Terminal,
  place: Awaited<ReturnType<typeof surroundings>>['place'],
) {
  const isFile = isScriptPath(script);
  const path = isFile
    ? await realPath(absolutePath(script, { ...place, cwd: caller.cwd }))
    : savedWorkflow(script, place).path;
  return { path, source: readScript(path), target: isFile ? displayPath(place.workspace, path) : script };
}

function findRun(run: string, { sessions }: WorkflowServices): SessionLog {
  const log = sessions.find({ session: run });
  if (log.view.kind === 'workflow') return log;
  throw new OrcaError(
    `${run} is a session, and no run of a workflow. \`orca workflow list\` shows the runs.`,
  );
}

async function recordOf(log: SessionLog) {
  const { events } = await log.readAll();
  const script = events.findLast((event) => event.type === 'workflow.started')?.script;
  return { events, script, journal: new Journal(events) };
}

function summary({ id, workflow, title, state, outcome, parent, cwd, updatedAt, usage }: SessionView) {
  const { name = title, status = 'running', finished = 0, failed = 0, phase } = workflow ?? {};
  const isIdle = state === 'idle';
  return {
    runId: id,
    workflowName: name,
    status: !isIdle ? 'running' : status === 'running' ? 'interrupted' : status,
    phase,
    finished,
    failed,
    parent,
    cwd,
    updatedAt,
    usage,
    error: isIdle && outcome && 'message' in outcome ? outcome.message : undefined,
  } as const;
}

export async function list(
  params: ParsedParams<'workflow/list'>,
  services: WorkflowServices,
): Promise<Result<'workflow/list'>> {
  const { place } = await surroundings(params, services);
  const runs = services.store.sessions.ofKind('workflow', place.workspace, params.limit);
  return {
    saved: savedWorkflows(place).map(({ name, path }) => ({ name, path })),
    runs: runs.map((run) => summary(services.sessions.viewOf(run))),
  };
}

export async function read(run: string, services: WorkflowServices): Promise<Result<'workflow/read'>> {
  const log = findRun(run, services);
  const { events, script, journal } = await recordOf(log);
  const head = summary(services.sessions.viewOf(log));
  const end = events.findLast((event) => event.type === 'workflow.ended');
  return {
    ...head,
    script: script?.source ?? '',
    args: script?.args,
    agents: journal.entries.map(({ firstSeq: _first, seq: _seq, at: _at, ...call }) => call),
    result: head.status === 'completed' ? end?.text : undefined,
  };
}

export async function source(params: ParsedParams<'workflow/source'>, services: WorkflowServices) {
  const { place, settings } = await surroundings(params, services);
  const { path, source: script } = await locate(params.script, params, place);
  return { path, script, meta: (await inspect(script, undefined, settings.workflows)).meta };
}

export function pause({ run, paused }: ParsedParams<'workflow/pause'>, services: WorkflowServices) {
  const log = findRun(run, services);
  const program = services.sessions.inUse(log)?.turn?.plan.program;
  return { runId: log.view.id, changed: program instanceof WorkflowRun && program.setPaused(paused) };
}

/** The turn that a request for a workflow comes to: the run's own, or with `from`, one that starts it as a task. */
export async function prepare(
  request: TurnRequest,
  wanted: WorkflowRequest,
  services: WorkflowServices,
): Promise<{ request: TurnRequest; program: Program }> {
  const { sessions, home } = services;
  const earlier = wanted.resume ? findRun(wanted.resume, services) : undefined;
  const resumes = earlier?.view.id;
  const owner =
    request.from && sessions.find({ session: request.from.session, cwd: request.caller.cwd }).view;
  const { place, settings, isolation } = await surroundings(request, services, owner ?? earlier?.view);
  if (!settings.workflows.enabled) throw new OrcaError('Workflows are turned off in config.toml.', 'config');

  const record = earlier && (await recordOf(earlier));
  const { source, target } =
    (wanted.script ? await locate(wanted.script, request, place) : record?.script) ?? {};
  if (source === undefined) throw new OrcaError('Give a script, or the name of a saved workflow.');
  const { args = record?.script?.args, tokenBudget = record?.script?.tokenBudget, restartsPhase } = wanted;
  const script: WorkflowScript = { source, target, args, tokenBudget };
  const phases = [...new Set(record?.journal.entries.flatMap(({ phase }) => phase ?? []))];
  if (restartsPhase !== undefined && !phases.includes(restartsPhase))
    throw new OrcaError(
      `No agent ran in a phase "${restartsPhase}". The phases are: ${phases.join(', ') || 'none'}.`,
    );

  // The user has asked for it, so only a deny rule stands in the way.
  const policy = createPolicy({ ...place, ...settings, confinement: isolation.confinement, orcaHome: home });
  const verdict = decide(
    [{ kind: 'extension', tool: 'Workflow', target, changes: false, isConfined: true }],
    policy,
  );
  if (verdict.decision === 'deny') throw new OrcaError(`Denied: ${verdict.reason}`);
  const { meta, problem } = await inspect(source, args, settings.workflows);
  if (problem) throw new OrcaError(`The script failed: ${problem}`);

  const run = new WorkflowRun(script, settings.workflows, wanted);
  if (!owner)
    return {
      request: { ...request, prompt: meta.name, from: resumes ? { session: resumes } : undefined },
      program: run,
    };
  const starter: Program = {
    kind: 'workflow',
    async run({ startChild, record }) {
      const { name } = meta;
      const { taskId } = await startChild({
        description: name,
        prompt: name,
        program: run,
        lifetime: 'workspace',
        resumes,
      });
      record({
        type: 'message.note',
        text: `With that, the user started a workflow, as background task ${taskId}.`,
      });
      return `Started ${name}.`;
    },
  };
  return { request, program: starter };
}
