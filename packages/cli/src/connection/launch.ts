import { spawn } from 'node:child_process';
import { existsSync, openSync, readdirSync } from 'node:fs';
import { DAEMON_ENV, DAEMON_FLAGS } from '@orca/protocol/constants';
import { OrcaError } from '@orca/protocol/errors';
import type { StartReport } from '@orca/protocol/home';
import { DAEMON_SCRIPT } from '../install.ts';

/** Resolves once a daemon serves the home: this one, or one that another client started at the same time. */
export function launchDaemon(home: string, args: string[] = []): Promise<void> {
  const daemon = spawn(process.execPath, [...DAEMON_FLAGS, DAEMON_SCRIPT, 'serve', ...args], {
    // A session of its own, and nothing else from this terminal: the daemon outlives it and serves others.
    detached: true,
    cwd: '/',
    env: { ORCA_HOME: home, HOME: process.env.HOME, ...DAEMON_ENV },
    stdio: ['ignore', 'pipe', 'ignore', ...inheritedFilesHidden()],
  });
  return new Promise<void>((resolve, reject) => {
    const fail = (cause: string) => reject(new OrcaError(`The daemon could not start: ${cause}`));
    daemon.on('error', (error) => fail(error.message));
    daemon.on('close', (code, signal) =>
      fail(`it ended with ${signal ?? `code ${code}`}. Run \`orca doctor\`.`),
    );
    let line = '';
    daemon.stdout?.setEncoding('utf8').on('data', (text) => {
      line += text;
      if (!line.endsWith('\n')) return;
      const report: StartReport = JSON.parse(line);
      if ('error' in report) fail(report.error);
      else resolve();
    });
  }).finally(() => {
    daemon.stdout?.destroy();
    daemon.unref();
  });
}

/** Puts /dev/null in the place of each descriptor from 3 up, or a script's `flock 200` would last as long as the daemon. */
function inheritedFilesHidden(): (number | 'ignore')[] {
  const open = new Set(existsSync('/dev/fd') ? readdirSync('/dev/fd').map(Number) : []);
  const nothing = openSync('/dev/null', 'r');
  return Array.from({ length: Math.max(...open) - 2 }, (_, at) => (open.has(at + 3) ? nothing : 'ignore'));
}
