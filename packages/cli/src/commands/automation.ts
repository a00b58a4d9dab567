import { type Command, InvalidArgumentError } from 'commander';
import { notBlank, positiveInteger, UNIT_SECONDS } from './arguments.ts';
import { addLimitOptions, limit } from './limit-flags.ts';
import { addSessionOptions } from './session-flags.ts';

const actions = () => import('../automations/actions.ts');

function period(text: string): number {
  const [, amount, unit = ''] = /^([1-9]\d{0,6})([smhd])$/i.exec(text) ?? [];
  if (!amount) throw new InvalidArgumentError('Give a time, such as 90s, 30m, 2h or 7d.');
  return 1000 * Number(amount) * (UNIT_SECONDS[unit.toLowerCase()] ?? 0);
}

export function addAutomationCommand(program: Command): void {
  const automation = program.command('automation').description('run a prompt on a schedule');
  const command = (usage: string, description: string, options = {}) =>
    automation.command(usage, options).description(description).option('--json', 'print JSON');

  command('list', "list every project's automations", { isDefault: true }).action(async (flags) =>
    (await actions()).list(flags),
  );
  const add = addSessionOptions(
    command('add <name> [prompt...]', 'schedule a prompt, with the mode, model and rules of now'),
  )
    .requiredOption(
      '--schedule <when>',
      'cron, or hourly, "daily 07:30", "weekdays 09:00", "weekly fri 16:00"',
    )
    .option('--time-zone <zone>', "such as Europe/Berlin (default: this terminal's)", notBlank)
    .option('--grace <time>', 'how late a missed run may still start (default: 12h)', period)
    .option('--precheck <command>', 'runs first, in the sandbox; if it fails, the run is skipped', notBlank)
    .option('--verifier <command>', 'must exit with 0 for a run to succeed', notBlank)
    .option('--agent <name>', 'a hosted agent, such as claude or codex (default: Orca)', notBlank)
    .option('--base <revision>', "what each run's worktree starts from (default: this branch)", notBlank)
    .option('--no-worktree', 'work in the folder itself')
    .option('--wait-for-approval', 'wait for `orca approvals`; otherwise a question ends the run');
  addLimitOptions(add, { steps: 200, costUsd: 2, seconds: 3600 })
    .option('--max-daily-cost-usd <usd>', "no run starts past this in a day (default: five runs')", limit)
    .action(async (name, words, flags) => (await actions()).add(name, words, flags));
  command('history <name>', 'list its latest runs')
    .option('--wait', 'first wait for the run in progress, or else the next')
    .option(
      '--wait-for <run>',
      'first wait for the run with this number, unless it has ended',
      positiveInteger,
    )
    .action(async (name, flags) => (await actions()).history(name, flags));
  command('run <name>', 'run it now, and wait for the result; exits with 1 unless it completes')
    .option('--detach', 'do not wait')
    .action(async (name, flags) => (await actions()).run(name, flags));
  command('pause [name]', 'start no more runs of it, or of any').action(async (name, flags) =>
    (await actions()).change('automation/pause', name, flags),
  );
  command('resume [name]', 'schedule it again; without a name, all that `orca halt` paused').action(
    async (name, flags) => (await actions()).change('automation/resume', name, flags),
  );
  command('rm <name>', 'remove it and stop its run; its sessions and changed worktrees stay').action(
    async (name, flags) => (await actions()).remove(name, flags),
  );
}
