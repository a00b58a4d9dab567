// Runs a program that the daemon talks to, such as a tool server or a hook. Nothing that it started outlives it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { OrcaError, systemCode } from '@orca/protocol/errors';
import { waitFor } from '@orca/protocol/wait';
import type { Requests, Results } from '../wire.ts';
import type { Call } from './call.ts';
import { exitCodeOf, ProcessTree, taskVariable } from './commands/process-tree.ts';
import { uniqueName } from './host.ts';

const MAX_STDERR = 8000;
/** For output that is held open by a process that could not be found. */
const DRAIN_MS = 1000;

export async function runProgram(
  { argv: [file = '', ...args], cwd, env, taskId: id = uniqueName() }: Requests['program'],
  { host, signal, emit, inbox }: Call,
): Promise<Results['program']> {
  signal.throwIfAborted();
  const child = spawn(file, args, {
    cwd,
    env: { ...host.env, ...env, PWD: cwd, ...taskVariable(id) },
    detached: true,
  });
  await once(child, 'spawn').catch((error) => {
    const cause = systemCode(error) === 'ENOENT' ? `it, or the folder ${cwd}, was not found` : error.message;
    throw new OrcaError(`${file} could not start: ${cause}.`);
  });
  const tree = ProcessTree.ofTask(id, child.pid);
  const [exited, closed] = [once(child, 'exit'), once(child, 'close')];
  let stderr = '';
  inbox.pipeTo(child.stdin);
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    emit(text);
    // It waits while the daemon is behind. What is left at its exit is little, and must not be held past DRAIN_MS.
    if (!process.stdout.writableNeedDrain || child.exitCode !== null || child.signalCode) return;
    child.stdout.pause();
    process.stdout.once('drain', () => child.stdout.resume());
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-MAX_STDERR);
  });
  signal.addEventListener('abort', () => void tree.terminate());
  await exited;
  if (tree.hasSurvivors()) await tree.terminate();
  await waitFor(closed, DRAIN_MS);
  child.stdout.destroy();
  child.stderr.destroy();
  return { exitCode: exitCodeOf(child.exitCode, child.signalCode), stderr };
}
