// Holds a program's `performance.now()`, so that no stall can use up a limit before the test is ready for it.
import fs from 'node:fs';
import { CHECKOUT } from './harness.ts';

/** A program that is started with `flag` has this clock. Its timers still run. */
export function heldClock(orca) {
  // The file's length is the time, since that changes in one step.
  const [file, script] = [`${orca.root}/time`, `${orca.root}/clock.cjs`];
  orca.write({
    [file]: '',
    [script]: `const real = performance.now.bind(performance);
let offset = 0;
performance.now = () => {
  const held = require('fs').statSync(${JSON.stringify(file)}, { throwIfNoEntry: false })?.size;
  if (held !== undefined) offset = held - real();
  return held ?? real() + offset;
};`,
  });
  return {
    flag: `--require=${script}`,
    advance: (ms) => fs.truncateSync(file, fs.statSync(file).size + ms),
    /** Lets it run on from where it stands. */
    release: () => fs.rmSync(file),
  };
}

/** By hand, since a daemon takes no variable from a client. Resolves with its `pid` and its `clock`. */
export async function daemonWithHeldClock(orca, ...args) {
  const clock = heldClock(orca);
  const daemon = orca.spawn(process.execPath, [clock.flag, `${CHECKOUT}dist/daemon.cjs`, 'serve', ...args]);
  await daemon.until(({ stdout }) => stdout.includes('ready'));
  return { clock, pid: daemon.child.pid };
}
