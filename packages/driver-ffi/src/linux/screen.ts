// Joins an X window to its AT-SPI element. Nothing links the two, so they are matched by process, place and title.

import type { Screen } from '../driver.ts';
import { poll } from '../wait.ts';
import type { Direction, Rect, Window } from '../wire.ts';
import { type Address, Bus, isGone, REGISTRY } from './bus.ts';
import type { Camera } from './camera.ts';
import type { Display } from './display.ts';
import {
  type AtspiRef,
  childrenOf,
  frameOf,
  readElement,
  relatedTo,
  roleOf,
  statesOf,
  type Toolkit,
} from './elements.ts';
import { hasToolkit } from './processes.ts';
import { hasState, RELATION, ROLE, STATE } from './roles.ts';
import { scrollBarOf } from './scroll-bars.ts';
import type { Windows } from './windows.ts';

/** The most that a title bar or a shadow adds to a window on one axis. */
const DECORATION = 130;
const NUDGE = 4;
const NUDGE_WAIT_MS = 500;
const PATIENCE_MS = 2500;
const MENU_ROLES = [ROLE.window, ROLE.menu, ROLE.popupMenu];

interface TopLevel {
  ref: AtspiRef;
  frame: Rect;
  title: string;
  role: number;
}

export class LinuxScreen implements Screen<AtspiRef> {
  readonly read = readElement;
  #bus?: Bus;
  readonly #apps = new Map<string, AtspiRef>();
  readonly #awaitedSince = new Map<string, number>();
  readonly #matches = new Map<string, string>();

  constructor(
    private readonly display: Display,
    private readonly windows: Windows,
    private readonly camera: Camera,
  ) {}

  async roots(window: Window, siblings: Window[], withMenus: boolean): Promise<AtspiRef[] | 'pending'> {
    const all = await this.#topLevels(window);
    if (!all) return this.#mayStillJoin(window) ? this.#pending(window) : [];
    const isMenu = ({ role, title }: TopLevel) => MENU_ROLES.includes(role) && !title;
    const own = await this.#match(
      window,
      siblings,
      all.filter((it) => !isMenu(it)),
    );
    if (!own) return this.#pending(window);
    const ref = { address: own.ref.address, space: await this.#spaceOf(own, window) };
    if (ref.space.toolkit === 'chromium' && !(await this.#wake(ref, window))) return 'pending';
    const menus = withMenus
      ? all.filter(isMenu).map(({ ref: { address } }) => ({ address, space: ref.space }))
      : [];
    return [ref, ...menus];
  }

  async focused(_window: Window, root: AtspiRef): Promise<AtspiRef[]> {
    const canSearch = root.space.toolkit !== 'gtk4' && root.space.toolkit !== 'qt';
    return (await (canSearch ? withState(root, STATE.focused) : focusedBelow(root))).reverse();
  }

  async isFocused(ref: AtspiRef): Promise<boolean> {
    return hasState(
      await statesOf(ref).catch((error) => (isGone(error) ? [] : Promise.reject(error))),
      STATE.focused,
    );
  }

  same(a: AtspiRef, b: AtspiRef): boolean {
    return String(a.address) === String(b.address);
  }

  capture(window: Window) {
    return this.camera.capture(window);
  }

  settle(window: Window): Promise<void> {
    return this.camera.settle(window);
  }

  async scrollPosition(ref: AtspiRef, direction: Direction): Promise<number | undefined> {
    const bar = await scrollBarOf(ref, direction);
    return bar && (bar.value - bar.min) / (bar.max - bar.min);
  }

  /** A dialog that was just answered has lost its element too, and waiting would not bring that back. */
  async #pending({ id, onScreen }: Window): Promise<'pending'> {
    if (!onScreen || (await this.windows.isViewable(id))) return 'pending';
    throw new Error(`Window ${id} has just left the screen. list_apps shows the open ones.`);
  }

  /** An app can show its window before it joins the bus. */
  #mayStillJoin({ pid, stamp }: Window): boolean {
    return !!this.#bus && this.#isWorthWaiting(stamp) && hasToolkit(pid);
  }

  #isWorthWaiting(key: string): boolean {
    const since = this.#awaitedSince.get(key) ?? performance.now();
    this.#awaitedSince.set(key, since);
    return performance.now() - since < PATIENCE_MS;
  }

  async #findApp(pid: number): Promise<AtspiRef | undefined> {
    this.#bus ??= await Bus.find(this.display);
    const bus = this.#bus;
    const apps = (await bus?.call<Address[]>(REGISTRY, 'Accessible.GetChildren').catch(() => [])) ?? [];
    const pids = await Promise.all(apps.map(([name]) => bus?.pidOf(name)));
    const address = apps[pids.indexOf(pid)];
    if (!bus || !address) return undefined;
    const [toolkit] = await Promise.all([toolkitOf(bus, address), bus.goDirect(address)]);
    return { address, space: { bus, toolkit, origin: { x: 0, y: 0 }, scale: 1, hiddenEntries: new Set() } };
  }

  /** Undefined if the process is not on the bus. */
  async #topLevels({ pid, stamp }: Window): Promise<TopLevel[] | undefined> {
    const app = this.#apps.get(stamp) ?? (await this.#findApp(pid));
    if (!app) return undefined;
    this.#apps.set(stamp, app);
    const { bus } = app.space;
    const describe = async (ref: AtspiRef): Promise<TopLevel[]> => {
      const [frame, title, role] = await Promise.all([
        frameOf(ref),
        bus.get<string>(ref.address, 'Accessible', 'Name'),
        roleOf(ref),
      ]);
      return frame ? [{ ref, frame, title, role }] : [];
    };
    const refs = await childrenOf(app).catch((error) => (isGone(error) ? undefined : Promise.reject(error)));
    if (!refs) {
      this.#apps.delete(stamp);
      return undefined;
    }
    return (await Promise.all(refs.map((ref) => describe(ref).catch(() => [])))).flat();
  }

  async #match(window: Window, siblings: Window[], all: TopLevel[]): Promise<TopLevel | undefined> {
    const key = `${window.id} ${window.stamp}`;
    const known = all.find(({ ref }) => String(ref.address) === this.#matches.get(key));
    if (known) return known;
    const byPlace = (it: Window, top: TopLevel) => scaleOf(top, it) !== undefined;
    const byTitle = (it: Window, top: TopLevel) => byPlace(it, top) && top.title === it.title;
    const only = (fits: typeof byPlace) => {
      const [match, another] = all.filter((top) => fits(window, top));
      return match && !another && !siblings.some((it) => fits(it, match)) ? match : undefined;
    };
    const twins = all.filter((top) => byPlace(window, top));
    const match =
      only(byPlace) ?? only(byTitle) ?? (twins.length > 0 ? await this.#byNudge(window, twins) : undefined);
    if (match) this.#matches.set(key, String(match.ref.address));
    return match;
  }

  /** Widens the window for a moment, to see which element follows. Only a window that may be used gets here. */
  async #byNudge({ id, frame }: Window, twins: TopLevel[]): Promise<TopLevel> {
    const changed = async () => {
      const now = await Promise.all(twins.map(({ ref }) => frameOf(ref)));
      return twins.filter((twin, index) => now[index]?.width !== twin.frame.width);
    };
    this.display.x.ResizeWindow(id, frame.width + NUDGE, frame.height);
    const [match, another] = await poll(async () => (await changed())[0], NUDGE_WAIT_MS)
      .then(changed)
      .finally(() => this.display.x.ResizeWindow(id, frame.width, frame.height));
    await poll(async () => (await changed()).length === 0, NUDGE_WAIT_MS);
    if (match && !another) return match;
    throw new Error(
      `Window ${id} cannot be told from another of the app's windows with the same title and place. Ask the user to move one.`,
    );
  }

  async #spaceOf(top: TopLevel, window: Window): Promise<AtspiRef['space']> {
    const { space } = top.ref;
    const scale = scaleOf(top, window) ?? 1;
    if (space.toolkit !== 'gtk4') return { ...space, scale };
    // Its coordinates start inside the window's shadow or border.
    const frame = await this.windows.frameOf(window.id);
    const [left, , above] = await this.display.numbers(window.id, '_GTK_FRAME_EXTENTS');
    const border = (frame.width - top.frame.width * scale) / 2;
    const origin = { x: frame.x + (left ?? border), y: frame.y + (above ?? border) };
    return { ...space, scale, origin };
  }

  /** Chromium builds its tree once a client asks what only a screen reader would. A loading page gets a moment. */
  async #wake(ref: AtspiRef, { isDialog }: Window): Promise<boolean> {
    const { address, space } = ref;
    const [, [page], children] = await Promise.all([
      space.bus.call(address, 'Accessible.GetAttributes'),
      relatedTo(ref, RELATION.embeds),
      childrenOf(ref),
    ]);
    const isReady = page ? await hasLoaded(page).catch(() => false) : isDialog;
    const key = String(address);
    if (isReady) this.#awaitedSince.delete(key);
    return children.length > 0 && (isReady || !this.#isWorthWaiting(key));
  }
}

/** A page that has only just been created has no size, and does not yet call itself busy. */
async function hasLoaded(page: AtspiRef): Promise<boolean> {
  const [states, frame] = await Promise.all([statesOf(page), frameOf(page)]);
  return !!frame && !hasState(states, STATE.busy);
}

/** The factor by which an element's frame is the window's, decorations aside. GTK reports logical pixels. */
function scaleOf({ frame, ref }: TopLevel, { frame: outer }: Window): number | undefined {
  const isRelative = ref.space.toolkit === 'gtk4';
  const keys = isRelative ? (['width', 'height'] as const) : (['x', 'y', 'width', 'height'] as const);
  return [1, 2, 3].find((scale) =>
    keys.every((key) => Math.abs(frame[key] * scale - outer[key]) <= DECORATION * scale),
  );
}

async function toolkitOf(bus: Bus, app: Address): Promise<Toolkit> {
  const [name = '', version = ''] = await Promise.all(
    ['ToolkitName', 'Version'].map((property) => bus.get<string>(app, 'Application', property)),
  );
  if (/^gtk$/i.test(name)) return version.startsWith('3') ? 'gtk3' : 'gtk4';
  return /^qt$/i.test(name) ? 'qt' : /^chromium$/i.test(name) ? 'chromium' : 'other';
}

async function withState({ address, space }: AtspiRef, state: number): Promise<AtspiRef[]> {
  const all = 1;
  const rule = [[1 << state, 0], all, {}, all, [], all, [], all, false];
  const found = await space.bus.call<Address[]>(
    address,
    'Collection.GetMatches',
    '(aiia{ss}iaiiasib)uib',
    rule,
    1,
    0,
    true,
  );
  return found.map((match) => ({ address: match, space }));
}

async function focusedBelow(ref: AtspiRef): Promise<AtspiRef[]> {
  const states = await statesOf(ref);
  if (!hasState(states, STATE.visible) && !hasState(states, STATE.focused)) return [];
  const isFocused = hasState(states, STATE.focused);
  const below = await Promise.all((await childrenOf(ref)).map(focusedBelow));
  return [...(isFocused ? [ref] : []), ...below.flat()];
}
