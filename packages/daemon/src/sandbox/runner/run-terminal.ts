// Runs a program on a terminal whose screen the daemon keeps. It waits while the daemon is behind with its output.
import { Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import type { Requests, Results, TerminalInput } from '../wire.ts';
import type { Call } from './call.ts';
import { ProcessTree, signal as sendSignal, taskVariable } from './commands/process-tree.ts';
import { onTerminal } from './commands/shell.ts';
import { uniqueName } from './host.ts';

const MAX_UNTAKEN = 256 * 1024;
const EXIT_POLL_MS = 20;
/** The kernel's limit counts threads. It is what stops a fork bomb until the daemon has counted. */
const THREADS_PER_PROCESS = 16;

export async function runTerminal(
  { argv, cwd, env, taskId: id = uniqueName() }: Requests['program'],
  { maxProcesses, ...size }: NonNullable<Requests['program']['terminal']>,
  { host, signal, emit, inbox }: Call,
): Promise<Results['program']> {
  signal.throwIfAborted();
  const decoder = new StringDecoder();
  const limit = process.platform === 'linux' ? `ulimit -u ${maxProcesses * THREADS_PER_PROCESS} 2>&-; ` : '';
  let untaken = 0;
  let poll: NodeJS.Timeout | undefined;
  const launch = {
    file: host.program('bash'),
    args: ['-c', `${limit}exec -- "$@"`, 'orca', ...argv],
    cwd,
    env: { ...host.env, ...env, PWD: cwd, ...taskVariable(id) },
    onOutput(bytes: Buffer) {
      const text = decoder.write(bytes);
      untaken += text.length;
      emit(text);
      if (untaken < MAX_UNTAKEN || poll || hasExited()) return;
      terminal.pause();
      // What is unread a moment after the program's exit would be lost.
      poll = setInterval(() => hasExited() && resume(), EXIT_POLL_MS);
    },
  };
  const { terminal, exited, release } = onTerminal(launch, host, size);
  const hasExited = () => !sendSignal(terminal.pid, 0);
  function resume(): void {
    clearInterval(poll);
    poll = undefined;
    terminal.resume();
  }
  function take(input: TerminalInput): void {
    if ('taken' in input) untaken -= input.taken;
    else if (hasExited()) return;
    else if ('keys' in input) terminal.write(input.keys);
    else terminal.resize(input.size.cols, input.size.rows);
    if (poll && untaken < MAX_UNTAKEN) resume();
  }
  inbox.pipeTo(
    new Writable({
      objectMode: true,
      write(message, _, done) {
        take(JSON.parse(message));
        done();
      },
    }),
  );
  const tree = ProcessTree.ofTask(id, terminal.pid);
  signal.addEventListener('abort', () => {
    terminal.kill('SIGHUP');
    void tree.terminate();
  });
  const exitCode = await exited;
  clearInterval(poll);
  release();
  if (tree.hasSurvivors()) await tree.terminate();
  return { exitCode, stderr: '' };
}
