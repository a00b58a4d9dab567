import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';

/** A child process whose output a test can wait for. */
export class Run extends EventEmitter {
  stdout = '';
  stderr = '';
  child;
  /** Resolves, once the process has ended, with its `code`, `signal`, `stdout`, `stderr` and `events`. */
  done;
  hasEnded = false;

  constructor(file, args, { input, ...options }) {
    super();
    this.child = spawn(file, args, {
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
      ...options,
    });
    this.child.stdin?.on('error', () => {});
    // `input: null` leaves stdin open for the test to write to.
    if (input !== undefined && input !== null) this.child.stdin.end(input);
    for (const stream of ['stdout', 'stderr']) {
      this.child[stream]?.setEncoding('utf8').on('data', (text) => {
        this[stream] += text;
        this.emit('change');
      });
    }
    this.done = once(this.child, 'close').then(([code, signal]) => {
      this.hasEnded = true;
      this.emit('change');
      const { stdout, stderr } = this;
      // Inherited, or a failed comparison would parse any output as JSON, and report only that.
      const lazily = Object.defineProperty({}, 'events', { get: () => this.events });
      return Object.assign(Object.create(lazily), { code, signal, stdout, stderr });
    });
  }

  /** The complete lines of stdout, as JSON. */
  get events() {
    return this.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  }

  /** Resolves with the first truthy value of `check`, which is tried whenever there is new output. */
  async until(check) {
    for (;;) {
      const value = check(this);
      if (value) return value;
      if (this.hasEnded) throw new Error(`The process ended first.\n${this.stdout}\n${this.stderr}`);
      await once(this, 'change');
    }
  }

  /** Resolves with the first JSONL event of a type whose payload passes `check`. */
  event(type, check = () => true) {
    return this.until(() => this.events.find((event) => event.type === type && check(event.payload)));
  }
}

/** A zombie counts as gone: in a container, nothing may be there to reap it. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch {
    return false;
  }
}

/** The end of a process that is not our child raises no event, so this has to poll. */
export async function ended(pid) {
  for (const deadline = Date.now() + 20_000; isAlive(pid); await pause(10)) {
    if (Date.now() > deadline) throw new Error(`Process ${pid} is still running.`);
  }
}
