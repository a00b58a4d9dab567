import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { commandPid, endless, held, JSONL } from '../exec/helpers.ts';
import { daemonWithHeldClock } from '../support/clock.ts';
import { bash, call, hang, say } from '../support/model.ts';
import { CHECKOUT, test } from '../support/orca.ts';
import { ended, isAlive } from '../support/process.ts';
import { Client } from './client.ts';

const eight = (start) => Promise.all(Array.from({ length: 8 }, start));

/** Another installation, of an older version. */
function installOlder(orca) {
  const root = `${orca.root}/older`;
  for (const name of ['bin', 'dist']) {
    const filter = (file) => !file.includes('.cache');
    fs.cpSync(`${CHECKOUT}/${name}`, `${root}/${name}`, { recursive: true, filter });
  }
  fs.symlinkSync(`${CHECKOUT}/node_modules`, `${root}/node_modules`);
  fs.writeFileSync(`${root}/dist/build.json`, JSON.stringify({ version: '0.0.1', builtAt: 1 }));
  return { bin: `${root}/bin/orca.cjs` };
}

test('start, status, logs and stop', async ({ orca }) => {
  expect(await orca.run(['daemon', 'status', '--json'])).toMatchObject({ code: 1 });
  expect(await orca.json(['daemon', 'stop'])).toEqual({ stopped: false, turns: 0, waiting: 0 });
  const { pid } = await orca.json(['daemon', 'start']);
  expect(await orca.json(['daemon', 'status'])).toMatchObject({ running: true, pid, turns: 0 });
  expect(await orca.run(['daemon', 'start', '--idle-timeout', '5'])).toMatchObject({
    stdout: expect.stringContaining(`pid ${pid}`),
    stderr: expect.stringContaining('has no effect'),
  });
  expect((await orca.run(['daemon', 'stop'])).stdout).toBe('The daemon has stopped.\n');
  await ended(pid);
  expect((await orca.run(['daemon', 'logs'])).stdout).toMatch(/listening\n.*stopping: asked by client/);
  expect(await orca.json(['daemon', 'logs', '-n', '1'])).toMatchObject([{ pid, level: 'info' }]);
});

test('eight clients share one new daemon, and a stale pid is never signalled', async ({ orca, model }) => {
  await orca.json(['daemon', 'start']);
  const stale = orca.address();
  await orca.killDaemon();
  const { child } = orca.spawn('sleep', ['300']);
  fs.writeFileSync(`${orca.home}/run/daemon.json`, JSON.stringify({ ...stale, pid: child.pid }));
  expect(await orca.json(['daemon', 'stop'])).toMatchObject({ stopped: false });

  model.script(...Array(8).fill(say('ok')));
  expect(await eight(() => orca.run(['exec', 'go']))).toMatchObject(
    Array(8).fill({ code: 0, stdout: 'ok\n' }),
  );
  expect((await orca.json(['daemon', 'logs'])).map(({ pid }) => pid)).toEqual([
    stale.pid,
    orca.address().pid,
  ]);
  expect(isAlive(child.pid)).toBe(true);
});

test('an idle older daemon is replaced, and an older client uses the newer one', async ({ orca, model }) => {
  const older = installOlder(orca);
  const old = await orca.json(['daemon', 'start'], older);
  model.script(...Array(8).fill(say('ok')));
  expect(await eight(() => orca.run(['exec', 'go']))).toMatchObject(
    Array(8).fill({ code: 0, stdout: 'ok\n' }),
  );
  await ended(old.pid);
  expect(await orca.json(['sessions'])).toHaveLength(8);
  const { pid, version } = orca.address();
  expect(version).not.toBe(old.version);
  expect(await orca.json(['daemon', 'start'], older)).toMatchObject({ pid, retiring: false });
});

test('a busy older daemon finishes its turn, then gives way', async ({ orca, model }) => {
  const step = held(say('Survived.'));
  model.script(step, say('ok'));
  const running = orca.start(['exec', 'go'], installOlder(orca));
  await model.request(1);
  const old = orca.address();
  expect(await orca.run(['exec', 'go'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('An older daemon (0.0.1) is busy'),
  });
  fs.writeFileSync(`${orca.home}/run/daemon.json`, JSON.stringify({ ...old, protocol: 0 }));
  expect(await orca.run(['exec', 'go'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cannot talk to.*orca daemon stop/),
  });

  process.kill(old.pid, 'SIGSTOP');
  const unanswered = await orca.run(['exec', 'go']).finally(() => process.kill(old.pid, 'SIGCONT'));
  expect(unanswered).toMatchObject({ code: 1, stderr: expect.stringContaining('does not answer') });

  step.release();
  expect(await running.done).toMatchObject({ code: 0, stdout: 'Survived.\n' });
  await ended(old.pid);
});

test('approvals that nobody watches move to the newer daemon, if their tool is the same there', async ({
  orca,
  model,
}) => {
  const older = installOlder(orca);
  for (const name of fs.readdirSync(`${orca.root}/older/dist`).filter((it) => it.endsWith('js'))) {
    const file = `${orca.root}/older/dist/${name}`;
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('in a fresh bash', 'in an old bash'));
  }
  model.script(call('write_file', { path: 'kept', content: 'x' }), bash('touch void'), say('ok'));
  const ids = [];
  for (const prompt of ['write', 'run']) {
    const flags = ['--mode', 'suggest', '--wait-for-approval'];
    const session = (await orca.run(['exec', '--detach', ...flags, prompt], older)).stdout.trim();
    const client = await Client.open(orca);
    await client.call('session/attach', { session, afterSeq: 0 });
    ids.push((await client.event('approval.requested')).approval.id);
    if (prompt === 'run') expect((await orca.run(['sessions'])).stderr).toContain('is busy');
    await client.call('session/detach', { session });
  }
  const { pid } = orca.address();
  expect(await orca.json(['approvals'])).toHaveLength(2);
  await ended(pid);
  expect((await orca.run(['approvals', 'allow', ids[1]])).stderr).toContain('definition has changed');
  await orca.json(['approvals', 'allow', ids[0]]);
  await model.request(3);
  expect([orca.exists('kept'), orca.exists('void')]).toEqual([true, false]);
});

test('a turn keeps an idle timeout off, and an idle daemon writes nothing', async ({ orca, model }) => {
  const step = held(say('ok'));
  model.script(step);
  const { pid, clock } = await daemonWithHeldClock(orca, '--idle-timeout=1');
  const id = (await orca.run(['exec', '--detach', 'go'])).stdout.trim();
  clock.release();

  // A second daemon with a longer timeout is the clock: by its end, the first would have gone.
  const files = () =>
    fs.readdirSync(`${orca.home}/state`).map((it) => fs.statSync(`${orca.home}/state/${it}`).mtimeMs);
  const env = { ORCA_HOME: `${orca.root}/clock` };
  const wait = async () => ended((await orca.json(['daemon', 'start', '--idle-timeout', '4'], { env })).pid);
  await wait();
  expect(isAlive(pid)).toBe(true);
  step.release();
  await ended(pid);
  expect((await orca.run(['daemon', 'logs'])).stdout).toContain('it is idle');

  expect((await orca.run(['sessions', 'show', id, '--follow'])).code).toBe(0);
  const before = files();
  await wait();
  expect(files()).toEqual(before);
});

test('when its home is gone, the daemon stops its work and exits', async ({ orca, model }) => {
  model.script(endless());
  const run = orca.start([...JSONL, 'go']);
  const pids = [await commandPid(run), orca.address().pid];
  fs.rmSync(orca.home, { recursive: true });
  await Promise.all(pids.map(ended));
  expect((await run.done).code).toBe(130);
  expect(fs.existsSync(orca.home)).toBe(false);
});

test('a damaged address file strands neither a busy daemon nor an idle one', async ({ orca, model }) => {
  model.script(hang());
  await orca.run(['exec', '--detach', 'go']);
  const damage = () => fs.writeFileSync(`${orca.home}/run/daemon.json`, '{');
  const { pid } = orca.address();
  damage();
  expect(await orca.json(['sessions', 'stop', 'latest'])).toMatchObject({ stopped: true });
  damage();
  expect(await orca.json(['sessions'])).toHaveLength(1);
  await ended(pid);
});

test('the daemon outlives a logout, and keeps nothing of the shell that started it', async ({ orca }) => {
  const script = 'exec 200>&1; "$0" "$1" daemon start; kill -HUP 0';
  // This also waits for the last holder of descriptor 200 to let go.
  const run = await orca.spawn('bash', ['-c', script, process.execPath, orca.bin], { detached: true }).done;
  expect(run.signal).toBe('SIGHUP');
  const { pid } = orca.address();
  process.kill(pid, 'SIGHUP');
  expect(await orca.json(['daemon', 'status'])).toMatchObject({ pid });
});

test('homes with long paths get short private sockets of their own', async ({ orca }) => {
  const sockets = [];
  for (const name of ['a', 'b']) {
    const env = { ORCA_HOME: `${orca.root}/${'é'.repeat(100)}${name}` };
    expect((await orca.play([], { env })).code).toBe(0);
    expect(await orca.json(['sessions'], { env })).toHaveLength(1);
    const { socket } = orca.address(env.ORCA_HOME);
    expect(fs.statSync(path.dirname(socket)).mode & 0o777).toBe(0o700);
    sockets.push([socket, env]);
  }
  expect(sockets[0][0]).not.toBe(sockets[1][0]);
  for (const [socket, env] of sockets) {
    await orca.json(['daemon', 'stop'], { env });
    expect(fs.existsSync(path.dirname(socket))).toBe(false);
  }
});
