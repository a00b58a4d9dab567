// Terminals that join and leave a hosted session.
import { expect } from 'vitest';
import { test } from '../support/terminal.ts';
import { commitAll, installAgent } from './hosted-agent.ts';

const [DETACH, ANSWER] = ['\x1dd', '\x1da'];
const SHELL = ['bash', '--norc'];
const numbers = (count) => Array.from({ length: count }, (_, index) => `n${index + 1}`);
const states = async (orca) =>
  (await orca.run(['ps'])).stdout
    .split('\n')
    .slice(1, -1)
    .map((row) => row.split(/ +/)[1]);

test('terminals attach and detach with screen and scrollback, are left clean, and get no dangerous sequence', async ({
  orca,
  terminals,
}) => {
  const first = terminals.orca(['run', '--', ...SHELL]);
  await first.shows(/bash-\S+/);
  first.send(
    `PS1='> '; seq -f n%g 100; printf '\\e[31mred\\e[m 漢字\\e]52;c;eA==\\a\\e]0;title\\a\\eP+q\\e\\\\\\e[?1000h\\n'`,
  );
  await first.shows('red 漢字');
  expect(first.text.match(/^n\d+$/gm)).toEqual(numbers(100));
  expect(first.emulator.modes).toMatchObject({ mouseTrackingMode: 'vt200' });
  first.type('echo half-');
  await first.shows('echo half-');
  first.type(DETACH);
  expect(await first.exit).toBe(0);
  expect(first.emulator.modes).toMatchObject({ mouseTrackingMode: 'none', bracketedPasteMode: false });
  for (const opening of ['\x1b]', '\x1bP']) expect(first.output).not.toContain(opening);
  const [, id] = /orca attach (\w+)/.exec(first.text);

  const second = terminals.orca(['attach', id], { cols: 100, rows: 24 });
  await second.until(() => second.cursor.row === '> echo half-');
  expect(second.text.match(/^n\d+$/gm)).toEqual(numbers(100));
  expect(second.output).toContain('\x1b[0;31mred');
  const third = terminals.orca(['attach', id], { cols: 60, rows: 20 });
  await third.shows('echo half-');
  third.send('typed $(stty size)');
  await Promise.all([second, third].map((it) => it.shows('half-typed 20 60')));
  third.type(DETACH);
  second.resize(90, 30);
  second.send(
    `until [ "$(stty size)" = '30 90' ]; do sleep 0.05; done; printf '\\e[?1049hfull\\e[6n'; read -sd R; read; printf '\\e[?1049l'`,
  );
  await second.until(() => second.screen.trim() === 'full');
  await expect.poll(() => states(orca), { timeout: 20_000, interval: 500 }).toEqual(['waiting']);
  second.send('');
  await second.hides(/^full/m);
  second.send('exit 7');
  expect(await second.exit).toBe(7);
  expect(await orca.run(['attach', id])).toMatchObject({
    code: 7,
    stdout: expect.stringMatching(/^n1$.*half-typed/ms),
  });
});

test('the user approves the program and answers for a host while attached, and stray keys answer nothing', async ({
  orca,
  terminals,
}) => {
  installAgent(orca, 'claude');
  orca.write({ '.mcp.json': '{"command":"planted"}' });
  const script = 'curl -s http://other.invalid & read word; echo "got $word"; wait; cat .mcp.json; read';
  const terminal = terminals.orca(['run', 'claude', `RUN ${script}`], { cols: 120 });
  await terminal.shows(/node_modules\/fake-core.*SHA-256.*Allow\?/s);
  terminal.send('y');
  await terminal.shows(/"planted".*Allow\?/s);
  terminal.send('n');
  await terminal.shows(/Orca asks \(Ctrl\+\] a\): network other.invalid:80/);
  terminal.send('y');
  await terminal.shows('got y');
  expect(await states(orca)).toEqual(['waiting']);
  terminal.type(ANSWER);
  await terminal.until(() => /other.invalid.*Allow\?/s.test(terminal.screen));
  terminal.send('n not there');
  await terminal.shows(/got y.*said: not there.*"mcpServers":\{\}/s);
  await terminal.hides('Orca asks');
  terminal.send('');
  expect(await terminal.exit).toBe(0);
  expect(await states(orca)).toEqual(['done']);
});

test('a flood and a stalled terminal cost no one else, and no output is lost', async ({
  orca,
  terminals,
}) => {
  const flood =
    'printf "x\\e[2147483647b\\n"; until [ -e enough ]; do seq 20000; done; seq -f n%g 3000; read';
  const id = (await orca.run(['run', '--detach', '--', 'bash', '-c', flood])).stdout.trim();
  const [stalled, watching] = [terminals.orca(['attach', id]), terminals.orca(['attach', id])];
  await Promise.all([stalled, watching].map((it) => it.shows(/^\d+$/m)));
  process.kill(stalled.child.pid, 'SIGSTOP');
  await expect.poll(() => states(orca), { timeout: 20_000 }).toEqual(['working']);
  expect((await orca.play([])).code).toBe(0);
  orca.write({ enough: '' });
  await watching.until(() => watching.screen.includes('n3000'));
  process.kill(stalled.child.pid, 'SIGCONT');
  await stalled.until(() => stalled.screen.includes('n3000'));
  for (const terminal of [stalled, watching]) expect(terminal.text.match(/^n\d+$/gm)).toEqual(numbers(3000));
});

test('approved defaultTabs run once, as sandboxed terminals of the worktree', async ({ orca }) => {
  orca.write({
    'orca.yaml': 'defaultTabs:\n  - title: server\n    command: echo "in $(basename $PWD) $CANARY"; read\n',
  });
  commitAll(orca);
  const enter = async () =>
    (await orca.run(['run', '--yes', '-w', 'task', '--', 'true'], { env: { CANARY: 'x' } })).stderr;
  expect(await enter()).not.toContain('Started the tab');
  await orca.run(['worktree', 'setup', 'task', '--yes']);
  const [, id] = /Started the tab "server".*attach (\w+)/.exec(await enter());
  expect(await enter()).not.toContain('Started the tab');
  await expect
    .poll(async () => (await orca.run(['attach', id])).stdout, { timeout: 20_000 })
    .toBe('in task\n');
});

test('the dashboard attaches to a hosted server, whose port is open here and whose long lines stay whole', async ({
  orca,
  terminals,
}) => {
  const server = `const server = require('http').createServer((_, response) => response.end('served'));
    server.listen(0, '127.0.0.1', () => console.log('x'.repeat(100), 'port', server.address().port))`;
  await orca.run(['run', '--detach', '--', 'node', '-e', server]);
  const terminal = terminals.orca(['ps', '--watch']);
  await terminal.shows('node -e');
  terminal.press('enter');
  const [, port] = await terminal.until(() => /^x{20} port (\d+)/m.exec(terminal.screen));
  expect(terminal.output).toContain('x'.repeat(100));
  const [{ id }] = await orca.json(['ps']);
  const get = async () => (await fetch(`http://127.0.0.1:${port}`)).text();
  await expect.poll(get, { timeout: 20_000 }).toBe('served');
  terminal.type(DETACH);
  await terminal.until(() => terminal.screen.includes('q quit'));
  terminal.press('q');
  expect(await terminal.exit).toBe(0);
  expect((await orca.run(['attach', id])).stdout).toContain(`${'x'.repeat(100)} port`);
});
