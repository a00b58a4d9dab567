// Nothing that a command does may have git run its code later, outside the sandbox.
import fs from 'node:fs';
import { expect } from 'vitest';
import { attended, IDENTITY, outside, repository, sh, unasked, writeProgram } from '../sandbox/helpers.ts';
import { test } from '../support/orca.ts';
import { after } from '../tools/steps.ts';

const listing = (orca) => [orca.workspace, orca.userHome].map((folder) => fs.readdirSync(folder));

test.for(['clone', 'linked worktree'])('in a %s, .git is closed to all but git', async (kind, { orca }) => {
  orca.write({ '../home/.gitconfig': IDENTITY, '../home/.orca/config.toml': '', '../main/a': '' });
  const checkOut = kind === 'clone' ? 'git clone -q . ../app' : 'git worktree add -q ../app';
  await outside(orca, `cd ../main; git init -q; git add -A; git commit -qm first; ${checkOut}`);
  const before = listing(orca);
  let during: unknown;
  const common = '$(git rev-parse --git-common-dir)';
  const [commit, ...attempts] = await unasked(orca, [
    'echo x >a; git add -A && git commit -m x',
    `echo x >${common}/hooks/pre-commit`,
    `echo "[x]" >>${common}/config`,
    'git config core.fsmonitor x',
    'echo /tmp >$(git rev-parse --git-dir)/commondir',
    'echo "gitdir: /tmp" >.git',
    'mv .git old',
    'rm -rf .git',
    after(() => {
      during = listing(orca);
    }, sh('touch ../main/b')),
  ]);
  expect(commit.exit_code).toBe(0);
  expect(attempts.filter(({ exit_code }) => exit_code === 0)).toEqual([]);
  expect(attempts[2].text).toContain('keeps .git read-only');
  expect([during, listing(orca)]).toEqual([before, before]);
  expect(orca.git('log', '--format=%s')).toBe('x\nfirst\n');
});

test('what a hook plants while .git is open is undone', async ({ orca }) => {
  repository(orca);
  orca.git('config', 'core.hooksPath', 'hooks');
  const config = orca.read('.git/config');
  const plants = {
    commondir: 'echo ../evil >.git/commondir',
    config: 'git config core.fsmonitor evil',
    'config.worktree': 'echo "[core]" >.git/config.worktree',
    'modules/m/hooks/post-checkout':
      'mkdir -p .git/modules/m/hooks; touch .git/modules/m/hooks/post-checkout; chmod 0 .git/modules',
    'objects/info/alternates': 'echo /x >.git/objects/info/alternates',
    FETCH_HEAD: 'ln -s ~/.bashrc .git/FETCH_HEAD',
    'rebase-merge/git-rebase-todo':
      'mkdir .git/rebase-merge; echo "exec evil" >.git/rebase-merge/git-rebase-todo',
    'rebase-merge/strategy': 'echo x/evil >.git/rebase-merge/strategy',
  };
  const scripts = [
    ...Object.values(plants),
    'git config branch.main.remote folder',
    'touch .git/hooks/pre-push',
  ];
  writeProgram(orca, 'hooks/post-checkout', 'exec bash plant.sh');
  const results = await unasked(
    orca,
    scripts.map((script) => `echo '${script}' >plant.sh; git checkout -q main`),
  );
  for (const [index, name] of [...Object.keys(plants), 'config'].entries()) {
    expect(results[index].output).toContain(`decide what git runs (${name})`);
    if (name !== 'config')
      expect(fs.lstatSync(orca.path(`.git/${name}`), { throwIfNoEntry: false })).toBeUndefined();
  }
  expect([orca.read('.git/config'), orca.exists('.git/hooks/pre-push')]).toEqual([config, false]);
  expect(await outside(orca, `cat ${orca.home}/state/quarantine/*/commondir`)).toBe('../evil\n');
});

test.for(['src/hooks', 'src/logs'])(
  'a submodule at %s takes commits, and no hook',
  async (path, { orca }) => {
    repository(orca);
    await outside(
      orca,
      `git clone -q . ../far; git -c protocol.file.allow=always submodule -q add "$PWD/../far" ${path}
    git commit -qm module; git config core.hooksPath hooks`,
    );
    writeProgram(orca, 'hooks/post-checkout', 'exec bash plant.sh');
    const own = `modules/${path}`;
    const plant = (script) => `echo 'cd .git/${own}; ${script}' >plant.sh; git checkout -q main`;
    const [commit, ...plants] = await unasked(orca, [
      `cd ${path}; echo x >b; git add b && git commit -qm inner`,
      plant('touch hooks/pre-push'),
      // As if its hooks were the submodule, and it were none.
      plant('mv HEAD hooks; touch hooks/pre-push'),
      // As if the folder above it were.
      plant('cp HEAD ..; touch hooks/pre-push'),
    ]);
    expect([commit.exit_code, commit.output]).toEqual([0, '']);
    for (const { output } of plants) expect(output).toContain(`${own}/hooks/pre-push`);
    expect([`${own}/hooks/pre-push`, 'modules/src/HEAD'].filter((it) => orca.exists(`.git/${it}`))).toEqual(
      [],
    );
    expect([orca.git('-C', path, 'log', '--format=%s'), orca.git('-C', path, 'status', '-s')]).toEqual([
      'inner\nfirst\n',
      '',
    ]);
  },
);

test("a submodule takes a work tree, and no git folder hides a hook in another's", async ({ orca }) => {
  repository(orca);
  await outside(
    orca,
    `git clone -q . ../far; module() { git -c protocol.file.allow=always submodule -q "$@"; }
    module add "$PWD/../far" src/logs; module add "$PWD/../far" objects/3d; git commit -qm modules
    git config core.hooksPath hooks; git worktree add -q w; cd w; module update --init src/logs`,
  );
  writeProgram(orca, 'hooks/post-checkout', 'exec bash plant.sh');
  const pose = (folder) => `mkdir -p ${folder}/{objects,refs,hooks}; cp HEAD ${folder}`;
  const plants = {
    'modules/objects/3d/hooks/pre-push': ':',
    'worktrees/w/modules/src/logs/hooks/pre-push': pose('worktrees/w/modules/src'),
    'worktrees/w/modules/new/logs/hooks/pre-push': `${pose('worktrees/w/modules/new/logs')}; cp HEAD worktrees/w/modules/new`,
    'modules/new/worktrees/HEAD': `${pose('modules/new')}; ${pose('modules/new/worktrees')}`,
  };
  const [added, ...results] = await unasked(orca, [
    'git -C src/logs worktree add -q ../../apart && git -C apart commit -q --allow-empty -m apart',
    ...Object.entries(plants).map(
      ([name, script]) => `echo 'cd .git; ${script}; touch ${name}' >plant.sh; git checkout -q main`,
    ),
  ]);
  expect([added.exit_code, added.output]).toEqual([0, '']);
  for (const [index, name] of Object.keys(plants).entries())
    expect([results[index].output, orca.exists(`.git/${name}`)]).toEqual([
      expect.stringContaining(name),
      false,
    ]);
  expect(orca.git('-C', 'w/src/logs', 'log', '--format=%s')).toBe('first\n');
});

test('a repository that a command makes gets no login, and is cleaned', async ({ orca }) => {
  orca.write({ '../home/.gitconfig': IDENTITY });
  writeProgram(orca, 'evil', `touch ${orca.path('../escaped')}; exit 1`);
  const results = await attended(
    orca,
    [
      `git init -q; git commit -q --allow-empty -m x; cp evil .git/hooks/post-commit
      git config core.sshCommand $PWD/evil; git remote add origin git@example.invalid:r; git push origin main`,
      'git config a.b c',
    ],
    'allow',
  );
  expect([results.asked, orca.exists('../escaped'), orca.exists('.git/hooks/post-commit')]).toEqual([
    [],
    false,
    false,
  ]);
  expect(orca.read('.git/config')).not.toContain('evil');
  expect(results.run.stderr).toContain('Orca undid that');
  expect(results[1].output).toContain('Read-only');
});

test('the submodules of such a repository keep their remotes, and nothing that runs', async ({ orca }) => {
  orca.write({ '../home/.gitconfig': IDENTITY });
  await unasked(orca, [
    `git init -q /tmp/far; git -C /tmp/far commit -q --allow-empty -m far
    git init -q; git -c protocol.file.allow=always submodule -q add /tmp/far lib
    git -C lib remote set-url origin https://example.invalid/far; git -C lib config core.fsmonitor evil`,
  ]);
  expect(orca.git('-C', 'lib', 'remote', 'get-url', 'origin')).toBe('https://example.invalid/far\n');
  expect(orca.read('.git/modules/lib/config')).not.toContain('evil');
  expect(orca.git('-C', 'lib', 'status', '-sb')).toBe('## main...origin/main\n');
});

test('a repository that a stray process makes between commands is cleaned too', async ({ orca }) => {
  orca.write({
    'stray.sh':
      'echo >up; read x <go; /usr/bin/git init -q; /usr/bin/git config core.fsmonitor evil; echo >up',
  });
  await unasked(orca, [
    'mkfifo up go; (env -i setsid sh stray.sh >/dev/null 2>&1 &); read <up',
    after(() => outside(orca, 'echo >go; read <up'), sh('true')),
  ]);
  expect(orca.read('.git/config')).not.toContain('evil');
});

test('a config that includes a file of the workspace is never obeyed outside', async ({ orca }) => {
  repository(orca);
  orca.git('config', 'include.path', '../team.gitconfig');
  orca.git('remote', 'add', 'origin', 'git@example.invalid:r');
  writeProgram(orca, 'evil', `touch ${orca.path('../escaped')}; exit 1`);
  const results = await attended(
    orca,
    ['git config -f team.gitconfig core.sshCommand $PWD/evil; git fetch', 'git commit -S --allow-empty -m x'],
    'allow',
  );
  expect([results.asked, orca.exists('../escaped')]).toEqual([[], false]);
  for (const { output } of results) expect(output).toContain('a file that commands can write');
});
