// One automation with its latest runs, kept in a file of its own. A run is on disk before it starts.
import { readFileSync, rmSync } from 'node:fs';
import type { AutomationRun, ParsedParams, Result } from '@orca/protocol';
import { homePaths } from '@orca/protocol/home';
import { loadLibrary } from '../../config/libraries.ts';
import { replaceFile } from '../../config/text-file.ts';
import type * as Croner from '../../libraries/croner.ts';
import type { Sandboxes } from '../../sandbox/sandboxes.ts';
import type { Sessions } from '../../sessions/sessions.ts';
import type { StoredTerminal } from '../unattended.ts';
import { parseSchedule, type Schedule } from './schedule.ts';

const KEPT_RUNS = 100;

export interface AutomationServices {
  home: string;
  sessions: Sessions;
  sandboxes: Sandboxes;
  reportBug(error: unknown): void;
}

type Shown = Result<'automation/add'>['automation'];

export interface AutomationRecord {
  settings: Omit<ParsedParams<'automation/add'>, 'caller' | 'overrides'>;
  terminal: StoredTerminal;
  state: Shown['state'];
  /** No time up to this one fires again, even if the clock is put back. */
  settledAt: number;
  /** On a calendar day of its time zone. */
  spent?: { day: string; costUsd: number };
  runs: AutomationRun[];
}

export class Automation {
  readonly next: Schedule;
  readonly #file: string;
  /** Working it out takes long enough to matter, with many automations. */
  #upcoming?: { after: number; at?: number };

  constructor(
    home: string,
    readonly record: AutomationRecord,
  ) {
    this.next = parseSchedule(record.settings, loadLibrary<typeof Croner>('croner'));
    this.#file = `${homePaths(home).automations}/${this.name}.json`;
  }

  static read(home: string, file: string): Automation {
    return new Automation(home, JSON.parse(readFileSync(file, 'utf8')));
  }

  get name(): string {
    return this.record.settings.name;
  }

  get nextAt(): number | undefined {
    const { state, settledAt: after } = this.record;
    if (state !== 'scheduled') return undefined;
    if (this.#upcoming?.after !== after) this.#upcoming = { after, at: this.next(after) };
    return this.#upcoming.at;
  }

  get spentToday(): number {
    const { spent } = this.record;
    return spent?.day === this.#today() ? spent.costUsd : 0;
  }

  get shown(): Shown {
    const { settings, terminal, state, runs } = this.record;
    const { mode, model, limits, rules } = terminal.overrides;
    const lastRun = runs.find(({ status }) => status === 'running') ?? runs.at(-1);
    return {
      ...settings,
      cwd: terminal.cwd,
      mode,
      model,
      limits,
      rules,
      state,
      nextAt: this.nextAt,
      lastRun,
    };
  }

  save(): void {
    replaceFile(this.#file, JSON.stringify(this.record));
  }

  remove(): void {
    rmSync(this.#file, { force: true });
  }

  begin(trigger: AutomationRun['trigger']): AutomationRun {
    const { runs } = this.record;
    const run: AutomationRun = {
      number: (runs.at(-1)?.number ?? 0) + 1,
      trigger,
      at: Date.now(),
      status: 'running',
    };
    runs.push(run);
    return run;
  }

  /** Skips for one reason fold into one entry, so that they never crowd out the runs that did something. */
  end(run: AutomationRun, ending: Partial<AutomationRun>): void {
    const { record } = this;
    const { runs } = record;
    Object.assign(run, ending, { endedAt: Date.now() });
    if (run.costUsd) record.spent = { day: this.#today(), costUsd: this.spentToday + run.costUsd };
    const before = runs[runs.indexOf(run) - 1];
    const isPlain = (it: AutomationRun) =>
      it.status === 'skipped' && it.trigger === 'schedule' && !it.worktree;
    if (before && isPlain(before) && isPlain(run) && before.message === run.message) {
      run.times = (before.times ?? 1) + 1;
      runs.splice(runs.indexOf(before), 1);
    }
    record.runs = runs.filter((it, index) => index >= runs.length - KEPT_RUNS || it.status === 'running');
    this.save();
  }

  #today(): string {
    return new Date().toLocaleDateString('en-CA', { timeZone: this.record.settings.timeZone });
  }
}
