// A git command that writes: it runs in a sandbox of its own, where `.git` is open, and is checked afterwards.

import { resolve } from 'node:path';
import { gitSettings } from '@orca/protocol/git';
import { shellWord } from '@orca/protocol/text';
import { isInside } from '../../config/files.ts';
import { readSmallFile } from '../git/layout.ts';
import { ownBranchHint } from '../git/own-branch.ts';
import { removePlanted, snapshot } from '../git/planted.ts';
import { EDITOR_VARIABLES, type GitCommand, riskOf, writesConfig, writesRepository } from '../git/risks.ts';
import { configHoldsLogin } from '../git/settings.ts';
import { withStandIns } from '../git/stand-ins.ts';
import { accessTo } from '../policy.ts';
import type { Need } from '../spec.ts';
import type { Repository } from '../view/guards.ts';
import { inspect } from '../view/reveal.ts';
import { type Errand, type Exit, runConfined, say, withPermit } from './errand.ts';
import { planRemote } from './git-remote.ts';
import type { Signer } from './sign.ts';

const PASSED_ON =
  /^(GIT_(AUTHOR|COMMITTER)_\w+|GIT_(INDEX_FILE|MERGE_AUTOEDIT|NO_REPLACE_OBJECTS|LITERAL_PATHSPECS)|HUSKY|LEFTHOOK|SKIP|TZ|ORCA_TASK_ID)$/;

/** Housekeeping would be cut short when the sandbox ends. */
const SETTINGS = { 'gc.auto': '0', 'maintenance.auto': 'false', 'core.fsmonitor': '' };

const MOVES_REFS = /^(branch|checkout|switch|tag|update-ref|worktree|notes)$/;

export interface GitServices {
  signer: Signer;
  /** Runs `work` when no other session's git is at work in a git folder. */
  exclusively<T>(commonDir: string, work: () => Promise<T>): Promise<T>;
  /** A new folder for what a check takes out. */
  quarantine(): string;
}

export async function runGit(errand: Errand, services: GitServices): Promise<Exit> {
  const { request, view } = errand;
  const [name = '', ...args] = request.args;
  const { gitDir = '', settings, cwd } = request;
  const candidates = errand.repositories.filter(({ commonDir }) => isInside(commonDir, gitDir));
  const repository = candidates.find((it) => it.gitDir === gitDir) ?? candidates[0];
  if (!repository || !writesRepository(name) || view.spec.readOnly) return 'direct';

  const { ownBranch } = repository;
  // Taking from the stash would change the files before git found it read-only.
  if (ownBranch && name === 'stash' && !/^(list|show|create)$/.test(args[0] ?? ''))
    throw new Error(ownBranchHint(ownBranch));

  const passed = Object.entries(request.env).filter(
    ([key]) => PASSED_ON.test(key) || EDITOR_VARIABLES.includes(key),
  );
  const command: GitCommand = { settings, name, args, env: Object.fromEntries(passed) };
  const risk = riskOf(command, (operand) => isPath(operand, cwd, repository));
  const text = ['git', ...argumentsOf(command)].map(shellWord).join(' ');
  const locked = <T>(work: () => Promise<T>) => services.exclusively(repository.commonDir, work);
  const plan = () => planRemote(errand, command, repository);
  const remote = gitDir === repository.gitDir && settings.length === 0 ? await locked(plan) : undefined;
  const uses = remote?.uses ?? [];
  const needs: Need[] = [
    { kind: 'git', command: text, risk },
    ...uses.map((use) => ({ kind: 'credentials' as const, use })),
  ];

  return withPermit(errand, needs, text, () =>
    locked(async () => {
      if (!remote) return runOpened(errand, command, repository, services);
      // An approval covers only the remotes that were shown.
      if (String((await plan())?.uses) !== String(uses))
        throw new Error('The remote has changed. Run the command again.');
      const code = await remote.run();
      return code === 0 && remote.andThen
        ? runOpened(errand, { ...command, ...(await remote.andThen()) }, repository, services)
        : code;
    }),
  );
}

const argumentsOf = ({ settings, name, args }: GitCommand): string[] => [
  ...gitSettings(settings),
  name,
  ...args,
];

/** git takes a word for a branch if there is one of that name. */
const isPath = (operand: string, cwd: string, { commonDir }: Repository): boolean =>
  /[*?[]|^:/.test(operand) ||
  (!!inspect(resolve(cwd, operand)) &&
    !inspect(`${commonDir}/refs/heads/${operand}`)?.isFile() &&
    !readSmallFile(`${commonDir}/packed-refs`).includes(` refs/heads/${operand}\n`));

async function runOpened(errand: Errand, command: GitCommand, repository: Repository, services: GitServices) {
  const { view, host } = errand;
  const { commonDir: root } = repository;
  const policy = await errand.policy({ repository, withConfig: writesConfig(command.name) });
  const isOpen = (path: string) => accessTo(path, policy.mounts) === 'write';
  const [before, signing] = await Promise.all([
    snapshot(root, isOpen),
    services.signer.prepare(errand, repository),
  ]);
  const settings = Object.entries({
    ...SETTINGS,
    ...signing.settings,
    // Such a config is covered, and git would give up when it cannot write it.
    ...((configHoldsLogin(root) || repository.ownBranch) && { 'branch.autoSetupMerge': 'false' }),
  });
  const env = {
    ...view.env,
    GIT_EDITOR: 'true',
    GIT_PAGER: 'cat',
    GIT_TERMINAL_PROMPT: '0',
    ...command.env,
    ...signing.env,
    GIT_CONFIG_COUNT: String(settings.length),
    ...Object.fromEntries(
      settings.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
  };
  const code = await withStandIns(view, repository.root, policy, (shown) =>
    runConfined(errand, shown, [view.git.program, ...argumentsOf(command)], env),
  ).finally(signing.end);

  if (code !== 0 && repository.ownBranch && MOVES_REFS.test(command.name))
    say(errand, ownBranchHint(repository.ownBranch));

  const quarantine = services.quarantine();
  const undone = await removePlanted({ root, before, isOpen, git: view.git, quarantine });
  if (undone.length === 0) return code;
  const message = plantedMessage(root, undone, quarantine);
  host.tell(message);
  say(errand, message);
  return code || 1;
}

export const plantedMessage = (root: string, names: string[], quarantine: string): string =>
  `A command changed files in ${root} that decide what git runs (${names.slice(0, 5).join(', ')}). Orca undid that, and kept the changes in ${quarantine}.`;
