// The whole of Orca above the macOS back end: an installation whose driver is the double's entry file.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { allow, test } from '../computer/pilot.ts';
import { CHECKOUT } from '../support/harness.ts';
import { DoubleRig } from './rig.ts';

test.runIf(process.platform === 'linux' && !process.env.DOUBLE_NODE)(
  'the computer tool works in the words of macOS',
  async ({ orca, pilot }) => {
    const rig = await DoubleRig.start();
    onTestFinished(() => rig.close());
    const { mac } = rig;
    const root = path.join(orca.root, 'install');
    for (const name of ['bin', 'dist', 'package.json'])
      fs.cpSync(path.join(CHECKOUT, name), `${root}/${name}`, { recursive: true });
    fs.symlinkSync(path.join(CHECKOUT, 'node_modules'), `${root}/node_modules`);
    fs.copyFileSync(rig.entry, `${root}/dist/driver.cjs`);
    orca.bin = `${root}/bin/orca.cjs`;
    await orca.json(['daemon', 'start']);
    const form = await rig.form();
    mac.open(
      mac.start('test.Bank', {
        bundle: mac.install('test.Bank', { LSApplicationCategoryType: 'public.app-category.finance' }),
      }),
      'Savings',
      [0, 40, 400, 300],
    );
    mac.open(form.app, 'Shelved', [0, 40, 400, 300], { AXMinimized: true });
    mac.raise(form.node);
    mac.activate(mac.terminal);

    // On Linux it is DISPLAY that offers the tool. Nothing connects to it.
    const agent = await pilot({ env: { ...rig.env, DISPLAY: 'none' } });
    agent.answer = allow('session');
    await agent.do('key', 'Form', { keys: ['cmd', 'n'] });
    expect(await agent.do('observe', 'Form')).toMatch(/"New form".*1280x960.*text field "PIN".*\[secure\]/s);
    expect(await agent.do('type', 'Form', { target: agent.element(/"City"/), text: 'Oslo' })).toContain(
      '= "Oslo"',
    );
    // To the window server, the sheet that a click brings down is a new window.
    const own = mac.windows.find(({ AXTitle }) => AXTitle === 'New form');
    own.children.find(({ AXTitle }) => AXTitle === 'Save').actions.AXPress = () =>
      mac
        .open(own, '', [-1300, -170, 400, 200])
        .add('AXButton', [-1290, -160, 80, 20], { AXTitle: 'Replace' });
    expect(await agent.do('click', 'Form', { target: agent.element(/"Save"/) })).toMatch(
      /done\nForm "New form".*button "Replace"/s,
    );
    const built = path.join(orca.workspace, 'Built.app');
    fs.renameSync(mac.install('test.Built'), built);
    mac.start('test.Built', { bundle: built });
    agent.answer = allow('once');
    expect(JSON.stringify((await agent.try('launch_app', 'Built')).asked)).toContain('can run code');
    expect(await agent.do('list_apps')).toContain('"Shelved" (yours) (minimized)');
    expect((await agent.try('observe', 'Bank')).output).toMatch(/blocked/);
    expect((await agent.try('observe', 'Terminal')).output).toContain('can answer Orca');
    expect((await agent.try('key', 'Form', { keys: ['cmd', 'q'] })).output).toContain(
      "close or hide the user's windows",
    );
    expect(form.events.filter(({ key }) => key?.startsWith('<')).map(({ key }) => key)).toEqual([
      '<Primary>n',
    ]);
    expect([mac.front.name, mac.log.reads.some(({ node }) => node === form.fields.City)]).toEqual([
      'Terminal',
      false,
    ]);
    await rig.pressEscape();
    expect(await agent.ended()).toMatchObject({ status: 'cancelled' });
    await orca.json(['daemon', 'stop']);
  },
);
