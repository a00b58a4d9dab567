// What the daemon and the driver say to each other, one JSON value a line. The driver imports only types from here.
// On a private desktop it runs beside the agent's commands, so the daemon checks all that it sends.
import * as z from 'zod';
import { MAX_ELEMENTS, type MODIFIERS } from './constants.ts';

const text = z.string().max(10_000);
const windowId = z.uint32();

const Rect = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export type Rect = z.infer<typeof Rect>;
export type Point = Pick<Rect, 'x' | 'y'>;

const App = z.object({
  id: text.describe('A bundle id, a desktop-file id, or the path of a program'),
  name: text,
  names: z
    .array(text)
    .describe('What else it goes by. An app can choose these, so they never grant anything'),
  categories: z.array(text),
  program: text.optional().describe('The file that starting it would run'),
});
export type App = z.infer<typeof App>;

const Window = z.object({
  id: windowId,
  pid: z.int(),
  stamp: text.describe('Differs for a later process that is given the same window id'),
  title: text,
  frame: Rect.describe('In the coordinates of the screen'),
  layer: z.int().describe('0 for a normal window. The desktop is below, panels and menus above'),
  minimized: z.boolean(),
  onScreen: z.boolean(),
  isDialog: z.boolean(),
});
export type Window = z.infer<typeof Window>;

const RunningApp = App.extend({ pid: z.int(), windows: z.array(Window).describe('Front to back') });
export type RunningApp = z.infer<typeof RunningApp>;

const Flag = z.enum(['secure', 'value hidden', 'focused', 'selected', 'disabled', 'off screen']);
export type Flag = z.infer<typeof Flag>;

const Element = z.object({
  id: z.int(),
  depth: z.int().min(0).max(100),
  role: z.string().regex(/^[a-z ]{1,40}$/),
  label: text,
  value: text.optional(),
  frame: Rect.optional().describe('In pixels of the image'),
  flags: z.array(Flag),
});
export type Element = z.infer<typeof Element>;

const Observation = z.object({
  window: Window,
  width: z.int(),
  height: z.int(),
  png: z.base64().optional(),
  elements: z.array(Element).max(MAX_ELEMENTS),
  omitted: z.int(),
  isCut: z.boolean(),
  hasTree: z.boolean(),
  focusIsSecure: z.boolean(),
});
export type Observation = z.infer<typeof Observation>;

export type Modifier = (typeof MODIFIERS)[number];
export type Direction = 'up' | 'down' | 'left' | 'right';
export type Button = 'left' | 'right';

/** `key` is one of `NAMED_KEYS`, or a character in lower case. It is never a position on the keyboard. */
export interface Shortcut {
  modifiers: Modifier[];
  key: string;
}

/** A point is in pixels of the window's latest image. */
export type Target = { element: number } | { point: [number, number] };

export type Action =
  | { action: 'click'; target: Target; button: Button; count: number; modifiers: Modifier[] }
  | { action: 'type'; target?: Target; text: string }
  | { action: 'key'; target?: Target; shortcut: Shortcut; entersText: boolean }
  | { action: 'scroll'; target: Target; direction: Direction; amount: number }
  | { action: 'drag'; target: Target; to: Target; modifiers: Modifier[] }
  | { action: 'set_value'; target: { element: number }; value: string };

/** The one window that a request may read or send input to. */
export interface Selection {
  app: string;
  window: Pick<Window, 'id' | 'stamp'>;
}

export interface Requests {
  hello: { protocol: number; isPrivate: boolean; allowsForeground: boolean };
  /** Reads no window's contents. `clients` are the processes that can answer an approval. */
  survey: { clients: number[] };
  usable: { app?: string };
  installed: Record<string, never>;
  launch: { app: string; open: string[] };
  observe: Selection & { query?: string; maxElements: number; screenshot: boolean; firstId: number };
  act: Selection & { action: Action; allowsSecure: boolean };
  /** A shortcut for an app as a whole. Unless it `opensWindow`, the app must have no window to receive it. */
  shortcut: { app: string; shortcut: Shortcut; opensWindow: boolean };
  /** Undoes what a driver that died left behind. */
  recover: { saved: unknown };
}

export type Method = keyof Requests;

const Delivery = z.object({
  usedForeground: z.boolean(),
  notes: z.array(text),
  scrolledTo: z.number().optional().describe('From 0 to 1'),
});
export type Delivery = z.infer<typeof Delivery>;

const About = z.object({
  platform: z.enum(['linux', 'macos']),
  limits: z.array(text).describe('What cannot be reached on this desktop, and what to do about it'),
});
export type About = z.infer<typeof About>;

const results = {
  hello: About,
  survey: z.object({
    apps: z.array(RunningApp),
    opened: z.array(windowId).describe('The windows that followed a request of this driver'),
    hosts: z.array(text.nullable()).describe('The app that each client runs in, where that is known'),
  }),
  usable: z.array(windowId).describe("An app's main window comes before its others"),
  installed: z.array(App),
  launch: Delivery,
  observe: Observation,
  act: Delivery,
  shortcut: Delivery,
  recover: z.null(),
};
export type Results = { [Name in Method]: z.infer<(typeof results)[Name]> };
export const RESULTS: { [Name in Method]: z.ZodType<Results[Name]> } = results;

/** The end of input cancels too, and then makes the driver exit. */
export type ToDriver = { id: number; method: Method; args: unknown } | { cancel: number };

const DriverEvent = z.discriminatedUnion('event', [
  z.object({ event: z.literal('escape') }),
  z.object({ event: z.literal('saved'), saved: z.unknown().optional() }),
  z.object({
    event: z.literal('touched'),
    how: z.enum(['read', 'input']),
    app: text,
    window: Window.pick({ id: true, layer: true }).optional(),
  }),
]);
export type DriverEvent = z.infer<typeof DriverEvent>;

export const FromDriver = z.union([
  DriverEvent,
  z.object({ id: z.int(), error: text }),
  z.object({ id: z.int(), result: z.unknown() }),
]);
export type FromDriver = z.infer<typeof FromDriver>;
