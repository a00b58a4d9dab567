import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { uncommittedChanges } from './git-diff.ts';

test('showing what is uncommitted starts no hook or filter, which an agent could have written', async () => {
  const cwd = fs.mkdtempSync(`${tmpdir()}/orca-diff-`);
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }));
  const env = { PATH: process.env.PATH, HOME: cwd };
  const git = (...args: string[]) => execFileSync('git', args, { cwd, env, stdio: 'ignore' });
  for (const name of ['changed', 'touched']) fs.writeFileSync(`${cwd}/${name}`, 'old\n');
  git('init');
  git('add', '.');
  git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-m', 'start');
  git('config', 'core.hooksPath', cwd);
  git('config', 'filter.own.clean', './clean');
  git('config', 'filter.own.required', 'true');
  fs.writeFileSync(`${cwd}/.gitattributes`, 'changed filter=own\n');
  for (const name of ['post-index-change', 'clean'])
    fs.writeFileSync(`${cwd}/${name}`, `#!/bin/sh\ntouch ran-${name}; cat\n`, { mode: 0o755 });
  fs.writeFileSync(`${cwd}/changed`, 'new\n');
  // Not to be taken for the revision.
  fs.writeFileSync(`${cwd}/HEAD`, '');
  // This has git write its index.
  fs.utimesSync(`${cwd}/touched`, 1000, 1000);

  expect((await uncommittedChanges(cwd))?.join('\n')).toMatch(/-old.*\+new/s);
  expect(fs.readdirSync(cwd).filter((name) => name.startsWith('ran-'))).toEqual([]);
});
