// Every automation, the runs in progress, and the one timer.

import { EventEmitter, once } from 'node:events';
import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import type { AutomationRun, Outcome } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { homePaths } from '@orca/protocol/home';
import type { Terminal } from '../../sessions/setup.ts';
import { createPace } from '../../store/pace.ts';
import { Automation, type AutomationServices } from './automation.ts';
import { Run } from './run.ts';
import { decide } from './schedule.ts';

/** A timer stands still while the machine sleeps, so the clock is read this often. */
const LONGEST_SLEEP_MS = 30_000;
const RETRY_MS = 1000;
const MAX_AT_ONCE = 4;

export class Scheduler {
  /** The files that could not be read. */
  readonly problems: string[] = [];
  readonly #all = new Map<string, Automation>();
  readonly #running = new Map<Automation, { run: Run; ended: Promise<void> }>();
  readonly #ticks = new EventEmitter().setMaxListeners(0);
  /** Those that have not been saved since a halt. */
  readonly #unsaved = new Set<Automation>();
  #savingHalt?: Promise<void>;
  #timer?: NodeJS.Timeout;
  #isClosed = false;
  isScheduled = false;

  constructor(readonly services: AutomationServices) {
    const folder = homePaths(services.home).automations;
    for (const file of existsSync(folder) ? readdirSync(folder).filter((it) => it.endsWith('.json')) : []) {
      try {
        const automation = Automation.read(services.home, `${folder}/${file}`);
        const entry = automation.record.runs.find(({ status }) => status === 'running');
        this.#all.set(automation.name, automation);
        if (entry) this.#track(automation, entry, (run) => run.recover());
      } catch (error) {
        this.problems.push(`${folder}/${file} is damaged, and does not run: ${messageOf(error)}. Remove it.`);
      }
    }
    this.#takeHalt();
    this.isScheduled = this.all.some(({ nextAt }) => nextAt);
    // A run that was missed waits for those that are being cleared up.
    void Promise.all([...this.#running.values()].map(({ ended }) => ended)).then(() => this.#tick());
  }

  get all(): Automation[] {
    return [...this.#all.values()].sort((a, b) => a.name.localeCompare(b.name));
  }

  get isWorking(): boolean {
    return this.#running.size > 0;
  }

  get(name: string): Automation {
    const automation = this.#all.get(name);
    if (automation) return automation;
    throw new OrcaError(`There is no automation "${name}". \`orca automation list\` shows them.`, 'notFound');
  }

  add(automation: Automation): void {
    const { name } = automation;
    if (this.#all.has(name))
      throw new OrcaError(
        `There is an automation "${name}" already. Choose another name, or remove it first.`,
      );
    automation.save();
    this.#all.set(name, automation);
    this.#tick();
  }

  async setState(automations: Automation[], state: 'scheduled' | 'paused'): Promise<void> {
    const changing = automations.filter(({ record }) => record.state !== state);
    // All at once, so that a halt or a removal that comes while they are saved has the last word.
    for (const { record } of changing) Object.assign(record, { state, settledAt: Date.now() });
    const pace = createPace();
    for (const automation of automations) {
      if (this.#all.get(automation.name) === automation) automation.save();
      await pace();
    }
    // Until the mark of a halt has gone, the next daemon would undo a resume.
    await this.#savingHalt;
    this.#tick();
  }

  runNow(automation: Automation, client: Terminal): AutomationRun {
    const { name } = automation;
    const running = this.#running.get(automation)?.run.entry;
    if (running)
      throw new OrcaError(
        `${name} is running. Wait with \`orca automation history ${name} --wait-for ${running.number}\`.`,
        'busy',
      );
    return this.#start(automation, client);
  }

  /** Resolves once run `number` has ended, or none is going to. */
  async waitFor(automation: Automation, number: number, signal: AbortSignal): Promise<void> {
    const isOver = () => {
      const { runs, state } = automation.record;
      const run = runs.find((it) => it.number >= number);
      return run ? run.status !== 'running' : state !== 'scheduled';
    };
    while (!signal.aborted && !isOver()) await once(this.#ticks, 'tick', { signal }).catch(() => {});
  }

  async remove(automation: Automation): Promise<void> {
    automation.record.state = 'paused';
    await this.#stop(automation, { status: 'cancelled', by: 'user', message: 'Its automation was removed.' });
    automation.remove();
    this.#all.delete(automation.name);
    await this.#savingHalt;
    // With no folder, the next daemon loads nothing of this.
    const folder = homePaths(this.services.home).automations;
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
    this.#tick();
  }

  /** The halt must have been recorded, with `recordHalt`. */
  async halt(outcome: Outcome): Promise<void> {
    this.#haltAll();
    const stopped = this.all.map((automation) => this.#stop(automation, outcome));
    this.#tick();
    await Promise.all([...stopped, this.#savingHalt]);
  }

  /** What runs stays open on disk, for the next daemon to clear up. */
  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    const outcome = { status: 'cancelled', by: 'system', message: 'The daemon was stopped.' } as const;
    for (const { run } of this.#running.values()) run.stop(outcome);
  }

  /** `orca halt` leaves its mark whether or not a daemon runs. It goes only once every automation has it on disk. */
  #takeHalt(): void {
    const mark = homePaths(this.services.home).automationsHalted;
    if (this.#savingHalt || !existsSync(mark)) return;
    this.#haltAll();
    this.#savingHalt = this.#saveHalt(mark)
      .catch(this.services.reportBug)
      .finally(() => {
        this.#savingHalt = undefined;
      });
  }

  #haltAll(): void {
    for (const automation of this.#all.values()) {
      if (automation.record.state === 'scheduled') automation.record.state = 'halted';
      this.#unsaved.add(automation);
    }
  }

  async #saveHalt(mark: string): Promise<void> {
    const pace = createPace();
    for (const automation of this.#unsaved) {
      if (this.#all.get(automation.name) === automation) automation.save();
      this.#unsaved.delete(automation);
      await pace();
    }
    rmSync(mark, { force: true });
  }

  #tick(): void {
    clearTimeout(this.#timer);
    if (this.#isClosed) return;
    this.#takeHalt();
    // The longest overdue first, in case there is no room for all.
    const scheduled = this.all
      .filter(({ nextAt }) => nextAt)
      .sort((a, b) => Number(a.nextAt) - Number(b.nextAt));
    for (const automation of scheduled.filter(({ nextAt = 0 }) => nextAt <= Date.now()))
      this.#tolerating(() => this.#settle(automation));
    const waits = scheduled
      .map(({ nextAt = 0 }) => nextAt - Date.now())
      .map((ms) => (ms > 0 ? ms : RETRY_MS));
    this.isScheduled = scheduled.length > 0;
    if (this.isScheduled) this.#timer = setTimeout(() => this.#tick(), Math.min(LONGEST_SLEEP_MS, ...waits));
    this.#ticks.emit('tick');
  }

  #settle(automation: Automation): void {
    const { record, next } = automation;
    const now = Date.now();
    const isRunning = this.#running.has(automation);
    const verdict = decide(
      next,
      { settledAt: record.settledAt, graceMs: record.settings.graceMs, isRunning },
      now,
    );
    if (verdict === 'wait' || (verdict === 'run' && this.#running.size >= MAX_AT_ONCE)) return;
    record.settledAt = now;
    if (verdict === 'run') return void this.#start(automation);
    automation.end(
      automation.begin('schedule'),
      verdict === 'overlap'
        ? { status: 'skipped', message: 'An earlier run had not ended.' }
        : { status: 'missed', message: 'Its grace period had passed before the daemon could start it.' },
    );
  }

  #start(automation: Automation, client?: Terminal): AutomationRun {
    const entry = automation.begin(client ? 'manual' : 'schedule');
    try {
      automation.save();
    } catch (error) {
      Object.assign(entry, { status: 'failed', message: messageOf(error) });
      throw error;
    }
    this.#track(automation, entry, (run) => run.perform(client));
    return entry;
  }

  #track(
    automation: Automation,
    entry: AutomationRun,
    work: (run: Run) => Promise<Partial<AutomationRun>>,
  ): void {
    const run = new Run(this.services, automation, entry);
    const ended = work(run).then((ending) => {
      this.#running.delete(automation);
      this.#tolerating(() => automation.end(entry, ending));
      this.#tick();
    });
    this.#running.set(automation, { run, ended });
  }

  async #stop(automation: Automation, outcome: Outcome): Promise<void> {
    const running = this.#running.get(automation);
    running?.run.stop(outcome);
    await running?.ended;
  }

  /** A full disk must not end the schedule. */
  #tolerating(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.services.reportBug(error);
    }
  }
}
