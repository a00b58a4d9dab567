// What a call would do, resolved to real targets. The gate decides on these, never on raw arguments.

import { resolve } from 'node:path';
import type { Need } from '../sandbox/spec.ts';
import { absolutePath, realPath } from '../workspace/paths.ts';

export interface PathEffect {
  kind: 'read' | 'write';
  /** The tool whose rules apply. A shell redirect counts as `read_file` or `write_file`. */
  tool: string;
  /** Absolute, with every symlink resolved. */
  path: string;
  /** Absolute, as the call named it. */
  namedPath: string;
  /** Opened by a command in the sandbox, if there is one. */
  isRedirect?: true;
  /** In the sandbox's own temporary folder. */
  isPrivate?: true;
}

/** One simple command of a command line, or a part of the line that could not be read. */
export interface CommandEffect {
  kind: 'command';
  /** As written, for people. */
  text: string;
  /** What allow rules match, the plainest first. Empty when the text could not be read. */
  spellings: string[];
  /** What deny and prompt rules match: the command, and whatever it runs in turn. */
  readings: string[];
  /** The whole script, on its first command only, for rules that span several commands. */
  script?: string;
  /** For a plain `cd`: the real paths that it may enter. */
  enters?: string[];
  /** Set for a redirect whose file is known only when the command runs. */
  unknownFile?: true;
  /** `content` is a digest of the workspace's files that the line runs. */
  unsandboxed?: { content?: string };
  /** Set for a git command that a running command has started. */
  isRunning?: true;
  /** Why it needs a rule, even in the sandbox. */
  risk?: string;
}

/** A call with no target of its own, such as listing tasks. Only whole-tool rules apply. */
interface CallEffect {
  kind: 'call';
  tool: string;
}

/** Keystrokes for a running command, which may be a shell that runs them. */
export interface InputEffect {
  kind: 'input';
  tool: string;
  text: string;
  unsandboxed?: boolean;
}

export type NetworkEffect = Extract<Need, { kind: 'network' }>;

/** Access that the sandbox withholds. The target of `read`, `write` and `socket` is a real path. */
export interface GrantEffect {
  kind: 'grant';
  tool: 'read' | 'write' | 'socket' | 'env' | 'network' | 'credentials';
  target: string;
}

/** Seeing or operating a desktop app. */
export interface AppEffect {
  kind: 'app';
  app: string;
  /** Other names that it gives itself. Only deny and prompt rules match them. */
  aliases?: string[];
  /** Anything but looking. */
  changes: boolean;
  isPrivate?: boolean;
  isHost?: boolean;
  isBlocked?: boolean;
  runsCommands?: boolean;
  /** Set if the window is the user's. */
  window?: { id: number; stamp: string };
  /** The element that would get text, if it is a password field. */
  secureField?: number | 'focused';
  opens?: { items: string[]; reads: PathEffect[] };
  opensCode?: boolean;
  /** Why it asks even with a rule. */
  risk?: string;
}

/** A call that something other than Orca's own tools carries out. */
export interface ExtensionEffect {
  kind: 'extension';
  tool: string;
  /** What a rule's pattern matches. Without it, only rules with no pattern apply. */
  target?: string;
  changes: boolean;
  /** Whether what the model wrote leaves the machine, which even a call that changes nothing can misuse. */
  sends?: boolean;
  /** Whether all that it does stays in the session's sandbox, or passes the gate by itself. */
  isConfined: boolean;
  /** For a server's tool. Only deny and prompt rules match its `plainName`, which another tool may share. */
  mcp?: { server: string; plainName: string; isOutbound: boolean };
}

export type Effect =
  | AppEffect
  | PathEffect
  | CommandEffect
  | CallEffect
  | InputEffect
  | NetworkEffect
  | GrantEffect
  | ExtensionEffect;

export async function pathEffect(
  kind: PathEffect['kind'],
  tool: string,
  path: string,
  place: { cwd: string; userHome?: string },
): Promise<PathEffect> {
  const absolute = absolutePath(path, place);
  return { kind, tool, path: await realPath(absolute), namedPath: resolve(absolute) };
}
