// The program behind the computer tool: a driver, with `desktop` the services of a private desktop, or with
// `permissions [PID]` a report of what macOS allows.
import { thisMac } from './macos/system.ts';
import { serve } from './serve.ts';

// Unhandled, this signal opens Node's inspector.
process.on('SIGUSR1', () => {});

const [, , command, pid] = process.argv;
if (command === 'desktop') void import('./linux/private-desktop.ts').then(({ run }) => run());
else if (command === 'permissions')
  void import('./macos/permissions.ts').then((it) => it.printPermissions(thisMac(), Number(pid)));
else if (process.platform === 'darwin')
  serve(async () => (await import('./macos/macos.ts')).openMacos(thisMac()), saveCodeCache);
else serve(async ({ isPrivate }) => (await import('./linux/linux.ts')).openLinux(isPrivate), saveCodeCache);
