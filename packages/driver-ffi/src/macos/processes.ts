// What the kernel knows of a process, which an app cannot fake.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Native } from './native.ts';

const BSD_INFO = { flavor: 3, size: 136, startSecondsAt: 120, startMicrosecondsAt: 128 };
/** Unlike the full record, it is given for another user's process, such as the `login` above every shell. */
const SHORT_BSD_INFO = { flavor: 13, size: 64, parentAt: 4 };
const MAX_PATH = 4096;

export class Processes {
  constructor(private readonly native: Native) {}

  /** Differs for a later process with the same pid. */
  stamp(pid: number): string {
    const info = this.#info(pid, BSD_INFO);
    const start = [BSD_INFO.startSecondsAt, BSD_INFO.startMicrosecondsAt].map((at) =>
      info?.readBigUInt64LE(at),
    );
    return [pid, ...start].join(':');
  }

  parentOf(pid: number): number | undefined {
    return this.#info(pid, SHORT_BSD_INFO)?.readUInt32LE(SHORT_BSD_INFO.parentAt);
  }

  /** Empty if the process is gone. */
  program(pid: number): string {
    const path = Buffer.alloc(MAX_PATH);
    return path.toString('utf8', 0, Math.max(0, this.native.c.proc_pidpath(pid, path, MAX_PATH)));
  }

  /** Only macOS can put a program there. */
  isSystem(pid: number): boolean {
    return /^(\/System\/Volumes\/Preboot\/Cryptexes\/OS)?\/System\/(Library|Applications)\//.test(
      this.program(pid),
    );
  }

  /** One that draws inside another app's window, as Save panels and the panes of System Settings do. */
  isViewService(pid: number): boolean {
    return this.isSystem(pid) && /\.(xpc|appex)\//.test(this.program(pid));
  }

  #info(pid: number, { flavor, size }: { flavor: number; size: number }): Buffer | undefined {
    const info = Buffer.alloc(size);
    return this.native.c.proc_pidinfo(pid, flavor, 0, info, size) === size ? info : undefined;
  }
}

export async function runProgram(file: string, args: string[], timeout: number): Promise<void> {
  await promisify(execFile)(file, args, { timeout, killSignal: 'SIGKILL' }).catch((error) => {
    const reason = error.killed ? `no answer in ${timeout / 1000} s` : error.stderr?.trim() || error.code;
    throw new Error(`${file} failed: ${reason}`);
  });
}
