// Keys that Orca stores: in the Keychain or the Secret Service where there is one, else in a private file.
import { chmodSync } from 'node:fs';
import { OrcaError } from '@orca/protocol/errors';
import { homePaths } from '@orca/protocol/home';
import { userFiles } from '../config/files.ts';
import type { Settings } from '../config/settings.ts';
import { readStoredKeys } from '../config/stored-keys.ts';
import { readTextFile, replaceFile } from '../config/text-file.ts';
import { findProgram, type HostPlace, hostEnvironment, runOnHost } from '../sandbox/host-programs.ts';
import { resolveEndpoint } from './providers.ts';

const IS_MAC = process.platform === 'darwin';
const KEYCHAIN = IS_MAC ? 'the Keychain' : 'the Secret Service';
/** The user may have to unlock it first. */
const PATIENCE_MS = 60_000;
const MAC_NOT_FOUND = 44;

export class KeyStore {
  constructor(
    private readonly home: string,
    private readonly place: HostPlace,
  ) {}

  /** Returns where the key went. */
  async save(variable: string, key: string): Promise<string> {
    const isInKeychain =
      (await this.#keychain('store', variable, key)) !== undefined &&
      (await this.#keychain('lookup', variable)) === key;
    this.#writeFile(variable, isInKeychain ? undefined : key);
    this.#list(variable, isInKeychain);
    return isInKeychain ? KEYCHAIN : userFiles(this.home).keys;
  }

  /** Returns whether there was one. */
  async remove(variable: string): Promise<boolean> {
    const [inKeychain, inFile] = [this.isInKeychain(variable), variable in readStoredKeys(this.home)];
    const isCleared = !inKeychain || (await this.#keychain('clear', variable)) !== undefined;
    // Clearing also fails for a key that the user has deleted there already.
    if (!isCleared && (await this.#keychain('search', variable)) !== '') throw this.#closed(variable);
    this.#list(variable, false);
    this.#writeFile(variable, undefined);
    return inKeychain || inFile;
  }

  /** Adds the chosen provider's key to the settings, if only the keychain has it. */
  async complete(settings: Settings): Promise<void> {
    const { apiKey, keyVariable } = resolveEndpoint(settings, this.place.env);
    if (apiKey || !keyVariable || !this.isInKeychain(keyVariable)) return;
    const key = await this.#keychain('lookup', keyVariable);
    if (!key) throw this.#closed(keyVariable);
    settings.storedKeys[keyVariable] = key;
  }

  isInKeychain(variable: string): boolean {
    return this.#listed().includes(variable);
  }

  #closed(variable: string): OrcaError {
    return new OrcaError(
      `${variable} is in ${KEYCHAIN}, which did not answer. Unlock it, set the variable, or run \`orca login\` again.`,
      'config',
    );
  }

  /** Which keys the keychain holds, so that it is never woken for nothing. */
  #listed(): string[] {
    return readTextFile(homePaths(this.home).keychain, { maxBytes: 65_536 })?.match(/\w+/g) ?? [];
  }

  #list(variable: string, isListed: boolean): void {
    if (this.isInKeychain(variable) === isListed) return;
    const others = this.#listed().filter((name) => name !== variable);
    replaceFile(
      homePaths(this.home).keychain,
      `${[...others, ...(isListed ? [variable] : [])].join('\n')}\n`,
    );
  }

  #writeFile(variable: string, key: string | undefined): void {
    const keys = readStoredKeys(this.home);
    if (keys[variable] === key) return;
    const file = userFiles(this.home).keys;
    if (Object.keys(keys).length > 0) chmodSync(file, 0o600);
    replaceFile(file, `${JSON.stringify({ ...keys, [variable]: key }, null, 2)}\n`);
    chmodSync(file, 0o600);
  }

  /** Undefined if it failed. The key goes on stdin, since any user can read a program's arguments. */
  async #keychain(
    action: 'store' | 'lookup' | 'search' | 'clear',
    variable: string,
    key = '',
  ): Promise<string | undefined> {
    const program = findProgram(IS_MAC ? '/usr/bin/security' : 'secret-tool', this.place);
    if (!program) return undefined;
    const account = `${variable}:${Buffer.from(this.home).toString('base64url')}`;
    const item = ['-s', 'orca', '-a', account];
    const mac = {
      store: ['-i'],
      lookup: ['find-generic-password', '-w', ...item],
      search: ['find-generic-password', ...item],
      clear: ['delete-generic-password', ...item],
    };
    const label = action === 'store' ? [`--label=Orca: ${variable}`] : [];
    const args = IS_MAC ? mac[action] : [action, ...label, 'service', 'orca', 'account', account];
    const input =
      IS_MAC && key
        ? `add-generic-password -U ${item.join(' ')} -X ${Buffer.from(key).toString('hex')}\n`
        : key;
    const options = {
      env: hostEnvironment(this.place),
      input: Buffer.from(input),
      signal: AbortSignal.timeout(PATIENCE_MS),
    };
    const { code, stdout } = await runOnHost([program, ...args], options);
    return code === 0 || (action === 'search' && IS_MAC && code === MAC_NOT_FOUND)
      ? stdout.toString().trim()
      : undefined;
  }
}
