// One run: its worktree, setup, precheck and worker, and the clearing up.

import { randomBytes } from 'node:crypto';
import { relative } from 'node:path';
import type { AutomationRun, Outcome, SessionView } from '@orca/protocol';
import { ERROR_CODES, messageOf, OrcaError } from '@orca/protocol/errors';
import { head, tail } from '@orca/protocol/text';
import type { Session } from '../../sessions/session.ts';
import { settingsOf, type Terminal } from '../../sessions/setup.ts';
import { remove, setUp } from '../../sessions/worktrees/lifecycle.ts';
import { runScriptSession, type ScriptRequest } from '../../sessions/worktrees/script.ts';
import { findPlace, folderIn } from '../../workspace/root.ts';
import { startHosted } from '../hosted/start.ts';
import { commandIn, openProject, tellUser } from '../project.ts';
import { standIn, startUnattended } from '../unattended.ts';
import type { Automation, AutomationServices } from './automation.ts';
import { workerTerminal } from './define.ts';

/** Work that nobody reviews would otherwise fill the disk. */
const MAX_KEPT_WORKTREES = 20;
const PRECHECK_MS = 10 * 60_000;
const MAX_ANSWER = 1000;

type Ending = Partial<AutomationRun>;

const skipped = (message: string): Ending => ({ status: 'skipped', message });

function endingOf({ outcome, usage }: SessionView): Ending {
  const isStopped = !outcome || outcome.status === 'cancelled';
  const status = isStopped ? 'stopped' : outcome.status === 'success' ? 'completed' : 'failed';
  return { status, outcome, costUsd: usage.costUsd ?? undefined };
}

export class Run {
  readonly #stopper = new AbortController();
  readonly #actor: string;

  constructor(
    private readonly services: AutomationServices,
    private readonly automation: Automation,
    readonly entry: AutomationRun,
  ) {
    this.#actor = `automation:${automation.name}`;
  }

  stop(outcome: Outcome): void {
    this.#stopper.abort(outcome);
  }

  /** Never rejects. */
  async perform(client?: Terminal): Promise<Ending> {
    const { signal } = this.#stopper;
    const ending = await this.#work(client).catch(
      (error): Ending =>
        signal.aborted
          ? { status: 'stopped', outcome: signal.reason }
          : { status: 'failed', message: messageOf(error) },
    );
    await this.#clear();
    if (ending.status === 'failed' && !this.entry.session) await this.#tell(ending.message);
    return ending;
  }

  /** For a run that an earlier daemon began. It is never taken up again, so that nothing is done twice. */
  async recover(): Promise<Ending> {
    const { sessions } = this.services;
    const message = 'The daemon ended during this run.';
    const outcome = { status: 'cancelled', by: 'system', message } as const;
    let ending: Ending = { status: 'stopped', outcome };
    this.stop(outcome);
    try {
      const { session } = this.entry;
      if (session) await sessions.inUse(sessions.find({ session }))?.stop(outcome);
      if (session) ending = endingOf(sessions.find({ session }).view);
    } catch {
      // The user has removed the session.
    }
    await this.#clear();
    return ending;
  }

  /** A session tells of its own end. */
  async #tell(message = ''): Promise<void> {
    const { automation, services } = this;
    const news = { kind: 'failed', message, title: `Automation ${automation.name}` };
    await tellUser(standIn(automation.record.terminal), services.home, news).catch(services.reportBug);
  }

  async #work(client?: Terminal): Promise<Ending> {
    const { automation, services } = this;
    const { signal } = this.#stopper;
    const { dailyCostUsd, worktree, precheck } = automation.record.settings;
    if (!client && dailyCostUsd && automation.spentToday >= dailyCostUsd)
      return skipped(`It has reached its limit of $${dailyCostUsd} for today.`);
    const terminal = await workerTerminal(automation.record, services, client);
    const origin = findPlace(terminal.caller);
    const path = worktree ? await this.#makeWorktree() : origin.workspace;
    if (!path) return skipped(`${MAX_KEPT_WORKTREES} of its worktrees wait for you. Merge or remove some.`);
    const cwd = folderIn(path, relative(origin.workspace, origin.cwd));

    signal.throwIfAborted();
    if (precheck) {
      const late = AbortSignal.timeout(PRECHECK_MS);
      const request = { ...(await this.#scriptRequest()), signal: AbortSignal.any([signal, late]) };
      const place = { name: this.entry.worktree ?? automation.name, path, primary: origin.workspace };
      const script = commandIn(cwd, precheck);
      const failure = await runScriptSession(services.sessions, place, { kind: 'precheck', script }, request);
      signal.throwIfAborted();
      if (failure) {
        const cause = late.aborted ? 'It ran for ten minutes.' : failure.cause;
        const answer = tail(failure.output, MAX_ANSWER) || undefined;
        return { ...skipped(`The precheck failed. ${cause}`), answer };
      }
    }

    const { session, answer } = await this.#startWorker({ ...terminal, caller: { ...terminal.caller, cwd } });
    const stop = () => void session.stop(signal.reason).catch(services.reportBug);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    this.entry.session = session.id;
    session.tolerating(() => automation.save());
    return { answer: await answer, ...endingOf(session.log.view) };
  }

  async #startWorker(terminal: Terminal): Promise<{ session: Session; answer: Promise<string | undefined> }> {
    const { prompt, verifier, approvals, agent } = this.automation.record.settings;
    const request = { ...terminal, prompt, approvals };
    if (agent) {
      const run = await startHosted(this.services, { ...request, agent, headless: true }, this.#actor);
      const { session } = run;
      return { session, answer: session.turnEnded.then(() => tail(run.text.trim(), MAX_ANSWER)) };
    }
    const { session, ended } = await startUnattended(
      this.services.sessions,
      { ...request, verifier },
      this.#actor,
    );
    return { session, answer: ended.then(({ answer }) => answer && head(answer, MAX_ANSWER)) };
  }

  /** Resolves with its path, or with nothing if there are too many. */
  async #makeWorktree(): Promise<string | undefined> {
    const { automation, entry } = this;
    const request = await this.#lifecycleRequest(`${automation.name}-${randomBytes(3).toString('hex')}`);
    const { worktrees, name } = request;
    const isOwn = (it: { name: string }) => it.name.replace(/-[\da-f]{6}$/, '') === automation.name;
    if ((await worktrees.list()).filter(isOwn).length >= MAX_KEPT_WORKTREES) return undefined;
    entry.worktree = name;
    automation.save();
    const { path } = await worktrees.create(name, { base: automation.record.settings.base });
    this.#stopper.signal.throwIfAborted();
    const { status, message } = await setUp(request, false);
    if (status === 'failed') throw new OrcaError(message?.replace(/ Correct it.*/, '') ?? status);
    if (status === 'needs_consent')
      entry.message = 'Its worktree was not set up, since that is not approved.';
    return path;
  }

  /** Removal refuses a worktree that holds work, or that someone is using. */
  async #clear(): Promise<void> {
    const { entry } = this;
    if (!entry.worktree) return;
    try {
      const request = await this.#lifecycleRequest(entry.worktree);
      const { worktrees, name } = request;
      // After a stop, no script starts.
      const archive = !!worktrees.find(name)?.isSetUp && !this.#stopper.signal.aborted;
      const { consent } = await remove(request, { force: false, archive });
      if (consent) await remove(request, { force: false, archive: false });
      entry.worktree = undefined;
    } catch (error) {
      if (!(error instanceof OrcaError)) this.services.reportBug(error);
      else if (error.code === ERROR_CODES.notFound) entry.worktree = undefined;
    }
  }

  async #lifecycleRequest(name: string) {
    const request = await this.#scriptRequest();
    return {
      ...request,
      worktrees: (await openProject(request, this.services)).worktrees,
      sessions: this.services.sessions,
      name,
    };
  }

  async #scriptRequest(): Promise<ScriptRequest> {
    const { caller, overrides } = standIn(this.automation.record.terminal);
    const { rules } = (await settingsOf({ caller, overrides }, this.services.home)).settings;
    const follow = () => ({ onEvent() {} });
    return {
      caller,
      overrides,
      rules,
      follow,
      approvals: 'refuse',
      actor: this.#actor,
      signal: this.#stopper.signal,
    };
  }
}
