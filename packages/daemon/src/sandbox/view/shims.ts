// The scripts that commands find as git and gh, and git as its signing program. Each hands over to the runner's shim.
import { realpathSync } from 'node:fs';
import { shellWord } from '@orca/protocol/text';
import type { Scratch } from '../scratch.ts';

/** These never write, so they need not wait for Node to start. */
const READING_GIT =
  'status|diff|log|show|rev-parse|rev-list|ls-files|ls-tree|grep|blame|cat-file|describe|config|remote|init|clone|version|--version';

export function provideShims(scratch: Scratch, programs: { git: string; gh?: string }): void {
  const shim = (...args: string[]) =>
    `NODE_OPTIONS= exec ${[realpathSync.native(process.execPath), scratch.runner.inside, 'shim', ...args].map(shellWord).join(' ')} "$@"\n`;
  const direct = `case $1 in ${READING_GIT}) exec ${shellWord(programs.git)} "$@";; esac\n`;
  scratch.provide('bin/git', `#!/bin/sh\n${direct}${shim('git', programs.git)}`);
  scratch.provide('bin/orca-sign', `#!/bin/sh\n${shim('sign', '')}`);
  if (programs.gh) scratch.provide('bin/gh', `#!/bin/sh\n${shim('gh', programs.gh)}`);
}
