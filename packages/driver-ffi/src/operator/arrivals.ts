// Decides which new windows Orca opened: those that follow its action on their app. Any other is the user's.
import type { Driver, Front } from '../driver.ts';
import { pause, poll } from '../wait.ts';
import { normalWindows } from '../windows.ts';
import type { Window } from '../wire.ts';
import type { Stage } from './stage.ts';

const FOLLOWS_WITHIN_MS = 3000;
/** An app that restores a session opens its windows one after another. */
const SIBLING_WAIT_MS = 250;

interface Expectation {
  app: string;
  known: Set<number>;
  hidden: number[];
  front: Front;
  /** Whether the user was working in another window of the same app. */
  isShared: boolean;
  since: number;
  until: number;
}

export class Arrivals<Ref> {
  readonly opened = new Map<number, string>();
  #expected: Expectation[] = [];

  constructor(
    private readonly driver: Driver<Ref>,
    private readonly stage: Stage<Ref>,
  ) {}

  get isExpecting(): boolean {
    return this.#expected.length > 0;
  }

  /** Runs an action on an app. With `waitMs`, waits for a window to follow, and says whether one did. */
  async around(
    { app, actedOn, waitMs = 0 }: { app: string; actedOn?: number; waitMs?: number },
    signal: AbortSignal,
    act: () => Promise<void>,
  ): Promise<boolean> {
    await this.check();
    const [windows, front, hidden = []] = await Promise.all([
      this.#windowsOf(app),
      this.driver.foreground.front(),
      this.driver.unlistedWindows?.(),
    ]);
    const known = new Set(windows.map(({ id }) => id));
    const isShared = front.window !== actedOn && known.has(front.window ?? -1);
    const since = performance.now();
    await act();
    const expectation = { app, known, hidden, front, isShared, since, until: Number.POSITIVE_INFINITY };
    this.#expected = [...this.#expected.filter((it) => it.app !== app), expectation];
    const hasArrived = async () => {
      await this.check();
      return signal.aborted || !this.#expected.includes(expectation);
    };
    try {
      return (await poll(hasArrived, waitMs, 50)) ?? false;
    } finally {
      expectation.until = performance.now() + FOLLOWS_WITHIN_MS;
      const pids = windows.map(({ pid }) => pid);
      await this.stage.giveBack(front, pids, performance.now() - since);
    }
  }

  async check(): Promise<void> {
    this.#expected = this.#expected.filter(({ until }) => performance.now() < until);
    for (const expectation of this.#expected) {
      const { app, known, hidden, front, isShared, since } = expectation;
      const arrived = async () => (await this.#windowsOf(app)).filter(({ id }) => !known.has(id));
      const [first] = (await arrived()).filter(({ onScreen }) => onScreen);
      if (!first) continue;
      await pause(first.isDialog ? SIBLING_WAIT_MS / 5 : SIBLING_WAIT_MS);
      const windows = (await arrived()).filter(({ onScreen, minimized }) => onScreen || minimized);
      this.#expected = this.#expected.filter((it) => it !== expectation);
      const elapsedMs = performance.now() - since;
      if (isShared && (await this.driver.foreground.idleMs()) < elapsedMs) continue;
      const areRestored = windows.filter(({ isDialog }) => !isDialog).length > 1;
      // An app in the tray answers a launch with the window that the user put away. A dialog is kept for reuse.
      const made = windows.filter(({ id, isDialog }) => isDialog || !hidden.includes(id));
      if (!areRestored) for (const { id, stamp } of made) this.opened.set(id, stamp);
      const pids = windows.map(({ pid }) => pid);
      await this.stage.giveBack(front, pids, elapsedMs);
    }
  }

  async #windowsOf(id: string): Promise<Window[]> {
    const app = (await this.driver.apps.running()).find((it) => it.id === id);
    return app ? normalWindows(app) : [];
  }
}
