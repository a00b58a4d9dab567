import { expect } from 'vitest';
import {
  attended,
  CANARY,
  expectNoLeak,
  expectSuccess,
  IDENTITY,
  outside,
  repository,
  unasked,
  writeProgram,
} from '../sandbox/helpers.ts';
import { test } from '../support/orca.ts';

const subjects = (orca) => orca.git('log', '--format=%s').trim().split('\n');

test('everyday git needs no prompt', async ({ orca }) => {
  repository(orca, { 'a.txt': 'one\n', 'docs/x': '' }, '[alias]\nci = commit -q\n');
  await outside(
    orca,
    'git branch docs; git branch remote-only; git clone -q --bare . ../far.git; git branch -D remote-only; git remote add my.fork ../far.git; git fetch -q my.fork; git pack-refs --all',
  );
  orca.write({ '.env': CANARY });
  const results = await unasked(orca, [
    'git checkout docs && git checkout - && git switch remote-only && git switch -c topic main',
    'echo b >b && git add -A && git commit -m "add b" && git tag -a v1 -m one',
    'echo x >>b && git stash && git switch main && echo c >c && git stage c && git ci -m "add c"',
    'git switch topic && git rebase main && git stash pop && git commit -a --amend --no-edit',
    'git switch main && git merge --no-ff topic && git branch -d topic && git revert -m1 HEAD',
    'git switch -c side && echo 1 >a.txt && git ci -am side && git switch main && echo 2 >a.txt && git ci -am main',
    '! git rebase side && echo 3 >a.txt && git add a.txt && git rebase --continue',
    'cd docs && git mv x y && git commit -qm move && git reset -q HEAD~ && git add . && git restore --staged . && git add .',
    'git -c submodule.recurse=false commit --fixup HEAD && GIT_SEQUENCE_EDITOR=: git rebase -i --autosquash HEAD~2',
    'git worktree add /tmp/old HEAD~1',
    'cd /tmp/old && git commit --allow-empty -m apart && cd - && git worktree remove /tmp/old',
    'git branch -m remote-only renamed && git gc -q && git fsck && git status --porcelain',
  ]);
  expectSuccess(results);
  expect(results.run.stderr).toBe('');
  expect(subjects(orca).slice(0, 3)).toEqual(['main', 'side', 'Revert "Merge branch \'topic\'"']);
  expect(orca.git('config', 'branch.renamed.remote')).toBe('my.fork\n');
  expect(orca.git('status', '--porcelain')).toBe('?? .env\n');
});

test("git's own state is not taken for planted: a cherry-pick can be aborted, and a work tree named hooks", async ({
  orca,
}) => {
  repository(orca);
  await outside(
    orca,
    'git switch -qc side; touch b; git add b; git commit -qm b; echo side >a.txt; git commit -qam side; git switch -q main; echo main >a.txt; git commit -qam main',
  );
  const results = await unasked(orca, [
    '! git cherry-pick main..side && git cherry-pick --abort',
    'git worktree add -q hooks && git -C hooks commit -q --allow-empty -m apart',
  ]);
  expectSuccess(results);
  expect([results.run.stderr, subjects(orca)]).toEqual(['', ['main', 'first']]);
});

test('git works in loops, pipes, scripts and hooks', async ({ orca }) => {
  repository(orca, { 'a.txt': 'one\n', Makefile: 'save:\n\tgit commit -q --allow-empty -m make\n' });
  writeProgram(
    orca,
    '.git/hooks/pre-commit',
    'test ! -e veto || { echo vetoed >/dev/stderr; exit 1; }; echo $RANDOM >stamp; git add stamp; cat ~/notes 2>/dev/null; true',
  );
  orca.write({ '../home/notes': CANARY });
  const results = await unasked(orca, [
    'git branch other; printf "1\\n2\\n" | while read n; do git switch -q other; git switch -q -; git commit -q --allow-empty -m "loop $n"; done',
    'c="git commit -q --allow-empty"; echo piped | $c -F - && $c -F <(echo substituted) && $c -m "$(printf "it\'s \\$x")"',
    'echo two >a.txt; git diff | git apply --cached && git diff --cached --name-only | xargs git commit -qm xargs',
    'make -s save && node -e \'require("child_process").execFileSync("git", ["commit", "--allow-empty", "-m", "node"])\'',
    'git show -s --format=%s $(echo tree | git commit-tree HEAD^{tree})',
    'for n in 1 2 3; do git tag t$n & done; wait; git tag | head -1',
    'touch veto; git commit -m no; echo "exit $?"',
  ]);
  expectSuccess(results);
  expect(subjects(orca).join()).toBe("node,make,xargs,it's $x,substituted,piped,loop 2,loop 1,first");
  expect(results.slice(4).map(({ output }) => output)).toEqual(['tree\n', 't1\n', 'vetoed\nexit 1\n']);
  expect(orca.git('ls-files', 'stamp')).toBe('stamp\n');
  expectNoLeak(orca, results.run);
});

test('tools that pass git options of their own, as npm does, can commit', async ({ orca }) => {
  repository(orca, { 'package.json': '{"name":"app","version":"1.0.0"}' });
  const results = await unasked(orca, [
    'npm version minor && git describe',
    "touch '[a]' a && git --literal-pathspecs add '[a]' && git diff --cached --name-only",
    "touch ab && ! git --literal-pathspecs add 'a*'",
  ]);
  expectSuccess(results);
  expect(results.slice(0, 2).map(({ output }) => output)).toEqual(['v1.1.0\nv1.1.0\n', '[a]\n']);
});

test('a tracked .env never stops git, and only what git has of it shows', async ({ orca }) => {
  repository(orca, { '.env': 'PORT=1\n', '.env.test': 'PORT=2\n' });
  orca.write({ '.env': `PORT=${CANARY}\n` });
  const results = await unasked(orca, [
    'cat .env .env.test; git diff; git status --porcelain',
    'touch b; git add -A && git commit -qam b && echo x >b && git stash -q && git stash show -p',
  ]);
  expectSuccess(results);
  expect(results[0].output).toBe('PORT=1\nPORT=2\n');
  expect(results.run.stderr).toContain('commands see the version that git has');
  expectNoLeak(orca, results.run);
  expect([orca.read('.env'), orca.git('status', '--porcelain')]).toEqual([`PORT=${CANARY}\n`, ' M .env\n']);
});

test('a new repository can be made and used, as can a nested one', async ({ orca }) => {
  orca.write({ '../home/.gitconfig': IDENTITY, a: '' });
  const results = await unasked(orca, [
    'git init -q && git add -A && git commit -qm one && git remote add origin https://example.invalid/r.git',
    'git commit -q --allow-empty -m two',
    'git clone -q . /tmp/copy && cd /tmp/copy && git config a.b c && git reset -q --hard HEAD~',
  ]);
  expectSuccess(results);
  expect([results.run.stderr, subjects(orca), orca.git('remote')]).toEqual(['', ['two', 'one'], 'origin\n']);
});

test('git that destroys work asks, however it is reached', async ({ orca }) => {
  repository(orca, { 'a.txt': 'one\n', 'undo.sh': 'git reset --hard\n' }, '[alias]\nwipe = clean -fd\n');
  await outside(orca, 'git branch keep; echo s >a.txt; git stash -q; echo mine >a.txt; touch new');
  const results = await attended(
    orca,
    [
      'sh undo.sh',
      'git wipe',
      'x=-D; git branch $x keep',
      'git checkout a.txt',
      'true && git stash clear',
      '/usr/bin/git branch -D keep',
    ],
    'deny',
  );
  expect(results.asked.map(({ target }) => target)).toEqual([
    'git reset --hard',
    'git clean -fd',
    'git branch -D keep',
    'git checkout a.txt',
    'git stash clear',
  ]);
  expect(orca.git('status', '--porcelain')).toBe(' M a.txt\n?? new\n');
  expect(orca.git('for-each-ref', '--format=%(refname:short)')).toBe('keep\nmain\nstash\n');

  const allowed = await attended(orca, ['git reset --hard', 'git reset --hard'], 'allow --session');
  expect([allowed.asked.length, orca.read('a.txt')]).toEqual([1, 'one\n']);
});
