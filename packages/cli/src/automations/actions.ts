// What each `orca automation` command does.
import type { AutomationRun, Result } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { duration, shortId } from '@orca/protocol/phrases';
import { callerOf } from '../commands/arguments.ts';
import { type Limit, limitOf, limitsOf } from '../commands/limit-flags.ts';
import { terminalOf } from '../commands/session-flags.ts';
import { callOnce } from '../connection/connect.ts';
import { bootWarning } from '../connection/service.ts';
import { readPrompt } from '../exec/prompt.ts';
import type { ExecFlags } from '../exec/request.ts';
import { EXIT } from '../exit-codes.ts';
import { cost, problem, table } from '../print/format.ts';
import { notice, oneLine, report } from '../print/terminal.ts';

type Automation = Result<'automation/add'>['automation'];
type Flags = { json?: boolean };

interface AddFlags extends Omit<ExecFlags, 'worktree'>, Flags {
  schedule: string;
  timeZone?: string;
  grace?: number;
  precheck?: string;
  agent?: string;
  base?: string;
  worktree: boolean;
  maxDailyCostUsd?: Limit;
}

const NAME = 'automation';

/** Swedish dates read as ISO 8601. */
const clock = (at: number, timeZone?: string): string =>
  new Date(at).toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });

export async function add(name: string, words: string[], { worktree, ...flags }: AddFlags): Promise<void> {
  const { schedule, precheck, verifier, agent, base } = flags;
  if (flags.apiKey) throw new OrcaError('An automation keeps no --api-key. Store a key with `orca login`.');
  const prompt = (await readPrompt(words)).replace(/\r\n?/g, '\n');
  if (!prompt.trim()) throw new OrcaError(`Give ${name} a prompt, after its name or on stdin.`);
  const result = await callOnce(NAME, 'automation/add', {
    ...{ name, prompt, schedule, precheck, verifier, agent, base, worktree },
    ...terminalOf(flags, limitsOf(flags)),
    timeZone: flags.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC',
    graceMs: flags.grace,
    approvals: flags.waitForApproval ? 'wait' : 'refuse',
    dailyCostUsd: limitOf('--max-daily-cost-usd', flags.maxDailyCostUsd),
  });
  const warnings = [...result.warnings, ...bootWarning()];
  report({ ...result.automation, warnings }, flags, describeNew);
  warnings.forEach(notice);
}

function describeNew(it: Automation): string {
  const { costUsd, wallTimeMs } = it.limits ?? {};
  const money = it.agent
    ? []
    : [
        costUsd && `${cost({ costUsd })} a run`,
        it.dailyCostUsd && `${cost({ costUsd: it.dailyCostUsd })} a day`,
      ];
  const limits = [wallTimeMs && duration(wallTimeMs), ...money].filter(Boolean).join(', ') || 'none';
  return [
    `Added ${it.name}. It first runs at ${clock(it.nextAt ?? 0, it.timeZone)} (${it.timeZone}).`,
    `${it.agent ?? `${it.model}, in ${it.mode} mode,`} works in ${it.worktree ? `a new worktree of ${it.base}` : it.cwd}. Limits: ${limits}.`,
    `To try it now: orca automation run ${it.name}`,
  ].join('\n');
}

function show({ automations, warnings }: Result<'automation/list'>, flags: Flags): void {
  const rows = automations.map(({ name, schedule, timeZone, nextAt, state, lastRun, cwd }) => [
    name,
    `${schedule} (${timeZone})`,
    nextAt ? clock(nextAt, timeZone) : state,
    lastRun?.status ?? '',
    cwd,
  ]);
  report(automations, flags, () =>
    rows.length > 0
      ? table([['NAME', 'SCHEDULE', 'NEXT', 'LAST RUN', 'FOLDER'], ...rows])
      : 'There is no automation. `orca automation add --help` says how to add one.',
  );
  warnings.forEach(notice);
  if (automations.some(({ state }) => state === 'halted')) notice('`orca automation resume` ends the halt.');
}

export const list = async (flags: Flags) => show(await callOnce(NAME, 'automation/list', {}), flags);

export const change = async (
  method: 'automation/pause' | 'automation/resume',
  name: string | undefined,
  flags: Flags,
) => show(await callOnce(NAME, method, { name }), flags);

const remarks = ({ message, outcome, worktree }: AutomationRun): string[] =>
  [message, outcome && problem(outcome), worktree && `Its work: orca worktree diff ${worktree}`].flatMap(
    (it) => it || [],
  );

export async function history(
  name: string,
  flags: Flags & { wait?: boolean; waitFor?: number },
): Promise<void> {
  let { runs } = await callOnce(NAME, 'automation/history', { name, waitFor: flags.waitFor });
  if (flags.wait && !flags.waitFor) {
    const waitFor = runs.find(({ status }) => status === 'running')?.number ?? (runs.at(-1)?.number ?? 0) + 1;
    ({ runs } = await callOnce(NAME, 'automation/history', { name, waitFor }));
  }
  const rows = runs.map((it) => [
    String(it.number),
    clock(it.at),
    it.times ? `${it.status} ×${it.times}` : it.status,
    it.costUsd === undefined ? '' : cost({ costUsd: it.costUsd }),
    shortId(it.session ?? ''),
    remarks(it)
      .map((text) => oneLine(text, 300))
      .join(' ') || oneLine(it.answer ?? '', 60),
  ]);
  report(runs, flags, () =>
    rows.length > 0
      ? table([['RUN', 'STARTED', 'STATUS', 'COST', 'SESSION', 'RESULT'], ...rows])
      : 'It has not run yet.',
  );
}

export async function run(name: string, flags: Flags & { detach?: boolean }): Promise<void> {
  const { run: started } = await callOnce(NAME, 'automation/run', { name, caller: callerOf({}) });
  const { number } = started;
  if (flags.detach) {
    const wait = `orca automation history ${name} --wait-for ${number}`;
    return report(started, flags, () => `Run ${number} has started. To wait for it: ${wait}`);
  }
  if (!flags.json) notice(`Run ${number} has started. It goes on if you leave, and \`orca ps\` shows it.`);
  const { runs } = await callOnce(NAME, 'automation/history', { name, waitFor: number });
  const ended = runs.find((it) => it.number === number) ?? started;
  const session = ended.session && `All of it: orca sessions show ${shortId(ended.session)}`;
  report(ended, flags, ({ answer, status }) =>
    [answer, `Run ${number}: ${status}.`, ...remarks(ended), session].filter(Boolean).join('\n'),
  );
  if (ended.status !== 'completed') process.exitCode = EXIT.failed;
}

export async function remove(name: string, flags: Flags): Promise<void> {
  await callOnce(NAME, 'automation/remove', { name });
  report({ removed: name }, flags, () => `Removed ${name}. Its sessions and changed worktrees stay.`);
}
