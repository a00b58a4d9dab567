// Starts another agent's CLI, or any command, as a session with no model.

import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename } from 'node:path';
import type { Params, Rule } from '@orca/protocol';
import { MAX_TIMER_MS } from '@orca/protocol/constants';
import { OrcaError } from '@orca/protocol/errors';
import { METHODS } from '@orca/protocol/methods';
import { issueSources, quoteIssue } from '@orca/protocol/quoted-issue';
import { loadSettings } from '../../config/load.ts';
import { Masker } from '../../secrets/masker.ts';
import { secretsIn } from '../../secrets/variables.ts';
import type { Session } from '../../sessions/session.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import { removePath } from '../../store/folders.ts';
import { findPlace } from '../../workspace/root.ts';
import { locate } from './installation.ts';
import { allProfiles, argumentsFor, profileNamed } from './profiles.ts';
import { HostedRun } from './run.ts';

/**
 * Resolves once the session exists. After `run.session.turnEnded`, its view has the outcome and the exit code, and
 * `run.text` the screen. `onRun` is called before the turn's first event.
 */
export async function startHosted(
  { sessions, home }: { sessions: Sessions; home: string },
  params: Params<'hosted/start'>,
  actor: string,
  onRun?: (run: HostedRun) => void,
): Promise<HostedRun> {
  const asked = METHODS['hosted/start'].params.parse(params);
  const { agent, command, prompt, caller, overrides, login } = asked;
  if (!agent === !command || (command ? prompt || login || asked.continues : asked.stdin))
    throw new OrcaError('Name an agent and its prompt, or else a command.', 'invalidParams');
  const { workspace } = findPlace(caller);
  const { hosted = {}, grants } = await loadSettings({ home, workspace, env: caller.env, overrides });
  const profile = agent ? profileNamed(agent, hosted) : undefined;
  const words = profile ? [...argumentsFor(profile, asked)] : (command ?? []);
  if (profile && !login && grants.length > 0) words.unshift(...profile.control_args);
  if (profile) locate(profile, { env: caller.env, writable: [workspace] });
  const run = new HostedRun({
    ...asked,
    home,
    actor,
    profile,
    readerOfSettings:
      profile ?? allProfiles(hosted).find((it) => basename(it.command) === basename(words[0] ?? '')),
    words,
    maxProcesses: hosted.max_processes ?? 512,
    answerTimeoutMs: Math.min(hosted.answer_timeout_ms ?? 600_000, MAX_TIMER_MS),
  });

  // What a login saves is kept, so it must see no project.
  const empty = login ? mkdtempSync(`${tmpdir()}/orca-login-`) : undefined;
  const cleanUp = async () => {
    if (empty) await removePath(empty).catch(() => {});
  };
  const hosts = (patterns: string[] = [], decision: Rule['decision']) =>
    patterns.map((pattern): Rule => ({ tool: 'network', pattern, decision }));
  const label = profile
    ? [profile.name, login ? 'login' : prompt].filter(Boolean).join(': ')
    : words.join(' ');
  // The session is marked by its message, so a title must not hide an issue.
  const marks = (issueSources(prompt ?? '') ?? []).map((source) => quoteIssue(source, '(In its prompt.)'));
  const masker = new Masker();
  for (const [name, value] of secretsIn(caller.env)) masker.add(name, value);
  const request = METHODS['turn/start'].params.parse({
    prompt: masker.mask(asked.title ? [asked.title, ...marks].join('\n\n') : label),
    // No model is asked, so it takes no key and no prices.
    caller: { ...caller, cwd: empty ?? caller.cwd, env: { ...caller.env, ORCA_PRICING_URL: 'off' } },
    overrides: {
      ...overrides,
      apiKey: randomUUID(),
      mode: 'auto-edit',
      sandbox: 'auto',
      desktop: 'none',
      // What the user has allowed for Orca's own agent is not for another.
      knownRules: [],
      rules: [
        ...(overrides.rules ?? []),
        ...hosts([...(profile?.hosts ?? []), ...(hosted.hosts ?? [])], 'allow'),
        ...hosts(profile?.refused_hosts, 'deny'),
      ],
    },
    approvals: asked.approvals,
  });
  const onSession = (session: Session) => {
    run.session = session;
    onRun?.(run);
  };
  await sessions.startTurn(request, actor, onSession, run).catch(async (error) => {
    await cleanUp();
    throw error;
  });
  void run.session.turnEnded.then(() => run.close()).then(cleanUp);
  return run;
}

/** The run of a hosted session, until it ends. */
export function runOf(session: Session | undefined): HostedRun | undefined {
  const program = session?.turn?.plan.program;
  return program instanceof HostedRun ? program : undefined;
}
