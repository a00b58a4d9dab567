// The few programs that the daemon itself runs, unconfined. None may come from where the agent can write.

import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { canonicalPath, isInside } from '../config/files.ts';
import { gitLayout } from './git/layout.ts';

const PATIENCE_MS = 20_000;
const STOP_GRACE_MS = 1500;

export interface HostPlace {
  /** The caller's. */
  env: Record<string, string>;
  /** The folders that the agent can write. */
  writable: string[];
}

export const isPlantable = (path: string, writable: string[]): boolean =>
  [path, canonicalPath(path)].some((form) => writable.some((folder) => isInside(folder, form)));

/** The folders of PATH that are safe, among those that are `wanted`, which is far quicker to tell. */
function safeSearchPath({ env, writable }: HostPlace, wanted = (_folder: string) => true): string[] {
  const folders = (env.PATH ?? '').split(':').filter((folder) => isAbsolute(folder) && wanted(folder));
  // A session in a work tree may start from a terminal whose PATH leads into the main checkout, where others write.
  const mainOf = (root: string) => gitLayout(root, [])?.commonDir.match(/^(.+)\/\.git$/)?.[1] ?? [];
  const unsafe = folders.length > 0 ? [...writable, ...writable.flatMap(mainOf)] : [];
  return [...folders.filter((folder) => !isPlantable(folder, unsafe)), '/usr/bin', '/bin'];
}

export const hostEnvironment = (place: HostPlace): Record<string, string> => ({
  ...place.env,
  PATH: safeSearchPath(place).join(':'),
});

export function findProgram(name: string, place: HostPlace): string | undefined {
  const within = (folder: string) => join(folder, name);
  const candidates = isAbsolute(name)
    ? [name]
    : safeSearchPath(place, (folder) => existsSync(within(folder))).map(within);
  const isSystem = (path: string) => /^(\/usr)?\/bin\//.test(canonicalPath(path));
  return candidates.find(
    (path) => existsSync(path) && (isSystem(path) || !isPlantable(path, place.writable)),
  );
}

export interface RunOptions {
  env: Record<string, string | undefined>;
  cwd?: string;
  input?: Buffer;
  /** For a program that writes the user's files. The daemon's own would make them private. */
  umask?: number;
  /** Readable on descriptor 3, whose end then asks the program to stop. */
  job?: string;
  /** Without it, the program is given a few seconds. */
  signal?: AbortSignal;
  /** Takes the output, which is otherwise collected. */
  onOutput?(stream: 'stdout' | 'stderr', bytes: Buffer): void;
}

/** Never rejects: a program that cannot start exits with 127. */
export function runOnHost(command: string[], options: RunOptions) {
  const { umask } = options;
  const prefix = umask === undefined ? [] : ['/bin/sh', '-c', `umask ${umask.toString(8)}; exec "$@"`, 'sh'];
  const [file = '', ...args] = [...prefix, ...command];
  const { env, cwd = '/', input, job, signal = AbortSignal.timeout(PATIENCE_MS) } = options;
  const collected = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const { onOutput = (stream, bytes) => collected[stream].push(bytes) } = options;
  const stdio = Array.from({ length: job ? 4 : 3 }, () => 'pipe' as const);
  const child = spawn(file, args, { env, cwd, stdio, detached: true });
  const channel = (child.stdio[3] as Duplex | undefined)?.on('error', () => {});
  channel?.resume().write(job);
  const send = (name: NodeJS.Signals) => {
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, name);
  };
  const stop = () => {
    if (channel) channel.end();
    else send('SIGTERM');
    setTimeout(send, STOP_GRACE_MS, 'SIGKILL').unref();
  };
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  child.stdin.on('error', () => {}).end(input);
  for (const stream of ['stdout', 'stderr'] as const)
    child[stream].on('data', (bytes) => onOutput(stream, bytes));
  // A program that cannot start never exits.
  child.on('error', (error) => {
    signal.removeEventListener('abort', stop);
    onOutput('stderr', Buffer.from(`${error.message}\n`));
  });
  // What it leaves behind, such as ssh's shared connection, may hold the output open.
  child.on('exit', () => {
    signal.removeEventListener('abort', stop);
    setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], 1000).unref();
  });
  return new Promise<{ code: number; stdout: Buffer; stderr: string }>((resolve) => {
    child.on('close', (code, killedBy) =>
      resolve({
        code: killedBy ? 128 + constants.signals[killedBy] : code !== null && code >= 0 ? code : 127,
        stdout: Buffer.concat(collected.stdout),
        stderr: Buffer.concat(collected.stderr).toString(),
      }),
    );
  });
}
