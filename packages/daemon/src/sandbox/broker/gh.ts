// GitHub's CLI runs in a sandbox of its own that holds the token, so a file that it is told to send is one that
// the command could have read anyway.

import { dirname } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import { shellWord } from '@orca/protocol/text';
import { proxyEnvironment } from '../environment.ts';
import { HostGit } from '../git/host-git.ts';
import { findProgram, hostEnvironment, runOnHost } from '../host-programs.ts';
import type { SandboxHost } from '../spec.ts';
import { type Errand, type Exit, runConfined, withPermit } from './errand.ts';

/** The rest can print the token, or run a program that would inherit it. */
const COMMANDS = /^((pr|issue|run|workflow|release|label|search) [a-z-]+|repo (view|list)|api|status)$/;
const RUNS_GIT = /^(pr (checkout|co)|issue develop)$/;

/** Where GitHub sends gh for downloads. */
const STORAGE = /\.(githubusercontent\.com|blob\.core\.windows\.net)$/;

/** The config of a nested repository could have `git status` run a program beside the token. */
const gitForGh = (git: string): string => `#!/bin/sh
unset GH_TOKEN GH_ENTERPRISE_TOKEN
case "$1:$3" in status:* | -[cC]:status) set -- "$@" --ignore-submodules=all ;; esac
exec ${shellWord(git)} -c core.fsmonitor= "$@"
`;

export async function runGh(errand: Errand): Promise<Exit> {
  const { request, view, host, proxy } = errand;
  const { args } = request;
  const name = ['api', 'status'].includes(args[0] ?? '') ? String(args[0]) : args.slice(0, 2).join(' ');
  const program = findProgram('gh', view.host);
  if (name === 'auth status')
    throw new OrcaError(
      'The login stays outside the sandbox. Run the gh command that you need, and the user is asked.',
    );
  if (
    !program ||
    !COMMANDS.test(name) ||
    RUNS_GIT.test(name) ||
    args.includes('--help') ||
    view.spec.readOnly
  )
    return 'direct';
  const filters = args.filter(
    (word, index) => /^(-\w*q|--jq)/.test(word) || /^(-\w*q|--jq)$/.test(args[index - 1] ?? ''),
  );
  if (filters.some((filter) => /env/i.test(filter)))
    throw new OrcaError('Pipe the output to jq: this filter could read the token.');

  const text = ['gh', ...args].map(shellWord).join(' ');
  return withPermit(errand, [{ kind: 'credentials', use: `gh ${name}` }], text, async () => {
    const server = view.spec.env.GH_HOST ?? 'github.com';
    const login = await runOnHost([program, 'auth', 'token', '--hostname', server], {
      env: hostEnvironment(view.host),
    });
    const token = login.stdout.toString().trim();
    if (login.code !== 0 || !token)
      throw new OrcaError(`gh has no login for ${server}. The user must run \`gh auth login\`.`);
    host.onSecret('GH_TOKEN', token);

    const [, serverName = '', port = '443'] = /^(.*?)(?::(\d+))?$/.exec(server.toLowerCase()) ?? [];
    const isServer = (target: { host: string; port: number }) =>
      target.port === Number(port) && ['', 'api.', 'uploads.'].some((it) => it + serverName === target.host);
    const isPublic = server === 'github.com';
    const judge: SandboxHost['authorize'] = async (needs, target, signal) => {
      const [need] = needs;
      // gh would send the token to any host that its arguments name.
      if (need?.kind === 'network' && (isServer(need) || (isPublic && STORAGE.test(need.host))))
        return host.authorize([{ ...need, isImplied: isServer(need) }], target, signal);
      const denial = `gh has the login for ${server}, so it may not connect to ${target}.`;
      host.tell(denial);
      return { denial, record() {} };
    };
    const repository = errand.repositories.find(({ root }) => root === view.spec.workspace);
    const isTrusted =
      repository && (await new HostGit(view.host, repository.root).trustedConfig(repository.commonDir));
    const git = view.scratch.provide('gh-bin/git', gitForGh(view.git.program));
    const pass = proxy.addJudge(judge);
    const url = Object.assign(new URL(view.proxyUrl), { username: 'orca', password: pass.password });
    const { LANG = '', HOME = '', SSL_CERT_FILE = '' } = view.env;
    const env = {
      ...{ LANG, HOME, SSL_CERT_FILE, ...proxyEnvironment(url.href) },
      PATH: `${dirname(git.inside)}:/usr/bin:/bin`,
      GH_HOST: server,
      GH_TOKEN: token,
      ...(!isPublic && { GH_ENTERPRISE_TOKEN: token }),
      GH_CONFIG_DIR: `${view.scratch.own.inside}/gh`,
      GH_PROMPT_DISABLED: '1',
      GH_NO_UPDATE_NOTIFIER: '1',
      GH_BROWSER: 'false',
      GH_EDITOR: 'false',
      GIT_DIR: isTrusted ? repository.gitDir : '/dev/null',
      GIT_WORK_TREE: view.spec.workspace,
    };
    return runConfined(
      errand,
      { ...(await errand.policy()), hidesProc: true },
      [program, ...args],
      env,
    ).finally(pass.remove);
  });
}
