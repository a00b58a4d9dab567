import { OrcaError } from '@orca/protocol/errors';
import { gitSettings, INERT_GIT, withoutFilters } from '@orca/protocol/git';
import type { Listing, Requests } from '../../wire.ts';
import type { Call } from '../call.ts';
import { runHelper, TIME_LIMIT_SECONDS } from '../run-helper.ts';

const MAX_LENGTH = 20_000;
const PLAIN_OUTPUT = gitSettings(['color.status=false', 'core.quotePath=false', 'status.relativePaths=true']);

export async function gitStatus({ cwd }: Requests['gitStatus'], { host, signal }: Call): Promise<Listing> {
  // A partial clone would otherwise fetch what it lacks, through a helper that its config names.
  const env = { ...host.env, GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };
  const git = async (args: string[]) => {
    let text = '';
    const onText = (more: string) => {
      text += more;
      return text.length <= MAX_LENGTH;
    };
    const exit = await runHelper(host.program('git'), args, { cwd, env, signal, onText });
    if (exit.timedOut) throw new OrcaError(`git did not finish in ${TIME_LIMIT_SECONDS} s.`);
    if ((exit.code ?? 0) > 1) throw new OrcaError(`git failed: ${exit.stderr.trim()}`);
    return text;
  };

  const settings = [...INERT_GIT, ...(await withoutFilters(git, MAX_LENGTH)), ...PLAIN_OUTPUT];
  // Looking inside a submodule would run git under that repository's own config.
  const status = await git([...settings, 'status', '--short', '--branch', '--ignore-submodules=dirty']);

  if (status.length > MAX_LENGTH) {
    const kept = status.slice(0, status.lastIndexOf('\n', MAX_LENGTH) + 1);
    return {
      text: `${kept}[Cut: more files have changed. Run git status on a folder with bash.]`,
      truncated: true,
    };
  }
  const text = status.trimEnd();
  return { text: text.includes('\n') ? text : `${text}\n(no changes)`, truncated: false };
}
