// Where GTK 3, GTK 4, Qt, Chromium and X11 itself mislead a driver.
import fs from 'node:fs';
import path from 'node:path';
import { inflateSync } from 'node:zlib';
import { expect } from 'vitest';
import { Site } from '../../evals/computer-use/site.ts';
import { eventually } from '../support/desktop.ts';
import { call, together } from '../support/model.ts';
import { CHECKOUT } from '../support/orca.ts';
import { allow, elementIn, rule, test } from './pilot.ts';

const FULL = { mode: 'full-auto' };
const GTK4 = path.join(CHECKOUT, 'tests/support/apps/gtk4.py');

/** The screenshot in the model's latest request. It relies on the driver's one IDAT chunk of unfiltered RGB. */
function screenshot(agent) {
  const encoded = [...agent.model.requests.at(-1).text.matchAll(/image\/png;base64,([^"]+)/g)].at(-1)[1];
  const png = Buffer.from(encoded, 'base64');
  const [width, height] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  const lines = inflateSync(png.subarray(41, 41 + png.readUInt32BE(33)));
  const pixels = Array.from({ length: width * height }, (_, at) =>
    lines.readUIntBE(3 * at + Math.floor(at / width) + 1, 3),
  );
  return { width, height, pixels };
}

function centreOf(output, pattern) {
  const line = output.split('\n').find((it) => pattern.test(it));
  const [x, y, width, height] = /\((\d+),(\d+),(\d+),(\d+)\)/.exec(line).slice(1).map(Number);
  return { point: [x + width / 2, y + height / 2] };
}

/** Types at the caret, two characters before the end, and resolves with the last observation. */
async function typeInTheMiddle(agent, app) {
  await agent.do('type', app, { target: agent.element(/text area/), text: 'añb end' });
  for (let step = 0; step < 2; step++) await agent.do('key', app, { keys: ['left'] });
  return agent.do('type', app, { text: 'é日本😀x' });
}

test('GTK 4: hidden text stays hidden, quick presses all count, and text goes in whole', async ({
  desktop,
  pilot,
}) => {
  desktop.install('test.Four', { Name: 'Four' }, [GTK4]);
  const app = await desktop.open([GTK4]);
  const agent = await pilot(FULL);

  const seen = await agent.do('observe', 'Four');
  expect(seen.match(/secure|value hidden/g)).toEqual(['value hidden', 'value hidden', 'secure', 'secure']);
  expect(await agent.do('observe', 'Four', { query: 'ary-' })).not.toMatch(/^ *\[\d/m);

  const press = call('computer', {
    action: 'click',
    app: 'Four',
    target: elementIn(seen, /"Count"/),
    observe: false,
  });
  await agent.step(together(press, press, press));
  await agent.do('click', 'Four', { target: centreOf(seen, /"Count"/) });
  const typed = await typeInTheMiddle(agent, 'Four');
  expect(typed).toMatch(/^type: done$/m);
  await app.until(({ events }) => events.at(-1).text === 'añb eé日本😀xnd');
  expect(app.events.filter(({ event }) => event === 'pressed')).toHaveLength(4);

  // Empty, the two entries look alike.
  await agent.do('type', 'Four', { target: agent.element(/"City/), text: 'Oslo' });
  const pin = { target: agent.element(/"PIN/), text: '1234' };
  expect((await agent.try('type', 'Four', pin)).output).toContain('no text was sent');
  await agent.do('observe', 'Four');
  agent.answer = allow();
  const { asked } = await agent.try('type', 'Four', { ...pin, target: agent.element(/"PIN.*secure/) });
  expect(asked).toHaveLength(1);
  await app.until(({ events }) => events.at(-1).text === '1234');
  expect(app.events.flatMap(({ name, text }) => (name ? `${name}:${text}` : []))).toEqual([
    ...['City:0', 'City:', 'City:Oslo'],
    ...['PIN:0', 'PIN:', 'PIN:1234'],
  ]);
  expect(JSON.stringify(agent.model.requests)).not.toContain('canary');
});

test('Qt: text that goes into the middle keeps what follows it', async ({ desktop, pilot }) => {
  await desktop.open(['featherpad']);
  const agent = await pilot(FULL);
  await agent.do('observe', 'FeatherPad');
  const typed = await typeInTheMiddle(agent, 'FeatherPad');
  expect(typed).toMatch(/^type: done$/m);
  expect(typed).toContain('= "añb eé日本😀xnd"');
  expect(await agent.do('type', 'FeatherPad', { text: '!' })).toContain('= "añb eé日本😀x!nd"');
});

test('a covered window is captured without its cover', async ({ desktop, pilot }) => {
  const form = await desktop.form();
  const other = await desktop.form('test.Other');
  await other.obey('cover');
  const agent = await pilot(FULL);
  await agent.do('observe', 'Form');
  const covered = screenshot(agent);
  expect(covered.pixels).not.toContain(0xff0000);

  other.child.stdin.end();
  await other.done;
  await agent.do('observe', 'Form', { window: form.window });
  const { pixels } = screenshot(agent);
  expect(new Set(pixels).size).toBeGreaterThan(50);
  // The focus comes back to it, which changes a few colours.
  const isLike = (pixel, at) => Math.abs((pixel & 255) - (covered.pixels[at] & 255)) < 16;
  expect(pixels.filter(isLike).length / pixels.length).toBeGreaterThan(0.95);
});

test('elements and points hit in a window that is shrunk, and in one that is scaled', async ({
  desktop,
  pilot,
}) => {
  const wide = await desktop.form('test.Wide');
  await desktop.xdotool('windowmove', wide.window, 0, 30, 'windowsize', '--sync', wide.window, 1800, 900);
  const scaled = await desktop.form('test.Scaled', { env: { GDK_SCALE: '2' } });
  const agent = await pilot(FULL);

  for (const [name, form, width] of [
    ['Wide', wide, 1280],
    ['Scaled', scaled, 840],
  ]) {
    const seen = await agent.do('observe', name);
    expect(screenshot(agent).width).toBe(width);
    expect(Math.abs(centreOf(seen, /"Save"/).point[0] - width / 2)).toBeLessThan(1);
    await agent.do('click', name, { target: centreOf(seen, /"Save"/) });
    await form.saw({ event: 'pressed', name: 'Save' });
    await agent.do('click', name, { target: elementIn(seen, /"Canvas"/) });
    await form.saw({ event: 'up' });
  }
});

test('twin windows, with one title and one place, are told apart', async ({ desktop, pilot }) => {
  const form = await desktop.form('test.Form', { title: 'Twin' });
  await form.obey('fill', 'City', 'first');
  const second = await form.open('Twin');
  for (const window of [form.window, second]) await desktop.xdotool('windowmove', window, 100, 100);
  const placeOf = async (window) => (await desktop.xdotool('getwindowgeometry', window)).replace(/.*/, '');
  await eventually(async () => (await placeOf(second)) === (await placeOf(form.window)));
  const place = await placeOf(second);
  const agent = await pilot(FULL);

  expect(await agent.do('observe', 'Form', { window: form.window })).toContain('= "first"');
  expect(await agent.do('observe', 'Form', { window: second })).not.toContain('= "first"');
  await agent.do('click', 'Form', { target: agent.element(/"Save"/) });
  await form.saw({ window: second, event: 'pressed' });
  expect(form.inputTo().filter(({ event }) => event === 'pressed')).toEqual([]);
  expect([await placeOf(form.window), await placeOf(second)]).toEqual([place, place]);
});

// On the user's desktop, every terminal is blocked while a client's own terminal is unknown.
test('xterm has no tree, and takes a point and keys', async ({ orca, pilot }) => {
  const agent = await pilot({ ...FULL, desktop: 'private' });
  const enter = async (text) => {
    await agent.do('type', 'XTerm', { text });
    await agent.do('key', 'XTerm', { keys: ['return'] });
  };
  await agent.do('launch_app', 'XTerm');
  expect(await agent.do('observe', 'XTerm')).toContain('This app has no element tree');
  // With mouse reports on, a click arrives as text.
  await enter(`printf '\\033[?9h'; cat > ${orca.path('typed')}`);
  await eventually(() => orca.exists('typed'));
  await agent.do('click', 'XTerm', { target: { point: [4, 4] } });
  await enter('héllo');
  expect(await eventually(() => orca.read('typed'))).toBe('\x1b[M !!héllo\n');
});

test('Chromium: a password, a select, and what is off the screen', async ({
  desktop,
  pilot,
  onTestFinished,
}) => {
  const site = await Site.start();
  onTestFinished(() => site.close());
  const url = site.serve(
    '/',
    'Login',
    `<form method="post"><label>Secret <input type="password" name="secret" value="canary"></label>
<label>Size <select name="size"><option>Small<option>Large</select></label>
<div style="height: 3000px"></div><label>Far <input name="far"></label><button>Send</button></form>`,
  );
  // The desktop ends whatever was started in its folder.
  const agent = await pilot({ ...FULL, env: { HOME: desktop.root } });
  agent.answer = () => ({ decision: 'allow' });
  await agent.do('launch_app', 'Chromium', { open: [url] });
  const seen = await eventually(
    async () => /[\s\S]*"Size[\s\S]*/.exec(await agent.do('observe', 'Chromium'))?.[0],
  );
  expect(seen).toMatch(/text field "Secret ?" \(.*\[secure\]/);
  expect(seen).not.toContain('"Send"');

  expect(
    await agent.do('set_value', 'Chromium', { target: elementIn(seen, /combo box/), value: 'Large' }),
  ).toMatch(/"Size ?" = "Large"/);
  const typed = await agent.try('type', 'Chromium', { target: elementIn(seen, /\[secure\]/), text: '+1' });
  expect(typed).toMatchObject({ status: 'completed', asked: [{ panel: 'password' }] });
  const send = await agent.do('observe', 'Chromium', { query: 'send' });
  expect(send).toMatch(/button "Send" \[off screen\]/);
  await agent.do('observe', 'Chromium', { query: 'far' });
  await agent.do('type', 'Chromium', { target: agent.element(/text field "Far/), text: 'away' });
  expect(JSON.stringify(agent.model.requests)).not.toMatch(/canary|•/);
  await agent.do('click', 'Chromium', { target: elementIn(send, /"Send"/) });
  expect(await eventually(() => site.posts[0])).toEqual({ secret: 'canary+1', size: 'Large', far: 'away' });
});

test("a faked class or pid gains no other app's approval, and a desktop entry may have a BOM and CRLF", async ({
  desktop,
  pilot,
}) => {
  const trusted = await desktop.form('test.Trusted');
  const fake = await desktop.form('test.Fake');
  const entry = path.join(desktop.root, 'share/applications/test.Trusted.desktop');
  fs.writeFileSync(entry, `\uFEFF${fs.readFileSync(entry, 'utf8').replaceAll('\n', '\r\n')}`);
  await desktop.xdotool('set_window', '--class', 'test.Trusted', '--classname', 'Trusted', fake.window);
  await desktop.run(
    'xprop',
    '-id',
    fake.window,
    '-f',
    '_NET_WM_PID',
    '32c',
    '-set',
    '_NET_WM_PID',
    trusted.child.pid,
  );
  const windows = [trusted, fake].map(({ window }) => rule('allow', `test.Trusted#window:${window}`));
  const agent = await pilot({ rules: [rule('allow', 'test.Trusted'), ...windows] });

  const apps = (await agent.try('list_apps')).output;
  expect(apps).toContain(`Trusted — test.Trusted (pid ${trusted.child.pid}): 1 window\n`);
  expect(apps).toContain(`Fake — test.Fake (pid ${fake.child.pid}): 1 window\n`);
  expect(await agent.try('observe', 'Trusted', { window: trusted.window })).toMatchObject({
    status: 'completed',
    asked: [],
  });
  expect((await agent.try('observe', 'Trusted', { window: fake.window })).output).toContain(
    'not an open, normal window',
  );
  expect(await agent.try('observe', 'Fake', { window: fake.window })).toMatchObject({
    status: 'denied',
    asked: [{ target: `test.Fake#window:${fake.window}` }],
  });
});
