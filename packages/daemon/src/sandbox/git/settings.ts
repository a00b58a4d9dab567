// What git in the sandbox is given of the user's settings: all but the logins.

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { expandHome } from '@orca/protocol/text';
import { holdsLogin } from '../../secrets/variables.ts';
import { inspect } from '../view/reveal.ts';
import type { ConfigEntry, HostGit } from './host-git.ts';
import { readSmallFile } from './layout.ts';

const LOGINS = /^(credential|sendemail|imap)\.|extraheader|cookiefile|sslkey|token|pass|secret|apikey/i;
/** These need the host, or would undo what the sandbox sets. Signing is set up for each command that may sign. */
const HOST_ONLY = /^(include|includeif|gpg)\.|\.(gpgsign|fsmonitor|excludesfile|sshcommand|proxy)$/i;
const NAMES_A_PATH =
  /^(core\.(hookspath|attributesfile)|commit\.template|init\.templatedir|http\.sslcainfo)$/;
const MAX_ENV_FILE_BYTES = 1024 * 1024;

export interface GitSettings {
  entries: ConfigEntry[];
  ignoreFile: string;
  /** The files that the entries name. */
  paths: string[];
}

export async function userSettings(git: HostGit): Promise<GitSettings> {
  const {
    HOME: home = '',
    XDG_CONFIG_HOME: configHome = `${home}/.config`,
    GIT_CONFIG_GLOBAL: named,
  } = git.env;
  const files = (named ? [named] : [`${configHome}/git/config`, `${home}/.gitconfig`]).filter(existsSync);
  const all = (await Promise.all(files.map((file) => git.config('--file', file, '--includes')))).flat();
  return {
    entries: all.filter(
      ([key, value]) => !LOGINS.test(key) && !HOST_ONLY.test(key) && !holdsLogin(`${key} ${value}`),
    ),
    ignoreFile: expandHome(new Map(all).get('core.excludesfile') ?? `${configHome}/git/ignore`, home),
    paths: all.filter(([key]) => NAMES_A_PATH.test(key)).map(([, path]) => expandHome(path, home)),
  };
}

/** A repository's config without the logins that a clone URL or a CI checkout leaves in it. */
export const withoutLogins = (config: string): string =>
  config.replace(/(https?:\/\/)[^/\s@"]+@/g, '$1').replace(/^\s*extraheader\s*=.*$/gim, '');

export function configHoldsLogin(commonDir: string): boolean {
  const config = readSmallFile(`${commonDir}/config`);
  return withoutLogins(config) !== config;
}

/** Keeps git from tripping over hidden files, and so from failing at `git add -A`. */
export const ignoreLines = (paths: string[], root: string): string =>
  paths
    .map(
      (path) =>
        `/${relative(root, path)
          .replace(/[\\*?[ ]/g, '\\$&')
          .replaceAll('\n', '?')}\n`,
    )
    .join('');

/** For each of `files` that git tracks: the staged bytes if they differ from the file's, else null. */
export async function stagedVersions(
  git: HostGit,
  files: string[],
  root: string,
): Promise<[path: string, bytes: Buffer | null][]> {
  const names = files.map((file) => relative(root, file));
  const listing = await git.ask('--literal-pathspecs', 'ls-files', '--stage', '-z', '--', ...names);
  const versions: [string, Buffer | null][] = [];
  for (const [, id = '', name] of listing.matchAll(/100\d+ (\w+) 0\t([^\0]+)\0/g)) {
    const path = `${root}/${name}`;
    const stats = inspect(path);
    if (!stats?.isFile() || stats.size > MAX_ENV_FILE_BYTES) continue;
    const bytes = await readFile(path).catch(() => Buffer.alloc(0));
    const blob = Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes]);
    if (hash(id.length === 40 ? 'sha1' : 'sha256', blob) === id) versions.push([path, null]);
    else if (Number(await git.ask('cat-file', '-s', id)) <= MAX_ENV_FILE_BYTES)
      versions.push([path, (await git.run(['cat-file', 'blob', id])).stdout]);
  }
  return versions;
}
