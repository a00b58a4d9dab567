// What grep and glob share: the place searched, the files left out, and how results are named and paged.
import { existsSync } from 'node:fs';
import { basename, dirname, relative } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import type { Listing, SearchRequest } from '../../wire.ts';
import type { Call } from '../call.ts';
import { explained, inspect, missing } from '../files/open.ts';
import { type Exit, runHelper, TIME_LIMIT_SECONDS } from '../run-helper.ts';

const PAGE_LENGTH = 30_000;

/** First the rules from outside the folder go, then its own too: a virtual environment ignores itself. */
const FEWER_IGNORE_RULES = [
  ['--no-ignore-parent', '--no-ignore-global', '--no-ignore-exclude'],
  ['--no-ignore'],
];

const withSlash = (folder: string): string => (folder.endsWith('/') ? folder : `${folder}/`);

/** Orders paths folder by folder, as ripgrep's own sorting does. */
export const sortKey = (path: string): string => path.replaceAll('/', '\0');

export class Scope {
  readonly isFolder: boolean;
  readonly #root: string;
  readonly #unreadable: RegExp[];
  readonly #flags = ['--no-config', '--hidden', '--glob=!.git', '--null', '--no-ignore-messages'];
  #lastExit?: Exit;

  constructor(
    private readonly request: SearchRequest,
    private readonly call: Call,
  ) {
    const stats = explained('search', request, () => inspect(request));
    if (!stats) throw missing(request);
    this.isFolder = stats.isDirectory();
    if (!this.isFolder && !stats.isFile()) throw new OrcaError(`${request.shown} is not a file or a folder.`);
    this.#root = withSlash(this.isFolder ? request.path : dirname(request.path));
    this.#unreadable = request.unreadable.map(({ source, flags }) => new RegExp(source, flags));
    // In a repository this flag would let ignore files from above it apply.
    if (!existsSync(`${call.host.workspace}/.git`)) this.#flags.push('--no-require-git');
  }

  /** The path from the searched folder on. */
  within(path: string): string {
    return path.slice(this.#root.length);
  }

  isReadable(path: string): boolean {
    return !this.#unreadable.some((pattern) => path.search(pattern) !== -1);
  }

  /** The folders that hold a file, below the searched one. */
  foldersOf(path: string): string[] {
    const folders: string[] = [];
    for (let at = path.indexOf('/', this.#root.length); at !== -1; at = path.indexOf('/', at + 1))
      folders.push(path.slice(0, at));
    return folders;
  }

  /** A test for paths. A glob with no slash matches names at any depth. */
  async matcher(glob: string | undefined): Promise<(path: string) => boolean> {
    if (!glob) return () => true;
    const { default: picomatch } = await import('picomatch');
    // Parentheses are far more often part of a folder's name than a group.
    const pattern = /[?*+@!]\(/.test(glob) ? glob : glob.replace(/(?<!\\)[()]/g, '\\$&');
    const matches = picomatch(pattern, { dot: true, posix: true, flags: 's' });
    const subject = glob.includes('/') ? (path: string) => this.within(path) : basename;
    return (path) => matches(subject(path));
  }

  /** A path as the model can pass it back. */
  name(path: string): string {
    const { cwd } = this.request;
    const inWorkspace = path.startsWith(withSlash(this.call.host.workspace));
    const name = inWorkspace ? relative(cwd, path) + (path.endsWith('/') ? '/' : '') : path;
    return /\p{Cc}/u.test(name) ? JSON.stringify(name) : name;
  }

  /** Runs ripgrep on the searched path. `onText` returns whether it wants more. */
  async ripgrep(args: string[], onText: (text: string) => boolean): Promise<Exit> {
    const { host, signal } = this.call;
    const binary = host.binary('ripgrep');
    // These two lead to the user's global ignore file.
    const env = { HOME: host.env.HOME, XDG_CONFIG_HOME: host.env.XDG_CONFIG_HOME };
    const allArgs = [...this.#flags, ...args, '--', this.request.path];
    this.#lastExit = await runHelper(binary, allArgs, { cwd: this.#root, env, signal, onText });
    return this.#lastExit;
  }

  /** Runs a search. If ignore rules hide all of the folder that it names, it runs again without them. */
  async search<T>(find: () => Promise<T[]>): Promise<T[]> {
    const found = await find();
    if (found.length > 0 || !this.isFolder) return found;
    const exit = this.#lastExit;
    const flagCount = this.#flags.length;
    for (const flags of FEWER_IGNORE_RULES) {
      const { code } = await this.ripgrep(['--files', '--quiet'], () => true);
      if (code !== 1) break;
      this.#flags.push(...flags);
    }
    this.#lastExit = exit;
    return this.#flags.length > flagCount ? find() : found;
  }

  /** The requested page of `results`, which are all there are if `isComplete`. */
  page<T>(results: T[], isComplete: boolean, format: (result: T) => string): Listing {
    const { offset, limit } = this.request;
    const lines: string[] = [];
    let length = 0;
    for (const result of results.slice(offset, offset + limit)) {
      const line = format(result);
      length += line.length + 1;
      if (length > PAGE_LENGTH) break;
      lines.push(line);
    }
    const next = offset + lines.length;
    const total = isComplete ? results.length : `over ${results.length - 1}`;
    const truncated = next < results.length;
    if (results.length === 0) lines.push('(no matches)');
    else if (lines.length === 0) lines.push(`(offset ${offset} is past the last of ${total} results)`);
    else if (truncated)
      lines.push(
        `[Cut: showing ${offset + 1}-${next} of ${total}. Narrow the search, or continue with offset=${next}.]`,
      );
    if (this.#lastExit?.timedOut)
      lines.push(
        `[The search was stopped after ${TIME_LIMIT_SECONDS} s and is incomplete. Narrow the path.]`,
      );
    else if (this.#lastExit?.code === 2) lines.push('[Some files or folders could not be read.]');
    return { text: lines.join('\n'), truncated };
  }
}
