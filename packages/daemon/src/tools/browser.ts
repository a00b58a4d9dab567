import { fileURLToPath } from 'node:url';
import { OrcaError } from '@orca/protocol/errors';
import { expandHome } from '@orca/protocol/text';
import * as z from 'zod';
import type { Settings } from '../config/settings.ts';
import { type Effect, pathEffect } from '../gate/effects.ts';
import { findProgram, type HostPlace } from '../sandbox/host-programs.ts';
import { argumentsOf, nonEmpty, optionalCount } from './arguments.ts';
import type { Tool, ToolContext } from './tool.ts';
import { checkOutbound, refuseSecrets } from './web/access.ts';
import { parseAddress } from './web-fetch.ts';

/** Chrome comes first, since Ubuntu's Chromium is a snap, which cannot start in the sandbox. */
const PROGRAMS = [
  'google-chrome',
  'chromium',
  'chromium-browser',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];

/** The fields of each action. One with a `?` may be left out. */
const FIELDS: Record<string, string[]> = {
  navigate: ['url', 'answer?'],
  snapshot: ['page?'],
  click: ['ref', 'answer?'],
  hover: ['ref'],
  fill: ['ref', 'text', 'answer?'],
  select: ['ref', 'text', 'answer?'],
  press: ['text', 'ref?', 'answer?'],
  wait: ['text', 'answer?'],
  screenshot: ['ref?'],
  console: [],
  back: [],
  tab: ['tab'],
};

const schema = argumentsOf({
  action: z.enum(Object.keys(FIELDS)),
  url: nonEmpty.optional(),
  ref: nonEmpty.optional(),
  text: z.string().max(100_000).optional(),
  answer: z.string().max(100_000).optional(),
  page: optionalCount,
  tab: optionalCount,
}).superRefine(({ action, ...given }, context) => {
  const fields = FIELDS[action] ?? [];
  const isLacking = fields.some((field) => !field.endsWith('?') && !(field in given));
  if (isLacking || Object.keys(given).some((key) => !fields.includes(key) && !fields.includes(`${key}?`)))
    context.addIssue({ code: 'custom', message: `The form is ${action}(${fields.join(', ')})` });
});
export type BrowserCall = z.infer<typeof schema>;

const text = { type: 'string' };
const count = { type: 'integer' };

/** None if no browser is installed. */
export function browserTools({ browser, warnings }: Settings, place: HostPlace): Tool[] {
  const names = browser.path ? [expandHome(browser.path, place.env.HOME)] : PROGRAMS;
  const executable = names.reduce<string | undefined>(
    (found, it) => found ?? findProgram(it, place),
    undefined,
  );
  if (executable) return [browserTool(executable, browser.timeoutMs)];
  if (browser.path)
    warnings.push(`There is no browser tool: browser.path, ${browser.path}, is missing or in the workspace.`);
  return [];
}

const browserTool = (executable: string, timeoutMs: number): Tool<BrowserCall> => ({
  name: 'browser',
  description:
    'A headless browser that reaches your dev server. Actions: navigate(url), snapshot(page?), click|hover(ref), ' +
    'fill|select(ref, text), press(text: a key, ref?), wait(text), screenshot(ref?), console, back, tab(tab). ' +
    'Each returns what changed, with refs such as e3. answer accepts a dialog.',
  schema,
  parameters: {
    type: 'object',
    properties: { action: text, url: text, ref: text, text, answer: text, page: count, tab: count },
    required: ['action'],
  },
  action: 'network',
  // Never the text, which may be a password: the audit trail outlives the session.
  target: ({ action, url, ref }) =>
    `${action} ${url ? (parseAddress(url)?.href ?? url) : (ref ?? '')}`.trim(),
  effects,
  async run(call, context) {
    const { Browser } = await import('./browser/browser.ts');
    const { slot } = context.browser;
    slot.browser ??= new Browser();
    const url = call.url && checkedUrl(call.url).href;
    return slot.browser.run({ ...call, url }, { executable, timeoutMs }, context);
  },
});

function checkedUrl(given: string): URL {
  const url = parseAddress(given);
  if (url && /^(https?|file):$/.test(url.protocol)) return url;
  throw new OrcaError('The url is not an http://, https:// or file:// URL.');
}

/** Hosts are judged as the browser connects to them. */
async function effects(call: BrowserCall, context: ToolContext): Promise<Effect[]> {
  if (call.action === 'screenshot' && !context.supportsImages)
    throw new OrcaError('This model cannot see images. Use snapshot.');
  const url = call.url ? checkedUrl(call.url) : undefined;
  if (url) await checkOutbound('the url', `${call.url} ${url.href}`, context);
  for (const typed of [call.text, call.answer])
    refuseSecrets('the text', typed ?? '', (spelling) => context.web.masker.maskKnown(spelling));
  // With no sandbox, opening a page is as much a risk as running a command.
  const isExposed = !!url && context.browser.gate().policy.confinement === 'unavailable';
  const isInput = /^(click|fill|select|press)$/.test(call.action) || call.answer !== undefined;
  return [
    { kind: 'extension', tool: 'browser', changes: isInput || isExposed, isConfined: true },
    ...(url?.protocol === 'file:'
      ? [await pathEffect('read', 'read_file', fileURLToPath(url), context)]
      : []),
  ];
}
