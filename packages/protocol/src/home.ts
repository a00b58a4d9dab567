// How a client finds the daemon. Kept free of zod, so that a client starts quickly.
import { once } from 'node:events';
import { existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, resolve } from 'node:path';
import { OrcaError } from './errors.ts';
import type { Build } from './methods.ts';

/** The contents of `run/daemon.json`, which the daemon writes once it listens. */
export interface DaemonAddress extends Build {
  pid: number;
  protocol: number;
  socket: string;
  token: string;
}

export function orcaHome(env: Record<string, string | undefined>): string {
  if (env.ORCA_HOME) return resolve(env.ORCA_HOME);
  if (env.HOME) return resolve(env.HOME, '.orca');
  throw new OrcaError(
    'Neither ORCA_HOME nor HOME is set. Set ORCA_HOME to the folder for settings and sessions.',
  );
}

/** Everything that Orca itself writes is under `run` and `state`; the rest of the home is the user's. */
export const homePaths = (home: string) => ({
  run: `${home}/run`,
  address: `${home}/run/daemon.json`,
  socket: `${home}/run/daemon.sock`,
  runner: `${home}/run/runner/runner.cjs`,
  lock: `${home}/run/daemon.lock`,
  sandboxes: `${home}/run/sandboxes`,
  marks: `${home}/run/marks`,
  state: `${home}/state`,
  database: `${home}/state/sessions.sqlite3`,
  log: `${home}/state/daemon.log`,
  caches: `${home}/state/caches`,
  checkpoints: `${home}/state/checkpoints`,
  hostedHistory: `${home}/state/hosted`,
  /** The text of each running hosted terminal, by session id. */
  screens: `${home}/state/screens`,
  quarantine: `${home}/state/quarantine`,
  keychain: `${home}/state/keychain.txt`,
  /** No job is dispatched while this exists. */
  jobsHalted: `${home}/state/jobs-halted`,
  automations: `${home}/state/automations`,
  automationsHalted: `${home}/state/automations/halted`,
  prices: `${home}/state/prices.json`,
});

/** Holds all that would start by itself, under this daemon or a later one. Each kind is resumed apart. */
export function recordHalt(home: string): void {
  const { jobsHalted, automationsHalted } = homePaths(home);
  for (const mark of [jobsHalted, automationsHalted])
    if (existsSync(dirname(mark))) writeFileSync(mark, '', { flush: true });
}

/** Undefined if there is none, or if its socket is not in a folder that only this user can reach. */
export function readAddress(home: string): DaemonAddress | undefined {
  try {
    const address: DaemonAddress = JSON.parse(readFileSync(homePaths(home).address, 'utf8'));
    // After a reboot, another user could take the name of an old folder in /tmp and be sent our keys.
    const folder = lstatSync(dirname(address.socket));
    return folder.uid === process.getuid?.() && (folder.mode & 0o077) === 0 ? address : undefined;
  } catch {
    return undefined;
  }
}

export function isListening(address: DaemonAddress): Promise<boolean> {
  const socket = connect(address.socket);
  return once(socket, 'connect')
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}

/** The one line that a daemon prints once a client can connect, or cannot ever. */
export type StartReport = { ready: true } | { error: string };
