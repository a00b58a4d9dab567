// push and fetch need the user's logins, so plain forms of them run outside the sandbox. Any other form runs
// inside, without logins. What the agent could have written, such as a pre-push hook, stays inside either way.

import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { unescape as decode } from 'node:querystring';
import { shellWord } from '@orca/protocol/text';
import { canonicalPath } from '../../config/files.ts';
import { HostGit } from '../git/host-git.ts';
import type { GitCommand } from '../git/risks.ts';
import { configHoldsLogin, withoutLogins } from '../git/settings.ts';
import { isPlantable } from '../host-programs.ts';
import type { Repository } from '../view/guards.ts';
import { inspect } from '../view/reveal.ts';
import { type Errand, relayCommand, relayJob, say, UNTRUSTED_CONFIG } from './errand.ts';
import { finishPull } from './git-pull.ts';

const COMMON = '-[qv]|--(quiet|verbose|tags|dry-run|progress|prune|all|force|atomic)';
const PLAIN_OPTIONS = new Map(
  Object.entries({
    push: `${COMMON}|-[ufdnqv]+|--(set-upstream|follow-tags|delete|no-verify|porcelain|mirror|force-if-includes|force-with-lease(=.*)?|push-option=.*)`,
    fetch: `${COMMON}|-[ptfqv]+|--(no-tags|unshallow|(depth|deepen)=\\d+)`,
    pull: '-[qvr]|--(quiet|verbose|(no-)?(ff|edit|rebase|autostash|commit|stat)|ff-only|rebase=(true|false|merges))',
    'ls-remote': '-[htq]|--(heads|branches|tags|refs|symref|exit-code|quiet)',
  }).map(([name, options]) => [name, new RegExp(`^(${options})$`)]),
);

interface RemotePlan {
  /** What the logins would be used for. */
  uses: string[];
  run(): Promise<number>;
  /** For a pull: the command that finishes it from what was fetched. */
  andThen?(): Promise<Pick<GitCommand, 'name' | 'args'>>;
}

export async function planRemote(
  errand: Errand,
  { name, args }: GitCommand,
  repository: Repository,
): Promise<RemotePlan | undefined> {
  const plain = PLAIN_OPTIONS.get(name);
  const options = args.filter((word) => word.startsWith('-'));
  if (!plain || !options.every((option) => plain.test(option))) return undefined;
  // Outside, nothing would keep such a fetch to the worktree's own branch.
  if (repository.ownBranch && name !== 'push' && args.some((word) => /:(?!refs\/remotes\/)/.test(word)))
    return undefined;
  const { view, signal, onOutput } = errand;
  const git = new HostGit(view.host, repository.root);
  const [entries, branch] = await Promise.all([
    git.trustedConfig(repository.commonDir),
    git.ask('symbolic-ref', '--quiet', '--short', 'HEAD'),
  ]);
  if (!entries) return void say(errand, UNTRUSTED_CONFIG);
  const config = new Map(entries);
  const pushTo =
    name === 'push' && (config.get(`branch.${branch}.pushremote`) ?? config.get('remote.pushdefault'));
  const [remote = pushTo || (config.get(`branch.${branch}.remote`) ?? 'origin'), ...refs] = args.filter(
    (word) => !word.startsWith('-'),
  );
  const configured = [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const fetchesAll = name === 'fetch' && options.includes('--all');
  const remotes = fetchesAll ? configured : [remote];
  if (
    remotes.length === 0 ||
    !remotes.every((it) => configured.includes(it)) ||
    (name === 'pull' && refs.length > 1)
  )
    return undefined;

  const lookUp = (it: string) =>
    git.ask('remote', 'get-url', '--all', ...(name === 'push' ? ['--push'] : []), '--', it);
  const urls = (await Promise.all(remotes.map(lookUp))).flatMap((lines) => lines.split('\n'));
  if (urls.some((url) => isAgentsOwn(url, repository.root, view.host.writable))) return undefined;

  const verb = name === 'pull' ? 'fetch' : name;
  const uses = urls.map((url) => `git ${verb === 'push' ? verb : 'fetch'} ${withoutLogins(url)}`);
  const fixed = verb === 'ls-remote' ? [] : ['--no-recurse-submodules'];
  const command = [
    verb,
    ...(name === 'pull' ? [] : options),
    ...fixed,
    ...(fetchesAll ? [] : [remote]),
    ...refs,
  ];
  const run = async (settings: string[] = [], env = {}) =>
    (await git.run([...settings, ...command], { signal, onOutput, env: { ...git.env, ...env } })).code;
  const push = (settings?: string[]) => keepingConfigCovered(errand, repository, (env) => run(settings, env));
  if (name === 'push') return { uses, run: () => withConfinedHook(errand, git, repository, push) };
  if (name !== 'pull') return { uses, run };
  const merged = (refs[0] ?? config.get(`branch.${branch}.merge`))?.replace(/^refs\/heads\//, '');
  const pull = {
    options,
    config,
    branch,
    tracking: `refs/remotes/${remote}/${merged}`,
    gitDir: repository.gitDir,
  };
  return merged ? { uses, run, andThen: () => finishPull(git, pull) } : undefined;
}

/**
 * `push -u` replaces the config, which would shake off the mount that keeps a login in it from the running command.
 * So git gets a copy, among links to the rest of its folder, and the real file is then written in place.
 */
async function keepingConfigCovered(
  { view }: Errand,
  { commonDir }: Repository,
  push: (env?: object) => Promise<number>,
): Promise<number> {
  if (!configHoldsLogin(commonDir)) return push();
  const folder = mkdtempSync(`${view.scratch.root}/git-`);
  try {
    const before = readFileSync(`${commonDir}/config`);
    writeFileSync(`${folder}/config`, before);
    for (const name of readdirSync(commonDir))
      if (name !== 'config') symlinkSync(`${commonDir}/${name}`, `${folder}/${name}`);
    const code = await push({ GIT_COMMON_DIR: folder });
    const after = readFileSync(`${folder}/config`);
    if (!after.equals(before)) writeFileSync(`${commonDir}/config`, after);
    return code;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A repository that the agent can write has hooks and config of its making. */
function isAgentsOwn(url: string, root: string, writable: string[]): boolean {
  if (/^(?!file:)[^/]+:(?!:)/.test(url)) return false;
  if (/^(~|$)|::/.test(url)) return true;
  const path = resolve(root, url.startsWith('file:') ? decode(url.replace(/^file:\/\/[^/]*/, '')) : url);
  // git tries the name with this ending too.
  return [path, `${path}.git`].some((folder) => isPlantable(folder, writable));
}

async function withConfinedHook(
  errand: Errand,
  git: HostGit,
  { root }: Repository,
  push: (settings?: string[]) => Promise<number>,
) {
  const { view } = errand;
  const hook = resolve(root, await git.ask('rev-parse', '--git-path', 'hooks/pre-push'));
  if (!(Number(inspect(canonicalPath(hook))?.mode) & 0o100)) return push();
  const folder = mkdtempSync(`${view.scratch.root}/hooks-`);
  try {
    const job = relayJob(view, { argv: [hook], cwd: root, env: view.env, endsWithChannel: false });
    const relay = relayCommand(view, await errand.policy())
      .map(shellWord)
      .join(' ');
    writeFileSync(`${folder}/job`, job);
    // The second argument is the remote's URL, which may hold a login.
    const script = `#!/bin/bash\nexec env -i ${relay} "$1" "\${2/:\\/\\/*@/://}" 3< <(cat ${shellWord(`${folder}/job`)})\n`;
    writeFileSync(`${folder}/pre-push`, script, { mode: 0o700 });
    return await push(['-c', `core.hooksPath=${folder}`]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
