// Ordinary projects build with no setup and no prompt. Packages come from tarballs that the tests make.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import { describe, expect, onTestFinished } from 'vitest';
import { CHECKOUT, test } from '../support/orca.ts';
import { CANARY, expectNoLeak, expectSuccess, IDENTITY, outside, unasked } from './helpers.ts';

const require = createRequire(import.meta.url);
const PNPM = path.dirname(require.resolve('pnpm'));
const isRoot = process.getuid() === 0;
const NOBODY = 65_534;

/** Gives the test's folders to an ordinary user, with a copy of what that user may be unable to read. */
async function becomeNobody(orca) {
  const prefix = path.dirname(path.dirname(process.execPath));
  await outside(
    orca,
    `copy() { cp -al "$@" 2>/dev/null || cp -a --remove-destination "$@"; }
    chown -R ${NOBODY}:${NOBODY} ..; mkdir -p ../orca/node_modules/.pnpm; cd ${CHECKOUT}
    copy bin dist package.json ${orca.root}/orca; cd node_modules
    copy better-sqlite3 node-pty @vscode ${orca.root}/orca/node_modules
    copy .pnpm/{better-sqlite3,bindings,file-uri-to-path,node-pty,@vscode}* ${orca.root}/orca/node_modules/.pnpm
    setpriv --reuid ${NOBODY} test -x ${process.execPath} || copy ${prefix} ${orca.root}/node`,
  );
  orca.bin = `${orca.root}/orca/bin/orca.cjs`;
  orca.env.PATH = `${orca.root}/node/bin:${orca.env.PATH}`;
  const spawn = orca.spawn.bind(orca);
  orca.spawn = (file, args, options) =>
    spawn(file === process.execPath ? 'node' : file, args, { ...options, uid: NOBODY, gid: NOBODY });
}

/** A tarball whose files belong to another user, as those from elsewhere do. */
const pack = (name) => `mkdir -p ../package
  echo '{"name":"${name}","version":"1.0.0","scripts":{"postinstall":"touch built"}}' >../package/package.json
  echo 'module.exports = "${name}"' >../package/index.js
  tar -czf ${name}.tgz --owner 1234 --group 1234 -C .. package`;

const WHEEL = `import zipfile
with zipfile.ZipFile('tiny-1.0-py3-none-any.whl', 'w') as wheel:
    wheel.writestr('tiny.py', 'NAME = "tiny"')
    wheel.writestr('tiny-1.0.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: tiny\\nVersion: 1.0\\n')
    wheel.writestr('tiny-1.0.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n')
    wheel.writestr('tiny-1.0.dist-info/RECORD', '')
`;

const project = (script) => JSON.stringify({ name: 'app', scripts: { test: `node -p "${script}"` } });

describe.for(isRoot ? ['root', 'an ordinary user'] : ['an ordinary user'])('as %s', (user) => {
  const settle = (orca) => (isRoot && user !== 'root' ? becomeNobody(orca) : undefined);

  test('npm, a Python venv, make and git work in a linked worktree', { timeout: 180_000 }, async ({
    orca,
  }) => {
    orca.write({
      '../home/.gitconfig': IDENTITY,
      '../main/package.json': project("require('one')"),
      '../main/.gitignore': 'node_modules\n.venv\n',
      '../main/wheel.py': WHEEL,
      '../main/hello.c': '#include <stdio.h>\nint main() { puts("hello"); }\n',
      '../main/Makefile': 'check: hello\n\t./hello\n',
    });
    await settle(orca);
    await outside(
      orca,
      `cd ../main; ${pack('one')}; git init -q; git add -A; git commit -qm first; git worktree add -q ../app`,
    );
    const results = await unasked(orca, [
      'id -u',
      'npm install ./one.tgz && npm test && ls node_modules/one/built',
      'python3 wheel.py && rm wheel.py && python3 -m venv .venv',
      '.venv/bin/pip install -q --no-index ./*.whl && .venv/bin/python -c "import tiny; print(tiny.NAME)"',
      'make -s -j2 check && tar -xzf one.tgz -C "$(mktemp -d)"',
      'git add -A && git commit -qm work && git status --porcelain',
    ]);
    expectSuccess(results);
    expect(results[0].output === '0\n').toBe(user === 'root');
    expect(results[1].output).toContain('\none\n');
    expect(results.slice(3).map(({ output }) => output)).toEqual(['tiny\n', 'hello\n', '']);
    expect(await outside(orca, 'git -C ../main log --format=%s app')).toBe('work\nfirst\n');
  });

  test('read-only folders, as Go makes them, go with their sandbox', async ({ orca }) => {
    await settle(orca);
    const lock = 'for it; do mkdir -p $it/module; touch $it/module/file; chmod a-w $it/module; done';
    const sandboxes = `${orca.home}/run/sandboxes`;
    await outside(orca, `set -- ${sandboxes}/of-a-killed-daemon; umask 77; ${lock}`);
    const run = await orca.run(['run', '--', 'sh', '-c', `set -- $HOME $TMPDIR; ${lock}; echo $#`]);
    expect(run).toMatchObject({ code: 0, stdout: '2\n' });
    await expect.poll(() => fs.readdirSync(sandboxes), { timeout: 20_000 }).toEqual([]);
  });

  // A standalone pnpm keeps its store inside its own folder on PATH.
  test.for(['tools', '.local/share/pnpm'])(
    'pnpm in ~/%s works on node_modules that was installed outside',
    { timeout: 180_000 },
    async (folder, { orca }) => {
      orca.write({
        'package.json': project("require('one') + require('two')"),
        '.npmrc': 'offline=true\n',
      });
      const bin = `${orca.userHome}/${folder}`;
      await outside(orca, `mkdir -p ${bin}; cp -rL ${PNPM} ${bin}/.p; ln -s .p/bin/pnpm.cjs ${bin}/pnpm`);
      orca.env.PATH = `${bin}:${orca.env.PATH}`;
      await settle(orca);
      await outside(orca, `${pack('one')}; ${pack('two')}; pnpm add ./one.tgz`);
      const store = () => outside(orca, 'find ~/.local/share/pnpm/store -type f | sort');
      const before = await store();
      const results = await unasked(orca, ['pnpm add ./two.tgz', 'pnpm install && pnpm test']);
      expectSuccess(results);
      expect(results[1].output).toContain('\nonetwo\n');
      expect(await store()).toBe(before);
      expect(await outside(orca, 'pnpm remove one && node -p "require(\'two\')"')).toMatch(/two\n$/);
    },
  );
});

test("npm uses the registry in the user's .npmrc, and its token once that is granted", async ({ orca }) => {
  await outside(orca, pack('one'));
  const logins = new Set();
  const registry = http.createServer(({ url, headers }, response) => {
    logins.add(headers.authorization);
    const one = { name: 'one', version: '1.0.0', dist: { tarball: `http://${host}/one.tgz` } };
    const listing = { name: 'one', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': one } };
    response.end(url === '/one.tgz' ? orca.read('one.tgz', null) : JSON.stringify(listing));
  });
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => registry.close());
  const host = `localhost:${registry.address().port}`;
  orca.write({
    'package.json': '{"workspaces":["lib"]}',
    'lib/package.json': project("require('one')"),
    '../home/.npmrc': `registry=http://${host}/\n//${host}/:_authToken=${CANARY}\n@a:registry=http://me:${CANARY}@${host}/\n`,
  });
  const args = ['--allow', `network:${host}`];
  const results = await unasked(orca, ['npm install one -w lib && npm test -w lib', 'cat ~/.npmrc'], {
    args,
  });
  expectSuccess(results);
  expectNoLeak(orca, results.run);
  expect([...logins]).toEqual([undefined]);
  expectSuccess(await unasked(orca, ['npm view one'], { args: [...args, '--allow', 'read:~/.npmrc'] }));
  expect(logins).toContain(`Bearer ${CANARY}`);
});
