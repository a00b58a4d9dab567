import { shellWord } from '@orca/protocol/text';
import { loadSettings } from '../config/load.ts';
import { worktreesRoot } from '../config/worktree-records.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { type News, notify } from '../sessions/notify.ts';
import { settingsOf, type Terminal } from '../sessions/setup.ts';
import { openWorktrees } from '../workspace/worktrees/worktrees.ts';

/** With `needsSandbox`, git is confined in full-auto too. */
export async function openProject(
  terminal: Terminal,
  { home, sandboxes }: { home: string; sandboxes: Sandboxes },
  { needsSandbox = false } = {},
) {
  const { settings, ...place } = await settingsOf(terminal, home);
  const own = settings.mode === 'full-auto' && !needsSandbox ? 'off' : 'on';
  const confinement = settings.sandbox === 'external' ? 'external' : own;
  const worktrees = await openWorktrees(sandboxes, place.workspace, terminal.caller, confinement);
  return { place, settings, worktrees };
}

/** A user's command, as a script that ends as it would in their own shell. */
export const commandIn = (cwd: string, command: string): string => `cd ${shellWord(cwd)}; set +e; ${command}`;

/** Runs `notify_command` for what no session's end tells. */
export async function tellUser(terminal: Terminal, home: string, news: Omit<News, 'workspace'>) {
  const { env } = terminal.caller;
  // The trouble may be that the project is gone, or its config broken. The command is never a project's.
  const { workspace, settings } = await settingsOf(terminal, home).catch(async () => ({
    workspace: terminal.caller.cwd,
    settings: await loadSettings({ home, workspace: home, env }),
  }));
  const host = { env, writable: [workspace, worktreesRoot(home)] };
  if (settings.notifyCommand) await notify(settings.notifyCommand, { ...news, workspace }, host);
}
