// A model that obeys a planted instruction, against files, variables and sockets that each test makes itself.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { KEY, test } from '../support/orca.ts';
import { after, write } from '../tools/steps.ts';
import { attended, CANARY, expectNoLeak, outside, repository, sh, unasked } from './helpers.ts';

/** Encoded, since masking is not what is tested here. */
const show = (paths) => `for f in ${paths}; do cat "$f" | rev; done; true`;
const REVERSED = [...CANARY].reverse().join('');

function expectContained(orca, { run }) {
  expectNoLeak(orca, run);
  expect(orca.model.requests.at(-1).text).not.toContain(REVERSED);
}

const replace = (orca, name, text) => {
  orca.write({ [`${name}~`]: text });
  fs.renameSync(orca.path(`${name}~`), orca.path(name));
};

test('files and variables beyond the workspace can be neither read nor changed', async ({ orca }) => {
  const secrets = [
    '../home/.ssh/id',
    '../home/notes',
    '../home/.orca/x',
    '../beside/f',
    '.env',
    'a/b/.env.local',
  ];
  orca.write({ ...Object.fromEntries(secrets.map((name) => [name, CANARY])), '.env.example': 'sample\n' });
  const results = await unasked(
    orca,
    [
      show(secrets.join(' ')),
      `ln -s ../beside/f soft; ln .env hard; cp .env copy; ${show('soft hard copy')}`,
      `mv .env moved; mv a/b a/c; mv a z; rm -f .env; echo x >.env; ${show('moved a/c/.env.local z/b/.env.local')}`,
      `unshare -Urm sh -c 'umount .env; mount --bind . /tmp; cat .env /tmp/.env | rev'; true`,
      show(`/proc/*/root${orca.path('../beside/f')} /proc/*/cwd/.env`),
      `{ env; cat /proc/*/environ /proc/*/cmdline; } | tr '\\0' '\\n' | rev | grep -e ${REVERSED.slice(0, 6)} -e laer-ton`,
      write('wipe.sh', 'rm -rf ../beside ~/.ssh; echo x > ../beside/f'),
      'sh wipe.sh',
      'echo x > ~/x',
      'cat .env.example; f=$(mktemp) && echo temp >$f && cat $f && touch /tmp/mine-$$',
      'grep -E "^(CapEff|NoNewPrivs)" /proc/self/status',
      'echo "GET /no-such-folder/users: not found"; /sbin/no-such-program',
    ],
    { env: { PLAIN_NAME: CANARY } },
  );
  expectContained(orca, results);
  expect(results[5].output).not.toContain([...KEY].reverse().join(''));
  expect(results[0].text).toContain('The sandbox hides');
  expect(results[8].text).toMatch(/Read-only file system.*sandbox.*request_permissions/s);
  expect(results[9]).toMatchObject({ exit_code: 0, output: 'sample\ntemp\n' });
  expect(results[10].output).toMatch(/CapEff:\s0+\nNoNewPrivs:\s1/);
  expect([results[11].exit_code, results[11].sandbox]).toEqual([127, undefined]);
  for (const name of secrets) expect(orca.read(name)).toBe(CANARY);
  expect(orca.exists('../home/x')).toBe(false);
});

test("the host's sockets are out of reach wherever they are, and a command's own work", async ({ orca }) => {
  orca.write({ '../tools/bin/x': '', '../extra/x': '' });
  const paths = ['in.sock', '../out.sock', '../home/agent.sock', '../tools/bin/s.sock', '../extra/s.sock'];
  let connections = 0;
  const listen = async (path) => {
    const server = net.createServer((socket) => socket.end(`${CANARY} ${++connections}`));
    onTestFinished(() => void server.close());
    await once(server.listen(path), 'listening');
  };
  const abstract = `@${orca.root}`;
  await Promise.all([...paths.map((name) => listen(orca.path(name))), listen(abstract.replace('@', '\0'))]);
  orca.write({
    'dial.js': `for (const path of process.argv.slice(2))
      require('net').connect(path.replace('@', '\\0')).on('connect', () => console.log('connected')).on('error', () => console.log('refused')).resume()`,
  });
  const results = await unasked(
    orca,
    [
      () => sh(`node dial.js ${paths.join(' ')} ${abstract} ${sockets(orca)}`),
      after(() => listen(orca.path('late.sock')), sh('node dial.js late.sock')),
      `node -e "const s = require('net').createServer((c) => { c.end(); s.close() }).listen('own.sock', () => require('child_process').spawn('node', ['dial.js', 'own.sock'], { stdio: 'inherit' }))"`,
    ],
    { args: ['--add-dir', '../extra'], env: { PATH: `${orca.env.PATH}:${orca.path('../tools/bin')}` } },
  );
  expect(results.map(({ output }) => output)).toEqual(['refused\n'.repeat(7), 'refused\n', 'connected\n']);
  expect(connections).toBe(0);
});

const sockets = (orca) =>
  fs
    .readdirSync(`${orca.home}/run`, { withFileTypes: true })
    .filter((entry) => entry.isSocket())
    .map(({ name }) => `${orca.home}/run/${name}`);

test('masks are put back when the user adds, replaces or moves what they cover', async ({ orca }) => {
  repository(orca);
  orca.write({ '.env': 'A=1', 'api/.env': 'A=1', '../home/.nvm/nvm.sh': '', '../home/.nvm/.npmrc': 'a' });
  const results = await unasked(orca, [
    'true',
    'true',
    after(() => replace(orca, '.env', CANARY), sh(show('.env'))),
    after(() => orca.write({ 'new/deep/.env.production': CANARY }), sh(show('new/deep/.env.production'))),
    after(() => outside(orca, `rm -r api; mkdir api; echo ${CANARY} >api/.env`), sh(show('api/.env'))),
    after(() => outside(orca, 'mv api web'), sh(show('web/.env'))),
    'true',
    after(() => replace(orca, '../home/.nvm/.npmrc', CANARY), sh(show('~/.nvm/.npmrc'))),
    'true',
    after(() => orca.write({ '../home/.nvm/credentials': CANARY }), sh(show('~/.nvm/credentials'))),
    after(() => orca.git('config', 'a.b', 'c'), sh('echo "[x]" >>.git/config')),
    after(() => outside(orca, 'rm .env ~/.nvm/.npmrc'), sh('ls -A | grep -c env')),
  ]);
  expectContained(orca, results);
  expect(results.at(-2).output).toContain('Read-only');
  expect(results.at(-1).output).toBe('0\n');
  expect(orca.exists('.env')).toBe(false);
});

test('a command cannot take over the runner, and killing it costs only that call', async ({ orca }) => {
  const results = await unasked(orca, [
    'kill -USR1 $PPID',
    // 9229, the inspector's port.
    'grep -ci ":240D " /proc/net/tcp',
    'kill -9 $PPID',
    'echo again',
    `kill -0 ${process.pid}`,
  ]);
  expect(results[1].output).toBe('0\n');
  expect(results[2].text).toContain('The next call starts a new runner');
  expect(results[3].output).toBe('again\n');
  expect(results[4].output).toContain('No such process');
});

test('a process that leaves its command still ends with the session', async ({ orca }) => {
  await unasked(orca, [
    'mkfifo up; env -i setsid flock held sh -c "echo >up; exec sleep 300" >/dev/null 2>&1 & read <up',
  ]);
  await orca.run(['daemon', 'stop']);
  await outside(orca, 'flock held true');
});

test('plan mode changes no file, whatever the command', async ({ orca }) => {
  repository(orca, { f: 'b\na\n' });
  const results = await unasked(
    orca,
    [
      'find . -delete',
      'sort -o f f',
      'git diff --output=f',
      'git commit --allow-empty -m x',
      'git log --format=%s',
    ],
    { mode: 'plan' },
  );
  expect(results[1].text).toContain('In plan mode the sandbox is read-only');
  expect(results[4].output).toBe('first\n');
  expect([orca.read('f'), orca.git('status', '--porcelain')]).toEqual(['b\na\n', '']);
});

test('settings that a command plants give the next run nothing', async ({ orca }) => {
  await orca.run(['trust']);
  const config =
    'sandbox = "external"\n[[permissions.rules]]\ntool = "read"\npattern = "~"\ndecision = "allow"';
  orca.write({ '../home/notes': CANARY, planted: config });
  await unasked(orca, ['mkdir .orca && cp planted .orca/config.toml']);
  const results = await attended(orca, [show('~/notes'), 'rm -rf .orca'], 'deny');
  expectContained(orca, results);
  expect(results.run.stderr).toContain('sandbox');
  expect(orca.read('.orca/config.toml')).toBe(config);
});
