// What a server's definition comes to for one caller. Nothing unconfined may run what the agent can write.

import { existsSync, mkdirSync, statSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import { homePaths } from '@orca/protocol/home';
import { expandHome } from '@orca/protocol/text';
import { commandEnvironment } from '../../sandbox/environment.ts';
import { findProgram, type HostPlace, hostEnvironment, isPlantable } from '../../sandbox/host-programs.ts';
import { secretsIn } from '../../secrets/variables.ts';
import { isOwners, isSandboxed, type ServerDefinition } from './definitions.ts';

/** Besides a command's own. A server outside the sandbox may open a browser, or need the user's authorities. */
const ALSO_ALLOWED = `DISPLAY WAYLAND_DISPLAY XAUTHORITY XDG_*_HOME XDG_RUNTIME_DIR SSL_CERT_FILE SSL_CERT_DIR
  NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE`.split(/\s+/);
const FOR_CONNECTIONS = /^((https?|all|no)_proxy|SSL_CERT_FILE|NODE_EXTRA_CA_CERTS)$/i;
const LOADS_CODE =
  /^(\w*[^_]PATH|PATH|(NODE|LIBRARY)_PATH|(DY)?LD_\w+|\w+_OPTIONS|\w+OPT|(BASH_|VIRTUAL_)?ENV|PYTHON\w+)$/;
const SCRIPT = /\.([cm]?[jt]sx?|pyz?|rb|sh|bash|php|pl|lua|jar|dll|so|go|csproj|whl|tgz)$/i;
const INTERPRETER =
  /^(node|npx|tsx|bunx?|deno|python[\d.]*|uvx?|pipx|ruby|(ba|z)?sh|go|java|dotnet|php|perl)$/;
const NAMES_A_PROJECT =
  /^(cd|run|-C|-cp|--(directory|dir|project|prefix|cwd|from|with(-editable)?|package|manifest-path))$/;

export interface Situation extends HostPlace {
  home: string;
  workspace: string;
  umask?: number;
  /** Orca's own keys, which only the owner's definitions may refer to. */
  ownKeys: string[];
}

export interface StdioLaunch {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
}

export interface HttpLaunch {
  url: string;
  headers: Record<string, string>;
  /** The caller's proxy and certificate authorities. */
  env: Record<string, string>;
}

export type Launch = (StdioLaunch | HttpLaunch) & { secrets: [name: string, value: string][] };

/** `isConfined` says that it will run in a sandbox, which has an environment of its own. */
export function launchOf(definition: ServerDefinition, situation: Situation, isConfined: boolean): Launch {
  const { config } = definition;
  const expand = (text: string) => expanded(text, definition, situation);
  const expandAll = (values: Record<string, string> = {}) =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value)]));
  if (config.url) {
    const url = expand(config.url);
    if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) throw new OrcaError('Its url is not an HTTP URL.');
    const variable = config.bearer_token_env_var;
    const headers = expandAll({
      ...config.headers,
      ...(variable && { authorization: `Bearer \${${variable}}` }),
    });
    const named = Object.entries(headers).map(([name, value]) => [
      name.replace(/authorization/i, 'token').replaceAll('-', '_'),
      value.replace(/^(bearer|basic|token) +/i, ''),
    ]);
    const env = Object.fromEntries(
      Object.entries(situation.env).filter(([name]) => FOR_CONNECTIONS.test(name)),
    );
    const inUrl = { ...Object.fromEntries(new URL(url).searchParams), url };
    return { url, headers, env, secrets: secretsIn({ ...inUrl, ...Object.fromEntries(named) }) };
  }

  const own = expandAll(config.env);
  const expandWord = (word: string) => expand(expandHome(word, `\${HOME}`));
  const argv = [config.command ?? '', ...(config.args ?? [])].map(expandWord);
  const flags = argv.map((word, at) =>
    /^--([\w-]+)[= ](.+)$/.exec(word.includes('=') ? word : `${word} ${argv[at + 1] ?? ''}`),
  );
  const secrets = [
    ...secretsIn(own),
    ...flags.flatMap((flag) => (flag?.[1] ? secretsIn({ [flag[1].replaceAll('-', '_')]: flag[2] }) : [])),
  ];
  const cwd = resolve(situation.workspace, expandWord(config.cwd ?? '.'));
  if (isConfined) return { argv, cwd, env: own, secrets };
  const inherited = allowedVariables(situation.env);
  if (isSandboxed(definition) || config.sandbox === false)
    return { argv, cwd, env: { ...inherited, ...own }, secrets };
  // It runs elsewhere, but whoever wrote `.` meant the workspace.
  const placed = argv.map((word) => (/^\.\.?(\/|$)/.test(word) ? resolve(cwd, word) : word));
  const launch = { argv: placed, cwd: config.cwd ? cwd : neutralFolder(situation), env: own };
  refusePlantable(launch, situation);
  const env = { ...withoutPlantable(inherited, situation), ...own };
  const program = findProgram(placed[0] ?? '', { ...situation, env });
  if (!program)
    throw new OrcaError(
      `${argv[0]} was not found outside the workspace. Install it, give its full path, or set its sandbox.`,
    );
  return { ...launch, argv: placed.with(0, program), env, secrets };
}

/** `${NAME}` and `${NAME:-default}`. */
function expanded(
  text: string,
  definition: ServerDefinition,
  { env, workspace, ownKeys }: Situation,
): string {
  return text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
    const { plugin } = definition;
    if (plugin && name === 'ORCA_PLUGIN_DIR') return plugin.folder;
    if (plugin && name !== 'ORCA_WORKSPACE' && !plugin.env.includes(name))
      throw new OrcaError(`The plugin ${plugin.name} has not declared the variable ${name} in its env.`);
    const value = name === 'ORCA_WORKSPACE' ? workspace : env[name] || (fallback ?? env[name]);
    if (value === undefined) throw new OrcaError(`It needs the variable ${name}, which is not set.`);
    if (!isOwners(definition) && ownKeys.includes(value.trim()))
      throw new OrcaError(
        `It asks for ${name}, a key of Orca's own, which only a server in your config may have.`,
      );
    return value;
  });
}

function allowedVariables(env: Record<string, string>): Record<string, string> {
  const spec = { env, inheritsEnvironment: false, grants: { variables: ALSO_ALLOWED } };
  // These differ between terminals, and a change of the environment restarts a server.
  const { TERM: _term, COLORTERM: _colours, ...allowed } = commandEnvironment(spec);
  return allowed;
}

/** `npx`, `uv` and `python -m` prefer what they find in the current folder, or above it. */
function neutralFolder({ home, writable }: Situation): string {
  const folder = `${homePaths(home).state}/mcp`;
  if (isPlantable(folder, writable)) return '/';
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

function withoutPlantable(env: Record<string, string>, { writable }: Situation): Record<string, string> {
  const kept = Object.entries(env).flatMap(([name, value]) => {
    const isSafe = (part: string) =>
      isAbsolute(part) ? name === 'HOME' || !isPlantable(part, writable) : !name.endsWith('PATH');
    const rest = value.split(':').filter(isSafe).join(':');
    return rest ? [[name, rest]] : [];
  });
  return hostEnvironment({ env: Object.fromEntries(kept), writable });
}

/** A folder or a data file in the workspace is a fine argument. A script or a project is not. */
function refusePlantable({ argv, cwd, env }: StdioLaunch, { writable, workspace }: Situation): void {
  const isWritable = (path: string) => isAbsolute(path) && isPlantable(resolve(path), writable);
  const words = argv.flatMap((word) =>
    isWritable(word) ? [word] : word.split(/[\s=;&"']+|^file:(?:\/\/)?/),
  );
  const isCode = (word: string, at: number) => {
    const before = words.slice(0, at);
    const runsIt =
      at === 0 ||
      NAMES_A_PROJECT.test(before.at(-1) ?? '') ||
      INTERPRETER.test(basename(before.findLast((it) => !it.startsWith('-')) ?? ''));
    // A relative path means one in the workspace, to whoever wrote it.
    if (!isAbsolute(word))
      return (
        runsIt &&
        (/^\.\.?(\/|$)/.test(word) || (at === 0 && word.includes('/')) || isScriptIn(workspace, word))
      );
    const stats = isWritable(word) ? statSync(word, { throwIfNoEntry: false }) : undefined;
    return (
      isWritable(word) && (runsIt || SCRIPT.test(word) || (!!stats?.isFile() && (stats.mode & 0o111) !== 0))
    );
  };
  const loaded = Object.entries(env).flatMap(([name, value]) =>
    LOADS_CODE.test(name) ? value.split(/[\s:=]+/) : [],
  );
  const found = words.find(isCode) ?? [cwd, ...loaded].find((path) => path !== '/' && isWritable(path));
  if (!found) return;
  throw new OrcaError(
    `It would run code from ${found}, which the agent can change. In its definition, set sandbox = true to run it in the sandbox, or sandbox = false to accept that.`,
  );
}

const isScriptIn = (folder: string, name: string): boolean =>
  SCRIPT.test(name) && existsSync(resolve(folder, name));
