// Builds the double, and runs the macOS back end on it. DOUBLE_CC and DOUBLE_NODE choose another architecture.
import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { expect } from 'vitest';
import { DriverRun } from '../driver/client.ts';
import { CHECKOUT } from '../support/harness.ts';
import { accessibility, encode, graphics, programs, system } from './answers.ts';
import { MacDesktop } from './desktop.ts';
import { Form } from './form.ts';
import { Tap } from './tap.ts';

const CC = process.env.DOUBLE_CC ?? 'cc';
const NODE = JSON.parse(process.env.DOUBLE_NODE ?? JSON.stringify([process.execPath]));
/** Inside the checkout, from where koffi is found. */
const BUILT = path.join(CHECKOUT, 'node_modules/.cache/macos-double');
const LIBRARIES = [
  'CoreFoundation',
  'CoreGraphics',
  'CoreServices',
  'ApplicationServices',
  'AppKit',
  'Carbon',
  'objc',
  'System',
];
/** The strings and lists that the source names, and the one event source. */
const LASTING = ['CFStringCreateWithCharacters', 'CFArrayCreate', 'CGEventSourceCreate'];

const PROGRAM = `#!${process.execPath}
const link = require('net').connect(process.env.DOUBLE_FOLDER + '/socket');
link.write(JSON.stringify(['program', require('path').basename(process.argv[1]), ...process.argv.slice(2)]) + '\\n');
link.on('data', (answer) => process.exit(parseInt(answer.slice(1))));
`;

/** Named after its content, and renamed into place, since test files build side by side. */
function built(name, content, write = (file) => fs.writeFileSync(file, content)) {
  const file = path.join(BUILT, `${hash('sha256', content).slice(0, 16)}-${name}`);
  if (fs.existsSync(file)) return file;
  fs.mkdirSync(BUILT, { recursive: true });
  write(`${file}.${process.pid}`);
  fs.renameSync(`${file}.${process.pid}`, file);
  return file;
}

function build() {
  const folder = path.join(CHECKOUT, 'tests/macos/double');
  const sources = fs.readdirSync(folder).map((name) => path.join(folder, name));
  const flags = [
    '-shared',
    '-fPIC',
    '-O1',
    '-pthread',
    '-Wall',
    '-Werror',
    '-Wno-unused-value',
    '-Wl,-z,nodelete',
  ];
  const library = built('double.so', [CC, ...sources.map((it) => fs.readFileSync(it))].join(), (file) =>
    execFileSync(CC, [...flags, '-o', file, ...sources.filter((it) => it.endsWith('.c'))]),
  );
  const options = {
    absWorkingDir: CHECKOUT,
    bundle: true,
    platform: 'node',
    external: ['koffi'],
    write: false,
  };
  const entry = built(
    'entry.cjs',
    buildSync({ ...options, entryPoints: ['tests/macos/entry.ts'] }).outputFiles[0].text,
  );
  return { library, entry };
}

let files = null;

export class DoubleRig {
  platform = 'macos';
  command = 'cmd';
  folder = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'orca-mac-')));
  mac = Object.assign(new MacDesktop(this.folder), { tap: new Tap() });
  #drivers = [];
  #server = createServer((socket) => this.#serve(socket));

  static async start() {
    files ??= build();
    const rig = new DoubleRig();
    await once(rig.#server.listen(`${rig.folder}/socket`), 'listening');
    const names = ['open', 'screencapture', 'sips', 'codesign'];
    for (const name of names) fs.writeFileSync(`${rig.folder}/${name}`, PROGRAM, { mode: 0o755 });
    const paths = {
      libraries: Object.fromEntries(LIBRARIES.map((name) => [name, files.library])),
      programs: Object.fromEntries(names.map((name) => [name, `${rig.folder}/${name}`])),
      appFolders: [`${rig.folder}/Applications`, `${rig.folder}/missing`],
      tapScript: path.join(CHECKOUT, 'dist/driver-tap.cjs'),
    };
    fs.mkdirSync(`${rig.folder}/tmp`);
    rig.entry = files.entry;
    rig.env = {
      DOUBLE_FOLDER: rig.folder,
      DOUBLE_SYSTEM: JSON.stringify(paths),
      TMPDIR: `${rig.folder}/tmp`,
      NODE_PATH: process.env.DOUBLE_NODE_PATH,
    };
    return rig;
  }

  driver(env = {}) {
    const driver = new DriverRun([...NODE, files.entry], { ...this.env, ...env });
    this.#drivers.push(driver);
    return driver;
  }

  async form(id, options) {
    return new Form(this.mac, id, options);
  }

  async active() {
    return this.mac.front.keyWindow?.closest('AXWindow').number;
  }

  async pointer() {
    return this.mac.pointer;
  }

  async pressEscape(flags = 0) {
    for (const type of [10, 11])
      await this.mac.input({ type, code: 53, flags }, (it) => this.mac.tap.offer(it));
  }

  /** Ends a driver, and returns the double's count of its objects. */
  async finish(driver) {
    const { code, stderr } = await driver.close();
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/^(double: \{.*\n)?$/) });
    return JSON.parse(stderr.replace('double:', '') || '{"left":[]}');
  }

  /** Every test also checks that nothing aborted or leaked, and that no password was read. */
  async close() {
    try {
      const reports = await Promise.all(
        this.#drivers.filter((it) => !it.child.killed).map((it) => this.finish(it)),
      );
      expect(reports.flatMap(({ left }) => left).filter((maker) => !LASTING.includes(maker))).toEqual([]);
      const isSecret = ({ node, name }) =>
        node.AXSubrole === 'AXSecureTextField' &&
        /Value$|Characters|Range/.test(name.replace('AXPlaceholderValue', ''));
      expect(this.mac.log.reads.filter(isSecret).map(({ name }) => name)).toEqual([]);
      expect(fs.readdirSync(this.env.TMPDIR)).toEqual([]);
    } finally {
      this.#server.close();
      fs.rmSync(this.folder, { recursive: true, force: true });
    }
  }

  #serve(socket) {
    const { mac } = this;
    const link = {};
    const answers = {
      ...{ ...accessibility(mac, link), ...graphics(mac), ...system(mac, link) },
      ...{ ...programs(mac), ...mac.tap.answers(mac, socket) },
    };
    socket.on('error', () => {});
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', async (line) => {
        const [name, ...args] = JSON.parse(line);
        try {
          socket.write(`${encode(await answers[name](...args))}\n`);
        } catch (error) {
          // The driver would wait for ever, and the test's clean-up with it.
          socket.destroy();
          throw error;
        }
      });
  }
}
