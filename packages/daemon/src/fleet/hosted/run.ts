// The one turn of a hosted session: asks for what needs consent, starts the program, and keeps it within its limits.

import { setTimeout as pause } from 'node:timers/promises';
import type { Outcome, ParsedParams } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { homePaths } from '@orca/protocol/home';
import { type Consent, giveConsent, hasConsent } from '../../config/consents.ts';
import { withholdsVariable } from '../../gate/policy.ts';
import type { Runner } from '../../sandbox/runner-process.ts';
import type { SandboxSpec } from '../../sandbox/spec.ts';
import type { Session } from '../../sessions/session.ts';
import type { Turn } from '../../sessions/turn.ts';
import type { AuditOutcome } from '../../store/audit.ts';
import type { Program } from '../../tasks/child.ts';
import { AgentHome } from './agent-home.ts';
import { History } from './history.ts';
import { inspectInstallation } from './installation.ts';
import { carryOutsideText } from './outside-text.ts';
import { hasMoreDescendants } from './processes.ts';
import type { Profile } from './profiles.ts';
import { findProjectFiles } from './project-files.ts';
import { ScreenBackup } from './screen-backup.ts';
import { HostedTerminal } from './terminal.ts';

const CHECK_MS = 500;
/** An agent at work keeps a spinner or a clock moving. */
const QUIET_MS = 2000;
/** bubblewrap's own second process, and the runner. */
const OWN_PROCESSES = process.platform === 'linux' ? 2 : 0;
const MAX_KEPT_CHARACTERS = 256 * 1024;

export interface Launch
  extends Pick<
    ParsedParams<'hosted/start'>,
    'headless' | 'continues' | 'login' | 'stdin' | 'approve' | 'size'
  > {
  home: string;
  actor: string;
  profile?: Profile;
  /** The profile whose settings in the project wait for consent. */
  readerOfSettings?: Profile;
  /** What follows the profile's program, or a whole command. */
  words: string[];
  maxProcesses: number;
  answerTimeoutMs: number;
}

export class HostedRun implements Program {
  readonly kind = 'hosted';
  /** Resolves once the program has started, or with nothing if it never will. */
  readonly terminal: Promise<HostedTerminal | undefined>;
  /** More variables for the program. Add to them before the turn runs. */
  readonly env: Record<string, string> = {};
  /** What the sandbox shows or covers beyond a command's. Add to it before the turn runs. */
  readonly extras: NonNullable<SandboxSpec['extras']> = { mounts: [], covered: [] };
  /** Set before the turn runs. */
  session!: Session;
  /** The last screen and its scrollback, once the program has ended. */
  text = '';
  #onTerminal!: (terminal?: HostedTerminal) => void;
  #readable: string[] = [];
  #history?: History;
  /** The file that takes the terminal's place as the command's input. */
  #input?: string;
  #backup?: ScreenBackup;

  constructor(private readonly launch: Launch) {
    this.terminal = new Promise((resolve) => {
      this.#onTerminal = resolve;
    });
  }

  confine(spec: SandboxSpec): SandboxSpec {
    const grants = { ...spec.grants, read: [...spec.grants.read, ...this.#readable] };
    return { ...spec, grants, extras: this.extras };
  }

  /** Once the turn has ended, which may be before it came to `run`. */
  async close(): Promise<void> {
    this.#onTerminal();
    await this.#backup?.remove();
  }

  async run(): Promise<string> {
    const { session, launch } = this;
    const turn = session.turn as Turn;
    const { backend, problem = '' } = turn.plan.isolation;
    const unfollow = this.#denyUnanswered(turn);
    if (launch.profile && !launch.login)
      this.#history = new History(launch.home, launch.profile, turn.plan.place.workspace);
    const canResume = launch.continues || !launch.headless;
    const stopMarking = this.#history && carryOutsideText(this.#history, session, canResume);
    const home = new AgentHome(launch.home, launch.profile, !!backend?.isolates, {
      onSecret: (value) => session.warden.onSecret('login', value),
      onRenewal: (target) => {
        const facts = { kind: 'call', ref: 'login', actor: 'command', tool: 'login', target } as const;
        session.log.audit({ ...facts, decidedBy: 'orca', outcome: 'renewed' });
      },
    });
    try {
      if (!backend)
        throw new OrcaError(`Hosted agents run only in Orca's sandbox, and there is none. ${problem}`);
      if (!turn.gate.policy.editsUnasked)
        throw new OrcaError(
          'A hosted agent could write to all of your home folder here. Start it in a project.',
        );
      const argv = await this.#prepare(turn, home);
      await turn.configureSandbox();
      const runner = await session.sandbox.forCommand();
      session.sandbox.resident = runner;
      // With the sandbox go the processes that have slipped away from the program.
      return await this.#host(turn, runner, home, argv).finally(() => runner.close());
    } finally {
      unfollow();
      stopMarking?.();
      await home.remove();
    }
  }

  async #prepare(turn: Turn, home: AgentHome): Promise<string[]> {
    const { profile, readerOfSettings, words, stdin } = this.launch;
    const { place, request } = turn.plan;
    const host = { env: request.caller.env, writable: [place.workspace, ...turn.gate.policy.grants.write] };
    const inspect = async () => profile && inspectInstallation(profile, host, this.launch.home);
    const installation = await this.#whenApproved(turn, 'program', inspect);
    if (installation && !installation.isApproved) {
      throw new OrcaError(
        `${installation.program} is new or has changed, and is not approved. Run \`orca run ${profile?.name}\` in a terminal to see it, or pass --yes.`,
      );
    }
    const find = async () => readerOfSettings && findProjectFiles(readerOfSettings, place, this.launch.home);
    const settings = await this.#whenApproved(turn, 'settings', find);
    if (settings && !settings.isApproved) {
      this.extras.covered.push(...settings.paths.map((path) => ({ path, standIn: home.standInFor(path) })));
      const message = `These settings are not approved, so ${readerOfSettings?.name} finds them empty: ${settings.names.join(', ')}.`;
      turn.record({ type: 'warning', message });
    }
    this.extras.mounts.push(...(await home.fill(place.userHome, this.#history)));
    this.#readable = installation?.paths ?? [];
    if (installation) return [installation.program, ...words];
    if (stdin === undefined) return words;
    const input = home.inputFile(Buffer.from(stdin, 'base64'));
    this.extras.mounts.push(input);
    this.#input = input.path;
    return words;
  }

  /** What the user was shown may have changed while the question waited, so it is looked at again. */
  async #whenApproved<Found extends { consent: Consent }>(
    turn: Turn,
    what: Launch['approve'][number],
    look: () => Promise<Found | undefined>,
  ): Promise<(Found & { isApproved: boolean }) | undefined> {
    const { home, approve, actor } = this.launch;
    const reason =
      what === 'program'
        ? 'It is new or has changed. It would get its login, and run in the sandbox.'
        : 'They can start tool servers and hooks. Unless you allow them, the agent finds them empty.';
    for (;;) {
      const found = await look();
      if (!found || hasConsent(home, found.consent)) return found && { ...found, isApproved: true };
      const { consent } = found;
      if (approve.includes(what)) {
        giveConsent(home, consent);
        const facts = {
          kind: 'approval',
          ref: what,
          actor: 'orca',
          tool: 'consent',
          outcome: 'allowed',
        } as const;
        this.session.log.audit({ ...facts, target: consent.subject, decidedBy: actor });
        return { ...found, isApproved: true };
      }
      if (!(await turn.gate.consent(what, consent, reason))) return { ...found, isApproved: false };
    }
  }

  async #host(turn: Turn, runner: Runner, home: AgentHome, argv: string[]): Promise<string> {
    const { launch, session } = this;
    const { signal, plan } = turn;
    const { masker } = session.warden;
    const target = masker.mask(argv.join(' ')).slice(0, 2000);
    const facts = { kind: 'call', ref: 'hosted', actor: launch.actor, tool: 'hosted', target } as const;
    const audit = (outcome: AuditOutcome) =>
      session.log.audit({ ...facts, decidedBy: launch.actor, outcome });
    signal.throwIfAborted();
    audit('started');
    const request = {
      argv: this.#input ? ['/bin/sh', '-c', 'exec "$@" <"$0"', this.#input, ...argv] : argv,
      cwd: plan.place.cwd,
      env: this.#environment(turn, home),
      terminal: { ...launch.size, maxProcesses: launch.maxProcesses },
    };
    const terminal = new HostedTerminal(runner, request, masker);
    signal.addEventListener('abort', () => terminal.kill());
    this.#onTerminal(terminal);
    this.#backup = new ScreenBackup(`${homePaths(launch.home).screens}/${session.id}`);

    const ended = new AbortController();
    const watching = this.#watch(turn, runner, home, terminal, ended.signal).catch((error) =>
      turn.stop(failed(String(error))),
    );
    const { exitCode, stderr } = await terminal.exited;
    ended.abort();
    let kept: string[] | undefined;
    try {
      await watching;
      if (launch.login) kept = await home.keepLogin(runner);
      else await home.shareLogin(runner);
      // Only where the user was there to answer.
      if (!launch.headless) await home.keepTrust(runner, this.#history);
    } finally {
      this.text = (await terminal.finish()).slice(-MAX_KEPT_CHARACTERS).toWellFormed();
    }
    audit(signal.aborted ? 'stopped' : exitCode === 0 ? 'completed' : `failed: exit ${exitCode}`);
    turn.record({ type: 'terminal.updated', state: 'done', exitCode });
    const fault = terminal.fault ?? masker.mask(stderr);
    if (fault || (exitCode !== 0 && !kept?.length)) turn.stop(failed(fault || `It exited with ${exitCode}.`));
    else if (kept?.length === 0) turn.stop(failed('It saved no login, so there was nothing to keep.'));
    return this.text;
  }

  #environment({ plan, gate }: Turn, home: AgentHome): Record<string, string> {
    const { variables = [], env = { HOME: '{home}' } } = this.launch.profile ?? {};
    const passed = Object.entries(plan.request.caller.env).filter(
      ([name]) => variables.includes(name) && !withholdsVariable(gate.policy, name),
    );
    const set = Object.entries(env).map(([name, value]) => [
      name,
      value.replaceAll('{home}', () => home.path),
    ]);
    return { ...Object.fromEntries([...passed, ...set]), ...this.env };
  }

  async #watch(turn: Turn, runner: Runner, home: AgentHome, terminal: HostedTerminal, ended: AbortSignal) {
    const { maxProcesses, headless, login } = this.launch;
    const screen = { version: 0, text: '', changedAt: performance.now(), isBeingRead: false };
    const look = async () => {
      [screen.version, screen.isBeingRead] = [terminal.version, true];
      const text = await terminal.read();
      if (text !== screen.text) screen.changedAt = performance.now();
      [screen.text, screen.isBeingRead] = [text, false];
    };
    while (!ended.aborted) {
      // Not waited for: the limits must hold even if the emulator hangs.
      if (!headless && !screen.isBeingRead && screen.version !== terminal.version) void look();
      const state = headless || performance.now() - screen.changedAt < QUIET_MS ? 'working' : 'waiting';
      if (state !== this.session.log.view.terminal?.state) turn.record({ type: 'terminal.updated', state });
      if (await hasMoreDescendants(runner.pid, maxProcesses + OWN_PROCESSES)) {
        turn.stop({ status: 'budget_exhausted', limit: 'processes', value: maxProcesses });
        runner.kill('it had too many processes');
      }
      this.#backup?.refresh(terminal);
      if (!login) await home.shareLogin(runner);
      await pause(CHECK_MS, undefined, { signal: ended }).catch(() => {});
    }
  }

  #denyUnanswered({ gate }: Turn): () => void {
    let timer: NodeJS.Timeout | undefined;
    const unfollow = this.session.follow({
      onDelta() {},
      onEvent: (event) => {
        if (event.type === 'approval.resolved') clearTimeout(timer);
        if (event.type !== 'approval.requested') return;
        const answer = {
          id: event.approval.id,
          decision: 'deny',
          scope: 'once',
          message: 'Nobody answered in time.',
        } as const;
        timer = setTimeout(() => gate.answer(answer, 'orca'), this.launch.answerTimeoutMs);
      },
    });
    return () => {
      clearTimeout(timer);
      unfollow();
    };
  }
}

const failed = (message: string): Outcome => ({ status: 'failed', cause: 'runtime', message });
