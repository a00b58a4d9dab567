// What the cases are made of. A case is a function of an Orca, a size and the latest session's id.
import { bash, call, say } from '../../tests/support/model.ts';
import { command, INTERFACES } from '../support/interfaces.ts';

/** `steps` makes the model's replies for a size. The last result must match `expected`, or the time means nothing. */
export const turn =
  (steps, expected?: RegExp, through = INTERFACES.exec) =>
  async (orca, size) => {
    orca.model.script(...[steps(size)].flat(), say('FIN'));
    await through(orca);
    const result = orca.model.results.at(-1);
    if (expected && !expected.test(result)) throw new Error(`The model got: ${result?.slice(0, 300)}`);
  };

export const tool = (name, args, expected) => turn(() => call(name, args), expected);

export const everywhere = (name, steps, expected?: RegExp) =>
  Object.fromEntries(
    Object.entries(INTERFACES).map(([way, through]) => [`${name}, ${way}`, turn(steps, expected, through)]),
  );

export const commands = (...lines: string[]) =>
  Object.fromEntries(
    lines.map((line) => [line, (orca, _, session) => command(orca, line.replace('ID', session).split(' '))]),
  );

export const shell = (line: string) => bash(line, { yield_time_ms: 30_000 });
export const SUCCEEDED = /"exit_code":0/;
export const LINE = 'export const value = compute(first, second); // a line of a large file';
export const lines = (bytes: number) => `${LINE}\n`.repeat(bytes / (LINE.length + 1));

export const many = (length: number, make) => Array.from({ length }, (_, at) => make(at));

export const exec =
  (...flags: string[]) =>
  (orca) =>
    command(orca, ['exec', ...flags, 'go']);

export async function refused(orca, args: string[], expected: RegExp) {
  const { code, stderr } = await orca.run(args);
  if (code === 0 || !expected.test(stderr)) throw new Error(`It exited with ${code}: ${stderr.slice(-300)}`);
}
