// Times commands and tools on an input and on ten times that input, while another session streams. For Linux.
// Usage: tsx bench/scale.ts [--inputs FOLDER] [--only PATTERN] [GROUP...]
// The inputs take 2 GB. With --inputs they are built there once, and kept.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { parseArgs } from 'node:util';
import { Client } from '../tests/daemon/client.ts';
import { Orca } from '../tests/support/harness.ts';
import { ScriptedModel } from '../tests/support/model.ts';
import { CORE } from './scale/core.ts';
import { EXTENSIONS } from './scale/extensions.ts';
import { FLEET } from './scale/fleet.ts';
import { storeOf } from './support/inputs.ts';
import { startNeighbour } from './support/neighbour.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { inputs: { type: 'string' }, only: { type: 'string', default: '' } },
});
const inputs = flags.inputs ?? fs.mkdtempSync(`${tmpdir()}/orca-scale-`);

const GROUPS = { ...CORE, ...EXTENSIONS, ...FLEET };

/** Gives `orca` the input's folder as its workspace, and a copy of the store that building it left. */
async function furnish(orca, folder: string, build, size: number) {
  const store = `${folder}.sqlite3`;
  if (build) orca.workspace = folder;
  fs.mkdirSync(`${orca.home}/state`, { recursive: true, mode: 0o700 });
  if (!build) return;
  if (fs.existsSync(store)) return fs.copyFileSync(store, storeOf(orca));
  fs.mkdirSync(folder, { recursive: true });
  await orca.json(['daemon', 'start']);
  await build(orca, size);
  await orca.run(['daemon', 'stop']);
  fs.copyFileSync(storeOf(orca), store);
}

/** What `build` makes is kept between runs. `prepare` runs each time, with no daemon, and may return a server to close. */
async function measure(name: string, { build, prepare, cases, unit }, size: number) {
  const model = await ScriptedModel.start();
  const orca = new Orca(model);
  let neighbour: Awaited<ReturnType<typeof startNeighbour>> | undefined;
  let server: { close(): void } | undefined;
  try {
    await furnish(orca, `${inputs}/${name}-${size}`, build, size);
    server = await prepare?.(orca, size);
    execFileSync('sync');
    neighbour = await startNeighbour(orca);
    const client = await Client.open(orca);
    console.log(`\n${`${name}: ${size} ${unit}`.padEnd(42)}      ms   delay  daemon   other (MB)`);
    for (const [title, run] of Object.entries(cases).filter(([title]) => title.match(flags.only))) {
      const { sessions } = await client.call('session/list', { cwd: orca.workspace, limit: 1 });
      await neighbour.take();
      const start = performance.now();
      const problem = await run(orca, size, sessions[0]?.id).then(
        () => '',
        (error) => {
          process.exitCode = 1;
          return ` FAILED: ${error.message.slice(0, 300)}`;
        },
      );
      const ms = Math.round(performance.now() - start);
      const { delayMs, daemonMb, otherMb } = await neighbour.take();
      console.log(
        title.padEnd(42) +
          [ms, delayMs, daemonMb, otherMb].map((it) => `${it ?? '-'}`.padStart(8)).join('') +
          problem,
      );
      model.requests.length = 0;
    }
  } finally {
    neighbour?.close();
    server?.close();
    await Promise.all([orca.close(), model.close()]);
  }
}

try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(GROUPS)) {
    if (!GROUPS[name]) throw new Error(`The groups are: ${Object.keys(GROUPS).join(', ')}.`);
    for (const times of [1, 10]) await measure(name, GROUPS[name], times * GROUPS[name].size);
  }
} finally {
  if (!flags.inputs) fs.rmSync(inputs, { recursive: true });
}
