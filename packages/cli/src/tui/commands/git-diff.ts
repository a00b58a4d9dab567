// `/diff git`.
import { gitSettings, INERT_GIT, withoutFilters } from '@orca/protocol/git';
import { capture } from '../programs.ts';
import { bold, plainLines } from '../style.ts';
import { colouredDiff } from '../transcript/blocks.ts';

/** Undefined outside a repository. It runs outside the sandbox, so it starts no hook or filter. */
export async function uncommittedChanges(cwd: string): Promise<string[] | undefined> {
  const settings = [...INERT_GIT, ...gitSettings(['core.quotePath=false', 'safe.bareRepository=explicit'])];
  const git = (...args: string[]) => capture('git', [...settings, '--no-optional-locks', ...args], { cwd });
  const untracked = await git('ls-files', '--others', '--exclude-standard');
  if (untracked.code !== 0) return undefined;
  const base = (await git('rev-parse', '--verify', 'HEAD')).code === 0 ? 'HEAD' : '--cached';
  const noFilters = await withoutFilters(async (args) => (await git(...args)).stdout.toString());
  const diff = (
    await git(
      ...noFilters,
      'diff',
      base,
      '--no-color',
      '--no-ext-diff',
      '--no-textconv',
      '--ignore-submodules=dirty',
      '--submodule=short',
      '--',
    )
  ).stdout.toString();
  const names = untracked.stdout.toString().trim();
  return [
    ...(diff ? colouredDiff(diff) : []),
    ...(names ? ['', bold('New files'), ...plainLines(names).map((name) => `  ${name}`)] : []),
  ];
}
