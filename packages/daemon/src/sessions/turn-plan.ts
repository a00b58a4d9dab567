// Works out all that a turn needs, before anything is recorded: a bad request leaves no trace.

import type { AgentRole, ParsedParams, SessionView, Setup } from '@orca/protocol';
import { MAX_PROMPT_BYTES } from '@orca/protocol/constants';
import { OrcaError } from '@orca/protocol/errors';
import { type Instruction, Instructions } from '../agent/instructions.ts';
import { chooseDesktop, type Desktop } from '../computer/choice.ts';
import type { Settings } from '../config/settings.ts';
import { installedPlugins } from '../extensions/plugins/installed.ts';
import { type Hook, listExternalTools, listHooks, scriptPaths } from '../extensions/scripts/list.ts';
import type { SkillMemory } from '../extensions/skills/library.ts';
import type { TurnSkills } from '../extensions/skills/turn-skills.ts';
import {
  createPolicy,
  isSecretFile,
  isToolDenied,
  type PolicyOptions,
  unreadablePaths,
} from '../gate/policy.ts';
import { KeyStore } from '../models/keys.ts';
import type { Image, Model } from '../models/model.ts';
import type { Models } from '../models/models.ts';
import { keyVariables, resolveEndpoint } from '../models/providers.ts';
import { checkImage, imageType } from '../sandbox/runner/files/image.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { Masker } from '../secrets/masker.ts';
import { secretsIn } from '../secrets/variables.ts';
import type { Program } from '../tasks/child.ts';
import { externalTool } from '../tools/external.ts';
import { readLog } from '../tools/read-log.ts';
import type { Tool } from '../tools/tool.ts';
import { describeWorkspace } from '../workspace/overview.ts';
import type { Place } from '../workspace/root.ts';
import { type Check, schemaCheck } from './checks.ts';
import type { ChildPlan } from './children/plan.ts';
import { type McpPlan, planMcp } from './mcp-plan.ts';
import { chooseIsolation, type Isolation } from './sandbox-spec.ts';
import { ownKeysOf } from './secrets.ts';
import { sessionSettings } from './setup.ts';
import type { ControlApi } from './turn-control.ts';
import { findSkills, openSkills, untrustedSkills } from './turn-skills.ts';
import { ownTools } from './turn-tools.ts';
import { openVisionModel } from './vision.ts';

/** `suppliedTools` are its `tools`, bound to the client that sent them. */
export type TurnRequest = ParsedParams<'turn/start'> & { suppliedTools?: Tool[] };

export interface TurnPlan {
  request: TurnRequest;
  place: Place;
  settings: Settings;
  setup: Setup;
  model: Model;
  /** Set if the prompt has images that `model` cannot see. */
  visionModel?: Model;
  desktop?: Desktop;
  policy: PolicyOptions;
  isolation: Isolation;
  /** As the model gets it. */
  prompt: string;
  images: Image[];
  /** Every tool, so that a call to a denied one gets the rule as its answer. */
  tools: Tool[];
  offeredTools: Tool[];
  hooks: Hook[];
  mcp: McpPlan;
  unreadable: RegExp[];
  overview: string;
  instructions: Instructions;
  standingInstructions: Instruction[];
  skills?: TurnSkills;
  /** Orca's own: the one in use, and the variables that may hold others. */
  keys: { active?: string; variables: string[] };
  secrets: [name: string, value: string][];
  schemaCheck?: Check;
  /** The custom agents, from the turn's opening on. */
  roles?: AgentRole[];
  /** Set if it has grants. It has a `folder` from the turn's opening on. */
  control?: { api: ControlApi; folder?: string };
  child?: ChildPlan;
  /** Runs in the model's place. */
  program?: Program;
  /** Lines for the user that are not recorded yet. */
  warnings: string[];
}

export async function planTurn(
  request: TurnRequest,
  previous: SessionView | undefined,
  {
    home,
    models,
    sandboxes,
    control,
  }: { home: string; models: Models; sandboxes: Sandboxes; control(): Promise<ControlApi> },
  skillMemory: SkillMemory,
): Promise<TurnPlan> {
  checkPurpose(request, previous);
  const { env } = request.caller;
  const { place, overrides, settings } = await sessionSettings(request, previous, home);
  const { workspace, userHome } = place;
  const extensionPlace = { ...place, home, trusted: settings.trusted };
  const host = { env, writable: [workspace] };
  await new KeyStore(home, host).complete(settings);
  const endpoint = resolveEndpoint(settings, env);
  if (previous && !overrides.baseUrl) checkSameEndpoint(previous.setup, endpoint);
  const model = models.open(settings, env, endpoint);

  const [isolation, library] = await Promise.all([
    chooseIsolation(settings, sandboxes.prober, host),
    findSkills(extensionPlace, skillMemory),
  ]);
  const { confinement, problem } = isolation;
  const choice = settings.computer.desktop;
  const desktop = chooseDesktop(
    { choice, isDemanded: !!request.overrides.desktop, isInteractive: request.interactive },
    host,
  );
  const own = ownTools(request, previous, {
    settings,
    place: extensionPlace,
    confinement,
    hasDesktop: !!desktop,
  });
  const plugins = installedPlugins(home);
  const warnings = [...settings.warnings, ...plugins.flatMap(({ problem }) => problem ?? [])];
  warnings.push(...untrustedSkills(extensionPlace));
  const warn = (message: string) => void warnings.push(message);
  const [hooks, external] = [listHooks(settings, home), listExternalTools(settings, home, warn)];
  const policy = {
    mode: settings.mode,
    confinement,
    workspace,
    userHome,
    orcaHome: home,
    rules: settings.rules,
    extensionFolders: [
      // Their common folder, since an update replaces a plugin's own under any sandbox that shows it.
      ...(plugins.length > 0 ? [`${home}/plugins`] : []),
      ...(library?.folders ?? []),
      ...scriptPaths([...hooks, ...external]),
    ],
  };
  const compiled = createPolicy(policy);
  const unreadable = unreadablePaths(compiled);
  const api = settings.grants.length > 0 ? await control() : undefined;
  const needsEyes = request.images.length > 0 && !model.supportsImages;
  const visionModel = needsEyes ? await openVisionModel(settings, { home, models, host }) : undefined;
  const { skills, tools: skillTools } = await openSkills(library, compiled, warn);
  if (request.purpose !== 'compact') skills?.hear(request.prompt);
  if (problem)
    warn(
      `There is no sandbox, so ${settings.mode === 'plan' ? 'no command can run' : 'each command needs approval'}. ${problem}`,
    );

  const keys = { active: endpoint.apiKey, variables: keyVariables(settings) };
  const ownKeys = ownKeysOf(settings, endpoint, env);
  const mcp = await planMcp(request, { home, settings, policy: compiled }, ownKeys);
  const tools = [
    ...own,
    ...(api?.tools(settings.grants) ?? []),
    ...external.map(externalTool),
    ...(request.suppliedTools ?? []),
    ...skillTools,
    ...mcp.tools,
  ];
  warnings.push(...mcp.warnings);
  const masker = new Masker();
  for (const [name, value] of ownKeys) masker.add(name, value);
  const instructions = new Instructions({
    place,
    home,
    trusted: settings.trusted,
    isUnreadable: (path) => isSecretFile(path, compiled) || unreadable.some((paths) => paths.test(path)),
    mask: (text) => masker.mask(text),
    warn,
  });
  return {
    request,
    place,
    settings,
    setup: {
      mode: settings.mode,
      provider: model.provider,
      model: model.name,
      baseUrl: model.baseUrl,
      ...(overrides.desktop && { desktop: overrides.desktop }),
    },
    model,
    visionModel,
    desktop,
    policy,
    tools: [...tools, readLog],
    offeredTools: tools.filter(({ name }) => !isToolDenied(compiled, name)),
    hooks,
    mcp,
    control: api && { api },
    unreadable,
    overview: describeWorkspace(place),
    instructions,
    standingInstructions: instructions.atStart(),
    skills,
    isolation,
    // A token that the user pastes is meant for the model. Orca's own key never is.
    prompt: masker.maskKnown(request.prompt),
    images: request.images.map((base64, index) => attachment(base64, index, visionModel ?? model)),
    keys,
    secrets: [...secretsIn(env), ...ownKeys],
    schemaCheck: request.outputSchema && (await schemaCheck(request.outputSchema)),
    warnings,
  };
}

function attachment(base64: string, index: number, { provider, name, supportsImages }: Model): Image {
  if (!supportsImages) {
    throw new OrcaError(
      `${provider}/${name} cannot see images. Choose another model, or in config.toml set its supports_images, or a vision_model to describe them.`,
    );
  }
  const bytes = Buffer.from(base64, 'base64');
  const mediaType = imageType(bytes);
  if (!mediaType) throw new OrcaError(`Attachment ${index + 1} is not a PNG, JPEG, GIF or WebP image.`);
  checkImage(`Attachment ${index + 1}`, bytes, 'Attach a smaller copy.');
  return { mediaType, bytes };
}

function checkPurpose(
  { prompt, purpose, ifBusy, tools }: TurnRequest,
  previous: SessionView | undefined,
): void {
  const isBlank = !/\S/.test(prompt);
  if (purpose === 'message' && isBlank)
    throw new OrcaError('The prompt is blank. Give it as an argument, or on stdin.');
  if (purpose === 'compact' && !previous?.turns) throw new OrcaError('There is nothing to compact yet.');
  if (purpose === 'goal' && isBlank && (previous?.goal?.status ?? 'complete') === 'complete')
    throw new OrcaError('There is no goal to go on with. Give its objective.');
  if (tools?.length && ifBusy === 'steer')
    throw new OrcaError('A steer joins a running turn, so it can bring no tools.');
  if (purpose !== 'message' && ifBusy !== 'fail')
    throw new OrcaError('Only a message can wait in the queue.');
  if (Buffer.byteLength(prompt) > MAX_PROMPT_BYTES) {
    throw new OrcaError(
      `The prompt is larger than ${MAX_PROMPT_BYTES / 2 ** 20} MiB. Put the text in a file and name the file.`,
    );
  }
}

/** Either silent choice would be a leak: the history to a new endpoint, or this terminal's key to the old one. */
function checkSameEndpoint(before: Setup, now: { provider: string; baseUrl: string }): void {
  if (now.provider !== before.provider || now.baseUrl === before.baseUrl) return;
  throw new OrcaError(
    `This session uses ${before.baseUrl}, but this terminal is set up for ${now.baseUrl}. Choose one with --base-url.`,
  );
}
