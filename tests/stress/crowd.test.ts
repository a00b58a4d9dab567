// Many sessions and clients at once, in waves.
import fs from 'node:fs';
import { expect } from 'vitest';
import { DAEMON_ENV, DAEMON_FLAGS } from '../../packages/protocol/src/constants.ts';
import { Client } from '../daemon/client.ts';
import { bash, call, say, together } from '../support/model.ts';
import { CHECKOUT, test } from '../support/orca.ts';
import {
  answerAll,
  bugsOf,
  dice,
  PATIENCE,
  readProc,
  report,
  sized,
  storedEvents,
  strays,
  times,
  untilNone,
} from './helpers.ts';

const SESSIONS = sized(4, 100);
const WAVES = sized(1, 3);
const HABITS = ['reads', 'stalls', 'vanishes', 'returns'];
/** A turn's events are then more than the socket and the daemon will hold for a stalled client. */
const LONG = times(30, () => 'word '.repeat(2000));

function reply(messages) {
  const step = messages.filter(({ role }) => role === 'assistant').length;
  if (step === 0) return { ...bash('seq 500'), text: LONG };
  if (step === 1)
    return {
      ...together(call('read_file', { path: 'a.txt' }), bash('sleep 300', { yield_time_ms: 0 })),
      text: LONG,
    };
  return say('done');
}

/** Resolves with the events that a client of this habit got, and whether that should be all. */
async function watch(orca, session, habit, { leavesAt, ended }) {
  const attach = async (afterSeq) => {
    const client = await Client.open(orca);
    await client.call('session/attach', { session, afterSeq });
    return client;
  };
  let client = await attach(0);
  let earlier = [];
  if (habit === 'stalls') {
    client.socket.pause();
    await ended;
    client.socket.resume();
  } else if (habit !== 'reads') {
    await client.until(() => client.events.length >= leavesAt);
    client.socket.terminate();
    earlier = client.events;
    if (habit === 'vanishes') return { events: earlier, isAll: false };
    client = await attach(earlier.at(-1).seq);
  }
  await client.until(() => [...earlier, ...client.events].some(({ type }) => type === 'turn.ended'));
  client.socket.close();
  return { events: [...earlier, ...client.events], isAll: true };
}

async function runSession(orca, at, random) {
  const owner = await Client.open(orca);
  const { id } = await owner.startTurn(orca, 'go', { mode: at % 2 ? 'full-auto' : 'auto-edit' });
  const ended = owner.event('turn.ended');
  const watchers = [at, at + 1].map((it) =>
    watch(orca, id, HABITS[it % 4], { leavesAt: 1 + random.below(12), ended }),
  );
  const { outcome, seq } = await ended;
  expect(outcome).toMatchObject({ status: 'success' });
  const seen = await Promise.all(watchers);
  const stored = await storedEvents(owner, id);
  owner.socket.close();
  expect(stored.map((event) => event.seq)).toEqual(times(stored.length, (it) => it + 1));
  expect(stored.filter(({ type, status }) => type === 'tool.completed' && status === 'failed')).toEqual([]);
  for (const { events, isAll } of seen) {
    expect(events).toEqual(stored.slice(0, events.length));
    if (isAll) expect(events.length).toBeGreaterThanOrEqual(seq);
  }
  return seen.reduce((sum, { events }) => sum + events.length, 0);
}

function handlesOf(pid) {
  // One can close between the two looks.
  return fs.readdirSync(`/proc/${pid}/fd`).flatMap((fd) => readProc(pid, `fd/${fd}`) || []);
}

/** In megabytes, after a full collection. */
async function memoryOf(daemon) {
  daemon.stderr = '';
  daemon.child.kill('SIGUSR2');
  await daemon.until(({ stderr }) => stderr.endsWith('}\n'));
  const { heapUsed, external, rss } = JSON.parse(daemon.stderr);
  return { held: Math.round((heapUsed + external) / 2 ** 20), resident: Math.round(rss / 2 ** 20) };
}

test(
  'each client of a crowd gets each event once and in order, and the daemon keeps nothing',
  PATIENCE,
  async ({ orca, model }) => {
    orca.write({ 'a.txt': 'a\n' });
    answerAll(model, reply);
    const probe = ['--expose-gc', `--require=${CHECKOUT}/tests/stress/heap.cjs`];
    const args = [...DAEMON_FLAGS, ...probe, `${CHECKOUT}/dist/daemon.cjs`, 'serve'];
    const daemon = orca.spawn(process.execPath, args, { env: DAEMON_ENV });
    await daemon.until(({ stdout }) => stdout.includes('ready'));
    const { pid } = daemon.child;
    const idle = { handles: handlesOf(pid), ...(await memoryOf(daemon)) };
    report(`Idle: ${idle.handles.length} handles, ${idle.held} MB held, ${idle.resident} MB resident`);
    let warm = 0;
    for (let wave = 1; wave <= WAVES; wave++) {
      const counts = await Promise.all(
        times(SESSIONS, (at) => runSession(orca, at, dice(`crowd ${wave} ${at}`))),
      );
      expect(await untilNone(() => strays(orca))).toEqual([]);
      expect(await untilNone(() => handlesOf(pid).filter((it) => !idle.handles.includes(it)))).toEqual([]);
      expect(await untilNone(() => fs.readdirSync(`${orca.home}/run/sandboxes`))).toEqual([]);
      // V8 hands freed pages back in a thread, some time after a collection.
      let memory = idle;
      const overLimit = async () => {
        memory = await memoryOf(daemon);
        return memory.resident > idle.resident + 30 ? [memory] : [];
      };
      expect(await untilNone(overLimit)).toEqual([]);
      const { held, resident } = memory;
      report(
        `Wave ${wave}: ${counts.reduce((a, b) => a + b)} events, then ${held} MB held, ${resident} MB resident`,
      );
      // The first wave loads code.
      warm ||= held;
      expect(held).toBeLessThanOrEqual(Math.min(warm + 3, idle.held + 15));
    }
    expect(await orca.json(['daemon', 'status'])).toMatchObject({ clients: 1, turns: 0, tasks: 0 });
    expect(bugsOf(orca)).toEqual([]);
  },
);
