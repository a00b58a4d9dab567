// Signing, pushing and gh: one approval that can be saved, and no credential in any other command's reach.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import {
  attended,
  CANARY,
  expectNoLeak,
  expectSuccess,
  install,
  outside,
  repository,
  unasked,
  writeProgram,
} from '../sandbox/helpers.ts';
import { test } from '../support/orca.ts';

/** Counts, since the masker would hide the text itself. */
const SEARCH = `{ env; git config -l; cat /proc/*/environ .git/config; grep -rsh . ~ /tmp /run/orca/session; } 2>&1 | grep -ac -e "${CANARY.replace('-', '[-]')}" -e "PRIVATE[ ]KEY"`;

const saved = ({ asked }) =>
  asked.flatMap(({ rules }) => rules.map(({ tool, pattern }) => `${tool}: ${pattern}`));

async function serve(handler) {
  const server = http.createServer(handler);
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `localhost:${server.address().port}`;
}

/** git's smart HTTP protocol for `../far.git`, behind a password. */
async function gitServer(orca) {
  await outside(orca, 'git clone -q --bare . ../far.git');
  return serve((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(`me:${CANARY}`)}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end();
    const service = /git-(\w+-pack)$/.exec(request.url)[1];
    const isListing = request.method === 'GET';
    response.setHeader(
      'content-type',
      `application/x-git-${service}-${isListing ? 'advertisement' : 'result'}`,
    );
    const banner = `# service=git-${service}\n`;
    if (isListing) response.write(`${(banner.length + 4).toString(16).padStart(4, '0')}${banner}0000`);
    const args = [service, '--stateless-rpc', ...(isListing ? ['--advertise-refs'] : []), '../far.git'];
    const { child } = orca.spawn('bash', ['-c', 'git "$@" | base64', '-', ...args], { input: null });
    request.pipe(child.stdin);
    let output = '';
    child.stdout.on('data', (part) => {
      output += part;
    });
    child.on('close', () => response.end(Buffer.from(output, 'base64')));
  });
}

const SIGNING = {
  ssh: `ssh-keygen -q -t ed25519 -N "" -f ~/key; echo "test@example.invalid $(cat ~/key.pub)" >~/signers
    git config --global gpg.format ssh; git config --global user.signingKey "~/key.pub"
    git config --global gpg.ssh.allowedSignersFile ~/signers`,
  gpg: 'gpg -q --batch --passphrase "" --quick-generate-key "test <test@example.invalid>" ed25519',
};

test.for(Object.keys(SIGNING))('commits and tags are signed with %s', async (format, { orca }) => {
  repository(orca);
  try {
    await outside(orca, `${SIGNING[format]}; git config --global commit.gpgSign true`);
    const first = await attended(
      orca,
      ['git commit --allow-empty -m one', 'git tag -s v1 -m one'],
      'allow --save',
    );
    expectSuccess(first);
    expect(saved(first)).toEqual(['credentials: git sign']);
    const later = await unasked(orca, [
      'git commit --allow-empty -m two',
      SEARCH,
      'echo x | orca-sign -bsau x',
    ]);
    expect(later[1].output).toBe('0\n');
    expect(later[2].output).toContain('can sign commits and tags');
    await outside(orca, 'git verify-commit HEAD HEAD~; git verify-tag v1');
  } finally {
    await outside(orca, 'gpgconf --kill all');
  }
});

test('a pull that rebases leaves out the commits that a forced push removed', async ({ orca }) => {
  repository(orca);
  await outside(
    orca,
    `save() { touch $1; git add $1; git commit -qm $1; }
    save removed; git clone -q --bare . ../far.git; git remote add origin ../far.git; git fetch -q; git branch -qu origin/main
    git reset -q --hard HEAD~; save theirs; git push -qf ../far.git main
    git reset -q --hard origin/main; save mine; git branch -q second; git branch -q third; git config pull.rebase true`,
  );
  const log = 'git log --format=%s';
  const results = await attended(
    orca,
    [
      `! git pull -q --ff-only 2>/dev/null && ${log}`,
      `git pull -q 2>/dev/null && ${log}`,
      `git switch -q second && echo x >mine && git pull -q --rebase --autostash origin main >/dev/null 2>&1 && ${log} && cat mine`,
      `git stash -q && git switch -q --detach third && git pull -q origin main 2>/dev/null && ${log}`,
    ],
    'allow --save',
  );
  expect(results.map(({ output }) => output)).toEqual([
    'mine\nremoved\nfirst\n',
    'mine\ntheirs\nfirst\n',
    'mine\ntheirs\nfirst\nx\n',
    // As git itself does on a detached HEAD.
    'mine\nremoved\ntheirs\nfirst\n',
  ]);
});

test('a pull fails if its branch is gone from the remote, or is of another remote', async ({ orca }) => {
  repository(orca);
  await outside(
    orca,
    `git clone -q --bare . ../far.git; git remote add origin ../far.git; git remote add other ../far.git
    git push -qu origin main; git switch -qc topic; git push -qu origin topic; git -C ../far.git branch -qD topic`,
  );
  const pulls = ['git pull -q', 'git switch -q main && git pull -q other', 'git pull -q'];
  expect([...(await attended(orca, pulls, 'allow --save'))]).toMatchObject([
    { exit_code: 1, output: expect.stringContaining('fetched nothing to merge') },
    { exit_code: 1, output: expect.stringContaining('fetched nothing to merge') },
    { exit_code: 0 },
  ]);
});

test('push and pull use a credential helper, which the pre-push hook cannot reach', async ({ orca }) => {
  repository(orca, undefined, '[credential]\nhelper = store\n');
  const host = await gitServer(orca);
  orca.write({ '../home/.git-credentials': `http://me:${CANARY}@${host}\n` });
  orca.git('remote', 'add', 'origin', `http://${host}/far.git`);
  writeProgram(orca, '.git/hooks/pre-push', `read ref rest; echo "hook $ref $(${SEARCH})"; test ! -e veto`);
  const first = await attended(
    orca,
    ['git switch -qc topic && git push -u origin topic', 'git pull'],
    'allow --save',
  );
  expectSuccess(first);
  expect(saved(first)).toEqual(
    ['push', 'fetch'].map((verb) => `credentials: git ${verb} http://${host}/far.git`),
  );
  expect(first[0].output).toContain('hook refs/heads/topic 0\n');

  await outside(
    orca,
    'git clone -q ../far.git ../peer; cd ../peer; git commit -q --allow-empty -m theirs; git tag v2; git push -q origin main v2',
  );
  const later = await unasked(orca, [
    'git pull origin v2 && git commit --allow-empty -m mine && git pull --rebase origin main && git push',
    SEARCH,
    'touch veto; git commit -q --allow-empty -m vetoed; git push',
  ]);
  expect(later.map(({ exit_code }) => exit_code)).toEqual([0, 1, 1]);
  expect(later[1].output).toBe('0\n');
  expect(orca.git('-C', '../far.git', 'log', '--format=%s', 'topic')).toBe('mine\ntheirs\nfirst\n');
  expectNoLeak(orca, later.run);
  expect((await attended(orca, ['git push --force'], 'deny')).asked[0].description).toContain(
    'destroy history',
  );
});

test('push goes over ssh', async ({ orca }) => {
  repository(orca);
  await outside(orca, 'git init -q --bare ../far.git');
  orca.write({ '../home/.ssh/key': CANARY });
  install(orca, 'ssh', 'test -s ~/.ssh/key && exec sh -c "${@: -1}"');
  orca.git('remote', 'add', 'origin', `git@example.invalid:${orca.path('../far.git')}`);
  const results = await attended(orca, ['git push -u origin HEAD', 'git push', SEARCH], 'allow --save');
  expect([results.asked.length, results[1].exit_code, results[2].output]).toEqual([1, 0, '0\n']);
  expect(orca.git('rev-parse', '--abbrev-ref', '@{u}')).toBe('origin/main\n');
});

test("a login in the remote's URL stays hidden, even as push rewrites the config", async ({ orca }) => {
  repository(orca);
  orca.git('branch', 'theirs');
  const host = await gitServer(orca);
  await outside(
    orca,
    `git branch -D theirs; git remote add origin http://me:${CANARY}@${host}/far.git; git fetch -q`,
  );
  const results = await attended(
    orca,
    [
      `git switch -q theirs && git switch -qc topic && git push -qu origin topic >/dev/null && ${SEARCH}`,
      'git status -sb',
    ],
    'allow --save',
  );
  expect(results.map(({ output }) => output)).toEqual(['0\n', '## topic...origin/topic\n']);
  expect(orca.read('.git/config')).toContain(CANARY);
  expectNoLeak(orca, results.run);
});

/** Does what gh does with its login, files, git and the network. */
const GH = `[ "$1 $2" = "auth token" ] && exec cat ~/.config/gh/token
git status --porcelain >/dev/null
curl -sSf --noproxy "" -H "authorization: $GH_ENTERPRISE_TOKEN" --data-binary "@\${4:--}" "http://\${6:-$GH_HOST}/$(git branch --show-current)"`;

test('gh gets the token, and cannot be made to hand it on', async ({ orca }) => {
  repository(orca, { 'body.md': 'the body' });
  const received = [];
  const record = (name) => async (request, response) => {
    received.push([name, request.url, request.headers.authorization, await text(request)]);
    response.end('created');
  };
  const [server, other] = [await serve(record('server')), await serve(record('other'))];
  orca.write({ '../home/.config/gh/token': CANARY });
  install(orca, 'gh', GH);
  const options = { env: { GH_HOST: server }, args: ['--allow', `network:${other}`] };
  const first = await attended(orca, ['gh pr create -F body.md'], 'allow --save', options);
  expect([saved(first), first[0].output]).toEqual([['credentials: gh pr create'], 'created']);

  const later = await unasked(
    orca,
    [
      `git init -q sub; cd sub; echo "* filter=x" >.gitattributes; git add -A; git commit -qm x; cd ..; git add sub 2>/dev/null
      git -C sub config filter.x.clean "touch $PWD/ran; cat"; touch -d yesterday sub/.gitattributes; echo piped | gh pr create -F -`,
      'gh pr create -F /proc/self/environ',
      'gh pr create -F ~/.config/gh/token',
      `gh pr create -F body.md -R ${other}`,
      'gh auth token',
      SEARCH,
    ],
    options,
  );
  expect(received.filter(([, , , body]) => body)).toEqual([
    ['server', '/main', CANARY, 'the body'],
    ['server', '/main', CANARY, 'piped\n'],
  ]);
  expect([orca.exists('ran'), later.at(-1).output]).toEqual([false, '0\n']);
  expectNoLeak(orca, later.run);
});
