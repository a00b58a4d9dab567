// Checks a call strictly: a field that its action does not take would be ignored, and the model would not know.
import { MAX_ELEMENTS } from '@orca/driver-ffi/constants';
import type { Action, Target } from '@orca/driver-ffi/wire';
import { OrcaError } from '@orca/protocol/errors';
import * as z from 'zod';
import { parseModifiers, parseShortcut } from './keys.ts';

export const DEFAULT_ELEMENTS = 300;

export type Call =
  | { action: 'list_apps' }
  | { action: 'launch_app'; app: string; open: string[] }
  | { action: 'observe'; app: string; window?: number; query?: string; maxElements: number }
  | { action: 'input'; app: string; window?: number; observes: boolean; input: Action };

const TARGET = 'must be {"element": 12} or {"point": [x, y]}';
const element = z.strictObject({ element: z.int().positive() }, 'must be {"element": 12}');
const target = z.union([element, z.strictObject({ point: z.tuple([z.number(), z.number()]) })], TARGET);
const modifiers = z.array(z.string()).default([]);
const app = z.string().trim().min(1).max(1000);
const window = z.uint32().optional();
const input = { app, window, observe: z.boolean().default(true) };

/** The private-use range holds macOS's function keys. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they would act as keys
const NOT_TEXT = /[\0-\x08\x0b-\x1f\x7f-\x9f\uF700-\uF8FE\p{Cs}]/u;
const text = z
  .string()
  .max(100_000)
  .transform((typed) => typed.replace(/\r\n?/g, '\n'))
  .refine((typed) => !NOT_TEXT.test(typed), 'holds a control character. Send keys with the key action');

const FIELDS = {
  list_apps: z.object({}),
  launch_app: z.object({ app, open: z.array(z.string().min(1).max(8000)).max(20).default([]) }),
  observe: z.object({
    app,
    window,
    query: z.string().max(1000).optional(),
    max_elements: z.int().positive().default(DEFAULT_ELEMENTS),
  }),
  click: z.object({
    ...input,
    target,
    button: z.enum(['left', 'right']).default('left'),
    count: z.literal([1, 2]).default(1),
    modifiers,
  }),
  type: z.object({ ...input, text: text.refine(Boolean, 'is empty'), target: target.optional() }),
  key: z.object({
    ...input,
    keys: z.union([z.string(), z.array(z.string())], 'must be such as ["cmd", "s"]'),
    target: target.optional(),
    modifiers,
  }),
  scroll: z.object({
    ...input,
    target,
    direction: z.enum(['up', 'down', 'left', 'right']),
    amount: z.int().min(1).max(100).default(3),
  }),
  drag: z.object({ ...input, target, to: target, modifiers }),
  set_value: z.object({ ...input, target: element, value: z.union([text, z.number().transform(String)]) }),
};

type Name = keyof typeof FIELDS;

function read<Action extends Name>(
  action: Action,
  given: Record<string, unknown>,
): z.output<(typeof FIELDS)[Action]> {
  const names = Object.keys(FIELDS[action].shape);
  const takes = `${action} takes ${names.length > 0 ? names.join(', ') : 'no other field'}`;
  const extra = Object.keys(given).filter((name) => !names.includes(name));
  if (extra.length > 0)
    throw new OrcaError(`Not run: ${takes}. Leave out ${JSON.stringify(extra).slice(1, -1)}.`);
  const parsed = FIELDS[action].safeParse(
    Object.fromEntries(Object.entries(given).filter(([, it]) => it !== null)),
  );
  if (parsed.success) return parsed.data as z.output<(typeof FIELDS)[Action]>;
  const problems = parsed.error.issues.map(({ path, message }) =>
    given[String(path[0])] == null ? `${String(path[0])} is missing` : `${path.join('.')}: ${message}`,
  );
  throw new OrcaError(`Not run: ${problems.join('; ')}. ${takes}.`);
}

export function parseArguments({ action, ...given }: Record<string, unknown>): Call {
  const on = (
    { app, window, observe }: { app: string; window?: number; observe: boolean },
    input: Action,
  ): Call => ({
    action: 'input',
    app,
    window,
    observes: observe,
    input,
  });
  switch (action) {
    case 'list_apps':
      return { action, ...read(action, given) };
    case 'launch_app':
      return { action, ...read(action, given) };
    case 'observe': {
      const { max_elements, ...rest } = read(action, given);
      return { action, ...rest, maxElements: Math.min(max_elements, MAX_ELEMENTS) };
    }
    case 'click': {
      const { target, button, count, modifiers, ...rest } = read(action, given);
      return on(rest, { action, target, button, count, modifiers: parseModifiers(modifiers) });
    }
    case 'type': {
      const { target, text, ...rest } = read(action, given);
      return on(rest, { action, target, text });
    }
    case 'key': {
      const { target, keys, modifiers, ...rest } = read(action, given);
      return on(rest, { action, target, shortcut: parseShortcut(keys, modifiers), entersText: true });
    }
    case 'scroll': {
      const { target, direction, amount, ...rest } = read(action, given);
      return on(rest, { action, target, direction, amount });
    }
    case 'drag': {
      const { target, to, modifiers, ...rest } = read(action, given);
      return on(rest, { action, target, to, modifiers: parseModifiers(modifiers) });
    }
    case 'set_value': {
      const { target, value, ...rest } = read(action, given);
      return on(rest, { action, target, value });
    }
    default:
      throw new OrcaError(`Not run: action must be one of ${Object.keys(FIELDS).join(', ')}.`);
  }
}

export const targetName = (it: Target): string =>
  'element' in it ? `[${it.element}]` : `(${it.point.join(',')})`;
