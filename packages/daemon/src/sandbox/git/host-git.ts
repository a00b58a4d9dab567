// git as the daemon runs it, with the caller's own config. It runs no program that a repository names.

import { dirname, resolve } from 'node:path';
import { INERT_GIT } from '@orca/protocol/git';
import { expandHome } from '@orca/protocol/text';
import { isInside } from '../../config/files.ts';
import {
  findProgram,
  type HostPlace,
  hostEnvironment,
  isPlantable,
  type RunOptions,
  runOnHost,
} from '../host-programs.ts';

export type ConfigEntry = [key: string, value: string];

/** They would point git at another repository than the one that was judged. */
const REDIRECTS = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|CONFIG)$/;

export class HostGit {
  readonly program: string;
  readonly env: Record<string, string>;

  constructor(
    private readonly place: HostPlace,
    private readonly cwd: string,
  ) {
    this.program = findProgram('git', place) ?? '/usr/bin/git';
    const inherited = Object.entries(hostEnvironment(place)).filter(([name]) => !REDIRECTS.test(name));
    this.env = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: '0', GIT_NO_LAZY_FETCH: '1' };
  }

  run(args: string[], options: Partial<RunOptions> = {}) {
    return runOnHost([this.program, ...INERT_GIT, ...args], { env: this.env, cwd: this.cwd, ...options });
  }

  /** The output of a command that only reads, or nothing if it failed. It sees the config and hooks as they are. */
  async ask(...args: string[]): Promise<string> {
    const { code, stdout } = await runOnHost([this.program, '-c', 'core.fsmonitor=', ...args], {
      env: this.env,
      cwd: this.cwd,
    });
    return code === 0 ? stdout.toString().replace(/\n$/, '') : '';
  }

  async config(...scope: string[]): Promise<ConfigEntry[]> {
    return parseConfig(await this.ask('config', ...scope, '--null', '--list'));
  }

  /** The whole config, unless part of it comes from a file that commands can write, such as an include. */
  async trustedConfig(commonDir: string): Promise<ConfigEntry[] | undefined> {
    const listing = await this.ask('config', '--show-origin', '--null', '--list');
    const entries: ConfigEntry[] = [];
    for (const [, origin = '', key = '', value = 'true'] of listing.matchAll(
      /([^\0]*)\0([^\0\n]+)(?:\n([^\0]*))?\0/g,
    )) {
      const files = origin.startsWith('file:') ? [resolve(this.cwd, origin.slice('file:'.length))] : [];
      if (/^include(if\..*)?\.path$/.test(key))
        files.push(resolve(dirname(files[0] ?? '/'), expandHome(value, this.env.HOME ?? '')));
      if (files.some((file) => !isInside(commonDir, file) && isPlantable(file, this.place.writable)))
        return undefined;
      entries.push([key, value]);
    }
    return entries;
  }

  /** The entries of a file's text, which is not followed into includes. Undefined if git cannot parse it. */
  async parse(text: Buffer): Promise<ConfigEntry[] | undefined> {
    const { code, stdout } = await this.run(['config', '--file', '-', '--no-includes', '--null', '--list'], {
      cwd: '/',
      input: text,
    });
    return code === 0 ? parseConfig(stdout.toString()) : undefined;
  }
}

const parseConfig = (listing: string): ConfigEntry[] =>
  Array.from(listing.matchAll(/([^\0\n]+)(?:\n([^\0]*))?\0/g), ([, key = '', value = 'true']) => [
    key,
    value,
  ]);

export function configText(entries: ConfigEntry[]): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const lines = entries.map(([key, value]) => {
    const [, section, subsection, name] = /^([^.]*)\.(?:(.*)\.)?([^.]*)$/s.exec(key) ?? [];
    return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n\t${name} = ${quoted(value)}\n`;
  });
  return lines.join('');
}
