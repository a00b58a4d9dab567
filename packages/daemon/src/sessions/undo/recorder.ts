// Takes a turn's checkpoints. A file tool needs only its own file saved; a command needs the whole workspace.

import { relative } from 'node:path';
import type { SessionEvent } from '@orca/protocol';
import { messageOf, systemCode } from '@orca/protocol/errors';
import { oneAtATime } from '@orca/protocol/wait';
import { isInside } from '../../config/files.ts';
import type { Effect } from '../../gate/effects.ts';
import type { Policy } from '../../gate/policy.ts';
import type { Authors, Index, JobResults } from '../../sandbox/checkpoint-wire.ts';
import { CAUSES } from '../../sandbox/runner/files/open.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Tool } from '../../tools/tool.ts';
import type { Checkpoints } from '../../workspace/checkpoints/checkpoints.ts';
import type { Line } from '../../workspace/checkpoints/ledger.ts';
import { holdsAtLeast } from '../../workspace/checkpoints/size.ts';
import { type CheckpointStore, LARGE_WORKSPACE, type Worker } from '../../workspace/checkpoints/store.ts';
import { type Company, ONGOING, spansSince } from '../../workspace/checkpoints/writers.ts';
import type { Follower, SessionLog } from '../log.ts';
import { Activity, runsCommand } from './activity.ts';
import { secretPaths } from './secret-paths.ts';
import { settle } from './settle.ts';

/** A reply that takes longer than this leaves time to prepare the snapshot of a large workspace. */
const PREPARE_AFTER_MS = 50;
/** A pause of this length is a model that thinks, and a user who may save a file meanwhile. */
const PAUSE_MS = 200;
/** In a larger workspace, a scan before every command, or at the turn's end, would be felt. */
const MAX_QUICK_PATHS = 10_000;

export const CHECKPOINT_FAILED = 'A checkpoint failed';
const HOLDS_HOME = 'the workspace holds your home folder, so only the changes of file tools were recorded';

export interface RecorderOptions {
  log: SessionLog;
  sandbox: Sandbox;
  checkpoints: Checkpoints;
  /** False for a run without history, which only tells other sessions what it writes. */
  saves: boolean;
  signal: AbortSignal;
  policy(): Policy;
  reportBug(error: unknown): void;
}

interface CatchUp {
  timer: NodeJS.Timeout;
  stopper: AbortController;
  done?: Promise<void>;
}

export class Recorder implements Follower {
  readonly #activity = new Activity();
  readonly #written = new Map<string, number>();
  readonly #pinned = new Map<string, string>();
  readonly #company: Company;
  readonly #store: CheckpointStore;
  readonly #seq: number;
  #hold?: Promise<() => void>;
  #timer?: NodeJS.Timeout;
  #preparing?: Promise<unknown>;
  #catchUp?: CatchUp;
  #index?: Index;
  #hasBegun = false;
  #hasTriedScan = false;
  #isOver = false;
  #guests = 0;
  #problem?: string;
  /** The turn's children call at any time, and each look builds on the last. */
  readonly #inOrder = oneAtATime();

  constructor(private readonly options: RecorderOptions) {
    const { log, checkpoints } = options;
    const { workspace, lastSeq } = log.view;
    this.#seq = lastSeq;
    this.#store = checkpoints.of(workspace);
    this.#company = checkpoints.writers.join(workspace, {
      commands: this.#activity.foreground,
      files: this.#written,
    });
    log.followers.add(this);
  }

  onEvent(event: SessionEvent): void {
    this.#activity.apply(event);
    if (event.type !== 'step.started') return;
    this.#timer ??= setTimeout(() => (this.#preparing = this.#prepare().catch(() => {})), PREPARE_AFTER_MS);
    if (
      this.#guests === 0 &&
      this.#index &&
      !this.#catchUp &&
      spansSince(this.#activity.foreground, this.#index.at).length > 0
    )
      this.#startCatchUp(this.#index);
  }

  /** Has a child's commands count as this turn's. Returns the function that ends that. */
  include(log: SessionLog): () => void {
    const activity = new Activity(this.#activity);
    const follower: Follower = { onEvent: (event) => activity.apply(event) };
    log.followers.add(follower);
    this.#guests++;
    return () => {
      log.followers.delete(follower);
      this.#guests--;
    };
  }

  /** Returns what to do after the call, if anything. Neither ever fails. */
  async beforeCall(tool: Tool, effects: Effect[]): Promise<(() => Promise<void>) | undefined> {
    if (runsCommand(tool)) return void (await this.beforeCommand());
    const write = tool.action === 'write' ? effects.find((effect) => effect.kind === 'write') : undefined;
    if (!write || !('path' in write) || write.isPrivate) return undefined;
    const afterwards = await this.#inOrder(() => this.#beforeWrite(write.path));
    return afterwards && (() => this.#inOrder(afterwards));
  }

  beforeCommand(): Promise<void> {
    return this.#inOrder(() => this.#beforeCommand());
  }

  /** A scan would take a file tool's unfinished change for someone else's. */
  get #isWriting(): boolean {
    return [...this.#written.values()].includes(ONGOING);
  }

  async #beforeCommand(): Promise<void> {
    await this.#endCatchUp({ stops: true });
    const index = this.#index;
    if (this.options.policy().mode === 'plan') return;
    if (index) {
      const lastBusy = this.#activity.spans.reduce((last, [, to]) => Math.max(last, to), 0);
      if (index.size <= MAX_QUICK_PATHS && Date.now() - lastBusy >= PAUSE_MS && !this.#isWriting)
        await this.#attempt(() => this.#scan(index, { isOpen: true }));
    } else if (!this.#hasTriedScan) {
      this.#hasTriedScan = true;
      await this.#attempt(() => this.#firstScan());
    }
  }

  /** Call once none of the turn's commands runs. In a large workspace, the turn does not wait for the last scan. */
  async close(): Promise<void> {
    const { log, reportBug } = this.options;
    log.followers.delete(this);
    clearTimeout(this.#timer);
    for (const span of this.#activity.spans) span[1] = Math.min(span[1], Date.now());
    this.#isOver = !!this.#index && this.#index.size > MAX_QUICK_PATHS;
    if (this.#isOver) this.#store.finishLater(log.view.id, this.#finish().catch(reportBug));
    else await this.#finish();
  }

  async #finish(): Promise<void> {
    await Promise.all([this.#preparing, this.#endCatchUp({ stops: false })]);
    const index = this.#index;
    if (index) {
      const isCurrent = this.#authors().own.length === 0;
      await this.#attempt(async () =>
        isCurrent ? this.#append({ isOpen: false }) : this.#scan(index, { isOpen: false }),
      );
    }
    if (this.#index) this.#store.setHead(this.#index);
    this.#company.leave();
    (await this.#hold)?.();
  }

  get #holdsHome(): boolean {
    const { workspace, userHome } = this.options.policy();
    return userHome !== undefined && isInside(workspace, userHome);
  }

  /** Records a command's changes while the model reads its result. That leaves nothing to do at the turn's end. */
  #startCatchUp(index: Index): void {
    const stopper = new AbortController();
    const start = () => {
      const { signal } = stopper;
      // Whatever fails here is tried again, and reported then.
      catchUp.done = this.#scan(index, { isOpen: true, signal })
        .catch(() => {})
        .finally(() => (this.#catchUp = undefined));
    };
    const catchUp: CatchUp = { stopper, timer: setTimeout(start, PAUSE_MS) };
    this.#catchUp = catchUp;
  }

  async #endCatchUp({ stops }: { stops: boolean }): Promise<void> {
    clearTimeout(this.#catchUp?.timer);
    if (stops) this.#catchUp?.stopper.abort();
    await this.#catchUp?.done;
    this.#catchUp = undefined;
  }

  async #prepare(): Promise<void> {
    const { log, saves, signal, policy } = this.options;
    if (!saves || this.#hasTriedScan || this.#holdsHome || policy().mode === 'plan') return;
    this.#hold ??= this.#store.hold();
    await this.#hold;
    const index = await this.#store.head();
    const isLarge = index
      ? index.size >= LARGE_WORKSPACE
      : await holdsAtLeast(LARGE_WORKSPACE, log.view.workspace);
    if (!isLarge || signal.aborted) return;
    const worker = await this.#worker(signal);
    if (index) await this.#store.run('load', { index }, worker);
    else this.#store.setHead((await this.#store.run('scan', { pinned: [] }, worker)).index);
  }

  async #firstScan(): Promise<void> {
    if (this.#holdsHome) return this.#append({ problem: HOLDS_HOME });
    await this.#preparing;
    const args = { index: await this.#store.head(), pinned: [...this.#pinned] };
    const { index, ...look } = await this.#store.run('scan', args, await this.#worker(this.options.signal));
    this.#append({ ...look, index, isOpen: true });
    this.#index = index;
  }

  async #scan(from: Index, { isOpen, signal }: { isOpen: boolean; signal?: AbortSignal }): Promise<void> {
    const args = { index: from, pinned: [...this.#pinned], authors: this.#authors() };
    const { index, ...look } = await this.#store.run('scan', args, await this.#worker(signal));
    const isNews = index.base !== from.base || index.delta !== from.delta || look.pinned.length > 0;
    if (isNews || !isOpen) this.#append({ ...look, index: isOpen ? index : undefined, isOpen });
    this.#index = index;
  }

  async #beforeWrite(file: string): Promise<(() => Promise<void>) | undefined> {
    const { workspace } = this.options.log.view;
    if (!isInside(workspace, file))
      return void (await this.#attempt(async () => this.#append({ outside: file })));
    await this.#endCatchUp({ stops: true });
    const path = relative(workspace, file);
    let pinned: JobResults['beforeWrite']['pinned'] | undefined;
    await this.#attempt(async () => {
      const related = [...this.#pinned].filter(([it]) => isInside(it, path));
      const args = { path, index: this.#index, pinned: related, authors: this.#authors() };
      const look = await this.#store.run('beforeWrite', args, await this.#worker());
      this.#append({ ...look, isOpen: true });
      pinned = look.pinned;
    });
    this.#written.set(path, ONGOING);
    return async () => {
      this.#written.set(path, Date.now());
      const args = pinned && { pinned, written: path };
      if (args)
        await this.#attempt(async () =>
          this.#append(await this.#store.run('afterWrite', args, await this.#worker())),
        );
    };
  }

  #authors(): Authors {
    const since = this.#index?.at ?? 0;
    return { own: spansSince(this.#activity.spans, since), unended: [], ...this.#company.since(since) };
  }

  #append(line: Omit<Line, 'seq'>): void {
    this.#store.append(this.options.log.view.id, { seq: this.#seq, isOpen: !!this.#index, ...line });
    for (const [path, state] of line.pinned ?? []) this.#pinned.set(path, state);
  }

  async #worker(signal?: AbortSignal): Promise<Worker> {
    const { sandbox, policy } = this.options;
    return { runner: await sandbox.forCheckpoint(), secret: secretPaths(policy()), signal };
  }

  /** A failure is reported once, and the turn goes on. */
  async #attempt(work: () => Promise<void>): Promise<void> {
    const { log, saves, signal, reportBug } = this.options;
    if (!saves) return;
    try {
      this.#hold ??= this.#store.hold();
      await this.#hold;
      // Even a first turn has earlier checkpoints, if it has gone on through a restart.
      const hasPast = log.view.turns > 1 || log.loadedAtSeq > 1;
      if (!this.#hasBegun && hasPast) await settle(log, this.#store, () => this.#worker());
      this.#hasBegun = true;
      await work();
    } catch (error) {
      // After the turn there is nobody to tell. Its ledger stays open, so the scan is tried again when needed.
      if (this.#isOver || this.#problem || error === signal.reason) return;
      this.#problem = CAUSES[systemCode(error) ?? ''] ?? messageOf(error).replace(/\.$/, '');
      const message = `${CHECKPOINT_FAILED} (${this.#problem}), so undo may miss changes of turn ${log.view.turns}.`;
      try {
        log.append({ type: 'warning', message });
      } catch {
        reportBug(error);
      }
    }
  }
}
