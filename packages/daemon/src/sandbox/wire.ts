// What the daemon and the runner say to each other, one JSON value a line. The runner imports only types from
// here. A command can take the runner over, so the daemon checks the shape and size of all that it sends.

import * as z from 'zod';
import type { Binaries } from './binaries.ts';
import { JobReply, type JobRequest } from './checkpoint-wire.ts';

export interface ForwardingSetup {
  /** The daemon's proxy. */
  socket: string;
  proxyPort: number;
  /** The ports that lead to the same port of the host's loopback. */
  hostPorts: number[];
}

export interface RunnerSetup {
  workspace: string;
  binaries: Binaries;
  env: Record<string, string>;
  umask?: number;
  forwarding?: ForwardingSetup;
  hasDesktop?: boolean;
}

/** What a relay runs. */
export interface RelayJob extends Pick<RunnerSetup, 'env' | 'umask' | 'forwarding'> {
  argv: string[];
  cwd: string;
  endsWithChannel: boolean;
}

export interface FileRequest {
  /** The real path that the gate judged. */
  path: string;
  /** The name to use in messages. */
  shown: string;
  seenStamp?: string;
  sessionStartedAt: number;
}

export interface Edit {
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

export interface SearchRequest extends Pick<FileRequest, 'path' | 'shown'> {
  /** Results are named relative to this folder. */
  cwd: string;
  unreadable: { source: string; flags: string }[];
  offset: number;
  limit: number;
}

export interface PageRequest {
  taskId: string;
  maxBytes: number;
  /** Without it, the output that has not been read yet. */
  cursor?: number;
}

export interface LanguageServer {
  name: string;
  command: string[];
  /** Where the command's first word was found. */
  program: string;
  root: string;
  /** The project's own programs, such as the Python of its environment. */
  binFolders: string[];
  /** The protocol's name for the language of each extension. */
  languages: Record<string, string>;
  /** The extensions of other files that it needs to know of. */
  alsoReads?: string[];
  /** The names of files and package folders whose change it takes a restart to notice. */
  projectFiles: string[];
  /** Whether the files of a folder share a scope, and are imported as one. */
  importsFolders?: boolean;
  options?: object;
}

export interface Requests {
  read: FileRequest & { offset?: number; limit?: number; supportsImages: boolean };
  edit: FileRequest & { edits: Edit[]; dryRun: boolean };
  write: FileRequest & { content: string; dryRun: boolean };
  glob: SearchRequest & { pattern?: string; query?: string };
  grep: SearchRequest & {
    pattern: string;
    glob?: string;
    ignoreCase: boolean;
    skipsEnvFiles: boolean;
    context: number;
  };
  gitStatus: { cwd: string };
  checkpoint: JobRequest;
  /** Answers when the command ends, or after `yieldMs`. Cancelling the request stops the command. */
  start: PageRequest & { command: string; cwd: string; pty: boolean; yieldMs?: number; timeoutMs?: number };
  output: PageRequest;
  input: PageRequest & { chars: string; yieldMs: number };
  stop: PageRequest;
  /** Judges the latest change of a file, and with `keepsBaseline` those before it. Output means that a server starts. */
  diagnose: { path: string; server: LanguageServer; keepsBaseline: boolean };
  /** Turns what a web server sent into text. */
  page: { id: string; url: string; contentType: string; isCut: boolean };
  /** Sends its body ahead, in parts that are too small to hold up the daemon. */
  pagePart: { id: string; base64: string };
  /** Ends what is left of the commands and programs of a runner that died. */
  sweep: { marks: string[] };
  /** Runs the private desktop's driver. Its lines are the output, and cancelling kills it. */
  driver: null;
  /** Its stdout is the output, and cancelling stops it. `env` is added to what commands get. */
  program: {
    argv: string[];
    cwd: string;
    env?: Record<string, string>;
    /** Marks all that it starts. `openProgram` sets it. */
    taskId?: string;
    /** Puts it on one. Each piece of its input is then a `TerminalInput`, as JSON. */
    terminal?: { cols: number; rows: number; maxProcesses: number };
  };
}

/** `taken` is the length of the output that the daemon has dealt with. */
export type TerminalInput = { keys: string } | { size: { cols: number; rows: number } } | { taken: number };

export type Operation = keyof Requests;

export type ToRunner =
  | { type: 'setup'; setup: RunnerSetup }
  | { type: 'request'; id: number; operation: Operation; args: unknown }
  | { type: 'cancel'; id: number }
  | { type: 'hold'; isHeld: boolean }
  /** For the program of a request. Null ends its input. */
  | { type: 'input'; id: number; text: string | null }
  | { type: 'dial'; port: number; path: string };

const text = z.string().max(200_000);
const stamp = z.string().max(100);
const count = z.int().nonnegative();

const Listing = z.object({ text, truncated: z.boolean() });
export type Listing = z.infer<typeof Listing>;

const Change = z.object({ diff: text, stamp: stamp.optional() });

const Progress = z.object({
  running: z.boolean().describe('Whether any process of the command lives, even if its shell has exited'),
  exitCode: z.int().nullable(),
  cause: z.enum(['timeout', 'interrupted', 'stopped']).optional().describe('Why Orca ended it'),
});
export type Progress = z.infer<typeof Progress>;

const Page = z.object({
  output: text,
  nextCursor: count,
  gap: count.describe('Bytes at the cursor that are no longer kept'),
  truncated: z.boolean(),
});
export type Page = z.infer<typeof Page>;

const Snapshot = Progress.extend(Page.shape);
export type Snapshot = z.infer<typeof Snapshot>;

const Image = z.object({
  mediaType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  base64: z.string(),
});

const results = {
  read: Listing.extend({ stamp: stamp.optional(), image: Image.optional() }),
  edit: Change.extend({ replacements: count }),
  write: Change.extend({ bytes: count }),
  glob: Listing,
  grep: Listing,
  gitStatus: Listing,
  checkpoint: JobReply,
  start: Snapshot,
  output: Snapshot,
  input: Snapshot,
  stop: Snapshot,
  diagnose: z.object({
    errors: z.array(z.object({ path: text, line: count, column: count, message: text })).max(1000),
    fixed: count,
    failure: text.optional().describe('Why the server was given up'),
  }),
  pagePart: z.null(),
  page: z.object({
    text: z.string(),
    isCut: z.boolean(),
    anchorAt: count.optional().describe("Where the URL's fragment leads"),
  }),
  sweep: z.null(),
  driver: text.describe('How it ended'),
  program: z.object({ exitCode: z.int(), stderr: text.describe('The end of it') }),
};
export type Results = { [Name in Operation]: z.infer<(typeof results)[Name]> };
export const RESULTS: { [Name in Operation]: z.ZodType<Results[Name]> } = results;

export const FromRunner = z.discriminatedUnion('type', [
  z.object({ type: z.literal('result'), id: count, result: z.unknown() }),
  z.object({ type: z.literal('error'), id: count, message: text }),
  z.object({ type: z.literal('output'), id: count, text }),
  z.object({ type: z.literal('ended'), taskId: z.string().max(100), progress: Progress }),
  z.object({ type: z.literal('listening'), ports: z.array(z.int().min(1).max(65_535)).max(100) }),
]);
export type FromRunner = z.infer<typeof FromRunner>;
