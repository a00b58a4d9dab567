// The part of a sandbox that stays the same for a turn: system, toolchains, Orca's own folders and the grants.

import { existsSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import { isInside } from '../../config/files.ts';
import { projectOf } from '../../config/worktree-records.ts';
import { HOME_CREDENTIALS, SYSTEM_CREDENTIALS } from '../../secrets/credential-files.ts';
import { holdsLogin } from '../../secrets/variables.ts';
import type { Backend } from '../backends/backend.ts';
import type { Binaries } from '../binaries.ts';
import { cacheEnvironment, commandEnvironment, NO_SIDE_TRIPS, proxyEnvironment } from '../environment.ts';
import { configText, HostGit } from '../git/host-git.ts';
import { readSmallFile } from '../git/layout.ts';
import { userSettings } from '../git/settings.ts';
import { findProgram, type HostPlace } from '../host-programs.ts';
import { accessTo, arrange, type Mount } from '../policy.ts';
import type { Scratch } from '../scratch.ts';
import type { SandboxSpec } from '../spec.ts';
import type { ForwardingSetup } from '../wire.ts';
import { cover, reveal } from './reveal.ts';
import { provideShims } from './shims.ts';
import { findToolchains } from './toolchains.ts';

/** Downloads that are too large to repeat for each workspace. They are shown read-only. */
const SHARED_DOWNLOADS = {
  PLAYWRIGHT_BROWSERS_PATH: '.cache/ms-playwright',
  COREPACK_HOME: '.cache/node/corepack',
};

export interface ViewOptions {
  spec: SandboxSpec;
  backend: Backend;
  scratch: Scratch;
  binaries: Binaries;
  orcaHome: string;
  proxyUrl: string;
  /** The proxy's port on the host, for a back end that shares its loopback. */
  proxyPort?: number;
}

export interface BaseView extends ViewOptions {
  host: HostPlace;
  git: HostGit;
  mounts: Mount[];
  /** The places within those mounts where a login may be, now or later. */
  credentials: string[];
  /** The folders that change when one of those appears. */
  credentialFolders: string[];
  /** For the programs that Orca runs on a command's behalf. It lacks the shims. */
  env: Record<string, string>;
  commandEnv: Record<string, string>;
  userIgnores: string;
}

/** Above the ports that the kernel hands out by itself. */
export const PROXY_PORT = 61_080;
export const PROXY_SOCKET = 'proxy.sock';

export function forwardingOf({ backend, scratch, spec }: BaseView): ForwardingSetup | undefined {
  const hostPorts = spec.grants.ports.filter((port) => port !== '*');
  return backend.isolates
    ? { socket: `${scratch.own.inside}/${PROXY_SOCKET}`, proxyPort: PROXY_PORT, hostPorts }
    : undefined;
}

export const writableFolders = ({ workspace, grants }: SandboxSpec): string[] => [workspace, ...grants.write];

export async function baseView(options: ViewOptions): Promise<BaseView> {
  const { spec, backend, scratch, binaries, orcaHome } = options;
  const { workspace, userHome, grants, readOnly } = spec;
  const writable = writableFolders(spec);
  const host = { env: spec.env, writable: [...writable, projectOf(orcaHome, workspace)] };
  const git = new HostGit(host, workspace);
  const settings = await userSettings(git);

  const show = (path: string) =>
    writable.some((folder) => isInside(folder, path)) ? [] : reveal(path, writable);
  const system = backend.systemFolders.flatMap((folder) => reveal(folder, []));
  const toolchains = findToolchains({ ...host, userHome }, system);
  const emptied = [backend.isolates && '/run', userHome !== '/' && userHome].flatMap((path) => path || []);
  const mounts: Mount[] = [
    ...system,
    ...emptied.map((path): Mount => ({ path, access: 'hidden' })),
    ...reveal(spec.env.HOME ?? '', writable).filter(({ link }) => link),
    ...toolchains.mounts,
    ...[
      binaries.ripgrep,
      binaries.pty,
      binaries.pageReader,
      binaries.languageClient,
      binaries.browser,
      binaries.playwright,
      // Its bundle and code cache are beside it.
      spec.hasDesktop && binaries.driver ? dirname(binaries.driver) : '',
      spec.control ? binaries.control : '',
      ...settings.paths,
    ].flatMap((path) => show(path ?? '')),
    ...scratch.mounts,
    ...[...grants.read, ...grants.sockets].flatMap(show),
    // A worktree's shared folders are in the checkout, where other sessions can make symlinks.
    ...writable.flatMap((path) => reveal(path, host.writable, readOnly ? 'read' : 'write')),
  ].filter(
    ({ path, access }) => access === 'hidden' || !isInside(orcaHome, path) || isOwn(path, scratch, workspace),
  );
  mounts.unshift(
    ...(grants.extensions ?? []).flatMap((path) =>
      isInside(orcaHome, path) ? reveal(path, writable) : show(path),
    ),
  );
  if (spec.control) {
    mounts.push({ path: spec.control, access: 'read' });
    // Where sockets are mounted, a mount of this one would outlast it and hide the next turn's.
    if (!backend.isolates) mounts.push({ path: `${spec.control}/socket`, access: 'read', kind: 'socket' });
  }

  const shown = arrange(mounts);
  const credentials = [
    ...(isRoot() ? SYSTEM_CREDENTIALS : []),
    ...(userHome ? HOME_CREDENTIALS.map((name) => `${userHome}/${name}`) : []),
    ...toolchains.credentials,
  ].filter((path) => path !== workspace && accessTo(path, shown) !== 'hidden');

  const env: Record<string, string> = {
    // Root has no other user to give a file to here, and tar would fail at trying.
    ...(isRoot() && { TAR_OPTIONS: '--no-same-owner' }),
    ...(userHome && existing(SHARED_DOWNLOADS, userHome)),
    ...cacheEnvironment(scratch.cache.inside),
    ...NO_SIDE_TRIPS,
    ...commandEnvironment(spec),
    ...proxyEnvironment(options.proxyUrl),
    TMPDIR: scratch.temp.inside,
  };
  const isHomeEmpty = backend.isolates && userHome && accessTo(userHome, shown) === 'hidden';
  /** At its usual place if possible, so that a command which sets its own HOME gets none of it. */
  const provide = (name: string, text: string): string | undefined => {
    const file = scratch.provide(name.replaceAll('/', '-'), text);
    if (!isHomeEmpty || accessTo(`${userHome}/${name}`, shown) !== 'hidden') return file.inside;
    mounts.unshift({ path: `${userHome}/${name}`, access: 'read', source: file.host, kind: 'file' });
    return undefined;
  };

  const ignoreFile = `${scratch.own.inside}/gitignore`;
  const gitConfig = provide(
    '.gitconfig',
    configText([...settings.entries, ['core.excludesfile', ignoreFile]]),
  );
  if (gitConfig) env.GIT_CONFIG_GLOBAL = gitConfig;

  // Without these, npm would look for the user's private packages in the public registry.
  const registries = registryLines(readSmallFile(`${userHome}/.npmrc`));
  if (registries && isHomeEmpty) provide('.npmrc', registries);

  // pnpm refuses to touch a node_modules that came from another store, so the cache takes that store's name.
  const store = `${scratch.cache.inside}/pnpm`;
  const usedStore = isHomeEmpty ? pnpmStore(workspace) : undefined;
  const canRename = usedStore && usedStore !== store && !mounts.some(({ path }) => isInside(usedStore, path));
  if (canRename) mounts.push(...cacheAt(usedStore, scratch, shown));
  env.pnpm_config_store_dir = canRename ? usedStore : store;
  if (provide('.config/pnpm/rc', `store-dir=${env.pnpm_config_store_dir}\n`))
    env.npm_config_store_dir = env.pnpm_config_store_dir;

  provideShims(scratch, { git: git.program, gh: findProgram('gh', host) });
  const commandEnv = { ...env, PATH: `${scratch.own.inside}/bin:${env.PATH ?? '/usr/bin:/bin'}` };
  const isPlanted =
    writable.some((folder) => isInside(folder, settings.ignoreFile)) &&
    reveal(settings.ignoreFile, writable).length === 0;
  return {
    ...options,
    host,
    git,
    mounts,
    credentials,
    credentialFolders: [...new Set([...new Set(credentials.map(dirname))].map(nearestFolder))],
    env,
    commandEnv,
    userIgnores: isPlanted ? '' : readSmallFile(settings.ignoreFile),
  };
}

const isRoot = (): boolean => process.getuid?.() === 0;

const nearestFolder = (path: string): string => (existsSync(path) ? path : nearestFolder(dirname(path)));

/** A standalone pnpm has its store within a folder on PATH, and one in the workspace is writable as it is. */
function cacheAt(path: string, { cache }: Scratch, shown: Mount[]): Mount[] {
  const access = accessTo(path, shown);
  if (access === 'hidden') return [{ path, access: 'read', link: cache.inside }];
  const isStore = access === 'read' && path.endsWith('/store') && cover(path, 'read').length > 0;
  return isStore ? [{ path, access: 'write', source: cache.host }] : [];
}

const isOwn = (path: string, scratch: Scratch, workspace: string): boolean =>
  path === workspace || scratch.mounts.some((mount) => mount.path === path);

const existing = (folders: Record<string, string>, home: string) =>
  Object.fromEntries(
    Object.entries(folders)
      .map(([variable, name]) => [variable, `${home}/${name}`])
      .filter(([, path = '']) => existsSync(path)),
  );

const registryLines = (npmrc: string): string =>
  (npmrc.match(/^(@[\w.-]+:)?registry *= *"?https?:\/\/[^\s?#;]+$/gm) ?? [])
    .filter((line) => !holdsLogin(line))
    .join('\n');

function pnpmStore(workspace: string): string | undefined {
  const named = /^\s*"?storeDir"?: *"?([\w./@ -]+)"?,?$/m.exec(
    readSmallFile(`${workspace}/node_modules/.modules.yaml`),
  )?.[1];
  const store = named && isAbsolute(named) ? dirname(resolve(named)) : '';
  return /pnpm/.test(store) && !/^\/(dev|proc|run)\//.test(store) ? store : undefined;
}
