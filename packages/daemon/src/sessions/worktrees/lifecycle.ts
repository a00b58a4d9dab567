// A worktree's setup and its removal, with what `orca.yaml` asks for at each. None of that happens without consent.
import type { Result } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { type Consent, giveConsent, hasConsent } from '../../config/consents.ts';
import { type OrcaYaml, readIncluded, readOrcaYaml } from '../../config/orca-yaml.ts';
import { furnish } from '../../workspace/worktrees/furnish.ts';
import { isMissing, type ReadyWorktree } from '../../workspace/worktrees/work.ts';
import type { Worktrees } from '../../workspace/worktrees/worktrees.ts';
import type { Sessions } from '../sessions.ts';
import { Bystanders } from './bystanders.ts';
import { runScriptSession, type ScriptRequest } from './script.ts';

const MAX_PROBLEMS = 20;
const NOTHING: OrcaYaml = { waitsForSetup: false, tabs: [], shared: [], problems: [] };

export interface LifecycleRequest extends ScriptRequest {
  sessions: Sessions;
  worktrees: Worktrees;
  name: string;
  /** The content that the owner has just been shown, and has agreed to. */
  approved?: string;
  /** Leaves out the links to shared folders. */
  linksNothing?: boolean;
}

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [title, ...lines.flatMap((text) => text.split('\n')).map((line) => `    ${line}`)] : [];

function isApproved({ worktrees, approved }: LifecycleRequest, consent: Consent): boolean {
  const { home } = worktrees.place.sandboxes;
  if (approved === consent.content) giveConsent(home, consent);
  return hasConsent(home, consent);
}

/** What a worktree would be given. Whatever opens the primary checkout to it is read from there. */
export function planSetup({ path, primary }: Pick<ReadyWorktree, 'path' | 'primary'>) {
  const main = readOrcaYaml(primary) ?? NOTHING;
  const own = readOrcaYaml(path) ?? main;
  const included = readIncluded(primary);
  const content = [
    ...section('Run this script in the sandbox:', own.setup ? [own.setup] : []),
    ...section(`Link these folders of ${primary}, and let agents write to them:`, main.shared),
    ...section('Copy these from there. Agents can read the copies, but for .env files:', included.paths),
    ...section(
      'Let terminals start these commands in the sandbox:',
      own.tabs.flatMap(({ command }) => command ?? []),
    ),
  ].join('\n');
  const ownProblems = own.problems.filter((it) => !main.problems.includes(it.replace(path, () => primary)));
  const problems = own === main ? main.problems : [...main.problems, ...ownProblems];
  return {
    ...own,
    links: main.shared,
    copies: included.paths,
    consent: { subject: `The setup of worktrees of ${primary}`, content },
    problems: [...problems, ...included.problems].slice(0, MAX_PROBLEMS),
  };
}

/** With `forAgent`, one that is set up is left alone, and the script may go on in the background. */
export async function setUp(request: LifecycleRequest, forAgent: boolean): Promise<Result<'worktree/setup'>> {
  const { sessions, worktrees, name } = request;
  const worktree = worktrees.get(name);
  if (isMissing(worktree)) throw new OrcaError(`The folder of worktree ${name} is gone. Merge or remove it.`);
  const isDone = forAgent && worktree.isSetUp;
  let plan: ReturnType<typeof planSetup>;
  try {
    plan = planSetup(worktree);
  } catch (error) {
    // An agent may be what is needed to mend the file.
    if (isDone) return { status: 'ready', problems: [messageOf(error)], tabs: [] };
    throw error;
  }
  const { consent, setup: script } = plan;
  const isAllowed = !consent.content || isApproved(request, consent);
  const about = { problems: plan.problems, tabs: isAllowed ? plan.tabs : [] };
  if (isDone) return { ...about, status: 'ready', problems: [] };
  if (!isAllowed) return { ...about, status: 'needs_consent', consent };

  const inBackground = forAgent && !plan.waitsForSetup && script !== undefined;
  const isRunning = sessions.loaded.some(
    ({ log, busy }) => busy && log.view.kind === 'script' && log.view.workspace === worktree.path,
  );
  if (isRunning && inBackground) return { ...about, status: 'running' };
  let onStart = () => {};
  const started = new Promise<void>((resolve) => {
    onStart = resolve;
  });
  const bystanders = new Bystanders(sessions, worktree.path);
  const finished = worktrees.place.sandboxes.exclusively(`setup of ${worktree.path}`, async () => {
    if (forAgent && worktrees.get(name).isSetUp) return undefined;
    const wanted = request.linksNothing ? { ...plan, links: [] } : plan;
    const { shared, problems } = await furnish(worktrees.place, worktree, wanted);
    about.problems.push(...problems);
    worktrees.update(name, { shared, isSetUp: false });
    const detached = {
      ...request,
      signal: undefined,
      follow: ((session) => {
        onStart();
        return bystanders.follow(session);
      }) satisfies ScriptRequest['follow'],
    };
    const failure = script
      ? await runScriptSession(
          sessions,
          worktree,
          { kind: 'setup', script },
          inBackground ? detached : request,
        )
      : undefined;
    if (!failure) worktrees.update(name, { isSetUp: true });
    return failure;
  });
  const failed = (cause: string) =>
    `The setup script failed. ${cause} Correct it, and run \`orca worktree setup ${name}\`.`;
  if (!inBackground) {
    const failure = await finished;
    return failure
      ? { ...about, status: 'failed', message: failed(failure.cause) }
      : { ...about, status: 'ready' };
  }
  await Promise.race([started, finished]);
  void finished
    .catch((error) => ({ cause: messageOf(error), output: '' }))
    .then((failure) =>
      bystanders.end(
        failure ? `${failed(failure.cause)}\n${failure.output}` : 'The setup script has finished.',
      ),
    );
  return { ...about, status: 'running' };
}

class Unapproved extends Error {}

export async function remove(
  request: LifecycleRequest,
  { force, archive }: { force: boolean; archive: boolean },
): Promise<Result<'worktree/remove'>> {
  const { sessions, worktrees, name } = request;
  const { primary } = worktrees;
  const script = archive ? readOrcaYaml(primary)?.archive : undefined;
  const consent = {
    subject: `The archive script of worktrees of ${primary}`,
    content: section('Run this script in the sandbox:', [script ?? '']).join('\n'),
  };
  const inside = (path: string) => sessions.loaded.filter(({ log }) => log.view.workspace === path);
  const userOf = (path: string) => {
    const id = inside(path)[0]?.id.slice(0, 8);
    return id && `session ${id} is using it. Leave or stop that session, or pass --force.`;
  };
  async function before(worktree: ReadyWorktree): Promise<void> {
    const runsScript = script && !isMissing(worktree);
    if (runsScript && !isApproved(request, consent)) throw new Unapproved();
    const outcome = { status: 'cancelled', by: 'user', message: 'Its worktree was removed.' } as const;
    if (force) await Promise.all(inside(worktree.path).map((session) => session.stop(outcome)));
    const failure =
      runsScript && (await runScriptSession(sessions, worktree, { kind: 'archive', script }, request));
    if (!failure) return;
    throw new OrcaError(
      `Worktree ${name} was kept: its archive script failed. ${failure.cause} Correct it, or pass --no-archive.`,
    );
  }
  try {
    await worktrees.remove(name, { force, userOf, before });
    return { status: 'removed' };
  } catch (error) {
    if (error instanceof Unapproved) return { status: 'needs_consent', consent };
    throw error;
  }
}
