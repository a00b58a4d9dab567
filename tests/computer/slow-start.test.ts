import { expect } from 'vitest';
import { install } from '../sandbox/helpers.ts';
import { CHECKOUT, test } from '../support/orca.ts';

/** It gives its address, and then answers nothing for longer than an app may take. */
const SLOW_BUS = `[ "$1" = --session ] || exec /usr/bin/dbus-daemon "$@"
exec /usr/bin/dbus-daemon "$@" 3> >(read address; kill -STOP $$; echo "$address" >&3; sleep 2.5; kill -CONT $$)`;

test.runIf(process.platform === 'linux')(
  'a private desktop waits for a bus that starts slowly',
  async ({ orca }) => {
    install(orca, 'dbus-daemon', SLOW_BUS);
    const desktop = orca.spawn(process.execPath, [`${CHECKOUT}dist/driver.cjs`, 'desktop'], { input: null });
    const report = await desktop.until(({ events }) => events[0]);
    desktop.child.stdin.end();
    await desktop.done;
    expect(report).toEqual({ env: expect.objectContaining({ DISPLAY: expect.any(String) }) });
  },
);
