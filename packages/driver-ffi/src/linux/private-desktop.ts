// A desktop with no screen: Xvfb, a session bus, a window manager and the accessibility bus. It prints one line, with
// its variables or an error, and ends with its input.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { poll } from '../wait.ts';
import { ACCESSIBLE } from './apps.ts';
import { Bus, REGISTRY } from './bus.ts';
import { Display } from './display.ts';

const SCREEN = '1920x1200x24';
const START_MS = 15_000;
const INSTALL = 'On Debian or Ubuntu: sudo apt install xvfb openbox dbus at-spi2-core fonts-dejavu-core';
/** The user's own, which must not lead an app back to their screen. */
const FOREIGN = ['WAYLAND_DISPLAY', 'AT_SPI_BUS_ADDRESS', 'SESSION_MANAGER', 'NO_AT_BRIDGE', 'GTK_A11Y'];

export async function run(): Promise<void> {
  const folder = mkdtempSync(`${tmpdir()}/orca-desktop-`);
  const services: ChildProcess[] = [];
  async function stop(): Promise<never> {
    const running = services.filter(
      ({ pid, exitCode, signalCode }) => pid && exitCode === null && !signalCode,
    );
    for (const service of running) service.kill();
    await Promise.all(running.map((service) => once(service, 'exit')));
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    process.exit();
  }
  process.stdin.on('close', stop).resume();
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, stop);

  const report = await start(folder, services).then(
    (env) => ({ env }),
    (error: Error) => ({ error: `The private desktop did not start: ${error.message}. ${INSTALL}` }),
  );
  process.stdout.write(`${JSON.stringify(report)}\n`);
  for (const service of services) service.on('exit', stop);
}

async function start(folder: string, services: ChildProcess[]): Promise<Record<string, string | null>> {
  const home = `${folder}/home`;
  const own: Record<string, string> = {
    ...ACCESSIBLE,
    XAUTHORITY: `${folder}/Xauthority`,
    XDG_RUNTIME_DIR: folder,
    XDG_CONFIG_HOME: `${home}/.config`,
    XDG_SESSION_TYPE: 'x11',
    GSETTINGS_BACKEND: 'memory',
    ORCA_DESKTOP_HOME: home,
  };
  mkdirSync(home);
  writeFileSync(`${folder}/Xauthority`, cookieFile(), { mode: 0o600 });
  for (const name of FOREIGN) delete process.env[name];

  /** Resolves with the first line on descriptor 3, if the service is to write one. */
  function serve(file: string, args: string[], answers = true): Promise<string> {
    Object.assign(process.env, own, { HOME: home });
    const child = spawn(file, args, { cwd: home, stdio: ['ignore', 'ignore', 'pipe', 'pipe'] });
    services.push(child);
    let complaint = '';
    child.stderr?.on('data', (text) => {
      complaint = `${complaint}${text}`.slice(-300);
    });
    return new Promise((resolve, reject) => {
      child.on('error', () => reject(new Error(`${file} is not installed`)));
      child.on('exit', () => reject(new Error(`${file} ended (${complaint.trim()})`)));
      if (answers) createInterface({ input: child.stdio[3] as Readable }).once('line', resolve);
      else child.on('spawn', () => resolve(''));
    });
  }

  const xvfb = ['-displayfd', '3', '-screen', '0', SCREEN, '-nolisten', 'tcp', '-noreset', '-s', '0'];
  own.DISPLAY = `:${await serve('Xvfb', [...xvfb, '-auth', `${folder}/Xauthority`])}`;
  const dbus = ['--session', '--nofork', '--print-address=3', `--address=unix:path=${folder}/bus`];
  const [session] = await Promise.all([
    serve('dbus-daemon', dbus),
    serve('openbox', ['--sm-disable'], false),
  ]);
  own.DBUS_SESSION_BUS_ADDRESS = session;

  // Each of these two calls starts a service, which can take longer than an app is given to answer.
  const [display, address] = await Promise.all([Display.open(), Bus.addressFrom(session, START_MS)]);
  await new Bus(address, START_MS).call(REGISTRY, 'Accessible.GetChildren');
  // Openbox announces itself before it listens, and misses a window that comes in between. So it has to obey first.
  const isManaged = async () => {
    await display.tellWindowManager(display.root, '_NET_NUMBER_OF_DESKTOPS', [1]);
    return (await display.numbers(display.root, '_NET_NUMBER_OF_DESKTOPS'))[0] === 1;
  };
  if (!(await poll(isManaged, START_MS))) throw new Error('the window manager does not answer');
  display.x.removeAllListeners('end');
  // Only what the driver starts has the desktop's home. A command keeps the settings that it would have had.
  const { XDG_CONFIG_HOME: _config, ...forCommands } = own;
  return { ...Object.fromEntries(FOREIGN.map((name) => [name, null])), ...forCommands };
}

/** One entry, for any host and display. Without it, any user of this machine could connect. */
function cookieFile(): Buffer {
  const field = (bytes: Buffer) => Buffer.concat([Buffer.from([0, bytes.length]), bytes]);
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([Buffer.from([0xff, 0xff]), ...fields.map(field)]);
}
