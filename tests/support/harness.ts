// The built `orca`, with its own home, workspace and scripted model. Free of vitest, since the demo uses it too.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { say } from './model.ts';
import { ended, isAlive, Run } from './process.ts';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const KEY = 'test-key-not-real';

export class Orca {
  root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'orca-test-')));
  userHome = path.join(this.root, 'home');
  home = path.join(this.userHome, '.orca');
  workspace = path.join(this.root, 'app');
  bin = path.join(CHECKOUT, 'bin/orca.cjs');
  model;
  env;
  #runs = [];
  #homes = new Set();

  constructor(model) {
    this.model = model;
    for (const folder of [this.userHome, this.workspace]) fs.mkdirSync(folder);
    this.env = {
      PATH: `${path.dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
      HOME: this.userHome,
      LANG: 'C.UTF-8',
      ORCA_HOME: this.home,
      ORCA_BASE_URL: model.url,
      ORCA_PRICING_URL: 'off',
      DEEPSEEK_API_KEY: KEY,
    };
  }

  /** The environment of a client. A variable set to `undefined` is left out. */
  environment(changes = {}) {
    const env = { ...this.env, ...changes };
    this.#homes.add(env.ORCA_HOME ?? this.home);
    return env;
  }

  /** Starts `orca`. Options: `env`, `cwd`, `input`, `bin`, and those of `spawn`. */
  start(args, { env, bin = this.bin, ...options } = {}) {
    return this.spawn(process.execPath, [bin, ...args], { env, ...options });
  }

  /** Starts a turn that prints its events, and whose questions wait for `orca approvals`. */
  startWaiting(args = [], options = {}) {
    return this.start(['exec', '--output-format', 'jsonl', '--wait-for-approval', ...args, 'go'], options);
  }

  /** Starts any program with a client's environment, and ends it with the test. */
  spawn(file, args, { env, ...options } = {}) {
    const run = new Run(file, args, { cwd: this.workspace, env: this.environment(env), ...options });
    this.#runs.push(run);
    return run;
  }

  run(args, options) {
    return this.start(args, options).done;
  }

  /** Runs a command with `--json`, which must succeed, and parses its output. */
  async json(args, options) {
    const { code, stdout, stderr } = await this.run([...args, '--json'], options);
    if (code !== 0) throw new Error(`orca ${args.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Has the model take `steps` and finish, in one JSONL run. Adds the tool `results` that the model got. */
  async play(steps, { mode = 'full-auto', args = [], ...options } = {}) {
    this.model.script(...steps, say('done'));
    const run = await this.run(['exec', '--mode', mode, '--output-format', 'jsonl', ...args, 'go'], options);
    if (this.model.requests.length === 0) throw new Error(`The model got no request: ${run.stderr}`);
    return Object.assign(run, { results: this.model.results });
  }

  path(name) {
    return path.resolve(this.workspace, name);
  }

  /** Writes files, by path relative to the workspace. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), content);
    }
  }

  read(name, encoding = 'utf8') {
    return fs.readFileSync(this.path(name), encoding);
  }

  exists(name) {
    return fs.existsSync(this.path(name));
  }

  /** Writes the user's `config.toml`. */
  configure(toml) {
    this.write({ [path.join(this.home, 'config.toml')]: toml });
  }

  git(...args) {
    const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.workspace,
      env: this.env,
      stdio: 'pipe',
    }).toString();
  }

  /** The contents of the daemon's address file, or undefined when there is none. */
  address(home = this.home) {
    const file = path.join(home, 'run/daemon.json');
    return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
  }

  async killDaemon() {
    const { pid } = this.address();
    process.kill(pid, 'SIGKILL');
    await ended(pid);
  }

  /** For a failed test: a timeout alone does not say what it waited for. */
  describe() {
    const log = path.join(this.home, 'state/daemon.log');
    const running = this.#runs.filter(({ hasEnded }) => !hasEnded);
    return [
      ...running.map(
        ({ child, stdout, stderr }) =>
          `Still running: ${child.spawnargs.join(' ').slice(0, 500)}\nstdout: ${stdout.slice(-1500)}\nstderr: ${stderr.slice(-1500)}`,
      ),
      `The model got ${this.model.requests.length} request(s).`,
      `The daemon's log ends with:\n${this.exists(log) ? this.read(log).slice(-3000) : '(none)'}`,
    ].join('\n\n');
  }

  async close() {
    for (const run of this.#runs) run.child.kill('SIGKILL');
    await Promise.all(this.#runs.map((run) => run.done));
    for (const home of this.#homes) {
      const pid = this.address(home)?.pid;
      if (!pid || !isAlive(pid)) continue;
      process.kill(pid, 'SIGTERM');
      await ended(pid);
    }
    fs.rmSync(this.root, { recursive: true, force: true });
  }
}
