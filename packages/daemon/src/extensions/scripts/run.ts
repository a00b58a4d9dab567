// Runs the command of a hook or an external tool, within its limits. What it is told never enters its command line.
import type { Confinement } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { hostEnvironment } from '../../sandbox/host-programs.ts';
import type { ProgramChannel } from '../../sandbox/runner-process.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { writableFolders } from '../../sandbox/view/base-view.ts';
import { currentLimits } from '../plugins/installed.ts';
import type { Script } from './list.ts';

/** Half of what Linux lets one variable hold. */
const MAX_VARIABLE_BYTES = 64 * 1024;
const MAX_PRINTED = 8_000_000;
const TICK_MS = 100;

export interface ScriptPlace {
  sandbox: Sandbox;
  workspace: string;
  confinement: Confinement;
}

interface ScriptCall {
  input: string;
  /** A value that no variable can hold is left out. */
  env: Record<string, string>;
  /** How many characters of its output are kept. */
  keeps: number;
  signal?: AbortSignal;
  onOutput?(text: string): void;
}

export interface ScriptResult {
  stdout: string;
  stderr: string;
  exitCode: number;
  /** How many characters it printed beyond `stdout`. */
  dropped: number;
  /** How it failed, to follow "It". */
  failure?: string;
}

export const fitsVariable = (value: string): boolean =>
  Buffer.byteLength(value) <= MAX_VARIABLE_BYTES && !value.includes('\0');

export async function runScript(
  script: Script,
  { input, env, keeps, signal, onOutput }: ScriptCall,
  place: ScriptPlace,
): Promise<ScriptResult> {
  const { sandbox } = place;
  const variables = Object.entries({
    ...env,
    ORCA_SCRIPT_DIR: script.folder,
    ...(script.plugin && { ORCA_PLUGIN_DIR: script.plugin.folder }),
  });
  const program = await start(
    script,
    Object.fromEntries(variables.filter(([, it]) => fitsVariable(it))),
    place,
  );
  let [stdout, printed, elapsedMs] = ['', 0, 0];
  let failure: string | undefined;
  const stop = (cause: string) => {
    failure ??= cause;
    program.kill();
  };
  // Counted in ticks, since a wait for the user's answer on a connection is not the command's time.
  const clock = setInterval(() => {
    if (!sandbox.isHeld) elapsedMs += TICK_MS;
    if (elapsedMs >= script.timeoutMs)
      stop(`was stopped after ${script.timeoutMs / 1000} s, its timeout_secs`);
  }, TICK_MS);
  if (signal?.aborted) program.kill();
  signal?.addEventListener('abort', program.kill);
  program.write(input);
  program.write(null);
  for await (const text of program.output.setEncoding('utf8') as AsyncIterable<string>) {
    const kept = text.slice(0, keeps - stdout.length);
    if (kept) onOutput?.(kept);
    stdout += kept;
    printed += text.length;
    if (printed > MAX_PRINTED)
      stop(`was stopped after it had printed ${MAX_PRINTED / 1e6} million characters`);
  }
  const { exitCode, stderr } = await program.exited;
  clearInterval(clock);
  signal?.removeEventListener('abort', program.kill);
  await sandbox.afterCommand();
  signal?.throwIfAborted();
  if (exitCode !== 0) failure ??= `exited with ${exitCode}`;
  return { stdout: stdout.toWellFormed(), stderr, exitCode, dropped: printed - stdout.length, failure };
}

async function start(
  script: Script,
  env: Record<string, string>,
  place: ScriptPlace,
): Promise<ProgramChannel> {
  const { sandbox } = place;
  const { spec } = sandbox;
  const argv = ['/bin/sh', '-c', script.command];
  if (script.isOnHost) {
    // Neither its folder nor its PATH leads to anything that the agent could have written.
    const host = hostEnvironment({ env: spec.env, writable: writableFolders(spec) });
    return sandbox.unconfined().openProgram({ argv, cwd: '/', env: { ...host, ...env } });
  }
  const runner = await (script.plugin
    ? sandbox.forPlugin(currentLimits(script.plugin))
    : sandbox.forCommand());
  return runner.openProgram({ argv, cwd: place.workspace, env });
}

/** For what runs with nobody asked. */
export function checkConfined({ isOnHost }: Script, { confinement }: ScriptPlace): void {
  if (confinement === 'unavailable' && !isOnHost)
    throw new OrcaError('There is no sandbox to run it in. `orca doctor` says how to get one.');
}
