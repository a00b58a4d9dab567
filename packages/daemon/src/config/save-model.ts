import { OrcaError } from '@orca/protocol/errors';
import { stringify } from 'smol-toml';
import { SIZE_LIMIT, userFiles } from './files.ts';
import { editLines, lineEndingOf } from './text-file.ts';
import { parseToml, readToml } from './toml-file.ts';

const SETTING = /^(\s*["']?model["']?\s*=\s*)("[^"]*"|'[^']*')/;

/** Sets `model` in the user's config.toml, and changes nothing else in it. */
export function saveModel(home: string, model: string): void {
  const path = userFiles(home).config;
  const file = readToml(path);
  const line = stringify({ model });
  const edit = (lines: string[]) => {
    const at = file?.data.model === undefined ? -1 : lines.findIndex((it) => SETTING.test(it));
    if (at === -1) return [line.replace('\n', lineEndingOf(lines[0] ?? '')), ...lines];
    return lines.with(
      at,
      lines[at]?.replace(SETTING, (_, start) => start + line.slice('model = '.length).trim()) ?? '',
    );
  };
  const works = () => parseToml(path, edit(file?.text.split(/(?<=\n)/) ?? []).join('')).data.model === model;
  if (!/^[ -~]+$/.test(model) || !works())
    throw new OrcaError(`Cannot save the model in ${path}. Set it there by hand.`, 'config');
  editLines(path, edit, SIZE_LIMIT);
}
