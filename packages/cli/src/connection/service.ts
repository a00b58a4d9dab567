// Has the system start the daemon at login. Orca writes the file, and the user turns it on.
import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { DAEMON_ENV, DAEMON_FLAGS } from '@orca/protocol/constants';
import { OrcaError } from '@orca/protocol/errors';
import { orcaHome } from '@orca/protocol/home';
import { DAEMON_SCRIPT } from '../install.ts';
import { report } from '../print/terminal.ts';
import { launchdAgent, systemdUnit } from './service-files.ts';

const NODE_FOLDERS = ['/opt/homebrew/bin', '/home/linuxbrew/.linuxbrew/bin', '/usr/local/bin', '/usr/bin'];

/** Homebrew and pnpm put the version in a real path, and keep a link that outlasts an upgrade. */
const lastingName = (real: string, links: string[]): string =>
  links.find((link) => existsSync(link) && realpathSync(link) === real) ?? real;

function describeService() {
  const env = { HOME: homedir(), ORCA_HOME: orcaHome(process.env) };
  const argv = [
    lastingName(
      process.execPath,
      NODE_FOLDERS.map((folder) => `${folder}/node`),
    ),
    ...DAEMON_FLAGS,
    lastingName(DAEMON_SCRIPT, [resolve(process.argv[1] ?? '', '../../dist/daemon.cjs')]),
    'serve',
    '--service',
  ];
  // GNOME's screen reader has orca.service.
  const isUsual = env.ORCA_HOME === resolve(env.HOME, '.orca');
  const name = isUsual ? 'orca-agent' : `orca-agent-${hash('sha256', env.ORCA_HOME).slice(0, 8)}`;
  const service = { name, argv, env: { ...env, ...DAEMON_ENV } };
  if (process.platform === 'darwin') {
    const file = `${env.HOME}/Library/LaunchAgents/${name}.plist`;
    const domain = `gui/${process.getuid?.()}`;
    const start = `launchctl bootstrap ${domain} ~/Library/LaunchAgents/${name}.plist`;
    return {
      service,
      file,
      enabledBy: file,
      text: launchdAgent(service),
      start,
      stop: `launchctl bootout ${domain}/${name}`,
    };
  }
  const folder = resolve(process.env.XDG_CONFIG_HOME || `${env.HOME}/.config`, 'systemd/user');
  return {
    service,
    file: `${folder}/${name}.service`,
    enabledBy: `${folder}/default.target.wants/${name}.service`,
    text: systemdUnit(service),
    start: `systemctl --user daemon-reload && systemctl --user enable --now ${name}`,
    stop: `systemctl --user stop ${name} && systemctl --user daemon-reload`,
  };
}

export function install(flags: { json?: boolean }): void {
  const { service, file, text, start } = describeService();
  const odd = [...service.argv, ...Object.values(service.env)].find((it) => /\p{Cc}/u.test(it));
  if (odd)
    throw new OrcaError(
      `${JSON.stringify(odd)} has a control character, which a service cannot name. Rename it.`,
    );
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, { mode: 0o644 });
  const lingering =
    process.platform === 'darwin'
      ? ''
      : '\nTo run it from boot and after you log out too:\n  loginctl enable-linger';
  report(
    { file, start },
    flags,
    () => `Wrote ${file}. To start it now and at each login:\n  ${start}${lingering}`,
  );
}

export function uninstall(flags: { json?: boolean }): void {
  const { file, enabledBy, stop } = describeService();
  const removed = existsSync(file);
  for (const path of [enabledBy, file]) rmSync(path, { force: true });
  report({ file, removed, stop }, flags, () =>
    removed ? `Removed ${file}. If it is running, this stops it:\n  ${stop}` : 'No service is installed.',
  );
}

/** Why no daemon would run after a reboot, if none would. */
export function bootWarning(): string[] {
  const { file, enabledBy, text, start } = describeService();
  const remedy = !existsSync(file)
    ? '`orca daemon install` has the system start it.'
    : readFileSync(file, 'utf8') !== text
      ? `${file} may name another Node or Orca. Run \`orca daemon install\` again.`
      : !existsSync(enabledBy) && `Turn its service on: ${start}`;
  return remedy ? [`After a reboot, nothing runs until a command starts the daemon. ${remedy}`] : [];
}
