// Answers the daemon's requests on any back end. A request reaches the one window that it names, or none.

import type { Driver } from '../driver.ts';
import { isNear } from '../geometry.ts';
import { isSameWindow, normalWindows } from '../windows.ts';
import type { Delivery, DriverEvent, Method, Requests, Results, RunningApp, Selection } from '../wire.ts';
import { Act } from './act.ts';
import { Arrivals } from './arrivals.ts';
import { Observer, type Place } from './observer.ts';
import { type Manners, Stage } from './stage.ts';
import { cappedLabel } from './tree.ts';

const LAUNCH_WAIT_MS = 10_000;
const NEW_WINDOW_WAIT_MS = 3000;
const ARRIVAL_POLL_MS = 100;
const MAX_ANCESTORS = 64;

type Operation = Exclude<Method, 'hello'>;
type Handlers = {
  [Name in Operation]: (args: Requests[Name], signal: AbortSignal) => Promise<Results[Name]>;
};

export class Operator<Ref> {
  readonly #observer: Observer<Ref>;
  readonly #stage: Stage<Ref>;
  readonly #arrivals: Arrivals<Ref>;
  #queue: Promise<unknown> = Promise.resolve();
  #arrivalPoll?: NodeJS.Timeout;

  constructor(
    private readonly driver: Driver<Ref>,
    manners: Manners,
    private readonly emit: (event: DriverEvent) => void,
  ) {
    this.#observer = new Observer(driver.screen);
    this.#stage = new Stage(driver, manners, emit);
    this.#arrivals = new Arrivals(driver, this.#stage);
  }

  call<Name extends Operation>(
    name: Name,
    args: Requests[Name],
    signal: AbortSignal,
  ): Promise<Results[Name]> {
    return this.#inOrder(() => this.#handlers[name](args, signal));
  }

  async close(): Promise<void> {
    await this.#queue;
    clearTimeout(this.#arrivalPoll);
    await this.driver.close();
  }

  readonly #handlers: Handlers = {
    survey: async ({ clients }) => {
      await this.#arrivals.check();
      const apps = await this.#running();
      const windows = apps.flatMap((app) => app.windows);
      this.#observer.forgetAllBut(windows);
      const opened = windows.filter(({ id, stamp }) => this.#arrivals.opened.get(id) === stamp);
      return {
        apps,
        opened: opened.map(({ id }) => id),
        hosts: clients.map((pid) => this.#hostOf(pid, apps)),
      };
    },

    usable: async ({ app }) => {
      const apps = (await this.#running()).filter(({ id }) => app === undefined || id === app);
      return (await this.driver.apps.usable(apps.flatMap(normalWindows))).map(({ id }) => id);
    },

    installed: () => this.driver.apps.installed(),

    launch: async ({ app, open }, signal) => {
      const hasWindows = (await this.#running()).some((it) => it.id === app && normalWindows(it).length > 0);
      const waitMs = hasWindows ? NEW_WINDOW_WAIT_MS : LAUNCH_WAIT_MS;
      await this.#arrivals.around({ app, waitMs }, signal, () => this.driver.apps.launch(app, open));
      return { usedForeground: false, notes: [] };
    },

    observe: async (request, signal) => {
      const place = await this.#find(request);
      this.emit({ event: 'touched', how: 'read', app: request.app, window: place.window });
      const isKnown = this.#observer.knows(place.window);
      const observation = await this.#observer.observe(place, request, signal);
      if (isKnown) return observation;
      // A new window may still be finding its size.
      const now = await this.#find(request);
      return isNear(now.window.frame, place.window.frame, 1)
        ? observation
        : this.#observer.observe(now, request, signal);
    },

    act: async (request, signal) => {
      const { app, action, allowsSecure } = request;
      const place = await this.#find(request);
      const { window } = place;
      const refresh = async () => (await this.#find(request)).window;
      const parts = { driver: this.driver, observer: this.#observer, stage: this.#stage };
      const act = new Act({ ...parts, place, allowsSecure, signal, refresh });
      let delivery: Delivery = { usedForeground: false, notes: [] };
      this.emit({ event: 'touched', how: 'input', app, window });
      this.#observer.lastActedOn = window.id;
      await this.#arrivals.around({ app, actedOn: window.id }, signal, async () => {
        delivery = await act.run(action);
      });
      return delivery;
    },

    shortcut: async ({ app, shortcut, opensWindow }, signal) => {
      const { pid } = await this.#app(app);
      let notes: string[] = [];
      const waitMs = opensWindow ? NEW_WINDOW_WAIT_MS : 0;
      const hasOpened = await this.#arrivals.around({ app, waitMs }, signal, async () => {
        notes = await this.#stage.perform({ pid }, signal, async (checkFront) => {
          if (!opensWindow && (await this.#app(app)).windows.some(({ onScreen }) => onScreen))
            throw new Error('Nothing was sent, since the app now has a window. Observe it first.');
          this.emit({ event: 'touched', how: 'input', app });
          await this.driver.foreground.sendKey(shortcut, checkFront);
        });
      });
      if (opensWindow && !hasOpened)
        notes.push(
          "No new window appeared. The shortcut may have acted in the user's front window; tell them so.",
        );
      return { usedForeground: true, notes };
    },

    recover: ({ saved }) => this.driver.foreground.restore(saved, { keepsFront: false }).then(() => null),
  };

  #inOrder<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result
      .catch(() => {})
      .then(() => {
        this.#observer.releaseUnused();
        clearTimeout(this.#arrivalPoll);
        const check = () => void this.#inOrder(() => this.#arrivals.check()).catch(() => {});
        if (this.#arrivals.isExpecting) this.#arrivalPoll = setTimeout(check, ARRIVAL_POLL_MS);
      });
    return result;
  }

  async #running(): Promise<RunningApp[]> {
    const apps = await this.driver.apps.running();
    return apps.map((app) => ({
      ...app,
      name: cappedLabel(app.name),
      names: app.names.map(cappedLabel),
      windows: app.windows.map((window) => ({ ...window, title: cappedLabel(window.title) })),
    }));
  }

  async #app(id: string): Promise<RunningApp> {
    const app = (await this.#running()).find((it) => it.id === id);
    if (!app) throw new Error('The app has quit. Start it with launch_app.');
    return app;
  }

  async #find({ app, window: wanted }: Selection): Promise<Place> {
    const windows = normalWindows(await this.#app(app));
    const window = windows.find((it) => isSameWindow(it, wanted));
    if (!window) throw new Error(`Window ${wanted.id} has closed. list_apps shows the open ones.`);
    return { window, siblings: windows.filter((it) => it !== window && it.pid === window.pid) };
  }

  #hostOf(client: number, apps: RunningApp[]): string | null {
    let pid: number | undefined = client;
    for (let step = 0; pid && step < MAX_ANCESTORS; step++, pid = this.driver.apps.parentOf(pid)) {
      const host = apps.find((app) => app.pid === pid || app.windows.some((window) => window.pid === pid));
      if (host) return host.id;
    }
    return null;
  }
}
