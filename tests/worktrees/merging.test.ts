// Making, merging and removing worktrees.
import fs from 'node:fs';
import { expect, vi } from 'vitest';
import { test } from '../support/orca.ts';
import { create, NUMBERS, repository, stateOf, worktree } from './helpers.ts';

test('parallel work is merged once, and what cannot be merged changes nothing', async ({ orca }) => {
  repository(orca, { '.gitignore': '*.local\n', 'old/x': 'x', 'b.txt': 'b\n' });
  orca.git('branch', 'release');
  const [one, two, clash] = await Promise.all([
    create(orca, 'one', { 'a.txt': NUMBERS.replace('0', 'one'), 'new é.txt': 'new\n', '.env': 'KEY=1' }),
    create(orca, 'two', { 'a.txt': NUMBERS.replace('19', 'two') }),
    create(orca, 'clash', { 'a.txt': NUMBERS.replace('0', 'clash') }),
  ]);
  fs.rmSync(`${two}/old`, { recursive: true });
  orca.write({ [`${two}/old`]: 'a file now' });
  orca.git('-C', two, 'commit', '-m', 'two', 'a.txt');
  const [diff, listed, twice, badName] = await Promise.all([
    worktree(orca, 'diff', 'one'),
    orca.json(['worktree', 'list']),
    worktree(orca, 'create', 'one'),
    worktree(orca, 'create', '../up'),
  ]);
  expect(diff.stdout).toMatch(/-0\n\+one\n.*b\/new é\.txt/s);
  expect(diff.stdout).not.toContain('KEY');
  expect(listed.find(({ name }) => name === 'two')).toMatchObject({
    unmerged: 1,
    uncommitted: 2,
    target: 'main',
  });
  expect(twice.stderr).toContain('exists already');
  expect(badName.stderr).toContain('cannot name a worktree');

  orca.write({
    'b.txt': 'mine\n',
    'a.txt': 'mine\n',
    'new é.txt': 'mine\n',
    '.git/info/exclude': 'new*\n',
    'old/notes.local': 'mine',
  });
  orca.git('-C', one, 'add', '-f', 'new é.txt');
  let before = stateOf(orca, one);
  const blocked = await worktree(orca, 'merge', 'one');
  expect(blocked).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/a\.txt\n {2}new é\.txt\nCommit, stash/),
  });
  expect(stateOf(orca, one)).toEqual(before);

  expect(await orca.run(['worktree', 'merge', 'two', '--json'])).toMatchObject({
    stdout: expect.stringContaining('"old"'),
  });
  fs.rmSync(orca.path('old/notes.local'));

  orca.git('checkout', 'a.txt');
  orca.git('add', 'b.txt');
  fs.rmSync(orca.path('new é.txt'));
  const merges = await Promise.all(
    ['one', 'two', 'one'].map((name) => orca.json(['worktree', 'merge', name])),
  );
  expect(merges.map(({ status }) => status).sort()).toEqual(['already_merged', 'merged', 'merged']);
  expect(orca.read('a.txt')).toBe(NUMBERS.replace('0', 'one').replace('19', 'two'));
  expect([orca.read('old'), orca.exists('.env')]).toEqual(['a file now', false]);
  expect(orca.git('status', '--porcelain')).toBe('M  b.txt\n');
  const modeOf = (name) => fs.statSync(orca.path(name)).mode;
  expect(['a.txt', '.git/refs/heads/main'].map(modeOf)).toEqual(['b.txt', '.git/HEAD'].map(modeOf));

  before = stateOf(orca, clash);
  expect((await worktree(orca, 'merge', 'clash')).stderr).toMatch(
    /conflicts with main:\n {2}a\.txt\n.*git merge main/,
  );
  expect(stateOf(orca, clash)).toEqual(before);
  await orca.json(['worktree', 'merge', 'clash', '--into', 'release', '-m', 'For the release']);
  expect(orca.git('log', '--format=%s', 'release')).toBe('For the release\nfirst\n');
  expect(stateOf(orca).slice(1)).toEqual(before.slice(1, 3));

  orca.git('-C', clash, 'commit', '--allow-empty', '-m', 'more');
  await create(orca, 'child', {}, '--base', 'orca/clash/work');
  const removals = await Promise.all(['one', 'two', 'clash'].map((name) => worktree(orca, 'rm', name)));
  expect(removals.map(({ stderr }) => stderr)).toEqual([
    expect.stringContaining('uncommitted changes (.env)'),
    '',
    expect.stringContaining('1 unmerged commit'),
  ]);
  fs.rmSync(clash, { recursive: true });
  expect((await worktree(orca, 'rm', 'clash')).stderr).toContain('1 unmerged commit');
  await Promise.all(['one', 'clash', 'child'].map((name) => orca.json(['worktree', 'rm', name, '--force'])));
  expect(orca.git('branch', '--format=%(refname:short)')).toBe('main\nrelease\n');
  expect([one, two, orca.path('.git/worktrees/one')].filter(fs.existsSync)).toEqual([]);
});

test('after a new clone, the old worktrees say so and hide no new one', async ({ orca }) => {
  repository(orca);
  const [old, gone] = await Promise.all([create(orca, 'old', { work: 'mine' }), create(orca, 'gone')]);
  for (const folder of [gone, orca.path('.git')]) fs.rmSync(folder, { recursive: true });
  repository(orca, { 'b.txt': 'b\n' });
  orca.git('branch', 'orca');
  expect((await worktree(orca, 'create', 'new')).stderr).toContain('git branch -m orca');
  orca.git('branch', '-m', 'orca', 'other');
  await create(orca, 'new', { work: '' });

  const advice = expect.stringMatching(/no longer knows worktree old.*orca worktree rm old --force/);
  const [list, ...refused] = await Promise.all([
    worktree(orca, 'list'),
    ...['diff', 'merge', 'rm'].map((verb) => worktree(orca, verb, 'old')),
    orca.run(['exec', '--worktree', 'old', 'go']),
  ]);
  expect(list).toMatchObject({ code: 0, stderr: advice });
  for (const row of [/old .*unreadable/, /gone .*folder gone/, /new .*1 uncommitted file/])
    expect(list.stdout).toMatch(row);
  for (const run of refused) expect(run).toMatchObject({ code: 1, stderr: advice });
  expect(orca.read(`${old}/work`)).toBe('mine');
  await Promise.all([orca.json(['worktree', 'rm', 'old', '--force']), orca.json(['worktree', 'rm', 'gone'])]);
  expect(await orca.json(['worktree', 'list'])).toMatchObject([{ name: 'new' }]);
});

test('filters and drivers run only in the sandbox, and hooks never', async ({ orca }) => {
  const escaped = `${orca.userHome}/escaped`;
  const script = `#!/bin/sh\ntouch ${escaped} 2>/dev/null\n`;
  repository(orca, {
    '.gitattributes': '*.up filter=up diff=up\n*.both merge=both\n',
    'x.both': 'base\n',
    'tool.sh': `${script}case $1 in clean) tr a-z A-Z;; merge) cat "$3" >> "$2";; *) cat;; esac\n`,
  });
  const path = await create(orca, 'w', {
    'x.up': 'quiet\n',
    'x.both': 'theirs\n',
    '.git': 'gitdir: /nowhere',
  });
  orca.write({ 'x.both': 'ours\n' });
  orca.git('commit', '-am', 'ours');
  for (const hook of ['post-checkout', 'post-index-change', 'reference-transaction', 'post-merge', 'monitor'])
    fs.writeFileSync(orca.path(`.git/hooks/${hook}`), script, { mode: 0o755 });
  orca.git('config', 'filter.up.clean', 'sh tool.sh clean');
  orca.git('config', 'filter.up.smudge', 'sh tool.sh');
  orca.git('config', 'diff.up.textconv', 'sh tool.sh');
  orca.git('config', 'merge.both.driver', 'sh tool.sh merge %A %B');
  orca.git('config', 'core.fsmonitor', orca.path('.git/hooks/monitor'));

  expect((await orca.json(['worktree', 'diff', 'w'])).patch).toContain('+QUIET');
  await orca.json(['worktree', 'merge', 'w']);
  expect([orca.read('x.up'), orca.read('x.both')]).toEqual(['QUIET\n', 'ours\ntheirs\n']);
  await Promise.all([orca.json(['worktree', 'rm', 'w']), create(orca, 'next')]);
  expect([escaped, path].filter(fs.existsSync)).toEqual([]);
});

test('a failure or a crash in the middle of a merge or a checkout blocks no later try', async ({ orca }) => {
  repository(orca, { '.gitattributes': '*.slow filter=slow\n' });
  const hold = orca.path('.git/hold');
  orca.git('config', 'filter.slow.smudge', `test %f = z.slow && test -e ${hold} && . ${hold}; cat`);
  const path = await create(orca, 'w', { 'a.txt': 'changed\n', 'b.slow': 'new\n', 'z.slow': 'last\n' });
  async function crash(args, firstFile) {
    orca.write({ [hold]: 'sleep 600' });
    const run = worktree(orca, ...args);
    await vi.waitFor(() => expect(orca.read(firstFile)).toBe('new\n'), { timeout: 20_000 });
    await orca.killDaemon();
    expect((await run).code).toBe(1);
    fs.rmSync(hold);
  }

  orca.git('config', 'filter.slow.clean', 'cat');
  orca.git('config', 'filter.slow.required', 'true');
  orca.write({ [hold]: 'exit 1' });
  expect((await worktree(orca, 'merge', 'w')).stderr).toContain('z.slow: smudge filter slow failed');
  expect([orca.read('a.txt'), orca.git('status', '--porcelain')]).toEqual([NUMBERS, '']);

  await crash(['merge', 'w'], 'b.slow');
  expect(await orca.json(['worktree', 'merge', 'w'])).toMatchObject({ status: 'merged' });
  expect([orca.read('z.slow'), orca.git('status', '--porcelain')]).toEqual(['last\n', '']);
  expect(orca.git('log', '--format=%s')).toBe('Work in w\nfirst\n');

  await crash(['create', 'v'], `${path}/../v/b.slow`);
  expect(orca.read(`${await create(orca, 'v')}/z.slow`)).toBe('last\n');
  expect(orca.git('worktree', 'list').trim().split('\n')).toHaveLength(3);
});
