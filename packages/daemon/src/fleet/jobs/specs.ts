// Reads and checks the jobs that are about to be added.
import type { JobSpec } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import * as z from 'zod';
import { readTextFile } from '../../config/text-file.ts';
import * as is from '../../config/values.ts';
import { parseLongYaml } from '../../config/yaml.ts';

const MAX_JOBS = 1000;
const MAX_PROMPT_BYTES = 100 * 1024;
const MAX_FILE_BYTES = 1024 * 1024;
const ID = /^[a-z0-9][a-z0-9_-]{0,39}$/;

export async function readJobFile(path: string): Promise<JobSpec[]> {
  const text = readTextFile(path, { maxBytes: MAX_FILE_BYTES });
  if (text === undefined) throw new OrcaError(`There is no file ${path}.`, 'notFound');
  const id = z.union([z.string(), z.int()], 'must be a name or a number.').transform(String);
  const command = is.text().regex(/\S/, 'is empty.').optional();
  const shared = { verifier: command, agent: command };
  const after = z
    .union([id.transform((it) => it.split(/[\s,]+/).filter(Boolean)), z.array(id)], 'must be a list of ids.')
    .nullish();
  const job = is.table({ id: id.optional(), prompt: is.text(), after, ...shared });
  const jobs = z.array(job, 'must be a list of jobs, each with a prompt.');
  const { data, error } = is.table({ ...shared, jobs }).safeParse(await parseLongYaml(path, text));
  if (error) {
    const [{ path: keys = [], message = '' } = {}] = error.issues;
    const where = keys.map((key) => (typeof key === 'number' ? `item ${key + 1}` : String(key)));
    throw new OrcaError(`${path}: ${where.join(', ')} ${message}`, 'config');
  }
  // YAML takes the number in "Fix issue #12 first" for the start of a comment.
  for (const [, kept = ''] of text.matchAll(/^[ \t-]*prompt: +([^\s"'|>].*?)[ \t]#\S/gm))
    if (data.jobs.some(({ prompt }) => prompt === kept.trim()))
      throw new OrcaError(
        `${path}: the prompt ${JSON.stringify(kept.slice(0, 60))} ends at its #, which starts a comment. Put it in quotes.`,
        'config',
      );
  return data.jobs.map(({ verifier = data.verifier, agent = data.agent, after, ...rest }) => ({
    ...rest,
    verifier,
    agent,
    after: after ?? undefined,
  }));
}

/** Gives each an id, and puts it after those that it depends on. `known` are the ids of the project's jobs. */
export function orderSpecs<Spec extends JobSpec>(specs: Spec[], known: Set<string>) {
  type NamedSpec = Spec & { id: string; after: string[] };
  if (specs.length === 0) throw new OrcaError('There is no job to add. Give a prompt, or a file with jobs.');
  if (specs.length > MAX_JOBS) throw new OrcaError(`At most ${MAX_JOBS} jobs can be added at once.`);
  const taken = new Set([...known, ...specs.flatMap(({ id }) => id?.toLowerCase() ?? [])]);
  let number = [...known].reduce((most, id) => (/^\d{1,9}$/.test(id) ? Math.max(most, Number(id)) : most), 0);
  const nextId = (): string => (taken.has(String(++number)) ? nextId() : String(number));

  const named = new Map<string, NamedSpec>();
  for (const spec of specs) {
    const id = spec.id?.toLowerCase() ?? nextId();
    if (!ID.test(id))
      throw new OrcaError(
        `${JSON.stringify(id.slice(0, 60))} cannot name a job. Use up to 40 letters, digits, dashes and underscores.`,
      );
    if (known.has(id))
      throw new OrcaError(`Job ${id} exists already. Choose another id, or run \`orca job rm ${id}\`.`);
    if (named.has(id)) throw new OrcaError(`Two jobs have the id ${id}. Rename one.`);
    if (!spec.prompt.trim()) throw new OrcaError(`The prompt of job ${id} is blank. Say what it should do.`);
    if (Buffer.byteLength(spec.prompt) > MAX_PROMPT_BYTES)
      throw new OrcaError(
        `The prompt of job ${id} is over 100 KiB. Commit the text as a file, and name that.`,
      );
    named.set(id, { ...spec, id, after: [...new Set(spec.after?.map((it) => it.toLowerCase()))] });
  }

  const [ordered, trail] = [new Set<NamedSpec>(), new Set<string>()];
  function visit(spec: NamedSpec): void {
    if (ordered.has(spec)) return;
    if (trail.has(spec.id)) {
      const cycle = [...[...trail].slice([...trail].indexOf(spec.id)), spec.id];
      throw new OrcaError(`These jobs wait for each other: ${cycle.join(' → ')}. Remove one dependency.`);
    }
    trail.add(spec.id);
    for (const id of spec.after) {
      const other = named.get(id);
      if (other) visit(other);
      else if (!known.has(id))
        throw new OrcaError(
          `Job ${spec.id} comes after "${id}", but there is no such job.${is.didYouMean(id, [...taken, spec.id]) || ' `orca job list` shows them.'}`,
        );
    }
    trail.delete(spec.id);
    ordered.add(spec);
  }
  for (const spec of named.values()) visit(spec);
  return [...ordered];
}
