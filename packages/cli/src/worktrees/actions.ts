import type { Result } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { count, shortId } from '@orca/protocol/phrases';
import { terminalOf } from '../commands/session-flags.ts';
import { callDaemon } from '../connection/connect.ts';
import { EXIT } from '../exit-codes.ts';
import { indent, table } from '../print/format.ts';
import { printPatch } from '../print/patch.ts';
import { complain, notice, report } from '../print/terminal.ts';
import { CLIENT_NAME, callScripted, type ScriptFlags, setUp } from './scripted.ts';

const MAX_PATHS_SHOWN = 20;

const pathList = (paths: string[]): string =>
  indent(
    [...paths.slice(0, MAX_PATHS_SHOWN), ...(paths.length > MAX_PATHS_SHOWN ? ['and more'] : [])].join('\n'),
  );

function noteLeftOut(paths: string[]): void {
  if (paths.length > 0) notice(`Left out, as .env files or repositories of their own:\n${pathList(paths)}`);
}

function settle({ status, message }: Result<'worktree/setup'>): void {
  if (message) complain(message);
  if (status === 'failed') process.exitCode = EXIT.failed;
  if (status === 'needs_consent') process.exitCode = EXIT.approval_required;
}

export async function create(
  name: string,
  flags: ScriptFlags & { base?: string; setup: boolean },
): Promise<void> {
  const { result } = await callDaemon(CLIENT_NAME, 'worktree/create', {
    ...terminalOf(flags),
    name,
    base: flags.base,
  });
  const { worktree } = result;
  const setup = flags.setup
    ? await setUp(name, flags).catch((error) => {
        notice(`Worktree ${name} was made, but not set up. To try again: orca worktree setup ${name}`);
        throw error;
      })
    : undefined;
  if (setup) settle(setup);
  report({ ...worktree, isSetUp: setup?.status === 'ready', setup }, flags, () => worktree.path);
}

export async function setup(name: string, flags: ScriptFlags): Promise<void> {
  const result = await setUp(name, flags);
  settle(result);
  report(result, flags, ({ status }) => `Worktree ${name} is ${status === 'ready' ? '' : 'not '}set up.`);
}

export async function list(flags: ScriptFlags): Promise<void> {
  const { result } = await callDaemon(CLIENT_NAME, 'worktree/list', terminalOf(flags));
  const rows = result.worktrees.map((it) => {
    const state = [
      it.unmerged > 0 && count(it.unmerged, 'unmerged commit'),
      it.uncommitted > 0 && count(it.uncommitted, 'uncommitted file'),
      it.isMissing && 'folder gone',
      it.problem && 'unreadable',
      it.sessions.length > 0 && `in use by ${it.sessions.map(shortId).join(' ')}`,
      it.comment && JSON.stringify(it.comment),
    ];
    return [it.name, it.target ?? '-', state.filter(Boolean).join(', ') || 'nothing to merge', it.path];
  });
  report(result.worktrees, flags, () =>
    rows.length > 0
      ? table([['NAME', 'INTO', 'STATE', 'PATH'], ...rows])
      : 'This project has no worktree. Make one with `orca --worktree NAME`.',
  );
  for (const { problem } of result.worktrees) if (problem && !flags.json) notice(problem);
}

export async function diff(name: string, flags: ScriptFlags): Promise<void> {
  const { result } = await callDaemon(CLIENT_NAME, 'worktree/diff', { ...terminalOf(flags), name });
  if (flags.json) return report(result, flags, String);
  printPatch(result.patch);
  noteLeftOut(result.leftOut);
  if (result.isCut) notice('The diff is cut at 8 MiB. --json lists every file.');
  if (result.files.length === 0) notice('There is nothing to merge.');
}

export async function merge(
  name: string,
  flags: ScriptFlags & { into?: string; message?: string },
): Promise<void> {
  const { into, message } = flags;
  const { result } = await callDaemon(CLIENT_NAME, 'worktree/merge', {
    ...terminalOf(flags),
    name,
    into,
    message,
  });
  if ('paths' in result) {
    process.exitCode = EXIT.failed;
    if (flags.json) return report(result, flags, String);
    const cause =
      result.status === 'conflict' ? `conflicts with ${result.into}` : 'would overwrite uncommitted files';
    return complain(
      `Nothing was changed, since ${name} ${cause}:\n${pathList(result.paths)}\n${result.advice}`,
    );
  }
  if (!flags.json) noteLeftOut(result.leftOut);
  report(result, flags, ({ status, commit }) =>
    status === 'merged'
      ? `Merged ${name} into ${result.into}, which is now at ${shortId(commit)}. To remove it: orca worktree rm ${name}`
      : `${result.into} has all of ${name} already.`,
  );
}

export async function remove(
  name: string,
  flags: ScriptFlags & { force?: boolean; archive: boolean },
): Promise<void> {
  const { force, archive } = flags;
  const result = await callScripted('worktree/remove', { ...terminalOf(flags), name, force, archive }, flags);
  if (result.status === 'needs_consent')
    throw new OrcaError(
      `Worktree ${name} was kept: that script is not approved. Pass --yes to approve it, or --no-archive.`,
    );
  report(result, flags, () => `Removed worktree ${name}.`);
}
