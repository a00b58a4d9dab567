import { basename, dirname, resolve } from 'node:path';
import { canonicalPath, isInside } from '../../config/files.ts';
import { readTextFile } from '../../config/text-file.ts';
import { inspect } from '../view/reveal.ts';

export interface GitLayout {
  /** The work tree's own git folder. */
  gitDir: string;
  /** The one with the objects, hooks and config. It differs in a linked work tree. */
  commonDir: string;
}

export function readSmallFile(path: string): string {
  try {
    // To git, a lone CR ends no line, and Orca must read what git would.
    return readTextFile(path, { maxBytes: 1024 * 1024, keepsLoneCr: true }) ?? '';
  } catch {
    return '';
  }
}

/** A `.git` file counts only if the folder that it names points back, since a command could have written it. */
export function gitLayout(root: string, writable: string[]): GitLayout | undefined {
  const dotGit = `${root}/.git`;
  const stats = inspect(dotGit);
  if (stats?.isDirectory()) return { gitDir: dotGit, commonDir: dotGit };
  const named = stats?.isFile() && /^gitdir: (.+)/.exec(readSmallFile(dotGit))?.[1];
  if (!named) return undefined;
  const gitDir = canonicalPath(resolve(root, named));
  const leadsTo = (path: string | undefined, wanted: string) =>
    !!path && canonicalPath(resolve(gitDir, path.trim())) === wanted;
  if (writable.some((folder) => isInside(folder, gitDir) && !isInside(`${folder}/.git`, gitDir)))
    return undefined;
  if (basename(dirname(gitDir)) === 'worktrees' && leadsTo(readSmallFile(`${gitDir}/gitdir`), dotGit)) {
    return { gitDir, commonDir: dirname(dirname(gitDir)) };
  }
  const isSubmodule = leadsTo(/^\s*worktree = (.+)/m.exec(readSmallFile(`${gitDir}/config`))?.[1], root);
  return isSubmodule ? { gitDir, commonDir: gitDir } : undefined;
}
