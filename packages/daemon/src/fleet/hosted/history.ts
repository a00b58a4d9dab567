// What an agent keeps between its runs in one workspace: conversations, and the user's answer on trusting the folder.
// Neither can start a program. The project's settings, which trust would load, still wait for Orca's consent.
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homePaths } from '@orca/protocol/home';
import * as toml from 'smol-toml';
import { workspaceKey } from '../../config/files.ts';
import { readTextFile, replaceFile } from '../../config/text-file.ts';
import { isTable } from '../../config/values.ts';
import type { Mount } from '../../sandbox/policy.ts';
import type { Profile } from './profiles.ts';

const MAX_TRUSTED = 50;
const MAX_PATH_LENGTH = 4096;
const SIZE_LIMIT = { maxBytes: 16 * 1024 * 1024 };

const formatOf = (file: string) => (file.endsWith('.toml') ? toml : JSON);

export class History {
  readonly folder: string;

  constructor(
    home: string,
    private readonly profile: Profile,
    workspace: string,
  ) {
    this.folder = join(
      homePaths(home).hostedHistory,
      workspaceKey(workspace),
      encodeURIComponent(profile.name),
    );
  }

  /** Before the agent starts. It writes straight to the kept folders, so no crash loses a conversation. */
  linkInto(configHome: string, isolates: boolean): Mount[] {
    return this.profile.history_folders.flatMap((name, index): Mount[] => {
      const [kept, link] = [join(this.folder, 'folders', encodeURIComponent(name)), join(configHome, name)];
      // Not mounted within the config home, where the agent could put a symlink on the way.
      const path = isolates ? `/run/orca/history-${index}` : kept;
      for (const folder of [kept, dirname(link)]) mkdirSync(folder, { recursive: true, mode: 0o700 });
      try {
        symlinkSync(path, link);
      } catch {
        // The user has put a folder of that name in the kept config home.
        return [];
      }
      return [{ path, access: 'write', source: isolates ? kept : undefined }];
    });
  }

  /** Whether a kept conversation may hold text from outside. Orca cannot tell which one does. */
  get hasOutsideText(): boolean {
    return existsSync(this.#mark);
  }

  markOutsideText(): void {
    if (this.profile.history_folders.length > 0 && !this.hasOutsideText) replaceFile(this.#mark, '');
  }

  /** Beside the kept folders, where no agent can reach it. */
  get #mark(): string {
    return `${this.folder}/outside-text`;
  }

  /** Before the agent starts. */
  restoreTrust(configHome: string): void {
    const { trust } = this.profile;
    const folders = this.#trusted();
    if (!trust || folders.length === 0) return;
    const path = join(configHome, trust.file);
    const settings = parse(trust.file, readTextFile(path, SIZE_LIMIT));
    if (!settings) return;
    const projects = { ...(isTable(settings.projects) && settings.projects) };
    for (const folder of folders)
      projects[folder] = { [trust.key]: trust.value, ...(isTable(projects[folder]) && projects[folder]) };
    replaceFile(path, formatOf(trust.file).stringify({ ...settings, projects }));
  }

  /** Takes the names of the trusted folders from the agent's settings, and nothing else. */
  keepTrust(text: string | undefined): void {
    const { trust } = this.profile;
    const projects = trust && parse(trust.file, text)?.projects;
    if (!trust || !isTable(projects)) return;
    const folders = Object.entries(projects)
      .filter(([folder]) => folder.startsWith('/') && folder.length <= MAX_PATH_LENGTH)
      .flatMap(([folder, entry]) => (isTable(entry) && entry[trust.key] === trust.value ? folder : []));
    const kept = JSON.stringify([...new Set([...this.#trusted(), ...folders])].slice(-MAX_TRUSTED));
    if (kept !== JSON.stringify(this.#trusted())) replaceFile(`${this.folder}/trusted.json`, kept);
  }

  #trusted(): string[] {
    try {
      return JSON.parse(readFileSync(`${this.folder}/trusted.json`, 'utf8'));
    } catch {
      return [];
    }
  }
}

function parse(file: string, text: string | undefined): Record<string, unknown> | undefined {
  try {
    const settings = text ? formatOf(file).parse(text) : {};
    return isTable(settings) ? settings : undefined;
  } catch {
    return undefined;
  }
}
