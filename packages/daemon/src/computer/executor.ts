// Carries out a call that the gate has let through, and says what came of it.
import { isSameWindow, normalWindows } from '@orca/driver-ffi/windows';
import type { Delivery, RunningApp, Window } from '@orca/driver-ffi/wire';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import type { Image } from '../models/model.ts';
import { type Call, DEFAULT_ELEMENTS } from './arguments.ts';
import type { Lease } from './desktops.ts';
import type { DriverClient } from './driver-process.ts';
import type { Knowledge } from './knowledge.ts';
import { actionName } from './preview.ts';
import { appName, renderObservation, SCREEN_IS_DATA, windowLine } from './render.ts';
import type { Intent, Resolver } from './resolver.ts';

interface Parts {
  driver: DriverClient;
  knowledge: Knowledge;
  supportsImages: boolean;
  signal: AbortSignal;
  clients(): number[];
  /** Undefined for a private desktop. */
  lease(): Lease | undefined;
  /** The desktop as it is now. */
  look(): Promise<{ resolver: Resolver; apps: RunningApp[]; limits: string[] }>;
}

interface Outcome {
  lines: string[];
  image?: Image;
}

export class Executor {
  constructor(private readonly parts: Parts) {}

  async listApps(): Promise<Outcome> {
    const { apps, limits } = await this.parts.look();
    const usable = await this.parts.driver.call('usable', {}, this.parts.signal);
    const lines = apps
      .filter(
        (app) =>
          app.windows.length === 0 ||
          normalWindows(app).length > 0 ||
          app.windows.some(({ layer }) => layer < 0),
      )
      .map((app) =>
        this.parts.knowledge.describe(
          app,
          normalWindows(app).filter(({ id }) => usable.includes(id)),
        ),
      );
    return {
      lines: [
        ...(lines.length > 0 ? lines : ['No app has a window. launch_app starts one.']),
        ...limits,
        SCREEN_IS_DATA,
      ],
    };
  }

  async carryOut(call: Call, intent: Intent): Promise<Outcome> {
    const { app, window, input, windowless } = intent;
    if (call.action === 'launch_app') return this.#launch(intent);
    if (!('pid' in app)) throw new OrcaError('The app is not running. launch_app starts it.');
    if (!window && !windowless) throw await this.#noWindow(app);
    if (call.action === 'observe' && window) return this.#observe(app, window, call);
    if (call.action !== 'input' || !input) throw new OrcaError('There is nothing to do.');

    const { usedForeground, scrolledTo, notes } = await this.#deliver(intent);
    const lines = [
      `${actionName(input)}: done${usedForeground ? ' (in the foreground)' : ''}`,
      ...(scrolledTo === undefined ? [] : [`Scrolled to ${Math.round(100 * scrolledTo)}%.`]),
      ...notes,
    ];
    // The action has happened, so nothing that goes wrong from here on may look like its failure.
    const after = await this.#followUp(app, window, call.observes).catch((error) => {
      this.parts.signal.throwIfAborted();
      return { lines: [`It could not be observed afterwards. Do not repeat it. ${messageOf(error)}`] };
    });
    return { ...after, lines: [...lines, ...after.lines] };
  }

  async #deliver({ app, window, input, windowless, effect }: Intent): Promise<Delivery> {
    const { driver, signal, clients } = this.parts;
    const lease = this.parts.lease() ?? ({} as Partial<Lease>);
    if (effect.runsCommands) lease.trustedClients ??= clients();
    lease.isSendingInput = true;
    try {
      if (windowless && input?.action === 'key')
        return await driver.call(
          'shortcut',
          { app: app.id, shortcut: input.shortcut, ...windowless },
          signal,
        );
      if (!window || !input) throw new OrcaError('There is no window to send that to.');
      const selection = { app: app.id, window: { id: window.id, stamp: window.stamp } };
      return await driver.call(
        'act',
        { ...selection, action: input, allowsSecure: !!effect.secureField },
        signal,
      );
    } finally {
      lease.isSendingInput = false;
    }
  }

  /** Shows a window that the action opened, else the one that it went to, else the one under a closed dialog. */
  async #followUp(before: RunningApp, acted: Window | undefined, observes: boolean): Promise<Outcome> {
    const { knowledge } = this.parts;
    const choose = async () => {
      const { resolver, apps } = await this.parts.look();
      const app = apps.find(({ id }) => id === before.id);
      const windows = app ? normalWindows(app) : [];
      const isNew = (it: Window) =>
        it.onScreen &&
        !before.windows.some((old) => old.onScreen && isSameWindow(old, it)) &&
        !isSameWindow(it, acted);
      // On macOS a sheet, a popover and a browser's suggestions are windows too, and cannot be observed alone.
      const added = app && windows.some(isNew) ? (await resolver.usable(app)).filter(isNew) : [];
      const same = windows.find((it) => isSameWindow(it, acted));
      const shown =
        added.find((it) => !knowledge.isUsers(it)) ??
        same ??
        windows.find((it) => knowledge.observationOf(it) && resolver.isFree(before, it));
      const lines = [
        ...(acted && !same ? [`Window ${acted.id} has closed.`] : []),
        ...added.map((it) => `New ${windowLine(it, knowledge.isUsers(it))}`),
      ];
      return { lines, shown };
    };
    const first = await choose();
    if (!observes || !first.shown) return first;
    const limit = { maxElements: DEFAULT_ELEMENTS };
    const observed = await this.#observe(before, first.shown, limit).catch((error: Error) => error);
    // An app answers only once it has built the dialog that the action asked for.
    const { lines, shown } = await choose();
    if (!shown) return { lines };
    const outcome = isSameWindow(shown, first.shown) ? observed : await this.#observe(before, shown, limit);
    if (outcome instanceof Error) throw outcome;
    return { ...outcome, lines: [...lines, ...outcome.lines] };
  }

  async #observe(
    app: RunningApp,
    { id, stamp }: Window,
    options: { query?: string; maxElements: number },
  ): Promise<Outcome> {
    const { driver, supportsImages, signal } = this.parts;
    const { query, maxElements } = options;
    const firstId = this.parts.knowledge.nextElement;
    const request = {
      app: app.id,
      window: { id, stamp },
      query,
      maxElements,
      screenshot: supportsImages,
      firstId,
    };
    const observation = await driver.call('observe', request, signal);
    this.parts.knowledge.noteObservation(app.id, observation);
    const { png } = observation;
    return {
      lines: [renderObservation(app, observation, supportsImages)],
      image: png ? { mediaType: 'image/png', bytes: Buffer.from(png, 'base64') } : undefined,
    };
  }

  async #launch({ app: wanted, open = [] }: Intent): Promise<Outcome> {
    const { driver, knowledge, signal } = this.parts;
    await driver.call('launch', { app: wanted.id, open }, signal);
    const { resolver, apps } = await this.parts.look();
    const app = apps.find(({ id }) => id === wanted.id);
    if (!app)
      throw new OrcaError(
        `${appName(wanted)} was started, and has shown no window. list_apps shows whether one comes.`,
      );
    const windows = await resolver.usable(app);
    const known = 'pid' in wanted ? wanted.windows.map(({ id }) => id) : [];
    const isAnyNew = windows.some(({ id }) => !known.includes(id));
    const mayHaveLanded = open.length > 0 && !isAnyNew && windows.some((it) => knowledge.isUsers(it));
    const notes = [
      windows.length === 0 && 'The app has no window yet. Observe shortly, or send key ["cmd", "n"].',
      mayHaveLanded &&
        "No new window appeared, so the content may have landed in one of the user's windows. Orca has not viewed it.",
    ];
    return {
      lines: [
        'launch_app: done',
        knowledge.describe(app, windows),
        ...notes.filter((it) => it !== false),
        SCREEN_IS_DATA,
      ],
    };
  }

  async #noWindow(app: RunningApp): Promise<Error> {
    const windows = await (await this.parts.look()).resolver.usable(app);
    const open = 'key ["cmd", "n"], or launch_app';
    return new OrcaError(
      windows.length === 0
        ? `The app has no usable window yet. Open one with ${open} and "open".`
        : `All of this app's windows are the user's. Open your own with ${open}. If the task is about one of theirs, observe it by its id, and they are asked.\n${this.parts.knowledge.describe(app, windows)}`,
    );
  }
}
