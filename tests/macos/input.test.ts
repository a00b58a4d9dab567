import { expect } from 'vitest';
import { shortcut } from '../driver/client.ts';
import { eventually } from '../support/desktop.ts';
import { ERROR } from './answers.ts';
import { FLAG } from './desktop.ts';
import { test } from './fixture.ts';

const keysDown = (mac) => mac.log.events.splice(0).filter(({ type }) => type === 10);
const centreOf = ({ frame: { x, y, width, height } }) => ({ point: [x + width / 2, y + height / 2] });
const [CMD, SHIFT] = [FLAG.cmd, FLAG.shift];

test('keys are found in the layout of the moment', async ({ mac, view }) => {
  const cases = [
    ['US', ['cmd', 'a'], 0, CMD],
    ['US', ['cmd', '+'], 24, CMD | SHIFT],
    ['US', ['?'], 44, SHIFT],
    ['US', ['é'], 0, 0, 'é'],
    ['AZERTY', ['cmd', 'a'], 12, CMD],
    ['AZERTY', ['1'], 18, SHIFT],
    ['Russian', ['cmd', 'c'], 8, CMD],
    ['Russian', ['ctrl', 'e'], 14, FLAG.ctrl],
    ['Russian', ['й'], 12, 0],
    ['Russian', ['shift', 'q'], 12, SHIFT, 'Q'],
    ['Russian, Latin under Command', ['cmd', 'c'], 8, CMD],
    ['Dvorak-QWERTY-Command', ['c'], 34, 0],
    ['Dvorak-QWERTY-Command', ['cmd', 'c'], 8, CMD],
    ['Dvorak-QWERTY-Command', ['cmd', '+'], 24, CMD | SHIFT],
    // An input method that has no table.
    [undefined, ['cmd', 'v'], 9, CMD],
  ];
  for (const [layout, keys, code, flags, text] of cases) {
    mac.layout = layout;
    await view.key(...keys);
    expect(keysDown(mac), `${layout} ${keys}`).toMatchObject([{ code, flags, text }]);
  }
  // macOS would take it for Command with Q.
  for (const layout of ['Russian', 'Russian, Latin under Command']) {
    mac.layout = layout;
    await expect(view.key('cmd', 'й')).rejects.toThrow('has no key for "й"');
  }
  mac.layout = 'US';
  for (const keys of [
    ['cmd', 'tab'],
    ['cmd', 'space'],
    ['cmd', '#'],
    ['cmd', 'shift', 'q'],
    ['ctrl', 'left'],
    ['cmd', '`'],
  ])
    await expect(view.key(...keys)).rejects.toThrow('macOS takes this shortcut');
  expect([mac.log.events, mac.held.flags]).toEqual([[], 0]);
});

test('background text keeps the caret, and stops or says so when it does not arrive', async ({
  mac,
  form,
  view,
}) => {
  // A list that takes keys has no caret to move, and no text to read back.
  const list = form.node.add('AXList', [-1000, 0, 50, 50], { AXValue: 'same', AXFocused: false });
  list.focus();
  await view.type(undefined, 'z');
  expect(form.events).toMatchObject([{ key: 'z' }]);

  const { City, Notes } = form.fields;
  City.focus();
  City.change('one two');
  City.selection = [0, 3];
  expect(await view.type('City', '1')).toMatchObject({ usedForeground: false });
  Notes.change('end');
  Notes.setters = { AXSelectedTextRange: () => ERROR.failure };
  await view.type('Notes', 's');
  expect([City.AXValue, Notes.AXValue]).toEqual(['1 two', 'ends']);

  City.change('');
  await expect(view.type('City', 'next1234')).rejects.toThrow('4 of 8 characters were typed');
  expect(form.fields.PIN.AXValue).toBe('');
  Notes.insert = () => {};
  await expect(view.type('Notes', 'lost')).rejects.toThrow('does not show it');
  expect(mac.log.events.every(({ pid }) => pid === form.pid)).toBe(true);

  // An app that accepts a value and ignores it gets it through the keyboard.
  City.setters = { AXValue: () => 0 };
  expect(await view.act({ action: 'set_value', target: 'City', value: 'Oslo' })).toMatchObject({
    usedForeground: true,
  });
  expect(City.AXValue).toBe('Oslo');
});

test('keys that arrive late reach neither a password field nor the terminal', async ({
  mac,
  driver,
  form,
  view,
}) => {
  const strays = [];
  mac.terminal.onKey = (key) => strays.push(key);
  mac.lagMs = 40;
  await expect(view.type('City', 'next1234')).rejects.toThrow('4 of 8 characters were typed');
  await driver.call('shortcut', { app: view.app, shortcut: shortcut('cmd', 'n'), opensWindow: true });
  expect([form.fields.PIN.AXValue, strays, form.events.at(-1).key]).toEqual(['', [], '<Primary>n']);
});

test('input leaves neither Fn stuck nor the mouse frozen', async ({ mac, form, view }) => {
  form.node.AXModal = true;
  for (const key of ['right', 'home', 'enter', 'e']) await view.key(key);
  await view.click('Canvas');
  const flagsOf = (kind) => mac.log.events.flatMap(({ type, flags }) => (type === kind ? flags : []));
  expect([flagsOf(10), flagsOf(11), mac.isMouseFrozen]).toEqual([
    [0xa00000, 0x800000, 0x200000, 0],
    [0, 0, 0, 0],
    false,
  ]);
});

test('a click that was not confirmed is never repeated', async ({ mac, form, view }) => {
  const { Save, Agree } = form.fields;
  Agree.add('AXImage', Agree.frame);
  expect(await view.click(centreOf(view.find('Agree')))).toMatchObject({ usedForeground: false });
  expect(Agree.AXValue).toBe(1);
  for (const code of [ERROR.noAnswer, ERROR.failure]) {
    Save.actions.AXPress = () => code;
    await expect(view.click('Save')).rejects.toThrow('may have happened');
  }
  Save.actions.AXShowMenu = () => {
    const frame = [-800, 300, 200, 200];
    const menu = mac.open(form.app, '', frame, { AXRole: 'AXMenu', layer: 101 });
    menu.add('AXMenuItem', [-690, 450, 80, 20], { AXTitle: 'Copy' });
    return ERROR.noAnswer;
  };
  await view.click('Save', { button: 'right' });
  await view.observe();
  expect([view.find('Copy').role, mac.log.events]).toEqual(['menu item', []]);
});

test.for([
  '/System/Library/Frameworks/AppKit.framework/XPCServices/panel.xpc/Contents/MacOS/panel',
  '/System/Applications/System Settings.app/Contents/PlugIns/General.appex/Contents/MacOS/General',
])(
  'a sheet is part of its window, and gets keys in the foreground, also in a field of %s',
  async (program, { mac, driver, form, view }) => {
    const frame = [-1300, -170, 400, 200];
    const sheet = mac.open(form.node, '', frame);
    const service = mac.start('com.apple.appkit.xpc.openAndSavePanelService', { program, policy: 2 });
    mac.open(service, '', frame, { isHelper: true, drawn: [0, 0, 0, 0] });
    const clicks = [];
    const traits = { AXTitle: 'Save As', AXValue: 'Untitled', isEditable: true, pid: service.pid };
    const name = sheet.add('AXTextField', [-1290, -160, 200, 20], {
      ...traits,
      onMouse: ({ type }) => clicks.push(type),
    });
    sheet.onKey = (key) => clicks.push(key);
    await view.observe();
    expect(await view.type('Save As', '!')).toMatchObject({ usedForeground: true });
    // In front already, so that no raise puts the sheet back above the other process's window.
    mac.activate(form.app);
    mac.windows.unshift(...mac.windows.splice(mac.windows.indexOf(service.keyWindow), 1));
    await view.click('Save As');
    await view.key('escape');
    expect([name.AXValue, clicks, form.events]).toEqual(['Untitled!', ['!', 5, 1, 2, 'escape'], []]);
    expect(driver.reported.filter(({ event }) => event === 'escape')).toEqual([]);
    await expect((await driver.select(sheet.number)).observe()).rejects.toThrow(
      `sheet of window ${form.window}`,
    );
  },
);

test("only UU Remote's own overlay and the system's empty layers are looked through", async ({
  mac,
  form,
  view,
}) => {
  const id = 'com.netease.uuremote.server';
  const [screen, uu] = [mac.displays[1], mac.start(id, { team: 'PU9BNSBJW7', policy: 1 })];
  const clickUnder = async (app, layer, frame, traits) => {
    const cover = mac.open(app, '', frame, { layer, drawn: [0, 0, 0, 0], ...traits });
    const outcome = await view.click('Canvas').then(
      () => 'clicked',
      ({ message }) => message.match(/covers/)[0],
    );
    mac.close(cover);
    return outcome;
  };
  expect([
    await clickUnder(uu, 1000, screen, { isOverlay: true }),
    await clickUnder(mac.dock.app, 20, screen),
    await clickUnder(uu, 999, screen),
    await clickUnder(uu, 1000, form.node.frame),
    await clickUnder(mac.start(id, { team: 'IMPOSTOR00' }), 1000, screen),
    await clickUnder(mac.dock.app, 20, screen, { drawn: screen }),
  ]).toEqual(['clicked', 'clicked', 'covers', 'covers', 'covers', 'covers']);
  // The Dock's window is no less in the way for being under the overlay.
  mac.open(mac.dock.app, '', screen, { layer: 20 });
  expect(await clickUnder(uu, 1000, screen, { isOverlay: true })).toBe('covers');
  expect(form.events.filter(({ event }) => event === 'down')).toHaveLength(2);
});

test('the foreground waits for the user, and is given back or reported', async ({ mac, form, view }) => {
  const refused = async (object, change, message) => {
    Object.assign(object, change);
    await expect(view.key('cmd', 's')).rejects.toThrow(message);
    for (const key of Object.keys(change)) delete object[key];
  };
  await refused(mac, { session: { CGSSessionScreenIsLocked: true } }, 'screen is locked');
  await refused(mac, { session: { kCGSSessionOnConsoleKey: false } }, 'screen is locked');
  await refused(mac, { userFlags: SHIFT }, 'the user is using the keyboard');
  await refused(form.app, { refusesFront: true }, 'another app has the keyboard');
  expect(mac.log.events).toEqual([]);

  // A panel such as Spotlight's opens between two keys.
  mac.afterEvent = () => Object.assign(mac, { keyboardHolder: mac.dock.app, afterEvent: undefined });
  const stopped = expect(view.key('cmd', 's')).rejects.toThrow('Input was stopped');
  await eventually(() => mac.log.events.length === 2);
  mac.keyboardHolder = undefined;
  await stopped;
  expect([keysDown(mac), mac.held.flags]).toEqual([[], 0]);

  form.node.AXMinimized = true;
  mac.terminal.refusesFront = true;
  expect((await view.key('cmd', 's')).notes).toEqual([expect.stringContaining('could not be brought back')]);
  expect([form.events.at(-1).key, form.node.AXMinimized]).toEqual(['<Primary>s', true]);
});

test('an app with no window takes a shortcut, and one with no tree takes clicks and text', async ({
  mac,
  driver,
}) => {
  const keys = [];
  const app = mac.start('test.Bare', { onKey: (key) => keys.push(key) });
  mac.open(app, 'Item-0', [0, 0, 30, 24], { layer: 25 });
  await driver.call('shortcut', { app: 'test.Bare', shortcut: shortcut('cmd', 'o'), opensWindow: false });
  app.hasNoTree = true;
  const window = mac.open(app, 'Game', [0, 40, 500, 400], { onMouse: ({ type }) => keys.push(type) });
  const view = await driver.select(window.number);
  expect(await view.observe()).toMatchObject({ hasTree: false });
  await view.click({ point: [5, 5] });
  await view.type(undefined, 'go');
  expect([keys, mac.front.name]).toEqual([['cmd+o', 5, 1, 2, 'g', 'o'], 'Terminal']);
});

test('a driver that is killed in a drag leaves no key or button down', async ({ rig, mac, driver, view }) => {
  mac.afterEvent = ({ type }) => type === 6 && driver.child.kill('SIGKILL');
  await expect(
    view.act({ action: 'drag', target: 'Canvas', to: 'Save', modifiers: ['alt'] }),
  ).rejects.toThrow('ended');
  expect(mac.held).toEqual({ flags: FLAG.alt, buttons: new Set([0]) });
  const next = rig.driver();
  await next.hello();
  await next.call('recover', driver.reported.at(-1));
  expect(mac.held).toEqual({ flags: 0, buttons: new Set() });
});

test('the Esc tap takes Esc alone, also while an app hangs and after macOS disables it', async ({
  rig,
  mac,
  driver,
  form,
  view,
}) => {
  const keys = [];
  mac.terminal.onKey = (key) => keys.push(key);
  await mac.tap.disable();
  form.app.isHung = true;
  const observing = expect(view.observe()).rejects.toThrow('interrupted');
  await eventually(() => driver.reported.length === 2);
  await rig.pressEscape(CMD | FLAG.alt);
  await rig.pressEscape();
  expect([keys, await mac.tap.offer({ type: 10, code: 0 })]).toEqual([['alt+cmd+escape'], true]);
  await observing;
  expect(driver.reported.filter(({ event }) => event === 'escape')).toHaveLength(1);
  await rig.finish(driver);
  expect(mac.tap.isEnabled).toBe(false);
});
