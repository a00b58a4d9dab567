// Finds and ends all that a command started. Its process group is known on any system. On Linux, a process that
// left the group is found by its session, or by a variable that it inherited.
import { readdirSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { now } from '../clock.ts';

export const TASK_VARIABLE = 'ORCA_TASK_ID';

/** An unconfined runner has its mark in the variable, and puts it before each task's id. */
const marked = (taskId: string): string => (process.env[TASK_VARIABLE] ?? '') + taskId;

export const taskVariable = (taskId: string) => ({ [TASK_VARIABLE]: marked(taskId) });

const TERM_GRACE_MS = 1500;
const KILL_GRACE_MS = 1000;

/** Empty when the process is gone or belongs to someone else. */
function readProc(name: string): string {
  try {
    return readFileSync(`/proc/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** Returns whether anything was there to take the signal. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** As a shell reports it. */
export const exitCodeOf = (code: number | null, killedBy: NodeJS.Signals | null): number =>
  killedBy ? 128 + constants.signals[killedBy] : (code ?? 1);

export class ProcessTree {
  #known: number[] = [];
  readonly #sessions: Set<number | undefined>;

  /** `entry` is the text in the environment of each member. `leader` leads a session of its own. */
  private constructor(
    private readonly entry: string,
    private readonly leader?: number,
  ) {
    this.#sessions = new Set([leader]);
  }

  /** `leader` is the process that the task started with. */
  static ofTask(taskId: string, leader: number | undefined): ProcessTree {
    return new ProcessTree(`${TASK_VARIABLE}=${marked(taskId)}\0`, leader);
  }

  /** What is left of all the tasks of a runner that died. */
  static ofMark(mark: string): ProcessTree {
    return new ProcessTree(`${TASK_VARIABLE}=${mark}`);
  }

  /** A quick check for when the shell has just exited: it looks only at processes made since the shell. */
  hasSurvivors(): boolean {
    const { leader = 0 } = this;
    const newest = Number(readProc('loadavg').split(' ')[4]);
    if (newest === leader) return false;
    const isNewer = (pid: number) => newest < leader || pid > leader;
    return signal(-leader, 0) ? this.isAlive() : this.#find(isNewer).length > 0;
  }

  isAlive(): boolean {
    return this.#known.some((pid) => this.#isMember(pid)) || this.#find().length > 0;
  }

  /** Asks every process to end, then kills those that do not. */
  async terminate(): Promise<void> {
    for (const pid of this.#find()) {
      signal(pid, 'SIGTERM');
      // A suspended process cannot act on the signal.
      signal(pid, 'SIGCONT');
    }
    await this.#whileAlive(TERM_GRACE_MS, () => {});
    await this.#whileAlive(KILL_GRACE_MS, () => {
      for (const pid of this.#find()) signal(pid, 'SIGKILL');
    });
  }

  async #whileAlive(limitMs: number, act: () => void): Promise<void> {
    const deadline = now() + limitMs;
    while (this.isAlive() && now() < deadline) {
      act();
      await setTimeout(10);
    }
  }

  /** What to signal: processes, or where they cannot be listed, the group. */
  #find(isCandidate: (pid: number) => boolean = () => true): number[] {
    if (process.platform !== 'linux') return this.leader && signal(-this.leader, 0) ? [-this.leader] : [];
    this.#known = readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid > 0 && isCandidate(pid) && this.#isMember(pid));
    return this.#known;
  }

  #isMember(pid: number): boolean {
    const stat = readProc(`${pid}/stat`);
    const [state, , , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (!state || state === 'Z') return false;
    if (this.#sessions.has(Number(session))) return true;
    if (!readProc(`${pid}/environ`).includes(this.entry)) return false;
    // A sweep knows no leader, and learns of each here. That finds a child which has dropped the variable.
    if (!this.leader && Number(session) === pid) this.#sessions.add(pid);
    return true;
  }
}

export async function sweep(marks: string[]): Promise<void> {
  await Promise.all(marks.map((mark) => ProcessTree.ofMark(mark).terminate()));
}
