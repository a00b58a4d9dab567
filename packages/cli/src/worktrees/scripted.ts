// Calls that may run a repository's script: asks for consent, and shows the script's output and questions.
import type { Params, Result } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { type SessionFlags, terminalOf } from '../commands/session-flags.ts';
import { callDaemon, callOnce } from '../connection/connect.ts';
import { canAsk, handleApprovals } from '../exec/approvals.ts';
import { requireConsent } from '../print/confirm.ts';
import { inert, notice } from '../print/terminal.ts';

export const CLIENT_NAME = 'worktree';

export interface ScriptFlags extends SessionFlags {
  json?: boolean;
  yes?: boolean;
  waitForApproval?: boolean;
}

type Scripted = 'worktree/setup' | 'worktree/remove';

/** The status is still `needs_consent` if the user said no, or was not there to ask. */
export async function callScripted<M extends Scripted>(
  method: M,
  params: Params<M>,
  flags: ScriptFlags,
): Promise<Result<M>> {
  const onTerminal = !flags.json && canAsk();
  const { client } = await callDaemon(CLIENT_NAME, 'daemon/status', {});
  const questions = handleApprovals(client, onTerminal);
  client.listen((notification) => {
    if (notification.method === 'session/delta')
      process.stderr.write(inert(notification.params.delta.text.replace(/\r\n?/g, '\n')));
    if (notification.method !== 'session/event') return;
    const { event } = notification.params;
    if (event.type === 'warning') notice(event.message);
    if (event.type === 'approval.resolved') questions.dismiss();
    if (event.type === 'approval.requested' && approvals === 'wait') questions.show(event.approval);
  });
  const approvals = onTerminal || flags.waitForApproval ? 'wait' : 'refuse';
  try {
    for (let approved: string | undefined; ; ) {
      const result = await client.call(method, { ...params, approvals, approved });
      const { consent }: Result<Scripted> = result;
      if (!consent) return result;
      const agrees = await requireConsent(consent, flags).then(
        () => true,
        () => false,
      );
      if (!agrees) return result;
      approved = consent.content;
    }
  } finally {
    questions.dismiss();
    client.close();
  }
}

export async function setUp(
  name: string,
  flags: ScriptFlags,
  forAgent = false,
): Promise<Result<'worktree/setup'>> {
  const result = await callScripted('worktree/setup', { ...terminalOf(flags), name, forAgent }, flags);
  for (const problem of result.problems) notice(problem);
  if (result.status === 'needs_consent')
    notice(
      `That is not approved, so nothing was run, linked or copied. To approve it: orca worktree setup ${name} --yes`,
    );
  return result;
}

/** For `--worktree NAME`: makes and sets up the worktree if need be. `cwd` is where the agent should start. */
export async function enterWorktree(name: string, flags: ScriptFlags) {
  const { worktree, cwd, isNew } = await callOnce(CLIENT_NAME, 'worktree/create', {
    ...terminalOf(flags),
    name,
    reuse: true,
  });
  if (isNew) notice(`Made worktree ${name} at ${worktree.path}. To review it: orca worktree diff ${name}`);
  const { status, message, tabs } = await setUp(name, flags, true);
  if (status === 'failed')
    throw new OrcaError(`${message} To start without it, pass -C ${worktree.path} instead.`);
  return { cwd, path: worktree.path, tabs };
}
