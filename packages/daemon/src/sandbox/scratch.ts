// The folders that Orca keeps for a session's sandbox, and where the sandbox finds them.
import { accessSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { homePaths } from '@orca/protocol/home';
import { workspaceKey } from '../config/files.ts';
import { removePath } from '../store/folders.ts';
import type { Mount } from './policy.ts';

/** `host` is the real path, and `inside` the one that commands use. */
interface Place {
  host: string;
  inside: string;
}

export class Scratch {
  /** Shown to no sandbox. */
  readonly root: string;
  readonly temp: Place;
  /** What package managers download. It outlives the session, and is shared only within the workspace. */
  readonly cache: Place;
  /** What Orca writes for commands to read. */
  readonly own: Place;
  readonly runner: Place;

  constructor(home: string, workspace: string, isolates: boolean) {
    const paths = homePaths(home);
    const place = (host: string, inside: string) => ({ host, inside: isolates ? inside : host });
    // A home that the user has removed must not come back.
    accessSync(paths.run);
    mkdirSync(paths.sandboxes, { recursive: true });
    this.root = mkdtempSync(`${paths.sandboxes}/`);
    this.temp = place(`${this.root}/tmp`, '/tmp');
    this.own = place(`${this.root}/own`, '/run/orca/session');
    this.cache = place(`${paths.caches}/${workspaceKey(workspace)}`, '/run/orca/cache');
    this.runner = place(paths.runner, '/run/orca/runner/runner.cjs');
    for (const folder of [this.temp.host, this.cache.host, `${this.own.host}/bin`, `${this.own.host}/gh-bin`])
      mkdirSync(folder, { recursive: true });
  }

  get mounts(): Mount[] {
    const mount = ({ host, inside }: Place, access: Mount['access']) => ({
      path: inside,
      access,
      source: host === inside ? undefined : host,
    });
    return [
      { ...mount(this.temp, 'write'), isPrivate: true },
      mount(this.cache, 'write'),
      mount(this.own, 'read'),
      mount({ host: dirname(this.runner.host), inside: dirname(this.runner.inside) }, 'read'),
    ];
  }

  /** Writes in place, so that a mount of the file shows the change. */
  provide(name: string, text: string | Buffer): Place {
    writeFileSync(`${this.own.host}/${name}`, text, { mode: name.includes('bin/') ? 0o700 : 0o600 });
    return { host: `${this.own.host}/${name}`, inside: `${this.own.inside}/${name}` };
  }

  /** What a command made impossible to remove stays in Orca's private folder. */
  remove(): Promise<void> {
    return removePath(this.root).catch(() => {});
  }
}
