// Says when a command's failure looks like the sandbox's doing, since the command itself cannot know.
import { mountOver, type SandboxPolicy } from './policy.ts';
import { inspect } from './view/reveal.ts';

const HOW = 'If the task needs it, use request_permissions; do not work around the sandbox.';
const MAX_PATHS = 200;

const SYSTEM_ERROR = /^.{0,300}: (Read-only file system|Permission denied|No such file or directory)$/gm;
const READ_ONLY = /read-only file system|EROFS|operation not permitted|resource busy|EBUSY/i;
const GUARDED = /^(?!.*\.git\b).*(resource busy|EBUSY|cannot create special file)/i;
const UNREADABLE =
  /permission denied|EACCES|no such file|ENOENT|not found|cannot (open|access|connect|find)/i;
const NO_NETWORK =
  /ENOTFOUND|EAI_AGAIN|could not resolve|name resolution|network is unreachable|ENETUNREACH/i;
const NO_SERVER = /(connection refused|ECONNREFUSED|couldn't connect|failed to connect)/i;
/** Every sandbox has these, though no mount may name them. */
const ALWAYS_SHOWN = /^\/(dev|proc|s?bin|lib(x?32|64)?)(\/|$)/;

/** A route such as `/api/users` is no file. Only the top folder is looked up, so a hint tells nothing of the rest. */
const mayBeOnHost = (path: string): boolean => !!inspect(path.split('/', 2).join('/'));

export function sandboxHint(
  output: string,
  failed: boolean,
  { mounts }: SandboxPolicy,
  readOnly: boolean,
): string | undefined {
  // The output of a command that succeeded may just quote an error, as source code does.
  const lines = failed ? output.split('\n') : (output.match(SYSTEM_ERROR) ?? []);
  const blockedWrite = lines.find((line) => READ_ONLY.test(line));
  if (blockedWrite && readOnly) return 'In plan mode the sandbox is read-only, as it is for a reviewer.';
  if (blockedWrite && GUARDED.test(blockedWrite)) {
    return `The sandbox guards files such as .env, so neither they nor their folders can be copied, moved or removed. ${HOW}`;
  }
  if (blockedWrite && /\.git\b/.test(blockedWrite) && !blockedWrite.includes('leading directories')) {
    return 'The sandbox keeps .git read-only. Plain `git` from PATH can commit, switch and merge. To change its config or hooks, run the command with unsandboxed: true.';
  }
  if (blockedWrite) return `The sandbox lets commands write only in the workspace and /tmp. ${HOW}`;

  const refusals = lines
    .filter((line) => UNREADABLE.test(line))
    .map((line) => line.slice(0, 500))
    .join('\n');
  const names = refusals.match(/[\w./@-]*[./][\w./@-]*\w/g)?.slice(0, MAX_PATHS) ?? [];
  const hiddenFiles = mounts
    .filter(({ access, kind }) => access === 'hidden' && kind)
    .map(({ path }) => path);
  const isHidden = (name: string) =>
    name.startsWith('/') && !name.startsWith('//')
      ? (mountOver(name, mounts)?.access ?? 'hidden') === 'hidden' &&
        !ALWAYS_SHOWN.test(name) &&
        mayBeOnHost(name)
      : hiddenFiles.some((path) => path.endsWith(`/${name.replace(/^\.\//, '')}`));
  const hidden = names.find(isHidden);
  if (hidden) return `The sandbox hides ${hidden}. ${HOW}`;
  if (!failed) return undefined;
  if (NO_NETWORK.test(output)) {
    return 'In the sandbox the network is reached only through the proxy in HTTPS_PROXY, which this program did not use. Point it there (Node 22 and later: NODE_USE_ENV_PROXY=1), or run it with unsandboxed: true.';
  }
  if (NO_SERVER.test(output) && /localhost|127\.0\.0\.1|::1/.test(output)) {
    return 'The sandbox has its own localhost. For a server that runs outside it, use request_permissions with the domain localhost:PORT.';
  }
  return undefined;
}
