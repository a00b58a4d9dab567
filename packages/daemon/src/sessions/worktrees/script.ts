// Runs a setup or archive script, a job's verifier or an automation's precheck. It is a session with no model, so
// the gate, the sandbox, the audit trail, `orca ps` and `orca halt` treat it like any other.

import { randomUUID } from 'node:crypto';
import type { Caller, Overrides, Rule } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { SESSION_METHODS } from '@orca/protocol/methods/sessions';
import { shellWord } from '@orca/protocol/text';
import { escapePattern } from '../../config/files.ts';
import type { Worktree } from '../../config/worktree-records.ts';
import type { AuditOutcome } from '../../store/audit.ts';
import type { Program } from '../../tasks/child.ts';
import type { Follower } from '../log.ts';
import type { Session } from '../session.ts';
import type { Sessions } from '../sessions.ts';

const TIME_LIMIT_MS = 60 * 60 * 1000;
const KEPT_OUTPUT_BYTES = 4000;

export interface ScriptRequest {
  caller: Caller;
  overrides: Overrides;
  approvals: 'wait' | 'refuse';
  actor: string;
  /** Those of the primary checkout. */
  rules: Rule[];
  /** Called before the script's first event. */
  follow(session: Session): Follower;
  signal?: AbortSignal;
}

/** Lets the script read ORCA_ROOT_PATH, less what the rules hide there. */
function rulesOnPrimary(primary: string, rules: Rule[]): Rule[] {
  const root = escapePattern(primary);
  const hiding = rules.flatMap(({ tool, pattern, decision }): Rule | [] =>
    decision !== 'allow' &&
    /^(read|read_file|grep|glob|list_files)$/i.test(tool) &&
    pattern &&
    !/^(\/|~\/)/.test(pattern)
      ? { tool, decision, pattern: `${root}/${pattern}` }
      : [],
  );
  return [{ tool: 'read', pattern: root, decision: 'allow' }, ...hiding];
}

/** Resolves with why it failed, if it did. */
export async function runScriptSession(
  sessions: Sessions,
  { name, path, primary }: Pick<Worktree, 'name' | 'path' | 'primary'>,
  { kind, script }: { kind: 'setup' | 'archive' | 'verifier' | 'precheck'; script: string },
  { caller, overrides, approvals, actor, rules, follow, signal }: ScriptRequest,
): Promise<{ cause: string; output: string } | undefined> {
  const variables = { ORCA_ROOT_PATH: primary, ORCA_WORKTREE_PATH: path, ORCA_WORKSPACE_NAME: name };
  const exports = Object.entries(variables).map(([key, value]) => `${key}=${shellWord(value)}`);
  const command = `set -e; export ${exports.join(' ')}; ${script}`;
  const request = SESSION_METHODS['turn/start'].params.parse({
    prompt: `The ${kind} script of worktree ${name}`,
    caller: { ...caller, cwd: path },
    overrides: {
      ...overrides,
      // Confined and able to write, whatever the agent's mode is.
      mode: 'auto-edit',
      desktop: 'none',
      // No model is asked, so no key has to be set up.
      apiKey: randomUUID(),
      limits: { wallTimeMs: TIME_LIMIT_MS },
      rules: [...(overrides.rules ?? []), ...(kind === 'verifier' ? [] : rulesOnPrimary(primary, rules))],
    },
    save: false,
    approvals,
  });

  let session!: Session;
  let [output, unfollow] = ['', () => {}];
  const program: Program = {
    kind: 'script',
    async run({ signal }) {
      const { log, tasks, warden } = session;
      const { confinement } = warden.gate?.policy ?? {};
      if (confinement !== 'on' && confinement !== 'external')
        throw new OrcaError('Scripts run only in a sandbox, and there is none. `orca doctor` says why.');
      const decidedBy = kind === 'setup' || kind === 'archive' ? 'consent' : `--${kind}`;
      const facts = { kind: 'call', ref: kind, actor, tool: `${kind} script`, decidedBy } as const;
      const record = (outcome: AuditOutcome) =>
        log.audit({ ...facts, target: warden.masker.mask(script), outcome });
      const live = warden.masker.stream((text) => log.stream({ type: 'output', callId: kind, text }));
      let hasShown = false;
      const show = (text: string) => {
        hasShown = true;
        live.write(text);
      };
      record('started');
      const { snapshot, notes } = await tasks.start(
        { command, cwd: path, terminal: 'pipe', lifetime: 'task' },
        { maxBytes: KEPT_OUTPUT_BYTES },
        { signal, onOutput: show },
      );
      // The output of a quick command comes only with its end.
      if (!hasShown) show(snapshot.output);
      live.end();
      output = warden.masker.mask([snapshot.output.trim(), ...notes].join('\n'));
      signal.throwIfAborted();
      record(snapshot.exitCode === 0 ? 'completed' : `failed: exit ${snapshot.exitCode}`);
      if (snapshot.exitCode !== 0) throw new OrcaError(`It exited with ${snapshot.exitCode}.`);
      return '';
    },
  };
  try {
    const onSession = (started: Session) => {
      session = started;
      unfollow = session.follow(follow(session));
    };
    const { turn } = await sessions.startTurn(request, actor, onSession, program);
    const cancel = () => turn?.stop({ status: 'cancelled', by: 'user', message: 'Its terminal left.' });
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    // Node keeps a combined signal, and with it this session, for as long as it has a listener.
    await session.turnEnded.finally(() => signal?.removeEventListener('abort', cancel));
    const { outcome } = session.log.view;
    if (outcome?.status === 'success') return undefined;
    return { cause: outcome && 'message' in outcome ? outcome.message : 'It ran for an hour.', output };
  } finally {
    unfollow();
  }
}
