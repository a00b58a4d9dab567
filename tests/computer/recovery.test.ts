import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { eventually } from '../support/desktop.ts';
import { CHECKOUT } from '../support/orca.ts';
import { ended } from '../support/process.ts';
import { allow, test } from './pilot.ts';

const FULL = { mode: 'full-auto' };
const NOTES = { point: [20, 120] };

function driverOf(orca) {
  const { pid } = orca.address();
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  return Number(
    children.find((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('driver.cjs')),
  );
}

test('errors tell an unknown window, an unobserved one, a moved one and a stale element apart', async ({
  desktop,
  pilot,
}) => {
  const form = await desktop.form();
  const agent = await pilot(FULL);
  const error = async (...args) => {
    const { output } = await agent.try(...args);
    await agent.do('observe', 'Form', { window: form.window });
    return output;
  };
  expect(await error('key', 'Form', { keys: 'a' })).toMatch(/has not been observed.*Observe it first/);
  expect(await error('key', 'Form', { keys: 'a', window: 5 })).toMatch(
    /not an open, normal window[\s\S]*"Private notes"/,
  );
  await desktop.xdotool('windowmove', '--sync', form.window, 40, 40);
  expect(await error('key', 'Form', { keys: 'a' })).toMatch(/has moved or changed size.*Observe it again/);
  const save = agent.element(/"Save"/);
  await form.obey('relabel', 'Save', 'Delete all');
  expect(await error('click', 'Form', { target: save })).toMatch(/is stale/);
  expect(await error('click', 'Form', { target: agent.element(/"Locked"/) })).toMatch(/is disabled/);
  expect(await error('click', 'Form', { target: { point: [420, 0] } })).toMatch(/outside the 420x/);
  expect(form.inputTo()).toEqual([]);

  const second = await form.open('Second');
  await agent.do('observe', 'Form', { window: second });
  await agent.do('key', 'Form', { keys: 'cmd+w', observe: false });
  await agent.do('key', 'Form', { keys: 'z' });
  await form.saw({ window: form.window, key: 'z' });
});

test('the third failure in a row advises stopping, and the sixth stops that app for the turn', async ({
  orca,
  desktop,
  pilot,
}) => {
  await desktop.form();
  await desktop.form('test.Other');
  const agent = await pilot();
  const fail = async (app = 'Form') => (await agent.try('click', app)).output;
  await fail();
  await fail();
  for (const denied of [1, 2])
    expect([denied, (await agent.try('observe', 'Form')).status]).toEqual([denied, 'denied']);
  await agent.do('list_apps');
  expect(await fail('FORM')).toMatch(/3 calls in a row .* stop and tell the user/);
  await agent.finish();

  await agent.turn(FULL);
  for (let count = 0; count < 2; count++) expect(await fail()).not.toContain('in a row');
  await agent.do('observe', 'Form');
  for (let count = 0; count < 5; count++) await fail(count % 2 ? 'test.Form' : 'Form');
  expect(await fail()).toMatch(/6 calls in a row .* now stopped/);
  const reads = async () => (await orca.json(['audit', '--kind', 'window'])).length;
  const before = await reads();
  expect((await agent.try('observe', 'test.form')).output).toContain('is stopped for this turn');
  expect(await reads()).toBe(before);
  await agent.do('observe', 'Other');
});

test('foreground_fallback = false refuses what needs the foreground, and a project cannot change it', async ({
  orca,
  desktop,
  pilot,
}) => {
  orca.configure('[computer_use]\nforeground_fallback = false\n');
  orca.write({ '.orca/config.toml': '[computer_use]\nforeground_fallback = true\n' });
  const form = await desktop.form();
  await desktop.form('test.Other');
  const agent = await pilot({ ...FULL, trust: true });
  await agent.do('observe', 'Form');
  await agent.do('type', 'Form', { target: agent.element(/"City"/), text: 'a' });
  expect((await agent.try('key', 'Form', { keys: 'cmd+a' })).output).toContain('foreground_fallback = false');
  expect(form.inputTo()).toMatchObject([{ text: 'a' }]);
});

test("Esc in any app stops the turn, in the middle of typing or at a panel, and Orca's own Esc does not", async ({
  desktop,
  pilot,
}) => {
  const form = await desktop.form();
  const users = await desktop.form('test.Other');
  const agent = await pilot(FULL);
  const escaped = { status: 'cancelled', by: 'user', message: 'Esc was pressed.' };
  await agent.do('observe', 'Form');
  await agent.do('key', 'Form', { keys: 'escape' });
  const typing = agent.try('type', 'Form', { target: NOTES, text: 'x'.repeat(1900) });
  await form.saw({ name: 'Notes', text: 'x' });
  await desktop.xdotool('key', 'Escape');
  expect(await typing).toMatchObject({ status: 'cancelled' });
  expect(await agent.ended()).toEqual(escaped);
  expect(await desktop.active()).toBe(users.window);
  expect(form.inputTo().filter(({ key }) => key === 'x').length).toBeLessThan(1900);

  await agent.turn();
  agent.answer = () => {};
  const asking = agent.try('observe', 'Form', { window: form.window });
  await agent.client.event('approval.requested');
  await Promise.all([asking, desktop.xdotool('key', 'Escape')]);
  expect(await agent.ended()).toEqual(escaped);
  await users.saw({ key: 'Escape' });
});

test.for(['SIGKILL', 'SIGSTOP'])(
  'a driver that gets %s in a drag costs that call, and leaves nothing held',
  async (signal, { orca, desktop, pilot }) => {
    orca.configure('[computer_use]\ntimeout_ms = 6000\n');
    const form = await desktop.form();
    const users = await desktop.form('test.Other');
    const agent = await pilot(FULL);
    await agent.do('observe', 'Form');
    const driver = driverOf(orca);
    const dragging = agent.try('drag', 'Form', {
      target: agent.element(/"Canvas"/),
      to: NOTES,
      modifiers: ['shift'],
    });
    await form.saw({ event: 'down', shift: true });
    process.kill(driver, signal);

    expect(await dragging).toMatchObject({
      status: 'failed',
      output: expect.stringMatching(/driver ended.*outcome .* unknown.*Observe again/),
    });
    await ended(driver);
    await form.saw({ event: 'up' });
    expect(await desktop.active()).toBe(users.window);
    await desktop.xdotool('key', 'a');
    await users.saw({ name: 'City', text: 'a' });
    expect((await agent.try('key', 'Form', { keys: 'b' })).output).toContain('has not been observed');
    await agent.do('observe', 'Form');
    await agent.do('key', 'Form', { keys: 'b' });
    const next = driverOf(orca);
    await agent.finish();
    await ended(next);
  },
);

test('the driver puts the desktop back when the daemon dies under it', async ({ orca, desktop, pilot }) => {
  const form = await desktop.form();
  const users = await desktop.form('test.Other');
  const agent = await pilot(FULL);
  await agent.do('observe', 'Form');
  const driver = driverOf(orca);
  void agent.try('type', 'Form', { target: NOTES, text: 'x'.repeat(1900) });
  await form.saw({ name: 'Notes', text: 'x' });
  await orca.killDaemon();
  await ended(driver);
  expect(await desktop.active()).toBe(users.window);
});

test('a display that hangs does not hold up an interrupt, and one that is gone is named', async ({
  orca,
  desktop,
  pilot,
}) => {
  // Longer than the test may take.
  orca.configure('[computer_use]\ntimeout_ms = 600000\n');
  await desktop.form();
  const server = desktop.processes().find((pid) => readFileSync(`/proc/${pid}/comm`, 'utf8') === 'Xvfb\n');
  const agent = await pilot(FULL);
  process.kill(server, 'SIGSTOP');
  try {
    const waiting = agent.try('observe', 'Form');
    const driver = await eventually(() => driverOf(orca));
    await agent.client.call('turn/cancel', { session: agent.session });
    expect(await waiting).toMatchObject({ status: 'cancelled' });
    await ended(driver);
  } finally {
    process.kill(server, 'SIGCONT');
  }

  await agent.turn(FULL);
  await agent.do('observe', 'Form');
  const driver = driverOf(orca);
  process.kill(server, 'SIGTERM');
  await ended(server);
  // Until the daemon has reaped the driver, it cannot know that it is dead.
  await eventually(() => !existsSync(`/proc/${driver}`));
  expect((await agent.try('observe', 'Form')).output).toMatch(
    /X display :\d+ cannot be opened.*Tell the user/,
  );
  expect(await agent.finish()).toEqual({ status: 'success' });
});

test('an app that hangs costs one call, and no other app', async ({ desktop, pilot }) => {
  const form = await desktop.form();
  await desktop.form('test.Other');
  const agent = await pilot(FULL);
  process.kill(form.child.pid, 'SIGSTOP');
  expect(await agent.do('list_apps')).toContain('test.Form');
  expect((await agent.try('observe', 'Form')).output).toContain('does not answer');
  expect(await agent.do('observe', 'Other')).toContain('"City"');
  process.kill(form.child.pid, 'SIGCONT');
  expect(await agent.do('observe', 'Form')).toContain('"City"');
});

test('the desktop is leased for a turn, and a minimized window is put back as it was', async ({
  desktop,
  pilot,
}) => {
  const form = await desktop.form();
  await desktop.minimize(form.window);
  const [first, second] = [await pilot(FULL), await pilot()];
  second.answer = allow();
  expect(await first.do('observe', 'Form')).toContain('no screenshot, since the window is not on the screen');
  expect((await second.try('list_apps')).output).toContain(
    `Session ${first.session.slice(0, 8)} is using the desktop`,
  );
  await first.do('key', 'Form', { keys: 'a' });
  await form.saw({ key: 'a' });
  await first.finish();
  await second.do('list_apps');
  await eventually(async () =>
    /HIDDEN/.test(await desktop.run('xprop', '-id', form.window, '_NET_WM_STATE')),
  );
});

test('a driver of another version refuses the handshake, and names the way out', async ({ orca }) => {
  const hello = { id: 1, method: 'hello', args: { protocol: 0 } };
  const driver = orca.spawn(process.execPath, [`${CHECKOUT}/dist/driver.cjs`], { input: null });
  driver.child.stdin.write(`${JSON.stringify(hello)}\n`);
  expect(await driver.until(({ events }) => events[0])).toEqual({
    id: 1,
    error: expect.stringContaining('orca daemon stop'),
  });
});
