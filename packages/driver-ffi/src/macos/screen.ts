// Reads a window's elements and pixels.
import { setImmediate } from 'node:timers/promises';
import type { Reading, Screen } from '../driver.ts';
import { pause } from '../wait.ts';
import type { Direction, Rect, Window } from '../wire.ts';
import { AX, AXError, type Element, ifAnswered, isTrue } from './accessibility.ts';
import { capture } from './camera.ts';
import type { ChromiumTrees } from './chromium.ts';
import { DELIVERY_MS } from './events.ts';
import type { Mac } from './mac.ts';
import { readElement } from './reading.ts';
import { scrollBarOf } from './scroll-bars.ts';

/** A window that is opening is drawn a little smaller than it is, and a thumbnail much smaller. */
const THUMBNAIL_SCALE = 0.5;

export class MacScreen implements Screen<Element> {
  constructor(
    private readonly mac: Mac,
    private readonly chromium: ChromiumTrees,
  ) {}

  async roots(window: Window, _siblings: Window[], withMenus: boolean): Promise<Element[] | 'pending'> {
    const { ax, windows } = this.mac;
    const elements = ifAnswered(() => windows.elementsOf(window.pid));
    if (!elements) return 'pending';
    const candidates = elements.map((element) => windows.candidatesFor(element));
    const [root, twin] = elements.filter((_, at) => candidates[at]?.includes(window.id));
    if (!root) return this.#withoutElement(window, elements);
    if (twin || candidates[elements.indexOf(root)]?.length !== 1) {
      throw new Error(
        `Window ${window.id} cannot be told from another of the app's windows in the same place. Ask the user to move one.`,
      );
    }
    if (window.frame.width < THUMBNAIL_SCALE * (ifAnswered(() => root.frame())?.width ?? 0)) {
      throw new Error(
        `Window ${window.id} is only a thumbnail, in Stage Manager or Mission Control. Ask the user to turn that off.`,
      );
    }
    if (!this.chromium.isReady(window, root)) return 'pending';
    const isMenu = (element: Element) => element.role() === 'AXMenu';
    const menus = withMenus && ifAnswered(() => ax.app(window.pid).elements('AXChildren').filter(isMenu));
    return [root, ...(menus || [])];
  }

  async read(element: Element, area?: Rect): Promise<Reading<Element> | 'hidden' | undefined> {
    try {
      return readElement(element, area);
    } catch (error) {
      if (error instanceof AXError && error.code === AX.gone) return undefined;
      throw error;
    } finally {
      // The calls block, and a walk that never yields would hear neither Esc nor a cancellation.
      await setImmediate();
    }
  }

  /** While the app is in front, the system may name a field that another process draws, as in a Save panel. */
  async focused({ id, pid }: Window): Promise<Element[]> {
    const { ax, workspace, windows } = this.mac;
    const askers = workspace.frontPid() === pid ? [ax.app(pid), ax.systemWide()] : [ax.app(pid)];
    const elements = askers.flatMap((asker) => asker.element('AXFocusedUIElement') ?? []);
    return elements.filter((element) => (windows.homeOf(element).window ?? id) === id);
  }

  async isFocused(element: Element): Promise<boolean> {
    return isTrue(ifAnswered(() => element.get('AXFocused')));
  }

  same(a: Element, b: Element): boolean {
    return a.equals(b);
  }

  capture(window: Window) {
    return capture(this.mac.system, window);
  }

  settle(): Promise<void> {
    return pause(DELIVERY_MS);
  }

  async scrollPosition(element: Element, direction: Direction): Promise<number | undefined> {
    return scrollBarOf(element, direction)?.position;
  }

  keepOnly(elements: Set<Element>): void {
    this.mac.ax.keepOnly(elements);
  }

  #withoutElement({ id, onScreen }: Window, elements: Element[]): [] | 'pending' {
    const isThis = (child: Element) => child.role() === 'AXSheet' && child.windowId() === id;
    const parent = elements.find((it) => ifAnswered(() => it.elements('AXChildren').some(isThis)));
    if (parent)
      throw new Error(
        `Window ${id} is a sheet of window ${this.mac.windows.idOf(parent)}. Observe that one.`,
      );
    if (!onScreen)
      throw new Error(
        `Window ${id} is on another Space, or is not a usable window. list_apps shows those that are.`,
      );
    return elements.length > 0 ? 'pending' : [];
  }
}
