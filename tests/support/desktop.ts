// A real X11 desktop that stands for the user's, with real apps on it. Free of vitest, since the evals use it too.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { CHECKOUT } from './harness.ts';
import { ended, isAlive, Run } from './process.ts';

/** It can resolve no name, so it reaches nothing but the tests' own servers. */
export const CHROMIUM = [
  ...['chromium', '--no-sandbox', '--test-type', '--no-first-run', '--disable-gpu', '--password-store=basic'],
  ...['--disable-background-networking', '--no-proxy-server', '--window-size=1000,700'],
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** For a change that raises no event which this process could hear. */
export async function eventually(check, what = String(check)) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await pause(25)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`This never came true: ${what}`);
}

/** A copy of apps/form.py. `events` are what it has reported. */
class Form extends Run {
  window = 0;

  /** Resolves with the first event that has all the fields of `like`. */
  saw(like) {
    return this.until(() =>
      this.events.find((it) => Object.entries(like).every(([key, value]) => it[key] === value)),
    );
  }

  /** The events that only input causes. */
  inputTo(window = this.window) {
    return this.events.filter(
      (it) => it.window === window && !['shown', 'focused', 'obeyed'].includes(it.event),
    );
  }

  async obey(...command) {
    const done = () => this.events.filter(({ event }) => event === 'obeyed').length;
    const before = done();
    this.child.stdin.write(`${JSON.stringify(command)}\n`);
    await this.until(() => done() > before);
  }

  async open(title, ...hint) {
    const before = this.events.length;
    await this.obey('open', title, ...hint);
    return (await this.until(() => this.events.slice(before).find(({ event }) => event === 'shown'))).window;
  }
}

export class Desktop {
  root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'orca-screen-')));
  /** What a terminal on this desktop has. */
  env;
  #services;

  static async start() {
    const desktop = new Desktop();
    const base = {
      PATH: '/usr/local/bin:/usr/bin:/bin',
      LANG: 'C.UTF-8',
      HOME: desktop.root,
      TMPDIR: desktop.root,
    };
    const driver = path.join(CHECKOUT, 'dist/driver.cjs');
    desktop.#services = new Run(process.execPath, [driver, 'desktop'], { env: base, input: null });
    const { env, error } = await desktop.#services.until(({ events }) => events[0]);
    if (error) {
      desktop.#services.child.stdin.end();
      await desktop.#services.done;
      fs.rmSync(desktop.root, { recursive: true, force: true });
      throw new Error(error);
    }
    const { ORCA_DESKTOP_HOME: _home, ...own } = Object.fromEntries(
      Object.entries(env).filter(([, value]) => value),
    );
    desktop.env = {
      ...own,
      LANG: base.LANG,
      XDG_DATA_HOME: path.join(desktop.root, 'share'),
      GTK_USE_PORTAL: '0',
    };
    desktop.install('chromium', { Name: 'Chromium', Categories: 'WebBrowser;' }, [...CHROMIUM, '%U']);
    return desktop;
  }

  /** Writes a desktop entry. */
  install(id, keys, command) {
    const lines = Object.entries({
      Type: 'Application',
      ...keys,
      Exec: command.map((it) => (/\s/.test(it) ? `"${it}"` : it)).join(' '),
    });
    const folder = path.join(this.root, 'share/applications');
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(
      path.join(folder, `${id}.desktop`),
      `[Desktop Entry]\n${lines.map((it) => it.join('=')).join('\n')}\n`,
    );
  }

  /** Installs the form as the app `id`, and returns its path. */
  installForm(id, keys = {}) {
    const file = path.join(this.root, `${id}.py`);
    if (fs.existsSync(file)) return file;
    fs.copyFileSync(path.join(CHECKOUT, 'tests/support/apps/form.py'), file);
    this.install(id, { Name: id.replace(/.*\./, ''), ...keys }, [file]);
    return file;
  }

  /** Opens a form as the user would. Options: `title`, `buttons`, `env`, `args`, and keys for its desktop entry. */
  async form(id = 'test.Form', { title = 'Private notes', buttons = 0, env = {}, args = [], ...keys } = {}) {
    const options = { env: { ...this.#environment(), ...env }, input: null };
    const form = new Form(this.installForm(id, keys), [title, String(buttons), ...args], options);
    form.window = (await form.saw({ event: 'shown' })).window;
    await form.saw({ event: 'focused' });
    return form;
  }

  /** Starts a program as the user would, and resolves with it once it has a new `window`. */
  async open([file, ...args], env = {}) {
    const before = await this.windows();
    const run = new Run(file, args, { env: { ...this.#environment(), ...env }, cwd: this.root });
    const window = await eventually(
      async () => (await this.windows()).find((id) => !before.includes(id)),
      `${file} opens`,
    );
    return Object.assign(run, { window });
  }

  async run(file, ...args) {
    const { stdout } = await promisify(execFile)(file, args.map(String), {
      env: this.#environment(),
      maxBuffer: 1e8,
    });
    return stdout.trim();
  }

  /** The user's hands. */
  xdotool(...args) {
    return this.run('xdotool', ...args);
  }

  /** Resolves once the window manager has played its animation, which moves the window, and then unmaps its frame. */
  async minimize(window) {
    const [, frame] = /Parent window id: (\w+)/.exec(await this.run('xwininfo', '-children', '-id', window));
    await this.xdotool('windowminimize', window);
    await eventually(async () => /IsUnMapped/.test(await this.run('xwininfo', '-id', frame)));
  }

  async windows() {
    return ((await this.run('xprop', '-root', '_NET_CLIENT_LIST')).match(/0x\w+/g) ?? []).map(Number);
  }

  async active() {
    return Number(/0x\w+/.exec(await this.run('xprop', '-root', '_NET_ACTIVE_WINDOW'))?.[0]);
  }

  /** Every process on this desktop, whoever started it. Its runtime folder is in their environment. */
  processes() {
    const mark = `XDG_RUNTIME_DIR=${this.env.XDG_RUNTIME_DIR}\0`;
    const isHere = (pid) => {
      try {
        // Chromium overwrites its environment, and keeps the folder that it started in.
        if (fs.readlinkSync(`/proc/${pid}/cwd`) === this.root) return true;
        return fs.readFileSync(`/proc/${pid}/environ`, 'latin1').includes(mark) && isAlive(pid);
      } catch {
        return false;
      }
    };
    return fs
      .readdirSync('/proc')
      .map(Number)
      .filter((pid) => pid && isHere(pid));
  }

  async close() {
    this.#services.child.stdin.end();
    await this.#services.done;
    // Most apps end with their display.
    for (let left = this.processes(); left.length > 0; left = this.processes()) {
      for (const pid of left) {
        try {
          process.kill(pid, 'SIGKILL');
        } catch {
          // It has just ended.
        }
      }
      await Promise.all(left.map(ended));
    }
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  #environment() {
    return { PATH: '/usr/local/bin:/usr/bin:/bin', HOME: this.root, ...this.env };
  }
}
