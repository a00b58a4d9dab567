// The other files that a change is most likely to break. A server reports only on the files that it is shown.
import { basename, dirname, parse, relative } from 'node:path';
import { escapeRegExp } from '@orca/protocol/text';
import type { LanguageServer } from '../../wire.ts';
import type { Host } from '../host.ts';
import { runHelper } from '../run-helper.ts';

const MAX_DEPENDENTS = 10;
const PATIENCE_MS = 500;
/** Such a file is imported by the name of its folder. */
const ENTRY_FILE = /^(index|__init__|mod)$/;

/** The nearest files that seem to import one of `edited`. A wrong guess only costs time. */
export async function dependents(edited: string[], server: LanguageServer, host: Host): Promise<string[]> {
  const { root, languages, importsFolders } = server;
  const names = edited.flatMap((path) => {
    const { dir, name } = parse(path.replace(/\.d\.ts$/, '.ts'));
    return importsFolders || ENTRY_FILE.test(name) ? [name, basename(dir)] : name;
  });
  const name = `(${names.map(escapeRegExp).join('|')})`;
  const pattern = importsFolders
    ? `^package ${name}\\b|/${name}"`
    : `\\b(import|from|require|include|use|mod)\\b.*\\W${name}(\\W|$)|^(import|from|use|mod) ${name}\\b`;
  const types = Object.keys(languages).map((extension) => `--type-add=own:*${extension}`);
  const args = [
    '--no-config',
    '--files-with-matches',
    '--null',
    '--no-require-git',
    ...types,
    '--type=own',
    '--regexp',
    pattern,
    '--',
    root,
  ];
  let found = '';
  const onText = (text: string) => {
    found += text;
    return true;
  };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  await runHelper(host.binary('ripgrep'), args, { cwd: root, env: {}, signal, onText }).catch(() => {});

  const distance = (path: string) =>
    Math.min(...edited.map((it) => relative(dirname(it), path).split('/').length));
  return found
    .split('\0')
    .slice(0, -1)
    .filter((path) => !edited.includes(path))
    .map((path) => ({ path, distance: distance(path) }))
    .sort((a, b) => a.distance - b.distance || (a.path < b.path ? -1 : 1))
    .slice(0, MAX_DEPENDENTS)
    .map(({ path }) => path);
}
