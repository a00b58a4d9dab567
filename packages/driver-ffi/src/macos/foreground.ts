// Input through the window server, as if from the keyboard and the mouse.
import type { Foreground, Front, Guard } from '../driver.ts';
import { pause, poll } from '../wait.ts';
import type { Button, Direction, Modifier, Point, Shortcut, Window } from '../wire.ts';
import { AX, AXError, type Element, ifAnswered, isTrue } from './accessibility.ts';
import { putCaretAtEnd } from './caret.ts';
import { Cover } from './cover.ts';
import type { Events } from './events.ts';
import { findStroke } from './layout.ts';
import type { Mac } from './mac.ts';
import { isSystemShortcut } from './system-shortcuts.ts';

const ACTIVATION_MS = 1000;
const RESTORE_MS = 2000;
const AFTER_EVENT_MS = 10;

interface Saved {
  driver: number;
  front: Front;
  pointer: Point;
  minimized?: Pick<Window, 'id' | 'pid'>;
}

export class MacForeground implements Foreground<Element> {
  readonly msPerCharacter = 20;
  readonly #cover: Cover;

  constructor(
    private readonly mac: Mac,
    private readonly events: Events,
  ) {
    this.#cover = new Cover(mac);
  }

  async idleMs(): Promise<number> {
    return this.events.idleMs();
  }

  /** Also while another user's session has the screen. */
  async isLocked(): Promise<boolean> {
    const { native } = this.mac;
    return native.scope(() => {
      const session = native.c.CGSessionCopyCurrentDictionary();
      const fact = (key: string) => native.toValue(native.entry(session, native.literal(key)));
      return (
        !session || isTrue(fact('CGSSessionScreenIsLocked')) || fact('kCGSSessionOnConsoleKey') === false
      );
    });
  }

  async front(): Promise<Front> {
    const { ax, workspace, windows, processes } = this.mac;
    const pid = workspace.frontPid();
    if (pid === undefined) return {};
    // A panel such as Spotlight's takes the keyboard and leaves the front app as it is.
    const holder = ifAnswered(() => ax.systemWide().element('AXFocusedApplication')?.pid());
    if (holder && holder !== pid && !processes.isViewService(holder)) return { pid: holder };
    try {
      const focused = ax.app(pid).element('AXFocusedWindow');
      if (focused) return { pid, window: windows.homeOf(focused).window };
      if (windows.elementsOf(pid).length > 0) return { pid };
    } catch (error) {
      if (error instanceof AXError) return { pid };
      throw error;
    }
    // With no tree to ask, the app's topmost window is taken to have the keyboard.
    return { pid, window: windows.onScreen().find((it) => it.pid === pid && it.layer === 0)?.id };
  }

  async save(target: Window | undefined): Promise<Saved> {
    const isMinimized =
      target && isTrue(ifAnswered(() => this.mac.windows.elementOf(target)?.get('AXMinimized')));
    return {
      driver: process.pid,
      front: await this.front(),
      pointer: this.events.pointer(),
      minimized: isMinimized ? { id: target.id, pid: target.pid } : undefined,
    };
  }

  async restore(saved: unknown, { keepsFront }: { keepsFront: boolean }): Promise<boolean> {
    const { driver, front, pointer, minimized } = saved as Saved;
    const afterCrash = driver !== process.pid;
    this.events.releaseAll(afterCrash);
    if (keepsFront) return true;
    await this.events.delivered();
    this.events.returnPointer(pointer, afterCrash);
    if (minimized) ifAnswered(() => this.mac.windows.elementOf(minimized)?.set('AXMinimized', true));
    const isOpen = this.mac.windows.all().some(({ id }) => id === front.window);
    const isBack = async () => {
      const now = await this.front();
      return now.pid === front.pid && (!isOpen || now.window === front.window);
    };
    if (front.pid === undefined || (await isBack()) || !this.mac.processes.program(front.pid)) return true;
    await this.activate(front);
    return (await poll(isBack, RESTORE_MS)) ?? false;
  }

  /** A window is raised only within an app that is in front, so this does wait for the app. */
  async activate({ pid, window }: Front): Promise<void> {
    const { workspace, windows } = this.mac;
    if (pid === undefined) return;
    const find = () =>
      window === undefined ? undefined : ifAnswered(() => windows.elementOf({ id: window, pid }));
    const element = find();
    if (isTrue(ifAnswered(() => element?.get('AXMinimized')))) element?.set('AXMinimized', false);
    const isActive = () => workspace.frontPid() === pid;
    if (!isActive() && !(workspace.activate(pid) && (await poll(isActive, ACTIVATION_MS)))) return;
    const shown = element ?? find();
    shown?.perform('AXRaise');
    shown?.set('AXMain', true);
  }

  windowAt(point: Point): Promise<number | undefined> {
    return this.#cover.windowAt(point);
  }

  async focus(element: Element): Promise<boolean> {
    return element.canSet('AXFocused') && element.set('AXFocused', true) === AX.success;
  }

  async moveCaretToEnd(element: Element): Promise<void> {
    if (putCaretAtEnd(element)) return;
    const key = element.role() === 'AXTextArea' ? 'down' : 'right';
    const pid = this.mac.workspace.frontPid();
    await this.sendKey({ modifiers: ['cmd'], key }, async () => {
      if (this.mac.workspace.frontPid() !== pid || !isTrue(element.get('AXFocused')))
        throw new Error('The focus has moved. Observe again.');
    });
  }

  async reveal(element: Element): Promise<void> {
    element.perform('AXScrollToVisible');
  }

  async movePointer(point: Point): Promise<void> {
    this.events.move(point);
  }

  async button(button: Button, isDown: boolean, click: number): Promise<void> {
    this.events.button(button, isDown, click);
  }

  async wheel(direction: Direction): Promise<void> {
    this.events.wheel(direction);
  }

  async holdModifiers(modifiers: Modifier[]): Promise<void> {
    for (const modifier of modifiers) this.events.setModifier(modifier, true);
  }

  async sendKey(shortcut: Shortcut, guard: Guard): Promise<void> {
    const stroke = findStroke(this.mac.native, shortcut);
    if (isSystemShortcut(this.mac.native, stroke))
      throw new Error(
        'Nothing was sent: macOS takes this shortcut for itself, so it would not reach the window.',
      );
    try {
      for (const modifier of stroke.modifiers) {
        await guard();
        this.events.setModifier(modifier, true);
        await pause(AFTER_EVENT_MS);
      }
      await guard();
      this.events.strike(stroke);
      await pause(AFTER_EVENT_MS);
    } finally {
      this.events.releaseAll();
    }
  }

  async sendText(text: string, guard: Guard): Promise<void> {
    for (const character of text) {
      await guard();
      await this.events.type(character, AFTER_EVENT_MS);
    }
  }
}
