// A repository's own config. It may tune the model and tighten the rules, and nothing else.

import { join } from 'node:path';
import { DEFAULT_PROVIDER } from '@orca/protocol/constants';
import { checkConfig, rulesFor } from './config-file.ts';
import { canonicalPath, userFiles } from './files.ts';
import { type Config, settingNames } from './schema.ts';
import type { SourcedRule } from './settings.ts';
import { type KeyPath, keyName, locator, readToml, type TomlFile } from './toml-file.ts';

const PROJECT_KEYS = ['model', 'reasoning_effort', 'model_runtime', 'models', 'permissions'];

/** A key that is no setting is left for the check, which names the one that was meant. */
function userOnlyAmong(keys: string[]): string[] {
  const others = keys.filter((key) => !PROJECT_KEYS.includes(key));
  if (others.length === 0) return [];
  const known = [...settingNames(), 'permission_profiles'];
  return others.filter((key) => known.includes(key));
}

export interface ProjectConfig {
  config: Pick<Config, 'model' | 'reasoning_effort' | 'model_runtime' | 'models'>;
  rules: SourcedRule[];
  warnings: string[];
}

export function readProjectFile(home: string, workspace: string): TomlFile | undefined {
  const path = join(workspace, '.orca/config.toml');
  // In the user's home folder, `.orca` is Orca's home and the file is the user's own.
  return canonicalPath(path) === canonicalPath(userFiles(home).config) ? undefined : readToml(path);
}

const providerOf = (model = ''): string => /^([^/]+)\//.exec(model)?.[1]?.toLowerCase() ?? DEFAULT_PROVIDER;

export async function loadProject(
  place: { home: string; workspace: string },
  userModel: string | undefined,
): Promise<ProjectConfig | undefined> {
  const file = readProjectFile(place.home, place.workspace);
  if (!file) return undefined;
  const userOnly = userOnlyAmong(Object.keys(file.data));
  const dropped: KeyPath[] = userOnly.map((key) => [key]);
  const data = Object.fromEntries(Object.entries(file.data).filter(([key]) => !userOnly.includes(key)));
  const config = await checkConfig({ ...file, data }, place.home);

  for (const [name, model] of Object.entries(config.models ?? {})) {
    if (model.pricing) dropped.push(['models', name, 'pricing']);
    delete model.pricing;
  }
  // Another provider is another endpoint: the code would go somewhere that the user did not choose.
  const changesProvider = config.model && providerOf(config.model) !== providerOf(userModel);
  if (changesProvider) delete config.model;

  const rules = await rulesFor(place.workspace, config, file);
  const ignored = (source: string, what: string) => `${source}: ignored, since a project cannot ${what}.`;
  const warnings = rules.flatMap(({ decision, source }) =>
    decision === 'allow' ? ignored(source, 'add allow rules') : [],
  );
  if (dropped.length > 0 || changesProvider) {
    const locate = await locator(file);
    warnings.push(...dropped.map((path) => ignored(locate(path), `set ${keyName(path)}`)));
    if (changesProvider) warnings.push(ignored(locate(['model']), 'choose a model of another provider'));
  }
  return { config, rules: rules.filter(({ decision }) => decision !== 'allow'), warnings };
}
