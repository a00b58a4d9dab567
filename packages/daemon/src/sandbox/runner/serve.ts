// The runner: does a session's file work and runs its commands, as the daemon asks over stdin and stdout.

import { setFlagsFromString } from 'node:v8';
import { messageOf } from '@orca/protocol/errors';
import { readLines } from '../lines.ts';
import type { FromRunner, Operation, Requests, Results, ToRunner } from '../wire.ts';
import type { Call } from './call.ts';
import { CheckpointJobs } from './checkpoints/jobs.ts';
import { now } from './clock.ts';
import { Commands } from './commands/commands.ts';
import { sweep } from './commands/process-tree.ts';
import { PrivateDesktop } from './desktop.ts';
import { diagnose } from './diagnostics/diagnose.ts';
import { editFile, writeFile } from './files/change.ts';
import { readFile } from './files/read.ts';
import { Forwarding, listeningPorts } from './forwarding.ts';
import { Host } from './host.ts';
import { Inbox } from './inbox.ts';
import { runProgram } from './run-program.ts';
import { runTerminal } from './run-terminal.ts';
import { gitStatus } from './search/git-status.ts';
import { glob } from './search/glob.ts';
import { grep } from './search/grep.ts';
import { addPagePart, readPage } from './web/read-page.ts';

const PORT_POLL_MS = 500;

const send = (message: FromRunner) => void process.stdout.write(`${JSON.stringify(message)}\n`);

const commands = new Commands((taskId, progress) => send({ type: 'ended', taskId, progress }));
const checkpoints = new CheckpointJobs();
const openCalls = new Map<number, { cancellation: AbortController; inbox: Inbox; done: Promise<void> }>();
let host: Host;
let forwarding: Forwarding | undefined;
let desktop: PrivateDesktop | undefined;
let ready: Promise<unknown> = Promise.resolve();
let heldUntil = 0;
let portWatch: NodeJS.Timeout | undefined;
let knownPorts = '';
let terminals = 0;

const handlers: { [Name in Operation]: (args: Requests[Name], call: Call) => Promise<Results[Name]> } = {
  read: readFile,
  edit: editFile,
  write: writeFile,
  glob,
  grep,
  gitStatus,
  checkpoint: (args, call) => checkpoints.advance(args, call.host.workspace),
  diagnose,
  page: readPage,
  pagePart: addPagePart,
  start: (args, call) => commands.start(args, call),
  output: async (args) => commands.output(args),
  input: (args, call) => commands.input(args, call),
  stop: (args) => commands.stop(args),
  sweep: ({ marks }) => sweep(marks).then(() => null),
  program(args, call) {
    if (!args.terminal) return runProgram(args, call);
    terminals++;
    watchPorts();
    return runTerminal(args, args.terminal, call).finally(() => terminals--);
  },
  driver: async (_, call) => desktop?.runDriver(call) ?? 'there is no desktop',
};

/** Tells the daemon which ports background commands listen on, for as long as there are any. */
function watchPorts(): void {
  clearTimeout(portWatch);
  const anyRunning = commands.anyRunning || terminals > 0;
  if (!forwarding || (!anyRunning && !knownPorts)) return;
  const ports = anyRunning ? listeningPorts().slice(0, 100) : [];
  if (String(ports) !== knownPorts) send({ type: 'listening', ports });
  knownPorts = String(ports);
  portWatch = setTimeout(watchPorts, PORT_POLL_MS);
}

async function answer<Name extends Operation>(
  id: number,
  name: Name,
  args: unknown,
  signal: AbortSignal,
  inbox: Inbox,
) {
  const emit = (text: string) => send({ type: 'output', id, text });
  try {
    // A start can be slow to fail, so commands do not try it again.
    if (desktop?.state === 'died' || (desktop?.state === 'failed to start' && name === 'driver')) {
      desktop = new PrivateDesktop(host);
      ready = Promise.all([ready, desktop.join(host)]);
    }
    await ready;
    const result = await handlers[name](args as Requests[Name], {
      host,
      signal,
      emit,
      inbox,
      heldUntil: () => heldUntil,
    });
    watchPorts();
    send({ type: 'result', id, result });
  } catch (error) {
    send({ type: 'error', id, message: messageOf(error).slice(0, 20_000) });
  }
}

function receive(message: ToRunner): void {
  if (message.type === 'setup') {
    host = new Host(message.setup);
    process.umask(message.setup.umask ?? 0o022);
    if (message.setup.forwarding) forwarding ??= new Forwarding();
    if (!message.setup.hasDesktop) void desktop?.close();
    desktop = message.setup.hasDesktop ? (desktop ?? new PrivateDesktop(host)) : undefined;
    ready = Promise.all([
      message.setup.forwarding && forwarding?.setUp(message.setup.forwarding),
      desktop?.join(host),
    ]);
    // A young heap that stays small keeps a busy runner near the memory of an idle one. Any sooner, and the flag
    // would void the compiled code of the modules that the set-up loads.
    setFlagsFromString('--semi-space-growth-factor=1');
  } else if (message.type === 'input') {
    openCalls.get(message.id)?.inbox.put(message.text);
  } else if (message.type === 'hold') {
    heldUntil = message.isHeld ? Number.POSITIVE_INFINITY : now();
  } else if (message.type === 'dial') {
    forwarding?.dial(message.port, message.path);
  } else if (message.type === 'cancel') {
    openCalls.get(message.id)?.cancellation.abort(new Error('The call was interrupted.'));
  } else {
    const { id, operation, args } = message;
    const cancellation = new AbortController();
    const inbox = new Inbox();
    const done = answer(id, operation, args, cancellation.signal, inbox).finally(() => openCalls.delete(id));
    openCalls.set(id, { cancellation, inbox, done });
  }
}

/** A file is written in one synchronous step, so this never runs in the middle of one. */
async function shutDown(): Promise<void> {
  process.stdin.pause();
  const calls = [...openCalls.values()];
  for (const { cancellation } of calls) cancellation.abort(new Error('The runner is shutting down.'));
  await Promise.allSettled([commands.stopAll(), desktop?.close(), ...calls.map(({ done }) => done)]);
  process.exit();
}

readLines(process.stdin, Number.POSITIVE_INFINITY, (line) => receive(JSON.parse(line)));
process.stdin.on('end', shutDown).on('error', shutDown);
process.stdout.on('error', shutDown);
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, shutDown);
