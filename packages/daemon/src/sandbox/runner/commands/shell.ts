// Starts one bash, in a session of its own, with its output on a pipe or a terminal.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { OrcaError, systemCode } from '@orca/protocol/errors';
import type { IPty } from 'node-pty';
import type { Requests } from '../../wire.ts';
import type { Host } from '../host.ts';
import type { Pipes } from './pipes.ts';
import { exitCodeOf, taskVariable } from './process-tree.ts';

/** Linux refuses one argument of 128 KiB. A longer command goes through a file. */
const MAX_ARGUMENT_BYTES = 100_000;

/** Nobody is there to quit a pager or an editor. */
const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  SYSTEMD_PAGER: 'cat',
  AWS_PAGER: '',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
};

export interface Shell {
  pid?: number;
  /** Resolves with the exit code, which for a signal is 128 plus its number. */
  exited: Promise<number>;
  /** Resolves when no process holds the output any more. */
  drained: Promise<unknown>;
  /** Present on a terminal. */
  type?(chars: string): void;
  /** Closes the terminal, which is what ends an interactive shell. */
  hangUp?(): void;
  release(): void;
}

interface Launch {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  onOutput(bytes: Buffer): void;
}

export function startShell(
  request: Requests['start'],
  host: Host,
  pipes: Pipes,
  onOutput: Launch['onOutput'],
) {
  const { command, cwd, taskId } = request;
  if (command.includes('\0'))
    throw new OrcaError("A command cannot contain a NUL character. Write it as printf '\\0'.");
  if (!fs.statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new OrcaError(`The command did not run: ${cwd} is not a folder. Give an existing one as workdir.`);

  // These two name the user's own terminal, where a password prompt would take their keys.
  const { GPG_TTY: _gpg, SSH_TTY: _ssh, ...inherited } = host.env;
  const env = { ...inherited, ...UNATTENDED, PWD: cwd, ...taskVariable(taskId) };
  const script = Buffer.byteLength(command) > MAX_ARGUMENT_BYTES ? host.tempPath() : undefined;
  const removeScript = () => script && fs.rmSync(script, { force: true });
  try {
    if (script) fs.writeFileSync(script, command, { flag: 'wx', mode: 0o600 });
    const launch = {
      file: host.program('bash'),
      args: script ? [script] : ['-c', command],
      cwd,
      env,
      onOutput,
    };
    const shell: Shell = request.pty ? onTerminal(launch, host) : onPipe(launch, pipes.open(host));
    void shell.exited.then(removeScript);
    return shell;
  } catch (error) {
    removeScript();
    if (systemCode(error) !== 'E2BIG') throw error;
    throw new OrcaError('The command did not run: the environment is larger than the system allows.');
  }
}

function onPipe({ file, args, cwd, env, onOutput }: Launch, pipe: ReturnType<Pipes['open']>): Shell {
  const output = pipe?.writer ?? 'pipe';
  try {
    const child = spawn(file, args, {
      argv0: 'bash',
      cwd,
      env: { ...env, TERM: 'dumb', GIT_TERMINAL_PROMPT: '0' },
      detached: true,
      stdio: ['ignore', output, output],
    });
    const streams = [pipe?.reader, child.stdout, child.stderr].flatMap((stream) => stream ?? []);
    const closings = streams.map(
      (stream) =>
        new Promise((resolve) => stream.on('data', onOutput).on('error', resolve).on('close', resolve)),
    );
    const exited = new Promise<number>((resolve) => {
      child.on('exit', (code, signal) => resolve(exitCodeOf(code, signal)));
      child.on('error', (error) => {
        onOutput(Buffer.from(`bash could not start in ${cwd}: ${error.message}\n`));
        resolve(126);
      });
    });
    const release = () => {
      for (const stream of streams) stream.destroy();
    };
    return { pid: child.pid, exited, drained: Promise.all(closings), release };
  } finally {
    if (pipe) fs.closeSync(pipe.writer);
  }
}

export function onTerminal(
  { file, args, cwd, env, onOutput }: Launch,
  host: Host,
  size = { cols: 120, rows: 40 },
): Shell & { terminal: IPty } {
  const pty: typeof import('node-pty') = require(host.binary('pty'));
  if (process.platform === 'darwin') makeHelperRunnable(host);
  const options = { name: 'xterm-256color', ...size, cwd, env, encoding: null };
  const terminal = pty.spawn(file, args, options);
  // On Linux, Node stops reading when the command's end of a terminal closes, and the last output is lost.
  const heldOpen =
    process.platform === 'linux' && 'ptsName' in terminal
      ? fs.openSync(String(terminal.ptsName), fs.constants.O_RDWR | fs.constants.O_NOCTTY)
      : undefined;
  terminal.onData((data) => onOutput(Buffer.from(data)));
  const exited = new Promise<number>((resolve) => {
    terminal.onExit(({ exitCode, signal }) => resolve(signal ? 128 + signal : exitCode));
  });
  return {
    terminal,
    pid: terminal.pid,
    exited,
    drained: exited,
    type: (chars) => terminal.write(chars),
    hangUp: () => terminal.kill('SIGHUP'),
    release: () => heldOpen !== undefined && fs.closeSync(heldOpen),
  };
}

/** node-pty's package for macOS lacks the run bit on this program. */
function makeHelperRunnable(host: Host): void {
  const helper = join(host.binary('pty'), 'prebuilds', `darwin-${process.arch}`, 'spawn-helper');
  const mode = fs.statSync(helper, { throwIfNoEntry: false })?.mode;
  if (mode !== undefined && !(mode & 0o100)) fs.chmodSync(helper, 0o755);
}
