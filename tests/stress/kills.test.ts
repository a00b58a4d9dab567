// Kills one of Orca's own processes at a random moment, again and again, while several kinds of work run.
import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { expect, onTestFinished } from 'vitest';
import { Client } from '../daemon/client.ts';
import { Desktop } from '../support/desktop.ts';
import { bash, call, say } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { ended, isAlive } from '../support/process.ts';
import {
  answerAll,
  bugsOf,
  descendantsOf,
  dice,
  isFull,
  PATIENCE,
  readProc,
  report,
  sized,
  storedEvents,
  strays,
  times,
  untilNone,
} from './helpers.ts';

const [SERIES, KILLS] = sized([1, 4], [10, 25]);
const VICTIMS = ['daemon', 'runner', 'client', 'both', ...(isFull ? ['driver'] : [])];
const LONGEST_WAIT_MS = 1000;

/** The hook leaves a child, which only the end of its whole tree removes. */
const CONFIG = `[[hooks]]
event = "post_tool_use"
tool = "write_file"
command = "sleep 300 >/dev/null 2>&1 & sleep 0.3"
`;

/** Each session is resumed in every round. */
const LANES = {
  confined: ['--mode', 'auto-edit'],
  unconfined: ['--mode', 'full-auto'],
  desktop: ['--mode', 'full-auto', '--computer'],
};

/** Works until it is told to finish. Each command leaves a mark of its own. */
function worker(random, faults) {
  const state = { finishes: true, marks: 0 };
  const mark = () => `echo mark${++state.marks} >> marks`;
  const steps = [
    () => bash(mark()),
    () => bash(`${mark()}; sleep 0.2`),
    () => bash(`${mark()}; sleep 0.1`, { terminal: 'pty' }),
    () => bash(`${mark()}; setsid sleep 300 & sleep 300`, { yield_time_ms: 0 }),
    () => call('write_file', { path: `file${++state.marks}`, content: 'whole\n'.repeat(1000) }),
    () => call('subagent', { description: 'help', prompt: 'help' }),
  ];
  function reply(messages) {
    const calls = messages.flatMap(({ tool_calls }) => tool_calls ?? []).map(({ id }) => id);
    const results = messages.flatMap(({ tool_call_id }) => tool_call_id ?? []);
    if (String(calls) !== String(results)) faults.push(`The calls ${calls} have the results ${results}.`);
    const lane = /confined|unconfined|desktop|help$/.exec(
      messages.find(({ role }) => role === 'user').content.slice(-12),
    )?.[0];
    if (state.finishes || (lane === 'help' && calls.length > 1)) return say('done');
    if (lane === 'desktop') return call('computer', { action: 'observe', app: 'Form' });
    return random.pick(lane === 'help' ? steps.slice(0, 3) : steps)();
  }
  return Object.assign(state, { reply });
}

/** Only the daemon of this test, what descends from it, and the clients that the test started. */
function candidates(victim, daemon, clients) {
  if (victim === 'daemon' || victim === 'both') return [daemon];
  if (victim === 'client')
    return clients.filter(({ child }) => child.exitCode === null).map(({ child }) => child.pid);
  return descendantsOf(daemon).filter((pid) => readProc(pid, 'cmdline').includes(`${victim}.cjs`));
}

/** All are suspended first, so that none can clean up after another. */
async function killWithRunners(daemon) {
  process.kill(daemon, 'SIGSTOP');
  const pids = [...candidates('runner', daemon), daemon];
  for (const signal of ['SIGSTOP', 'SIGKILL'])
    for (const pid of pids)
      try {
        process.kill(pid, signal);
      } catch {
        // It has gone with its sandbox.
      }
  await Promise.all(pids.map((pid) => ended(pid)));
}

async function checkStore(orca) {
  const client = await Client.open(orca);
  const database = new Database(`${orca.home}/state/sessions.sqlite3`, { readonly: true });
  expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
  const ids = database.prepare('SELECT id FROM sessions WHERE NOT hidden').pluck().all();
  database.close();
  expect(await orca.run(['audit', 'verify'])).toMatchObject({ code: 0 });

  const marks = orca.exists('marks') ? orca.read('marks').match(/mark\d+/g) : [];
  expect(
    marks.filter((it, at) => marks.indexOf(it) < at),
    'commands that ran twice',
  ).toEqual([]);
  const recorded = [];
  for (const id of ids) {
    const events = await storedEvents(client, id);
    const ofType = (type) => events.filter((it) => it.type === type);
    expect(events.map(({ seq }) => seq)).toEqual(times(events.length, (at) => at + 1));
    expect(ofType('turn.ended').length, `the turns of ${id}`).toBe(ofType('turn.started').length);
    for (const made of ofType('message.assistant').flatMap(({ calls }) => calls)) {
      const results = ofType('tool.completed').filter(({ callId }) => callId === made.id);
      expect(results, made.arguments).toHaveLength(1);
      const [mark] = /mark\d+/.exec(made.arguments) ?? [];
      if (ofType('tool.started').some(({ callId }) => callId === made.id)) recorded.push(mark);
      if (mark && results[0].status === 'completed' && /"exit_code": ?0/.test(results[0].output))
        expect(marks).toContain(mark);
      const { path, content } = JSON.parse(made.arguments);
      if (path && orca.exists(path)) expect(orca.read(path) === content, `${path} is whole`).toBe(true);
    }
  }
  expect(
    marks.filter((it) => !recorded.includes(it)),
    'commands that ran off the record',
  ).toEqual([]);
  return marks.length;
}

test.for(times(SERIES, (at) => at + 1))(
  'kills lose nothing, repeat nothing and leave nothing: series %i.',
  PATIENCE,
  async (series, { orca, model }) => {
    const random = dice(`kills ${series}`);
    const faults = [];
    const agent = worker(dice(`steps ${series}`), faults);
    answerAll(model, agent.reply);
    orca.configure(CONFIG);
    orca.git('init');
    const desktop = isFull && (await Desktop.start());
    if (desktop) {
      onTestFinished(() => desktop.close());
      await desktop.form();
    }
    const sessions = {};
    const start = (lane) =>
      orca.start(
        [
          'exec',
          ...LANES[lane],
          '--output-format',
          'jsonl',
          ...(sessions[lane] ? ['--resume', sessions[lane]] : []),
          lane,
        ],
        { env: lane === 'desktop' ? desktop.env : {} },
      );
    const lanes = Object.keys(LANES).filter((lane) => desktop || lane !== 'desktop');
    async function finishAll() {
      for (const [at, run] of (await Promise.all(lanes.map((lane) => start(lane).done))).entries()) {
        expect(run.code, run.stderr).toBe(0);
        sessions[lanes[at]] = run.events.at(-1).payload.session_id;
      }
    }
    await finishAll();

    for (let round = 0; round < KILLS; round++) {
      const victim = VICTIMS[round % VICTIMS.length];
      agent.finishes = false;
      const clients = lanes
        .filter((lane) => lane !== 'desktop' || victim === 'driver' || random.below(3) === 0)
        .map(start);
      const hosted = orca.run([
        'run',
        '--detach',
        '--json',
        '--mode',
        random.pick(['auto-edit', 'full-auto']),
        '--',
        'sh',
        '-c',
        'setsid sleep 300 & sleep 300',
      ]);
      const daemon = orca.address().pid;
      await pause(random.below(LONGEST_WAIT_MS));
      let pids = [];
      await untilNone(() => {
        pids = candidates(victim, daemon, clients);
        return pids.length > 0 ? [] : [victim];
      });
      const pid = random.pick(pids);
      const what = `round ${round}, ${victim}: ${readProc(pid, 'cmdline').slice(0, 150)}`;
      if (victim === 'both') await killWithRunners(daemon);
      else process.kill(pid, 'SIGKILL');
      await ended(pid);
      const lostDaemon = pid === daemon;
      agent.finishes = true;

      for (const { code, signal, stderr } of await Promise.all(clients.map(({ done }) => done))) {
        if (lostDaemon) expect(stderr, what).not.toMatch(/\n\s+at /);
        else if (!signal) expect(code, `${what}\n${stderr}`).toBe(0);
      }
      await hosted;
      if (victim === 'both') await orca.json(['daemon', 'start']);
      const client = await Client.open(orca).catch(() => undefined);
      if (client) {
        const { sessions: all } = await client.call('session/list', {});
        for (const { id, kind, state } of all)
          if (kind === 'hosted' && state !== 'idle') await client.call('session/stop', { session: id });
        client.socket.close();
      }
      const left = await untilNone(() => strays(orca));
      for (const it of left) process.kill(Number.parseInt(it, 10), 'SIGKILL');
      expect(left, what).toEqual([]);
      if (lostDaemon) await finishAll();
    }
    await finishAll();
    const commands = await checkStore(orca);
    expect([...faults, ...bugsOf(orca)]).toEqual([]);
    report(`${KILLS} kills among ${commands} commands`);
  },
);

test('the next daemon ends what a runner that died with the last one left, and nothing else', async ({
  orca,
  model,
}) => {
  const command = 'setsid sleep 300 & env -i sleep 300 & echo > started; wait';
  model.script(bash(command));
  const run = orca.start(['exec', '--mode', 'full-auto', 'go']);
  await untilNone(() => (orca.exists('started') ? [] : ['started']));
  const other = orca.spawn('sleep', ['300'], { env: { ORCA_TASK_ID: 'another.cmd_1' } }).child.pid;
  const left = () => strays(orca).filter((it) => Number.parseInt(it, 10) !== other);
  await killWithRunners(orca.address().pid);
  await run.done;
  expect(left()).toHaveLength(3);

  await orca.json(['daemon', 'start']);
  const survivors = await untilNone(left);
  for (const it of survivors) process.kill(Number.parseInt(it, 10), 'SIGKILL');
  expect([survivors, isAlive(other)]).toEqual([[], true]);
  await orca.play([bash('true')]);
  expect(await untilNone(() => fs.readdirSync(`${orca.home}/run/marks`))).toEqual([]);
});
