// Says which desktop the computer tool would use, and on macOS what it is allowed. Orca works without one, so nothing
// here fails.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import {
  holderName,
  howToGrant,
  PERMISSION_NAMES,
  type Permission,
  type Permissions,
} from '@orca/driver-ffi/macos/permission-names';
import { isListening, readAddress } from '@orca/protocol/home';
import { chooseDesktop } from '../computer/choice.ts';
import type { HostPlace } from '../sandbox/host-programs.ts';
import { type Finding, pass, warn } from './check.ts';

const DRIVER_MS = 10_000;
/** Where distributions put the program of at-spi2-core, which is not on the PATH. */
const BUS_LAUNCHERS = ['/usr/libexec', '/usr/lib/at-spi2-core', '/usr/lib/at-spi2', '/usr/lib'].map(
  (folder) => `${folder}/at-spi-bus-launcher`,
);

export async function checkDesktop(driver: string, home: string, place: HostPlace): Promise<Finding> {
  if (process.platform !== 'darwin') return checkLinux(place);
  const problem = whyNot('user', place);
  return problem ? pass(problem) : checkMac(driver, home, place.env);
}

function whyNot(choice: 'user' | 'private', place: HostPlace): string | undefined {
  try {
    chooseDesktop({ choice, isDemanded: true, isInteractive: true }, place);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

function checkLinux(place: HostPlace): Finding {
  const { DISPLAY, WAYLAND_DISPLAY, XDG_SESSION_TYPE } = place.env;
  const isWayland = WAYLAND_DISPLAY || XDG_SESSION_TYPE === 'wayland';
  const own = isWayland ? `Wayland: only apps on XWayland (${DISPLAY}) can be used` : `X11 on ${DISPLAY}`;
  const bus = BUS_LAUNCHERS.some((path) => existsSync(path))
    ? 'The programs for a private desktop are installed.'
    : 'A private desktop needs at-spi2-core, which was not found.';
  return pass(`${whyNot('user', place) ?? own}\n${whyNot('private', place) ?? bus}`);
}

/** macOS tells a process only its own permissions, so these are those of the terminal that runs the doctor. */
export async function checkMac(driver: string, home: string, env: HostPlace['env']): Promise<Finding> {
  const address = readAddress(home);
  const daemon = address && (await isListening(address)) ? [`${address.pid}`] : [];
  let permissions: Permissions;
  try {
    const options = { env, timeout: DRIVER_MS };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      [driver, 'permissions', ...daemon],
      options,
    );
    permissions = JSON.parse(stdout);
  } catch (error) {
    const { stderr = '', message } = error as Error & { stderr?: string };
    return warn(`Computer use cannot start. ${/^\w*Error: (.*)/m.exec(stderr)?.[1] ?? message}`);
  }
  const { holder, otherHolder } = permissions;
  const names = Object.keys(PERMISSION_NAMES) as Permission[];
  const states = names
    .map((name) => `${PERMISSION_NAMES[name]} ${permissions[name] ? 'on' : 'off'}`)
    .join(', ');
  const lines = [`${states}, for ${holder ? holderName(holder) : 'this terminal'}`];
  const fixes = [];
  if (!permissions.inputMonitoring) lines.push('Input Monitoring is needed only if Orca says that it is.');
  const missing = names.filter((name) => !permissions[name] && name !== 'inputMonitoring');
  if (missing.length > 0) fixes.push(howToGrant(missing, holder));
  if (otherHolder && otherHolder !== holder) {
    lines.push(`The running daemon uses the permissions of ${holderName(otherHolder)}, which may differ.`);
    fixes.push('To use those above, run `orca daemon stop`, then start Orca here.');
  }
  return fixes.length > 0 ? warn(lines.join('\n'), fixes.join('\n')) : pass(lines.join('\n'));
}
