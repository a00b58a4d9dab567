import { spawn } from 'node:child_process';
import { once } from 'node:events';

export const TIME_LIMIT_SECONDS = 30;

interface Options {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  input?: string;
  /** Takes the next piece of stdout, and returns whether it wants more. */
  onText(text: string): boolean;
}

export interface Exit {
  /** Null when the program was ended early. */
  code: number | null;
  stderr: string;
  timedOut: boolean;
}

/** Runs a helper program until it ends, has said enough or runs out of time. */
export async function runHelper(file: string, args: string[], options: Options): Promise<Exit> {
  const { cwd, env, signal, onText } = options;
  const child = spawn(file, args, {
    cwd,
    env,
    signal,
    killSignal: 'SIGKILL',
  });
  child.stdin.on('error', () => {}).end(options.input);
  let stderr = '';
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = child.kill('SIGKILL');
  }, TIME_LIMIT_SECONDS * 1000);
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    if (stderr.length < 2000) stderr += text.slice(0, 2000);
  });
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    if (child.stdout.destroyed || onText(text)) return;
    child.kill('SIGKILL');
    child.stdout.destroy();
  });
  try {
    await once(child, 'close');
    return { code: child.exitCode, stderr, timedOut };
  } finally {
    clearTimeout(timer);
  }
}
