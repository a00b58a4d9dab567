// What a repository asks to be done in its worktrees: `orca.yaml` and `.worktreeinclude`.
import { isAbsolute, join, normalize } from 'node:path';
import { OrcaError } from '@orca/protocol/errors';
import * as z from 'zod';
import { canonicalPath, isInside } from './files.ts';
import { readTextFile } from './text-file.ts';
import { didYouMean, isTable } from './values.ts';
import { parseYaml } from './yaml.ts';

const SIZE_LIMIT = { maxBytes: 256 * 1024 };
const MAX_PATHS = 1000;
const WITHOUT_EFFECT = ['environmentRecipes'];

interface Tab {
  title?: string;
  command?: string;
  color?: string;
}

export interface OrcaYaml {
  setup?: string;
  archive?: string;
  issueCommand?: string;
  waitsForSetup: boolean;
  tabs: Tab[];
  shared: string[];
  /** Each names a field that was left out. */
  problems: string[];
}

function readOwnFile(folder: string, name: string): string | undefined {
  const path = join(folder, name);
  if (!isInside(folder, canonicalPath(path)))
    throw new OrcaError(`${path} leads out of its checkout. Replace the symlink with a file.`, 'config');
  return readTextFile(path, SIZE_LIMIT);
}

/** Undefined if the folder has none. */
export function readOrcaYaml(folder: string): OrcaYaml | undefined {
  const source = readOwnFile(folder, 'orca.yaml');
  if (source === undefined) return undefined;
  const file = join(folder, 'orca.yaml');
  const problems: string[] = [];
  const reject = (name: string, why: string) => void problems.push(`${file}: ${name} is ignored: ${why}`);
  const field = <T>(name: string, value: unknown, schema: z.ZodType<T>, expected: string) =>
    value === undefined || value === null
      ? undefined
      : (schema.safeParse(value, { jitless: true }).data ?? reject(name, `it must be ${expected}.`));
  const text = (name: string, value: unknown) =>
    field(name, value, z.string().regex(/^[^\0]*$/), 'text')?.trim() || undefined;
  const list = (name: string, value: unknown) => field(name, value, z.array(z.unknown()), 'a list') ?? [];
  const table = (name: string, value: unknown, keys: string[]) => {
    const found =
      field(name, value, z.custom<Record<string, unknown>>(isTable), 'lines of the form "key: value"') ?? {};
    for (const key of Object.keys(found).filter((it) => !keys.includes(it))) {
      const why = WITHOUT_EFFECT.includes(key)
        ? 'Orca has no use for it.'
        : `there is no such key.${didYouMean(key, keys)}`;
      reject(name ? `${name}.${key}` : key, why);
    }
    return found;
  };

  const top = table('', parseYaml(file, source), [
    'scripts',
    'setupAgentStartupPolicy',
    'defaultTabs',
    'issueCommand',
    'worktree',
  ]);
  const scripts = table('scripts', top.scripts, ['setup', 'archive']);
  const policies = ['start-immediately', 'wait-for-setup'];
  const policy = field(
    'setupAgentStartupPolicy',
    top.setupAgentStartupPolicy,
    z.stringbool({ truthy: policies.slice(1), falsy: policies.slice(0, 1) }),
    policies.join(' or '),
  );
  const tabs = list('defaultTabs', top.defaultTabs).flatMap((value, index): Tab | [] => {
    const [name, keys] = [`defaultTabs[${index}]`, ['title', 'command', 'color']];
    const tab = table(name, value, keys);
    const [title, command, color] = keys.map((key) => text(`${name}.${key}`, tab[key]));
    return title || command ? { title, command, color } : [];
  });
  const name = 'worktree.sharedDirectories';
  const shared = list(name, table('worktree', top.worktree, ['sharedDirectories']).sharedDirectories);
  return {
    setup: text('scripts.setup', scripts.setup),
    archive: text('scripts.archive', scripts.archive),
    issueCommand: text('issueCommand', top.issueCommand),
    waitsForSetup: policy ?? false,
    tabs,
    shared: literalPaths(
      file,
      shared.flatMap((value, index) => text(`${name}[${index}]`, value) ?? []),
      problems,
    ),
    problems,
  };
}

export function readIncluded(folder: string): { paths: string[]; problems: string[] } {
  const lines = (readOwnFile(folder, '.worktreeinclude') ?? '').split('\n').map((line) => line.trim());
  const problems: string[] = [];
  // As in .gitignore, a slash at the start means the top of the checkout.
  const named = lines.filter((line) => line && !line.startsWith('#')).map((line) => line.replace(/^\//, ''));
  return { paths: literalPaths(join(folder, '.worktreeinclude'), named, problems), problems };
}

function literalPaths(file: string, named: string[], problems: string[]): string[] {
  if (named.length > MAX_PATHS)
    throw new OrcaError(
      `${file} names ${named.length} paths, and the limit is ${MAX_PATHS}. Name folders instead.`,
      'config',
    );
  const paths = named.flatMap((given) => {
    const path = normalize(given).replace(/\/$/, '');
    const why =
      (/[*?]|^[!:]|\p{Cc}/u.test(path) && 'it must be a plain path, not a pattern') ||
      ((isAbsolute(given) || /^\.\.?(\/|$)/.test(path)) && 'it must be a path inside the checkout') ||
      (/(^|\/)\.git(\/|$)|^\.orca(\/|$)/i.test(path) && 'its files decide what runs on this machine');
    if (why) problems.push(`${file}: ${JSON.stringify(given.slice(0, 200))} is ignored: ${why}.`);
    return why ? [] : path;
  });
  return [...new Set(paths)];
}
