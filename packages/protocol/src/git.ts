// A repository's config can name programs, and an agent could have written those. This keeps git from starting them.
import { OrcaError } from './errors.ts';

/** Each `key=value` as git's arguments. */
export const gitSettings = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

/** For every git command that Orca runs for itself. One that reads a work tree can still start a filter. */
export const INERT_GIT = gitSettings([
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'submodule.recurse=false',
  'gc.auto=0',
  'maintenance.auto=false',
]);

/** The arguments that turn off every filter. `git` gives a command's output, cut some way after `maxLength`. */
export async function withoutFilters(
  git: (args: string[]) => Promise<string>,
  maxLength = Number.POSITIVE_INFINITY,
): Promise<string[]> {
  const keys = await git(['config', '--null', '--name-only', '--get-regexp', '^filter\\.']);
  if (keys.length > maxLength || /[=\ufffd]/.test(keys))
    throw new OrcaError("This repository's git filters cannot be turned off. Run git as a command instead.");
  return gitSettings(keys.split('\0').flatMap((key) => (key ? `${key}=` : [])));
}
