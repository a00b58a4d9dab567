// A child's plan is cut from its parent's and never read afresh, so it can hold nothing that the parent lacks.
import { OrcaError } from '@orca/protocol/errors';
import { allowsTool, roleNamed } from '../../extensions/agents.ts';
import { createPolicy, unreadablePaths } from '../../gate/policy.ts';
import { KeyStore } from '../../models/keys.ts';
import type { Models } from '../../models/models.ts';
import { resolveEndpoint } from '../../models/providers.ts';
import type { ChildSpec } from '../../tasks/child.ts';
import { readOnlyBash } from '../../tools/bash.ts';
import { reportBlocker } from '../../tools/goal-tools.ts';
import type { Tool } from '../../tools/tool.ts';
import { describeWorkspace } from '../../workspace/overview.ts';
import type { Place } from '../../workspace/root.ts';
import { schemaCheck } from '../checks.ts';
import type { Turn } from '../turn.ts';
import type { TurnPlan } from '../turn-plan.ts';
import type { Seat } from './seats.ts';
import type { ChildWorktree } from './worktree.ts';

/** These speak to the user, widen authority or outlive the turn. */
const PARENTS_ONLY =
  /^(ask_user_question|request_permissions|propose_plan|computer|(get|update)_goal|workflow\w*|report_blocker|(worktree|terminal|job|mail)_\w+)$/i;
/** These act only on what the child has itself started or said, so a role need not list them. */
const HOUSEKEEPING = /^(read_log|update_plan)$/;
const STARTS_TASKS = /^(bash|subagent)$/;

export interface ChildPlan {
  parent: Turn;
  /** How many agents lie between it and the user, itself included. */
  depth: number;
  /** Its role's. */
  prompt: string;
  /** Whether it works in its parent's sandbox, and its changes count as those of its parent's turn. */
  isInside: boolean;
  seat?: Seat;
  /** Runs once it has its seat, before its first request. */
  prepare?(turn: Turn): Promise<void> | undefined;
}

export async function planChild(
  parent: Turn,
  spec: ChildSpec,
  models: Models,
): Promise<TurnPlan & { child: ChildPlan }> {
  const { plan } = parent;
  const { program, schema, prompt } = spec;
  const { maxDepth, delegation } = plan.settings.subagents;
  const depth = (plan.child?.depth ?? 0) + (program ? 0 : 1);
  if (depth > maxDepth)
    throw new OrcaError(`Subagents may nest ${maxDepth} deep (subagents.max_depth). Do this work yourself.`);
  if (!/\S/.test(prompt)) throw new OrcaError('The prompt is blank. Say what the subagent is to do.');
  const role = roleNamed(spec.role ?? 'general', plan.roles ?? []);
  const { settings, model } = await chooseModel(plan, spec.model, role.model, models);

  const named = role.tools;
  const isNamed = (name: string) =>
    !named ||
    allowsTool(named, name) ||
    HOUSEKEEPING.test(name) ||
    (name.startsWith('task_') && named.some((it) => STARTS_TASKS.test(it))) ||
    (name.startsWith('mcp_') && named.some((it) => it.includes('mcp_'))) ||
    (name === 'subagent_message' && named.includes('subagent'));
  const mayDelegate = depth < maxDepth && delegation !== 'off';
  const isKept = ({ name }: Tool) =>
    !PARENTS_ONLY.test(name) && isNamed(name) && (mayDelegate || !name.startsWith('subagent'));
  const narrow = (tools: Tool[]) => [
    ...tools.filter(isKept).map((tool) => (role.readOnly && tool.name === 'bash' ? readOnlyBash : tool)),
    reportBlocker,
  ];
  const warnings: string[] = [];
  return {
    ...plan,
    ...inPlace(plan, plan.place, warnings),
    request: {
      ...plan.request,
      prompt,
      images: [],
      from: undefined,
      purpose: 'message',
      verifier: undefined,
      outputSchema: schema,
      interactive: false,
    },
    // The user is told of the parent's end, and of any approval.
    settings: { ...settings, notifyCommand: undefined },
    setup: { mode: settings.mode, provider: model.provider, model: model.name, baseUrl: model.baseUrl },
    model,
    visionModel: undefined,
    desktop: undefined,
    control: undefined,
    prompt,
    images: [],
    tools: narrow(plan.tools),
    offeredTools: narrow(plan.offeredTools),
    schemaCheck: schema && (await schemaCheck(schema)),
    skills: plan.skills?.forChild((message) => warnings.push(message)),
    mcp: named ? { ...plan.mcp, roles: [...plan.mcp.roles, named] } : plan.mcp,
    warnings,
    program,
    child: { parent, depth, prompt: role.prompt, isInside: spec.lifetime !== 'workspace' },
  };
}

/** The branch holds what the child changes there, so it needs no checkpoints. */
export function moveTo({ place, guidance }: ChildWorktree, plan: TurnPlan & { child: ChildPlan }): void {
  Object.assign(plan, inPlace(plan, place, plan.warnings));
  plan.unreadable = unreadablePaths(createPolicy(plan.policy));
  plan.request.save = false;
  plan.child.isInside = false;
  plan.child.prompt += `\n${guidance}`;
}

/** The parts of a plan that depend on where it works. */
function inPlace(plan: TurnPlan, place: Place, warnings: string[]) {
  const instructions = plan.instructions.forChild(place, (message) => warnings.push(message));
  return {
    place,
    policy: {
      ...plan.policy,
      mode: plan.settings.mode,
      confinement: plan.isolation.confinement,
      workspace: place.workspace,
    },
    overview: place === plan.place ? plan.overview : describeWorkspace(place),
    instructions,
  };
}

/** Only the user, in an agent's file, can send the work to another provider. */
async function chooseModel(
  plan: TurnPlan,
  asked: string | undefined,
  ofRole: string | undefined,
  models: Models,
) {
  const name = asked ?? ofRole;
  if (!name || name === 'inherit') return plan;
  const { env } = plan.request.caller;
  const { provider } = plan.model;
  const settings = { ...plan.settings, model: name.includes('/') ? name : `${provider}/${name}` };
  if (resolveEndpoint({ ...settings, flags: {} }, env).provider !== provider) {
    if (name !== ofRole)
      throw new OrcaError(
        `A subagent can be given a model of ${provider} only, unless its agent's file names another.`,
      );
    // The flags' key and address are the parent's provider's.
    settings.flags = {};
    await new KeyStore(plan.policy.orcaHome, { env, writable: [plan.place.workspace] }).complete(settings);
  }
  return { settings, model: models.open(settings, env) };
}
