// The computer tool for one turn. `effects` finds what a call would touch, and `run` touches only that.
import type { Delivery, Results, RunningApp, Window } from '@orca/driver-ffi/wire';
import type { EventDraft, EventOf, SessionEvent } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import type { Effect } from '../gate/effects.ts';
import type { Policy } from '../gate/policy.ts';
import type { Image } from '../models/model.ts';
import { warningFor } from './app-kinds.ts';
import { type Call, DEFAULT_ELEMENTS, parseArguments } from './arguments.ts';
import type { Lease } from './desktops.ts';
import type { DriverClient } from './driver-process.ts';
import { Failures } from './failures.ts';
import { Knowledge, normalWindows } from './knowledge.ts';
import { actionName, previewOf } from './preview.ts';
import { appName, GUIDANCE, renderObservation, SCREEN_IS_DATA, windowLine } from './render.ts';
import { type Intent, Resolver } from './resolver.ts';

type Args = Record<string, unknown>;

export interface ComputerHost {
  driver: DriverClient;
  isPrivate: boolean;
  /** Undefined for a private desktop. Throws while another session has the user's. */
  lease(): Lease | undefined;
  clients(): number[];
  policy(): Policy;
  place: { cwd: string; userHome?: string };
  supportsImages: boolean;
  signal: AbortSignal;
  record(event: EventDraft): void;
}

interface Outcome {
  lines: string[];
  image?: Image;
}

export type ComputerResult = Pick<EventOf<'tool.completed'>, 'output' | 'desktop' | 'sources'> & {
  status?: 'failed';
  images?: Image[];
};

export class Computer {
  readonly #knowledge: Knowledge;
  readonly #failures = new Failures();
  readonly #intents = new WeakMap<Args, { call: Call; intent?: Intent }>();
  #lease?: Lease;
  #hasSurveyed = false;

  constructor(
    private readonly host: ComputerHost,
    history: SessionEvent[],
  ) {
    this.#knowledge = new Knowledge(history, host.isPrivate);
  }

  async effects(args: Args): Promise<Effect[]> {
    const name = String(args.app ?? '');
    try {
      if (args.action !== 'list_apps') this.#failures.check(name);
      const call = parseArguments(args);
      this.#intents.set(args, { call });
      if (call.action === 'list_apps') return [{ kind: 'call', tool: 'computer' }];
      // The gate refuses this, so no driver need start.
      if (call.action !== 'observe' && this.host.policy().mode === 'plan')
        return [{ kind: 'app', app: call.app, changes: true }];
      const { resolver } = await this.#look();
      const app = await resolver.findApp(call);
      this.#failures.identify(name, app.id);
      this.#failures.check(name);
      const intent = await resolver.resolve(call, app);
      this.#intents.set(args, { call, intent });
      return [intent.effect];
    } catch (error) {
      throw new OrcaError(this.#failed(args, error));
    }
  }

  /** After compaction has dropped it. */
  repeatGuidance(): void {
    this.#knowledge.hasGuidance = false;
  }

  preview(args: Args): string {
    const { call, intent } = this.#intents.get(args) ?? {};
    return call && intent ? previewOf(call, intent, this.#knowledge) : '';
  }

  async run(args: Args): Promise<ComputerResult> {
    const knowledge = this.#knowledge;
    const { call, intent } = this.#intents.get(args) as { call: Call; intent?: Intent };
    const app = intent?.app.id;
    const warning =
      intent && !this.host.isPrivate && !knowledge.usedApps.has(intent.app.id) && warningFor(intent.kinds);
    const opening = [warning && `Warning: ${warning}`, !knowledge.hasGuidance && GUIDANCE].filter(Boolean);
    knowledge.hasGuidance = true;
    if (app) knowledge.usedApps.add(app);
    const result: Partial<ComputerResult> = {};
    let lines: string[];
    try {
      const outcome = await (intent ? this.#carryOut(call, intent) : this.#listApps());
      lines = outcome.lines;
      result.images = outcome.image && [outcome.image];
      if (app) this.#failures.reset(app);
    } catch (error) {
      this.host.signal.throwIfAborted();
      lines = [this.#failed(args, error)];
      result.status = 'failed';
    }
    return {
      ...result,
      output: [...opening, lines.join('\n')].join('\n\n'),
      sources: app ? [`the screen of ${app}`] : undefined,
      desktop: {
        app,
        window: intent?.window?.id,
        nextElement: knowledge.nextElement,
        isPrivate: this.host.isPrivate || undefined,
      },
    };
  }

  /** The windows that Orca opened in this turn stay its own only if their history is whole. */
  async close(): Promise<void> {
    const { driver, isPrivate, record } = this.host;
    try {
      if (!this.#hasSurveyed || isPrivate || driver.wasReset) return;
      const survey = await this.#survey().catch(() => undefined);
      if (survey && !driver.wasReset)
        record({ type: 'desktop.windows', own: this.#knowledge.ownAmong(survey.apps) });
    } finally {
      await driver.close();
      this.#lease?.release();
    }
  }

  #failed({ action, app }: Args, error: unknown): string {
    const counts = action !== 'list_apps' && typeof app === 'string' && !this.host.signal.aborted;
    return messageOf(error) + (counts ? this.#failures.count(app) : '');
  }

  async #survey(signal?: AbortSignal): Promise<Results['survey']> {
    const survey = await this.host.driver.call('survey', { clients: this.host.clients() }, signal);
    this.#hasSurveyed = true;
    for (const window of survey.apps.flatMap(normalWindows))
      if (survey.opened.includes(window.id)) this.#knowledge.claim(window);
    return survey;
  }

  async #look() {
    const { driver, isPrivate, place, policy, lease, signal } = this.host;
    this.#lease ??= lease();
    const { platform, limits } = await driver.about(signal);
    const survey = await this.#survey(signal);
    const scene = {
      survey,
      platform,
      signal,
      driver,
      isPrivate,
      place,
      policy: policy(),
      knowledge: this.#knowledge,
    };
    return { resolver: new Resolver(scene), apps: survey.apps, limits };
  }

  async #listApps(): Promise<Outcome> {
    const { apps, limits } = await this.#look();
    const usable = await this.host.driver.call('usable', {}, this.host.signal);
    const lines = apps
      .filter(
        (app) =>
          app.windows.length === 0 ||
          normalWindows(app).length > 0 ||
          app.windows.some(({ layer }) => layer < 0),
      )
      .map((app) =>
        this.#knowledge.describe(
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

  async #carryOut(call: Call, intent: Intent): Promise<Outcome> {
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
      this.host.signal.throwIfAborted();
      return { lines: [`It could not be observed afterwards. Do not repeat it. ${messageOf(error)}`] };
    });
    return { ...after, lines: [...lines, ...after.lines] };
  }

  async #deliver({ app, window, input, windowless, effect }: Intent): Promise<Delivery> {
    const { driver, signal, clients } = this.host;
    const lease = this.#lease ?? ({} as Partial<Lease>);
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
    const knowledge = this.#knowledge;
    const isSame = (a: Window, b: Window | undefined) => a.id === b?.id && a.stamp === b.stamp;
    const choose = async () => {
      const { resolver, apps } = await this.#look();
      const app = apps.find(({ id }) => id === before.id);
      const windows = app ? normalWindows(app) : [];
      const isNew = (it: Window) =>
        it.onScreen && !before.windows.some((old) => old.onScreen && isSame(old, it)) && !isSame(it, acted);
      // On macOS a sheet, a popover and a browser's suggestions are windows too, and cannot be observed alone.
      const added = app && windows.some(isNew) ? (await resolver.usable(app)).filter(isNew) : [];
      const same = windows.find((it) => isSame(it, acted));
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
    const outcome = isSame(shown, first.shown) ? observed : await this.#observe(before, shown, limit);
    if (outcome instanceof Error) throw outcome;
    return { ...outcome, lines: [...lines, ...outcome.lines] };
  }

  async #observe(
    app: RunningApp,
    { id, stamp }: Window,
    options: { query?: string; maxElements: number },
  ): Promise<Outcome> {
    const { driver, supportsImages, signal } = this.host;
    const { query, maxElements } = options;
    const firstId = this.#knowledge.nextElement;
    const request = {
      app: app.id,
      window: { id, stamp },
      query,
      maxElements,
      screenshot: supportsImages,
      firstId,
    };
    const observation = await driver.call('observe', request, signal);
    this.#knowledge.noteObservation(app.id, observation);
    const { png } = observation;
    return {
      lines: [renderObservation(app, observation, supportsImages)],
      image: png ? { mediaType: 'image/png', bytes: Buffer.from(png, 'base64') } : undefined,
    };
  }

  async #launch({ app: wanted, open = [] }: Intent): Promise<Outcome> {
    const { driver, signal } = this.host;
    const knowledge = this.#knowledge;
    await driver.call('launch', { app: wanted.id, open }, signal);
    const { resolver, apps } = await this.#look();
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
    const windows = await (await this.#look()).resolver.usable(app);
    const open = 'key ["cmd", "n"], or launch_app';
    return new OrcaError(
      windows.length === 0
        ? `The app has no usable window yet. Open one with ${open} and "open".`
        : `All of this app's windows are the user's. Open your own with ${open}. If the task is about one of theirs, observe it by its id, and they are asked.\n${this.#knowledge.describe(app, windows)}`,
    );
  }
}
