// A mode and its rules, compiled once for a turn.

import { lstatSync, opendirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Confinement, Mode } from '@orca/protocol';
import { canonicalPath, isInside, userFiles } from '../config/files.ts';
import { type HostPattern, parseHostPattern } from '../config/host-pattern.ts';
import { memoryFiles } from '../config/memory-files.ts';
import type { SourcedRule } from '../config/settings.ts';
import { namesHosts } from '../config/tool-names.ts';
import { projectOf } from '../config/worktree-records.ts';
import type { Grants } from '../sandbox/spec.ts';
import { HOME_CREDENTIALS } from '../secrets/credential-files.ts';
import { isEnvFile } from '../secrets/variables.ts';
import { type CommandPattern, compileCommandPattern, matches } from './command-pattern.ts';
import { type CommandRule, compileCommandRule } from './command-rules.ts';
import type { PathEffect } from './effects.ts';
import { grantsOf } from './grants.ts';
import { coversMcpTool } from './mcp-rules.ts';
import { broadPathPattern, exactPathPattern, type PathPlace, strictPathPattern } from './path-pattern.ts';

const FILE_TOOLS = new Map<string, PathEffect['kind']>([
  ['read_file', 'read'],
  ['grep', 'read'],
  ['glob', 'read'],
  ['edit', 'write'],
  ['write_file', 'write'],
  ['read', 'read'],
  ['write', 'write'],
  ['socket', 'read'],
]);

/** Tools whose patterns match a name. Even `*` is such a pattern, and a call with no name escapes it. */
const NAMING_TOOLS = ['read_mcp_resource', 'read_skill', 'subagent', 'workflow'];

interface PathRule {
  rule: SourcedRule;
  kind: PathEffect['kind'];
  paths: RegExp;
}

export interface Policy {
  mode: Mode;
  confinement: Confinement;
  runsCommandsUnasked: boolean;
  editsUnasked: boolean;
  /** A sentence for when Orca asks more than the mode's name suggests. */
  whyAsking: string;
  hasOutsideText: boolean;
  workspace: string;
  userHome?: string;
  grants: Grants;
  /** Orca's home, and the real files behind any symlinks among its settings. */
  ownFiles: RegExp[];
  /** The project's `.orca`, wherever it leads. */
  projectSettings: RegExp;
  /** Rules that cover every call of their tool. */
  toolRules: SourcedRule[];
  pathRules: PathRule[];
  commandRules: CommandRule[];
  hostRules: { rule: SourcedRule; pattern: HostPattern }[];
  /** In lower case. Even `*` stays here, since only a rule with no pattern covers passwords. */
  appRules: { rule: SourcedRule; pattern: CommandPattern }[];
  /** On variables, the uses of a login, and the targets of extensions. */
  nameRules: { rule: SourcedRule; pattern: CommandPattern }[];
}

export interface PolicyOptions {
  mode: Mode;
  confinement: Confinement;
  hasOutsideText?: boolean;
  workspace: string;
  userHome?: string;
  orcaHome: string;
  rules: SourcedRule[];
  /** Those of skills and plugins, which may be read even in Orca's home. */
  extensionFolders?: string[];
  /** Found out from the workspace's disk when left out. */
  ignoresCase?: boolean;
}

export function toolName(name: string): string {
  const lowerCase = name.toLowerCase();
  return lowerCase === 'list_files' ? 'glob' : lowerCase;
}

export function createPolicy(options: PolicyOptions): Policy {
  const workspace = canonicalPath(options.workspace);
  const place: PathPlace = {
    workspace,
    primary: projectOf(options.orcaHome, workspace),
    userHome: options.userHome && canonicalPath(options.userHome),
    ignoresCase: options.ignoresCase ?? diskIgnoresCase(workspace),
  };
  const covering = (path: string) => broadPathPattern(exactPathPattern(path, workspace), place);
  const home = canonicalPath(options.orcaHome);
  const memory = [join(home, 'memory'), ...memoryFiles(home, workspace).map(({ path }) => path)];
  const linkedFiles = [...Object.values(userFiles(home)), ...memory].filter(
    (file) => canonicalPath(file) !== file,
  );
  const { mode, confinement, hasOutsideText = false } = options;
  // There, an edit could reach the shell's start-up files.
  const holdsHome = place.userHome !== undefined && isInside(workspace, place.userHome);
  const editsUnasked = mode === 'full-auto' || (mode === 'auto-edit' && !holdsHome);
  const whyAsking = holdsHome
    ? ' The workspace holds your home folder.'
    : confinement === 'unavailable'
      ? ' There is no sandbox.'
      : '';
  const policy: Policy = {
    mode,
    confinement,
    editsUnasked,
    runsCommandsUnasked: mode === 'full-auto' || (editsUnasked && confinement !== 'unavailable'),
    whyAsking,
    hasOutsideText,
    workspace,
    userHome: place.userHome,
    grants: { ...grantsOf(options.rules, place), extensions: options.extensionFolders },
    hostRules: [],
    nameRules: [],
    appRules: [],
    ownFiles: [options.orcaHome, ...linkedFiles].map(covering),
    projectSettings: covering(join(workspace, '.orca')),
    toolRules: [],
    pathRules: [],
    commandRules: [],
  };
  for (const rule of options.rules) {
    const { pattern, decision } = rule;
    const tool = toolName(rule.tool);
    const kind = FILE_TOOLS.get(tool);
    const hosts = namesHosts(tool) && pattern !== undefined && parseHostPattern(pattern);
    if (kind && pattern !== undefined) {
      const compile = decision === 'allow' ? strictPathPattern : broadPathPattern;
      policy.pathRules.push({ rule, kind, paths: compile(pattern, place) });
    } else if (tool === 'computer' && pattern !== undefined)
      policy.appRules.push({ rule, pattern: compileCommandPattern(pattern.toLowerCase()) });
    else if (NAMING_TOOLS.includes(tool) && pattern !== undefined)
      policy.nameRules.push({ rule, pattern: compileCommandPattern(pattern) });
    else if (pattern === undefined || /^\s*\*+\s*$/.test(pattern)) policy.toolRules.push(rule);
    else if (tool === 'bash' || tool === 'unsandboxed')
      policy.commandRules.push(compileCommandRule(rule, pattern));
    else if (tool === 'env' || tool === 'credentials')
      policy.nameRules.push({ rule, pattern: compileCommandPattern(pattern) });
    else if (hosts) policy.hostRules.push({ rule, pattern: hosts });
    // Other tools have nothing to match a pattern against. Such a rule errs on the safe side.
    else if (decision !== 'allow') policy.toolRules.push(rule);
  }
  return policy;
}

/** The absolute paths that deny and prompt rules cover. */
export const restrictedPaths = (policy: Policy, access: PathEffect['kind']): RegExp[] =>
  policy.pathRules
    .filter(({ kind, rule }) => kind === access && rule.decision !== 'allow')
    .map(({ paths }) => paths);

/** The absolute paths that a search must leave out. */
export const unreadablePaths = (policy: Policy): RegExp[] => [
  ...restrictedPaths(policy, 'read'),
  ...(policy.mode === 'full-auto' ? [] : policy.ownFiles),
];

export const isExtensionFile = (path: string, { grants }: Policy): boolean =>
  !!grants.extensions?.some((folder) => isInside(folder, path));

/** Whether a real path is among Orca's settings and keys. */
export const isOwnFile = (path: string, policy: Policy): boolean =>
  policy.ownFiles.slice(isExtensionFile(path, policy) ? 1 : 0).some((paths) => paths.test(path));

export function isSecretFile(path: string, { userHome }: Policy): boolean {
  const inHome = userHome && isInside(userHome, path) && path.slice(userHome.length + 1);
  return isEnvFile(basename(path)) || (!!inHome && HOME_CREDENTIALS.some((name) => isInside(name, inHome)));
}

export const withholdsVariable = (policy: Policy, name: string): boolean =>
  policy.nameRules.some(
    ({ rule, pattern }) => rule.tool === 'env' && rule.decision !== 'allow' && matches(pattern, name),
  );

export const rulesForTool = (policy: Policy, name: string): SourcedRule[] =>
  policy.toolRules.filter(({ tool }) => toolName(tool) === toolName(name) || coversMcpTool(tool, name));

/** Whether a rule denies every call of a tool, so that the model need not be offered it. */
export const isToolDenied = (policy: Policy, name: string): boolean =>
  rulesForTool(policy, name).some(({ decision }) => decision === 'deny');

/** Looks a name up in the other letter case: one in the folder if there is any, else the folder's own. */
function diskIgnoresCase(folder: string): boolean {
  try {
    const entries = opendirSync(folder, { bufferSize: 1 });
    let entry = entries.readSync();
    while (entry && !/[a-z]/i.test(entry.name)) entry = entries.readSync();
    entries.closeSync();
    const [parent, name] = entry ? [folder, entry.name] : [dirname(folder), basename(folder)];
    const swapped = name.replace(/[a-z]/i, (letter) =>
      letter < 'a' ? letter.toLowerCase() : letter.toUpperCase(),
    );
    const inode = (file: string) => lstatSync(join(parent, file), { throwIfNoEntry: false })?.ino;
    return inode(name) === inode(swapped);
  } catch {
    // When in doubt, deny rules cover more.
    return true;
  }
}
