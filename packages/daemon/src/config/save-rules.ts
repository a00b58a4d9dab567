import { isDeepStrictEqual } from 'node:util';
import type { Rule } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { stringify } from 'smol-toml';
import { checkConfig, placedRules } from './config-file.ts';
import { canonicalPath, userFiles } from './files.ts';
import { appendTables, removeTables } from './save-tables.ts';
import { parseToml, readToml, type TomlFile } from './toml-file.ts';
import { isTable } from './values.ts';
import { projectOf } from './worktree-records.ts';

const fields = ({ tool, pattern, decision, content }: Partial<Record<keyof Rule, unknown>>) =>
  Object.fromEntries(
    Object.entries({ tool, pattern, decision, content }).filter(([, value]) => value !== undefined),
  );

function rulesIn(file: TomlFile, table: string[]) {
  const rules = [...table, 'rules'].reduce<unknown>((value, key) => isTable(value) && value[key], file.data);
  return Array.isArray(rules) ? rules.filter(isTable).map(fields) : [];
}

/** Appends rules to the user's config.toml: for one workspace, or for all when `project` is left out. */
export function saveRules(home: string, rules: Rule[], project?: string): void {
  const path = userFiles(home).config;
  const file = readToml(path) ?? parseToml(path, '');
  const folder = project && projectOf(home, canonicalPath(project));
  const table = folder ? ['projects', folder] : ['permissions'];
  const saved = rulesIn(file, table);
  const added = rules.map(fields).filter((rule) => !saved.some((old) => isDeepStrictEqual(old, rule)));
  if (added.length === 0) return;

  const toml = stringify(
    folder ? { projects: { [folder]: { rules: added } } } : { permissions: { rules: added } },
  );
  const readsBack = (after: TomlFile) => isDeepStrictEqual(rulesIn(after, table), [...saved, ...added]);
  if (!appendTables(file, toml, readsBack)) {
    throw new OrcaError(
      `Cannot add a rule to ${path}, which is unchanged. If its rules are an inline list, rewrite them as [[tables]], or add this by hand:\n${toml}`,
      'config',
    );
  }
}

/** Removes rules that apply in a workspace from the user's config.toml. Its comments stay. */
export async function removeRules(
  home: string,
  workspace: string,
  isUnwanted: (rule: Rule) => boolean,
): Promise<Rule[]> {
  const file = readToml(userFiles(home).config);
  if (!file) return [];
  const here = projectOf(home, canonicalPath(workspace));
  const placed = placedRules(await checkConfig(file, home));
  const unwanted = placed.filter(({ rule, project = here }) => project === here && isUnwanted(rule));
  const paths = unwanted.map(({ path }) => path);
  if (await removeTables(file, paths)) return unwanted.map(({ rule }) => rule);
  throw new OrcaError(
    `That rule is in an inline list in ${file.path}, which is unchanged. Remove it by hand.`,
    'config',
  );
}
