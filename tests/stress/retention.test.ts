// What lasts long, such as a server or a signal, must not keep what has passed through it.
import { getEventListeners } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import { runOnHost } from '../../packages/daemon/src/sandbox/host-programs.ts';
import { Connection } from '../../packages/daemon/src/sandbox/runner/diagnostics/connection.ts';
import { runScriptSession } from '../../packages/daemon/src/sessions/worktrees/script.ts';

const MB = 2 ** 20;
const WORDY_SERVER = `process.stdin.on('data', (bytes) => {
  for (const [, id] of String(bytes).matchAll(/"id":(\\d+)/g)) {
    const result = { capabilities: { diagnosticProvider: {} }, items: [], padding: 'x'.repeat(${MB / 2}) };
    const text = JSON.stringify({ jsonrpc: '2.0', id: Number(id), result });
    process.stdout.write('Content-Length: ' + text.length + '\\r\\n\\r\\n' + text);
  }
})`;

function heapUsed() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed;
}

test("a language server's answers are not kept while it runs", async () => {
  const command = ['node', '-e', WORDY_SERVER];
  const server = { program: process.execPath, command, root: '/', binFolders: [], languages: {} };
  const connection = new Connection(server, { env: {} });
  onTestFinished(() => connection.kill('the test ended'));
  const check = () => connection.errorsIn(new Map([['/a.ts', '']]));
  await check();
  const before = heapUsed();
  for (let round = 0; round < 40; round++) await check();
  expect(heapUsed() - before).toBeLessThan(5 * MB);
});

test('a script that has ended, and a program that could not start, leave no listener on their signal', async () => {
  const { signal } = new AbortController();
  const session = {
    follow: () => () => {},
    turnEnded: Promise.resolve(),
    log: { view: { outcome: { status: 'success' } } },
  };
  const sessions = { startTurn: async (_request, _actor, onSession) => ({ turn: onSession(session) }) };
  const request = { caller: { env: {} }, overrides: {}, approvals: 'refuse', rules: [], follow() {}, signal };
  const place = { name: 'a', path: '/a', primary: '/a' };
  expect(await runScriptSession(sessions, place, { kind: 'precheck', script: 'true' }, request)).toBe(
    undefined,
  );
  expect((await runOnHost(['/nowhere'], { env: {}, signal })).code).toBe(127);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});
