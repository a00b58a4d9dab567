// A run's config home: a copy of the agent's kept one, so that nothing which a run plants there reaches the next.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { cp, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { homePaths } from '@orca/protocol/home';
import { parseJson } from '@orca/protocol/text';
import { replaceFile } from '../../config/text-file.ts';
import { isTable } from '../../config/values.ts';
import type { Mount } from '../../sandbox/policy.ts';
import type { Runner } from '../../sandbox/runner-process.ts';
import { inspect } from '../../sandbox/view/reveal.ts';
import { removePath } from '../../store/folders.ts';
import type { History } from './history.ts';
import type { Profile } from './profiles.ts';

const MAX_FILE_BYTES = 1024 * 1024;
/** The agent writes its login file, and each known secret makes masking a little slower. */
const MAX_SECRETS = 100;
const MAX_SECRET_LENGTH = 4096;
const PATIENCE_MS = 3000;
/** What the sandbox provides there, for when this home takes its place. */
const FROM_USER_HOME = ['.gitconfig', '.npmrc', '.rustup', '.asdf', '.volta', '.tool-versions'];
const RENEWABLE = /token$|^(access|refresh)$|expir|last_refresh/i;
const SECRET = /token$|key$|^(access|refresh)$/i;

export const keptHome = (home: string, { name }: Profile): string =>
  join(home, 'hosted', encodeURIComponent(name));

export class AgentHome {
  /** Shown to no sandbox. */
  readonly #root: string;
  readonly #folder: string;
  /** Where the agent finds it. */
  readonly path: string;
  /** For each login file: the kept text that this run has, and the state of its copy then. */
  readonly #shared = new Map<string, { text?: string; stamp?: bigint }>();
  readonly #secrets = new Set<string>();

  constructor(
    private readonly home: string,
    private readonly profile: Profile | undefined,
    private readonly isolates: boolean,
    private readonly observer: { onSecret(value: string): void; onRenewal(file: string): void },
  ) {
    mkdirSync(homePaths(home).sandboxes, { recursive: true });
    this.#root = mkdtempSync(`${homePaths(home).sandboxes}/`);
    this.#folder = `${this.#root}/home`;
    this.path = isolates ? '/run/orca/home' : this.#folder;
  }

  /** An empty version of a settings file. An agent may refuse to start if it cannot read one. */
  standInFor(path: string): string | undefined {
    if (!this.isolates || !inspect(path)?.isFile()) return undefined;
    const text = path.endsWith('mcp.json') ? '{"mcpServers":{}}' : /\.jsonc?$/.test(path) ? '{}' : '';
    const file = `${this.#root}/empty-${text.length}`;
    writeFileSync(file, text);
    return file;
  }

  /** Read-only, and out of the agent's home. */
  inputFile(bytes: Buffer): Mount {
    const file = `${this.#root}/input`;
    writeFileSync(file, bytes);
    return this.isolates
      ? { path: '/run/orca/input', access: 'read', source: file }
      : { path: file, access: 'read' };
  }

  /** Returns what the sandbox has to show. */
  async fill(userHome: string | undefined, history: History | undefined): Promise<Mount[]> {
    mkdirSync(this.#folder);
    for (const [name, text] of Object.entries(this.profile?.files ?? {}))
      write(join(this.#folder, name), text);
    for (const name of this.profile?.login_files ?? []) this.#shared.set(name, { text: this.#kept(name) });
    const kept = this.profile && keptHome(this.home, this.profile);
    if (kept && existsSync(kept)) await cp(kept, this.#folder, { recursive: true, dereference: true });
    const isHome = !this.profile || this.profile.env.HOME;
    for (const name of isHome && userHome ? FROM_USER_HOME : [])
      await symlink(join(userHome ?? '', name), join(this.#folder, name)).catch(() => {});
    for (const name of [...this.#shared.keys(), ...(this.profile?.settings_files ?? [])])
      this.#noteSecrets(this.#kept(name));
    history?.restoreTrust(this.#folder);
    const own: Mount = { path: this.path, access: 'write', source: this.isolates ? this.#folder : undefined };
    return [own, ...(history?.linkInto(this.#folder, this.isolates) ?? [])];
  }

  async keepTrust(runner: Runner, history: History | undefined): Promise<void> {
    const file = this.profile?.trust?.file;
    if (file) history?.keepTrust(await this.#read(runner, file));
  }

  /** Providers replace a token when it is used. So a renewal is kept, and handed to the runs beside this one. */
  async shareLogin(runner: Runner): Promise<void> {
    for (const [name, shared] of this.#shared) {
      const stamp = inspect(join(this.#folder, name))?.ctimeNs;
      const own = stamp === shared.stamp ? undefined : await this.#read(runner, name);
      shared.stamp = stamp;
      this.#noteSecrets(own);
      const kept = this.#kept(name);
      if (kept && kept !== shared.text) {
        shared.text = kept;
        this.#noteSecrets(kept);
        await this.#run(runner, 'umask 77; cat > "$0.new" && mv -f "$0.new" "$0"', name, kept);
      } else if (own && kept && own !== kept && isRenewal(parseJson(kept), parseJson(own))) {
        shared.text = own;
        this.#keep(name, own);
        this.observer.onRenewal(name);
      }
    }
  }

  /** After a run that saw no project. Returns the names of the files that were kept. */
  async keepLogin(runner: Runner): Promise<string[]> {
    const kept: string[] = [];
    for (const name of [...this.#shared.keys(), ...(this.profile?.settings_files ?? [])]) {
      const text = await this.#read(runner, name);
      if (!text) continue;
      this.#noteSecrets(text);
      this.#keep(name, text);
      kept.push(name);
    }
    return kept;
  }

  remove(): Promise<void> {
    return removePath(this.#root).catch(() => {});
  }

  #keptPath(name: string): string {
    return join(keptHome(this.home, this.profile as Profile), name);
  }

  #kept(name: string): string | undefined {
    return existsSync(this.#keptPath(name)) ? readFileSync(this.#keptPath(name), 'utf8') : undefined;
  }

  #keep(name: string, text: string): void {
    write(this.#keptPath(name), text);
  }

  #noteSecrets(text: string | undefined): void {
    const visit = (value: unknown, key: string): void => {
      if (isTable(value)) for (const [name, inner] of Object.entries(value)) visit(inner, name);
      else if (typeof value === 'string' && SECRET.test(key) && this.#secrets.size < MAX_SECRETS) {
        this.#secrets.add(value.slice(0, MAX_SECRET_LENGTH));
        this.observer.onSecret(value.slice(0, MAX_SECRET_LENGTH));
      }
    };
    visit(parseJson(text), '');
  }

  #read(runner: Runner, name: string): Promise<string | undefined> {
    return this.#run(runner, 'cat -- "$0"', name, '');
  }

  /** In the sandbox, since the agent can put a symlink anywhere in its home. */
  async #run(runner: Runner, script: string, name: string, input: string): Promise<string | undefined> {
    const program = runner.openProgram({ argv: ['/bin/sh', '-c', script, join(this.path, name)], cwd: '/' });
    const timer = setTimeout(program.kill, PATIENCE_MS);
    program.write(input);
    program.write(null);
    let text = '';
    for await (const piece of program.output.setEncoding('utf8')) {
      if (text.length > MAX_FILE_BYTES) program.kill();
      else text += piece;
    }
    clearTimeout(timer);
    return (await program.exited).exitCode === 0 && text.length <= MAX_FILE_BYTES ? text : undefined;
  }
}

function write(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  replaceFile(path, text);
}

/** Whether only tokens and their dates differ. Other fields can name an account, an address or a command. */
function isRenewal(before: unknown, after: unknown, key = ''): boolean {
  if (isTable(before) && isTable(after))
    return Object.keys({ ...before, ...after }).every((name) => isRenewal(before[name], after[name], name));
  if (!key) return false;
  const isPlain = typeof after === 'number' || (typeof after === 'string' && /^[\w.~+/=:-]+$/.test(after));
  const isRenewed = RENEWABLE.test(key) && isPlain && typeof before === typeof after;
  return isRenewed || JSON.stringify(before) === JSON.stringify(after);
}
