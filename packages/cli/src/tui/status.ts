// The rows around the editor: what the turn is doing, what is queued, and the footer.

import { visibleWidth } from '@earendil-works/pi-tui';
import type { Confinement, SessionView } from '@orca/protocol';
import { DEFAULT_PROVIDER } from '@orca/protocol/constants';
import { count } from '@orca/protocol/phrases';
import { cost } from '../print/format.ts';
import { oneLine } from '../print/terminal.ts';
import { bold, cyan, dim, fit, magenta, red } from './style.ts';
import { indented, planRows } from './transcript/blocks.ts';

export const SPINNER_MS = 120;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const SHOWN_STEPS = 4;
const SHOWN_QUEUED = 3;

const SANDBOX_LABELS: Record<Confinement, string> = {
  on: dim('sandbox on'),
  off: red('sandbox off'),
  external: dim('sandbox external'),
  unavailable: red('no sandbox'),
};

export const spinner = (): string =>
  cyan(SPINNER.charAt(Math.floor(Date.now() / SPINNER_MS) % SPINNER.length));

function elapsed(since: number): string {
  const seconds = Math.max(0, Math.floor((Date.now() - since) / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

const DOING = new Map([
  ['retrying', 'Retrying'],
  ['thinking', 'Thinking'],
  ['compacting', 'Compacting'],
]);

/** The steps around the one in progress. */
export function livePlanRows({ plan = [] }: SessionView, width: number): string[] {
  const next = plan.findIndex(({ status }) => status !== 'completed');
  if (next === -1) return [];
  const start = Math.max(0, Math.min(next - 1, plan.length - SHOWN_STEPS));
  const done = plan.filter(({ status }) => status === 'completed').length;
  const tally = plan.length > SHOWN_STEPS ? [dim(`${done} of ${plan.length} done`)] : [];
  return indented([...planRows(plan.slice(start, start + SHOWN_STEPS), width - 2), ...tally]);
}

export function workingRow({ activity = '', turnStartedAt = Date.now() }: SessionView): string {
  const doing = DOING.get(activity) ?? 'Working';
  return `${spinner()} ${doing} ${dim(`${elapsed(turnStartedAt)} · esc to interrupt`)}`;
}

export function queueRows({ queue, queuePaused }: SessionView, width: number): string[] {
  if (queue.length === 0) return [];
  const rows = queue
    .slice(0, SHOWN_QUEUED)
    .map(({ preview, steer }) =>
      fit(`${dim(steer ? '↳ next step:' : '↳ queued:')} ${oneLine(preview, width)}`, width),
    );
  const more = queue.length > SHOWN_QUEUED ? [`${queue.length - SHOWN_QUEUED} more`] : [];
  const keys = queuePaused ? ['paused', '/queue start'] : ['alt+↑ edit', 'ctrl+s steer'];
  return [...rows, dim(`  ${[...more, ...keys].join(' · ')}`)];
}

const compact = (tokens: number): string =>
  tokens < 1000 ? String(tokens) : `${Math.round(tokens / 1000)}k`;

export function contextUsed({ contextTokens, contextWindow }: SessionView): string {
  return contextWindow ? `${Math.round((100 * contextTokens) / contextWindow)}%` : compact(contextTokens);
}

/** On as many rows as it takes: nothing in it is safe to leave out. */
export function footerRows(view: SessionView, sandbox: Confinement | undefined, width: number): string[] {
  const { setup, usage, tasks, name, contextTokens, contextWindow = Number.POSITIVE_INFINITY } = view;
  const modeStyle = {
    plan: cyan,
    suggest: magenta,
    'auto-edit': dim,
    'full-auto': (text: string) => red(bold(text)),
  }[setup.mode];
  const parts = [
    dim(oneLine(setup.provider === DEFAULT_PROVIDER ? setup.model : `${setup.provider}/${setup.model}`, 60)),
    modeStyle(setup.mode),
    sandbox && SANDBOX_LABELS[sandbox],
    (contextTokens > 0.8 * contextWindow ? red : dim)(`context ${contextUsed(view)}`),
    usage.inputTokens > 0 && dim(`cache ${Math.round((100 * usage.cacheReadTokens) / usage.inputTokens)}%`),
    dim(usage.costUsd === null ? 'cost unknown' : cost(usage)),
    view.goal && view.goal.status !== 'complete' && cyan(`goal ${view.goal.status}`),
    tasks.length > 0 && cyan(count(tasks.length, 'task')),
    name && dim(oneLine(name, 30)),
  ].flatMap((part) => part || []);
  const rows: string[] = [];
  for (const part of parts) {
    const joined = `${rows.at(-1)}${dim(' · ')}${part}`;
    if (rows.length > 0 && visibleWidth(joined) <= width) rows[rows.length - 1] = joined;
    else rows.push(part);
  }
  return rows;
}
