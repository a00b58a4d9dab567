// Turns a call into its real targets: one app, one window, one field. It sends no input and reads no window.

import { normalWindows } from '@orca/driver-ffi/windows';
import type { Action, App, Results, RunningApp, Window } from '@orca/driver-ffi/wire';
import { OrcaError } from '@orca/protocol/errors';
import { mayUseWindow } from '../gate/decide-app.ts';
import type { AppEffect } from '../gate/effects.ts';
import type { Policy } from '../gate/policy.ts';
import { isPlantable } from '../sandbox/host-programs.ts';
import { type AppKind, kindsOf } from './app-kinds.ts';
import type { Call } from './arguments.ts';
import type { DriverClient } from './driver-process.ts';
import { pastes, RISKS, reachOfElement, reachOfShortcut } from './guards.ts';
import { commandKey, entersText, modifiersOn, type Platform, shortcutName } from './keys.ts';
import type { Knowledge } from './knowledge.ts';
import { openItem } from './open-items.ts';

type AppCall = Exclude<Call, { action: 'list_apps' }>;
type InputCall = Extract<Call, { action: 'input' }>;

const AFRESH =
  'This desktop starts afresh when the sandbox changes, so an app from before may need starting again.';

export interface Intent {
  app: App | RunningApp;
  kinds: AppKind[];
  effect: AppEffect;
  /** Missing if there is none to default to. That error names windows, so it waits for the app's approval. */
  window?: Window;
  input?: Action;
  /** Set for a shortcut that goes to the app as a whole. */
  windowless?: { opensWindow: boolean };
  open?: string[];
}

export interface Scene {
  survey: Results['survey'];
  platform: Platform;
  policy: Policy;
  driver: DriverClient;
  signal: AbortSignal;
  knowledge: Knowledge;
  isPrivate: boolean;
  place: { cwd: string; userHome?: string };
}

export class Resolver {
  constructor(private readonly scene: Scene) {}

  async findApp(call: AppCall): Promise<App | RunningApp> {
    const { survey, driver, signal, knowledge, isPrivate } = this.scene;
    const installed = call.action === 'launch_app' ? await driver.call('installed', {}, signal) : [];
    const apps = [...survey.apps, ...installed.filter(({ id }) => !survey.apps.some((it) => it.id === id))];
    const wanted = call.app.toLowerCase();
    const isWanted = (name: string) => name.toLowerCase() === wanted;
    const tests: ((app: App) => boolean)[] = [
      ({ id }) => id === call.app,
      ({ id }) => isWanted(id),
      ({ name }) => isWanted(name),
      ({ names }) => names.some((name) => isWanted(name) || isWanted(`${name}.app`)),
    ];
    const matches = tests.map((test) => apps.filter(test)).find(({ length }) => length > 0) ?? [];
    const [only, another] = matches;
    if (only && !another) return only;
    const listing = (list: App[]) =>
      list
        .slice(0, 12)
        .map((app) => `\n${knowledge.describe(app)}`)
        .join('');
    if (only) throw new OrcaError(`Several apps have that name. Give the id of one:${listing(matches)}`);
    const isNear = ({ id, name, categories }: App) =>
      [id, name, ...categories].some((it) => it.toLowerCase().includes(wanted.replaceAll(' ', '')));
    const near = apps.filter(isNear);
    const state = call.action === 'launch_app' ? 'installed' : 'running';
    const advice =
      call.action === 'launch_app'
        ? 'Check the name.'
        : `list_apps shows those that are, and launch_app starts one.${isPrivate ? ` ${AFRESH}` : ''}`;
    throw new OrcaError(
      `No ${state} app is named ${JSON.stringify(call.app)}. ${near.length > 0 ? `These come close:${listing(near)}` : advice}`,
    );
  }

  async resolve(call: AppCall, app: App | RunningApp): Promise<Intent> {
    const { survey, isPrivate, knowledge, place } = this.scene;
    const kinds = kindsOf(app);
    const isHost = survey.hosts.some((host) =>
      host === null ? kinds.includes('terminal') : host === app.id,
    );
    const effect: AppEffect = {
      kind: 'app',
      app: app.id,
      changes: call.action !== 'observe',
      aliases: app.names.toSorted(),
      isPrivate,
      isHost: isHost && !isPrivate,
      isBlocked: kinds.includes('secrets') && !isPrivate,
      runsCommands: kinds.includes('terminal') || kinds.includes('ide'),
    };
    const intent: Intent = { app, kinds, effect };
    // The gate refuses these, and no other error should say more about them first.
    if (effect.isHost) return intent;
    if (call.action === 'launch_app') {
      const items = await Promise.all(call.open.map((item) => openItem(item, place, isPrivate)));
      intent.open = items.map(({ item }) => item);
      effect.opens = { items: intent.open, reads: items.flatMap(({ read }) => read ?? []) };
      const { workspace, grants } = this.scene.policy;
      const isAgentsCode =
        !!app.program?.startsWith('/') && isPlantable(app.program, [workspace, ...grants.write]);
      effect.opensCode =
        isAgentsCode || items.some(({ isExecutable }) => isExecutable || kinds.includes('terminal'));
      return intent;
    }
    if (!('pid' in app)) return intent;
    if (call.action === 'input') await this.#resolveInput(call, app, intent);
    else
      intent.window =
        call.window === undefined ? await this.#defaultWindow(app) : this.#named(app, call.window);
    const { window } = intent;
    if (window && knowledge.isUsers(window)) effect.window = { id: window.id, stamp: window.stamp };
    return intent;
  }

  /** Never one that would need a question. */
  async #defaultWindow(app: RunningApp): Promise<Window | undefined> {
    const { knowledge } = this.scene;
    const free = (await this.usable(app)).filter((window) => this.isFree(app, window));
    const rank = (window: Window) => Number(window.minimized) + 2 * Number(knowledge.isUsers(window));
    return free.sort((a, b) => rank(a) - rank(b))[0];
  }

  async usable(app: RunningApp): Promise<Window[]> {
    const ids = await this.scene.driver.call('usable', { app: app.id }, this.scene.signal);
    return ids.flatMap((id) => normalWindows(app).find((window) => window.id === id) ?? []);
  }

  isFree(app: App, window: Window): boolean {
    return !this.scene.knowledge.isUsers(window) || mayUseWindow(app.id, window, this.scene.policy);
  }

  #named(app: RunningApp, id: number): Window {
    const window = normalWindows(app).find((it) => it.id === id);
    if (window) return window;
    throw new OrcaError(
      `Window ${id} is not an open, normal window of this app. Leave "window" out, or name one of these.\n${this.scene.knowledge.describe(app)}`,
    );
  }

  async #resolveInput(call: InputCall, app: RunningApp, intent: Intent): Promise<void> {
    const { knowledge, platform } = this.scene;
    const input = onPlatform(call.input, platform);
    const { target } = input;
    intent.input = input;
    if (call.window === undefined && input.action === 'key' && !target)
      intent.windowless = await this.#windowless(app, input);
    if (!intent.windowless) intent.window = await this.#inputWindow(call, app);
    const { window, effect, kinds } = intent;

    const element = window && target && knowledge.elementAt(window, target);
    const isText =
      input.action === 'key' ? input.entersText : input.action === 'type' || input.action === 'set_value';
    const focusIsSecure = window && knowledge.observationOf(window)?.focusIsSecure;
    const isSecure = target ? 'element' in target && element?.flags.includes('secure') : focusIsSecure;
    if (isText && isSecure) effect.secureField = element?.id ?? 'focused';
    if (input.action === 'click' && element && pastes(element) && focusIsSecure)
      effect.secureField = 'focused';

    const pressed = input.action === 'drag' ? window && knowledge.elementAt(window, input.to) : element;
    const reach =
      (input.action === 'key' ? reachOfShortcut(shortcutName(input.shortcut), platform, kinds) : undefined) ??
      (pressed && input.action !== 'scroll' ? reachOfElement(pressed, app.name, kinds) : undefined);
    if (reach === 'system')
      throw new OrcaError(
        'That acts on the whole desktop, not on the window, so it is refused. Use another way.',
      );
    const isAtRisk = (other: Window) =>
      other !== window && (other.onScreen || !!other.title) && !this.isFree(app, other);
    if (reach === 'app' && normalWindows(app).some(isAtRisk))
      throw new OrcaError(
        "That would also close or hide the user's windows, so it is refused. Close only your own window.",
      );
    if (reach && reach !== 'app') effect.risk = RISKS[reach];
  }

  async #windowless(
    app: RunningApp,
    input: Extract<Action, { action: 'key' }>,
  ): Promise<Intent['windowless']> {
    const { modifiers, key } = input.shortcut;
    const usable = await this.usable(app);
    const opensWindow = shortcutName(input.shortcut) === `${commandKey(this.scene.platform)}+n`;
    if (opensWindow) return usable.some((window) => this.isFree(app, window)) ? undefined : { opensWindow };
    const isCommand = key === 'escape' || modifiers.includes('cmd') || modifiers.includes('ctrl');
    return usable.length === 0 && isCommand && !input.entersText ? { opensWindow } : undefined;
  }

  async #inputWindow({ window: named, input }: InputCall, app: RunningApp): Promise<Window | undefined> {
    const { knowledge } = this.scene;
    const targets = [input.target, input.action === 'drag' ? input.to : undefined];
    const [window, ...others] = [
      ...(named === undefined ? [] : [this.#named(app, named)]),
      ...targets.flatMap((it) => (it && 'element' in it ? knowledge.windowOfElement(it.element, app) : [])),
    ];
    if (others.some((other) => other !== window))
      throw new OrcaError(
        'The elements and the window of one call must belong together. Observe the window, and use its ids.',
      );
    const chosen = window ?? knowledge.lastObserved(app) ?? (await this.#defaultWindow(app));
    if (chosen && !knowledge.observationOf(chosen))
      throw new OrcaError(`Window ${chosen.id} has not been observed in this turn. Observe it first.`);
    return chosen;
  }
}

function onPlatform(input: Action, platform: Platform): Action {
  if ('modifiers' in input) return { ...input, modifiers: modifiersOn(platform, input.modifiers) };
  if (input.action !== 'key') return input;
  const shortcut = { ...input.shortcut, modifiers: modifiersOn(platform, input.shortcut.modifiers) };
  return { ...input, shortcut, entersText: entersText(shortcut, platform) };
}
