import { existsSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { pdf } from '../../evals/computer-use/pdf.ts';
import { eventually } from '../support/desktop.ts';
import { allow, deny, rule, test } from './pilot.ts';

const APP_ALLOWED = { rules: [rule('allow', 'test.Form')] };
const windowIn = (output) => Number(/\[window (\d+)\]/.exec(output)[1]);
const targets = ({ asked }) => asked.map(({ target }) => target);

test("the user's window is never the default, a denial lets the turn go on, and Orca opens its own", async ({
  orca,
  desktop,
  pilot,
}) => {
  const users = await desktop.form();
  await desktop.form('test.Other', { title: 'Tax return' });
  const agent = await pilot(APP_ALLOWED);
  const listed = await agent.do('list_apps');
  expect(listed).toMatch(new RegExp(`^Form — test.Form \\(pid ${users.child.pid}\\): 1 window$`, 'm'));
  expect(listed + (await agent.try('observe', 'test')).output).not.toMatch(/Private notes|Tax return/);

  expect((await agent.try('observe', 'Form')).output).toMatch(
    /windows are the user's\. Open your own[\s\S]*"Private notes" \(yours\)/,
  );
  agent.answer = deny;
  const denied = await agent.try('observe', 'Form', { window: users.window });
  expect(denied).toMatchObject({
    status: 'denied',
    asked: [{ panel: 'window', preview: expect.stringContaining('"Private notes"') }],
  });
  expect((await agent.try('key', 'Form', { keys: 'cmd+shift+n' })).status).toBe('failed');

  const own = windowIn(await agent.do('key', 'Form', { keys: 'cmd+n' }));
  await agent.do('type', 'Form', { target: agent.element(/"City"/), text: 'Oslo' });
  await agent.do('key', 'Form', { keys: 'x' });
  await users.saw({ window: own, name: 'City', text: 'Oslox' });
  expect(users.inputTo().map(({ key }) => key)).toEqual(['<Primary>n']);
  await desktop.minimize(users.window);
  const after = await agent.do('list_apps');
  expect(after).toContain(`window ${users.window}: "Private notes" (yours) (minimized)`);
  expect(after).toContain(`window ${own}: "New form"\n`);
  expect(after).not.toContain('Tax return');

  await agent.finish();
  await orca.json(['daemon', 'stop']);
  const resumed = await pilot({ ...APP_ALLOWED, session: agent.session });
  expect(windowIn(await resumed.do('observe', 'Form'))).toBe(own);
  const touched = await orca.json(['audit', '--kind', 'window']);
  expect(new Set(touched.map(({ outcome, target }) => `${outcome} ${target}`))).toEqual(
    new Set([
      'input test.Form with no window',
      `read test.Form#window:${own} layer 0`,
      `input test.Form#window:${own} layer 0`,
    ]),
  );
});

test('a window is approved once or for the session, never for good, and input that inherits it asks too', async ({
  orca,
  desktop,
  pilot,
}) => {
  const users = await desktop.form();
  const target = `test.Form#window:${users.window}`;
  const agent = await pilot({ rules: [rule('allow'), rule('allow', '*')] });
  agent.answer = allow();
  expect(targets(await agent.try('observe', 'Form', { window: users.window }))).toEqual([target]);
  expect(targets(await agent.try('key', 'Form', { keys: 'a' }))).toEqual([target]);

  agent.answer = ({ id }) =>
    void orca.run(['approvals', 'allow', id, '--save']).then(({ stderr }) => {
      const message = stderr.includes('A window id does not last') ? undefined : stderr;
      return agent.client.call('approval/answer', {
        id,
        decision: message ? 'deny' : 'allow',
        scope: 'session',
        message,
      });
    });
  await agent.do('key', 'Form', { keys: 'b' });
  expect(targets(await agent.try('key', 'Form', { keys: 'c' }))).toEqual([]);
  expect(windowIn(await agent.do('observe', 'Form'))).toBe(users.window);
  await users.saw({ name: 'City', text: 'abc' });

  // The X server gives the next client the same ids.
  users.child.kill();
  await users.done;
  const next = await desktop.form();
  expect(next.window).toBe(users.window);
  agent.answer = deny;
  expect(targets(await agent.try('observe', 'Form', { window: next.window }))).toEqual([target]);
});

test("windows that the user opens mid-turn, and those that an app restores, are the user's", async ({
  desktop,
  pilot,
}) => {
  const users = await desktop.form();
  const agent = await pilot(APP_ALLOWED);
  await agent.do('list_apps');
  const opened = await users.open('Opened meanwhile');
  await agent.do('key', 'Form', { keys: 'cmd+n' });
  await agent.do('key', 'Form', { keys: 'cmd+r' });
  await users.saw({ title: 'Restored 2' });
  const listed = await agent.do('list_apps');
  expect(listed.match(/"[^"]+"(?= \(yours\))/g).sort()).toEqual([
    '"Opened meanwhile"',
    '"Private notes"',
    '"Restored 1"',
    '"Restored 2"',
  ]);
  expect(users.inputTo(opened).map(({ key }) => key)).toEqual(['<Primary>n']);
});

test('a window that the user has put in the tray is still theirs when a launch brings it back', async ({
  desktop,
  pilot,
}) => {
  const users = await desktop.form();
  await users.obey('hide');
  await eventually(async () => (await desktop.windows()).length === 0);
  const agent = await pilot(APP_ALLOWED);
  // As a second copy of a tray app does, this one only tells the first.
  const [script, marker] = [desktop.installForm('test.Form'), `${desktop.root}/launched`];
  await agent.do('list_apps');
  writeFileSync(script, `#!/bin/sh\ntouch ${marker}\n`);
  const launching = agent.do('launch_app', 'Form');
  await eventually(() => existsSync(marker));
  await users.obey('show');
  expect(await launching).toContain(`window ${users.window}: "Private notes" (yours)`);
  expect((await agent.try('observe', 'Form')).output).toContain("All of this app's windows are the user's");
});

test('desktops, panels and menus are never selected, even by name and in full-auto', async ({
  desktop,
  pilot,
}) => {
  const form = await desktop.form();
  const others = [
    await form.open('Wallpaper', 'DESKTOP'),
    await form.open('Dock', 'DOCK'),
    await form.open('Palette', 'UTILITY'),
  ];
  const agent = await pilot({ mode: 'full-auto' });
  for (const window of others)
    expect((await agent.try('observe', 'Form', { window })).output).toContain('not an open, normal window');
  expect(windowIn(await agent.do('observe', 'Form'))).toBe(form.window);
  expect(await agent.do('list_apps')).not.toMatch(/Wallpaper|Dock|Palette/);
});

test("quitting is refused by key and by menu while the user has a window, and the desktop's own shortcuts always", async ({
  desktop,
  pilot,
}) => {
  const users = await desktop.form();
  const agent = await pilot(APP_ALLOWED);
  const own = windowIn(await agent.do('key', 'Form', { keys: 'cmd+n' }));
  await agent.do('observe', 'Form', { query: 'menu item' });
  const [quit, empty] = [agent.element(/"Quit"/), agent.element(/"Empty Trash"/)];

  expect((await agent.try('key', 'Form', { keys: 'cmd+q' })).output).toContain("the user's windows");
  expect((await agent.try('click', 'Form', { target: quit })).output).toContain("the user's windows");
  expect((await agent.try('click', 'Form', { target: empty })).asked).toMatchObject([
    { reason: 'This deletes files for good.', rules: [] },
  ]);
  expect((await agent.try('key', 'Form', { keys: 'alt+tab' })).output).toContain('whole desktop');
  // Not on any list: this window manager moves a window to another workspace with it.
  expect((await agent.try('key', 'Form', { keys: 'shift+alt+left' })).output).toContain(
    'The desktop keeps this shortcut',
  );
  expect(users.inputTo(own)).toEqual([]);
  await agent.finish();

  await agent.turn({ mode: 'full-auto' });
  await agent.do('observe', 'Form');
  await agent.do('key', 'Form', { keys: 'cmd+q' });
  await users.saw({ window: own, key: '<Primary>q' });
});

test('a click never goes through a window that covers its point', async ({ desktop, pilot }) => {
  const form = await desktop.form();
  const other = await desktop.form('test.Other');
  const agent = await pilot({ mode: 'full-auto' });
  await agent.do('observe', 'Form');
  await other.obey('cover');
  for (const action of ['click', 'drag'])
    expect(
      (
        await agent.try(action, 'Form', {
          target: { point: [9, 9] },
          ...(action === 'drag' && { to: { point: [20, 20] } }),
        })
      ).output,
    ).toContain('covers that point');
  expect([...form.inputTo(), ...other.inputTo()]).toEqual([]);
});

test("launching leaves the focus with the user, and says when content may have landed in the user's window", async ({
  orca,
  desktop,
  pilot,
}) => {
  orca.write({ 'a.txt': 'a', 'b.txt': 'b' });
  desktop.install('test.Form', { Name: 'Form', 'Name[zh_CN]': '表单' }, [desktop.installForm('test.Form')]);
  const editor = await desktop.open(['mousepad', orca.path('a.txt')]);
  await eventually(async () => (await desktop.active()) === editor.window);
  const agent = await pilot({ rules: [rule('allow', '*')], env: { LANG: 'zh_CN.UTF-8' } });

  expect(await agent.do('launch_app', 'form')).toMatch(
    /^表单 — test.Form \(pid \d+\)\n {2}window \d+: "Form"$/m,
  );
  await eventually(async () => (await desktop.active()) === editor.window);
  await agent.do('observe', '表单');
  expect(await agent.do('launch_app', 'org.xfce.MOUSEPAD', { open: ['b.txt'] })).toMatch(
    /b\.txt - Mousepad"\n/,
  );
  orca.write({ 'paper.pdf': pdf(['Paper']) });
  await desktop.open(['evince', orca.path('paper.pdf')]);
  expect(await agent.do('launch_app', 'evince', { open: ['paper.pdf'] })).toMatch(
    /\(yours\)\n.*may have landed.*has not viewed it/,
  );

  desktop.installForm('test.twin.Form');
  desktop.installForm('test.other.Form');
  expect((await agent.try('launch_app', 'Form')).output).toMatch(
    /^Several apps.*\n.*test\.\w+\.Form\n.*test\.\w+\.Form$/,
  );
  expect((await agent.try('observe', 'test.twin.Form')).output).toContain('No running app');
  expect((await agent.try('launch_app', 'web browser')).output).toMatch(/These come close:\nChromium/);
});
