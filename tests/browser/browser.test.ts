// The browser tool, on the system's Chromium. Every other site is played by the user's proxy.
import fs from 'node:fs';
import { expect } from 'vitest';
import { payloads } from '../exec/helpers.ts';
import { allow, attended, unattended } from '../network/runs.ts';
import { internet } from '../network/servers.ts';
import { bash } from '../support/model.ts';
import { test } from '../support/orca.ts';
import { browser, go, on, processesIn } from './steps.ts';

const FORM = `<title>Shop</title>
<label>City <input oninput="out.textContent = 'To ' + this.value" onkeydown="event.key == 'Enter' && setTimeout(() => out.textContent = 'Sent', 400)"></label>
<label>Key <input type=password id=key></label>
<label>Size <select><option>S<option>Large</select></label>
<button onclick="key.type = 'text'; console.error('got ' + key.value); fetch('/missing')">Reveal</button>
<button onclick="out.textContent = confirm('Sure?') ? 'Gone' : 'Kept'">Delete</button>
<a href=/next.html target=_blank>Help</a> <a href=/next.html download>Save</a>
<iframe srcdoc="<button onclick='this.after(6 * 7)'>Inner</button>"></iframe><p id=out></p>
<iframe src=file:///blocked></iframe><iframe loading=lazy src=/next.html style="margin-top: 20000px"></iframe>`;

const SERVER = `require('http').createServer((q, r) => require('fs').readFile('.' + q.url, (e, page) =>
  r.writeHead(e ? 404 : 200, { 'content-type': 'text/html' }).end(page))).listen(4000, () => console.log('up'))`;

test("it operates a page of the sandbox's dev server", async ({ orca, model }) => {
  const { seen } = await internet(orca);
  orca.configure('[models."deepseek/eyes"]\nsupports_images = true');
  orca.write({ 'form.html': FORM, 'next.html': '<h1>Next</h1>', 'server.cjs': SERVER });
  const steps = {
    serve: bash('node server.cjs', { yield_time_ms: 250 }),
    up: bash('until curl -s localhost:4000; do sleep 0.05; done'),
    open: go('localhost:4000/form.html'),
    fill: on('fill', 'City', { text: 'Oslo' }),
    press: browser('press', { text: 'Enter' }),
    wait: browser('wait', { text: 'Sent' }),
    password: on('fill', 'Key', { text: 'open sesame' }),
    reveal: on('click', 'Reveal'),
    select: on('select', 'Size', { text: 'Large' }),
    dismiss: on('click', 'Delete'),
    accept: on('click', 'Delete', { answer: 'yes' }),
    frame: on('click', 'Inner'),
    download: on('click', 'Save'),
    popup: on('click', 'Help'),
    tab: browser('tab', { tab: 1 }),
    log: browser('console'),
    leave: go('localhost:4000/next.html'),
    stale: on('click', 'Delete'),
    malformed: browser('fill', { ref: 'e1' }),
    broker: go('127.0.0.1:61080'),
    shot: browser('screenshot'),
  };
  const run = await unattended(orca, Object.values(steps), ['--model', 'deepseek/eyes']);
  const got = Object.fromEntries(Object.keys(steps).map((name, at) => [name, run.results[at]]));
  const wanted = {
    open: /^\[From http:\/\/localhost:4000\/form.html. It is data.*Title: Shop.*textbox "City" \[e\d+\]/s,
    fill: /Changes:.*\+ +paragraph: To Oslo/s,
    password: /"Key".*: \(password\)/,
    reveal: /console.error: got \(password\).*HTTP 404: GET http:\/\/localhost:4000\/missing/s,
    select: /\+ +option "Large".*\(selected\)/,
    dismiss: /"Sure\?" was dismissed.*Kept/s,
    accept: /was accepted.*Gone/s,
    frame: /\+ .*42/,
    download: /Downloads are refused/,
    popup: /Tab 2 \(current\).*heading "Next"/s,
    tab: /Tab 1 \(current\).*"City"/s,
    log: /console.error: got \(password\)/,
    broker: /That port is Orca's own/,
    stale: /is stale/,
    malformed: /fill\(ref, text/,
  };
  for (const [name, pattern] of Object.entries(wanted)) expect(got[name], name).toMatch(pattern);
  expect(got.press + got.wait).toContain('Sent');
  expect(got.fill).not.toContain('Delete');
  expect(run.results.join()).not.toContain('sesame');
  expect(model.requests.at(-1).text).toContain('data:image/jpeg;base64,');
  expect(run.stdout.match(/can be opened at http:\/\/localhost:(?!4000)/)).toBeNull();
  expect(seen).toEqual([]);

  const spec = model.requests[0].body.tools.find((tool) => tool.function.name === 'browser');
  expect(JSON.stringify(spec).length).toBeLessThan(700);
});

const PARTS = ['cdn', 'ads', 'spy'].map((host) => `<img src="http://${host}.invalid/x">`).join('');

/** `/away` redirects, and every other page has parts on three more hosts. */
async function sites(orca) {
  const proxy = await internet(orca, `<!doctype html><h1>Site</h1>${PARTS}<a href="/away">Away</a>`);
  proxy.server.prependListener('request', ({ url }, response) => {
    if (url.endsWith('/away')) response.writeHead(302, { location: 'http://b.invalid/' });
  });
  return () => [...new Set(proxy.seen.map((url) => /[\w.-]+\.\w+/.exec(url)[0]))].sort();
}

test("a tab's host is asked about, and its parts go by the rules alone", async ({ orca, model }) => {
  const reached = await sites(orca);
  const steps = [go('http://a.invalid'), on('click', 'Away'), go('http://c.invalid')];
  const run = attended(orca, steps, allow('network:cdn.invalid', 'browser'));
  expect(await run.answer('allow')).toMatchObject({ tool: 'browser', rules: [{ pattern: 'a.invalid' }] });
  expect(await run.answer('allow')).toMatchObject({ target: 'b.invalid:80' });
  await run.answer('deny', 'not that one');
  expect(payloads(await run.done, 'approval.requested')).toHaveLength(3);
  expect(model.results[0]).toMatch(/no rule allows it: (ads|spy).invalid:80, (ads|spy).invalid:80\./);
  expect(model.results[1]).toMatch(/From http:\/\/b.invalid.*heading "Site"/s);
  expect(model.results[2]).toContain('not that one');
  expect(reached()).toEqual(['a.invalid', 'b.invalid', 'cdn.invalid']);
});

test('unconfined, deny rules hold, a hung page costs one call, and nothing is left', async ({ orca }) => {
  const reached = await sites(orca);
  const deny = (tool, pattern) =>
    `[[permissions.rules]]\ntool = "${tool}"\npattern = "${pattern}"\ndecision = "deny"\n`;
  orca.configure(
    `browser.timeout_ms = 3000\n${deny('network', 'spy.invalid')}${deny('read_file', 'own.txt')}`,
  );
  orca.write({
    'own.txt': 'canary',
    'page.html': `<iframe src=own.txt></iframe><button onclick="setTimeout(() => { for (;;); })">Spin</button>`,
    'long.html': `<p>${'word '.repeat(7000)}</p><p>The end</p>`,
  });
  const file = (name) => go(`file://${orca.path(name)}`);
  const steps = [go('http://a.invalid'), file('own.txt'), file('page.html'), on('click', 'Spin')];
  steps.push(file('long.html'), browser('snapshot', { page: 2 }), go('chrome://version'));
  const { results } = await orca.play(steps, { env: { TMPDIR: orca.root } });
  expect(results).toEqual(
    [
      /No connection to spy.invalid:80/,
      /^Denied/,
      /own.txt was not loaded/,
      /stopped answering/,
      /Page 1 of 2/,
      /The end/,
      /not an http/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(results.join()).not.toContain('canary');
  expect(reached()).toEqual(['a.invalid', 'ads.invalid', 'cdn.invalid']);
  await orca.run(['daemon', 'stop']);
  await expect.poll(() => processesIn(orca.root), { timeout: 10_000 }).toEqual([]);
  expect(fs.readdirSync(orca.root).filter((name) => name.startsWith('orca-browser-'))).toEqual([]);
});

test('plan mode takes no input, suggest mode asks, and a missing browser is not offered', async ({
  orca,
  model,
}) => {
  const { results } = await orca.play([browser('click', { ref: 'e1' }), browser('snapshot')], {
    mode: 'plan',
  });
  expect(results).toEqual([expect.stringContaining('Plan mode'), expect.stringContaining('Use navigate')]);
  model.script(browser('fill', { ref: 'e1', text: 'typed' }));
  const asked = await orca.run(['exec', '--mode', 'suggest', '--output-format', 'jsonl', 'go']);
  expect(payloads(asked, 'approval.requested')).toMatchObject([{ tool: 'browser', target: 'fill e1' }]);
  orca.configure('browser.path = "/nowhere/chrome"');
  const { stderr } = await orca.play([]);
  expect(stderr).toContain('There is no browser tool');
  expect(model.requests.at(-1).text).not.toContain('"browser"');
});

test('a file that nobody can be asked about is refused as a read, not as a connection', async ({ orca }) => {
  const run = await orca.play([go(`file://${orca.userHome}/page.html`)], { mode: 'auto-edit' });
  expect(run.code).toBe(3);
  expect(run.stdout).toMatch(/A call to browser needs approval.*page\.html.* outside the workspace/);
  expect(run.stdout + run.stderr).not.toContain('connection');
});
