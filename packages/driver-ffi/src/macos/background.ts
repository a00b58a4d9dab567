// Input through accessibility, and keys posted to one process. Posting reports nothing, so text is read back.
import type { Background, Guard, Reading } from '../driver.ts';
import { poll } from '../wait.ts';
import type { Button, Direction, Point, Shortcut, Window } from '../wire.ts';
import { AX, type Element, ifAnswered, isTrue } from './accessibility.ts';
import { hasCaret, putCaretAtEnd } from './caret.ts';
import type { Events } from './events.ts';
import { findStroke, KEY_CODES } from './layout.ts';
import type { Mac } from './mac.ts';
import { isSecure } from './reading.ts';
import { scrollBarOf } from './scroll-bars.ts';
import { isSystemShortcut } from './system-shortcuts.ts';

const EFFECT_MS = 1000;
const AFTER_KEY_MS = 1;
/** More would not fit in an action's time. */
const MAX_CHARACTERS = 4000;
const MAX_PRESS_ANCESTORS = 5;
/** Anything else that can be pressed, such as a canvas or a map, may care where. */
const CONTROL = /^AX(Button|CheckBox|RadioButton|PopUpButton|MenuButton|Link|DisclosureTriangle)$/;

export class MacBackground implements Background<Element> {
  constructor(
    private readonly mac: Mac,
    private readonly events: Events,
  ) {}

  async press(element: Element, _reading: Reading<Element>, button: Button): Promise<boolean> {
    return this.#perform(element, button === 'left' ? 'AXPress' : 'AXShowMenu');
  }

  async pressAt({ id, pid, onScreen }: Window, point: Point): Promise<boolean> {
    const { ax, windows } = this.mac;
    const findControl = () => {
      const hit = ax.app(pid).at(point);
      if (!hit || windows.homeOf(hit).window !== id) return undefined;
      let steps = 0;
      for (const element of hit.lineage()) {
        if (CONTROL.test(element.role())) return element;
        if (steps++ === MAX_PRESS_ANCESTORS) break;
      }
      return undefined;
    };
    const control = onScreen && ifAnswered(findControl);
    return !!control && this.#perform(control, 'AXPress');
  }

  async insertText(
    window: Window,
    field: Element,
    text: string,
    _atCaret: boolean,
    guard: Guard,
  ): Promise<boolean> {
    const { pid } = window;
    const characters = [...text];
    if (characters.length > MAX_CHARACTERS || !this.#takesKeys(window, field)) return false;
    const app = this.mac.ax.app(pid);
    const hasFocus = () => {
      const focused = app.element('AXFocusedUIElement');
      return focused ? focused.equals(field) : isTrue(field.get('AXFocused'));
    };
    const hadFocus = hasFocus();
    if (!hadFocus && (field.set('AXFocused', true) !== AX.success || !(await poll(hasFocus, EFFECT_MS, 20))))
      return false;
    // Unlike a Linux toolkit, the app knows its own focus while it is in the background.
    if (!hadFocus && !putCaretAtEnd(field))
      this.events.strike({ code: KEY_CODES.right as number, modifiers: [] }, pid);

    const contents = () => JSON.stringify(field.getAll(['AXValue', 'AXSelectedTextRange']));
    const isReadable = hasCaret(field) && !isSecure(field) && typeof field.get('AXValue') === 'string';
    const before = isReadable ? contents() : undefined;
    for (const [typed, character] of characters.entries()) {
      try {
        await guard();
        // A page can move the focus to its password field while the text arrives.
        if (!hasFocus()) throw new Error('The field lost the focus. Observe the window again.');
      } catch (error) {
        throw new Error(
          `${(error as Error).message} ${typed} of ${characters.length} characters were typed.`,
        );
      }
      await this.events.type(character, AFTER_KEY_MS, pid);
    }
    if (!text || !before || (await poll(() => ifAnswered(contents) !== before, EFFECT_MS, 20))) return true;
    throw new Error('The text was sent, but the field does not show it. Observe it before you type again.');
  }

  /** A Command shortcut reaches only the app in front. */
  async sendKey(window: Window, focused: Element, shortcut: Shortcut): Promise<boolean> {
    const { native } = this.mac;
    if (shortcut.modifiers.includes('cmd') || !this.#takesKeys(window, focused)) return false;
    const stroke = findStroke(native, shortcut);
    if (isSystemShortcut(native, stroke)) return false;
    this.events.strike(stroke, window.pid);
    return true;
  }

  async scroll(element: Element, direction: Direction, steps: number): Promise<boolean> {
    const bar = ifAnswered(() => scrollBarOf(element, direction));
    if (!bar?.page) return false;
    const distance = ((direction === 'up' || direction === 'left' ? -steps : steps) * bar.page) / 10;
    const position = Math.max(0, Math.min(1, bar.position + distance));
    return this.#change(bar.element, position);
  }

  /** A password goes through the keyboard, since it could not be read back. */
  async setValue(element: Element, { role, flags }: Reading<Element>, value: string): Promise<boolean> {
    if (flags.includes('secure')) return false;
    if (['text field', 'text area', 'combo box'].includes(role)) return this.#change(element, value);
    const isNumber = value.trim() !== '' && Number.isFinite(Number(value));
    return (role === 'slider' || role === 'incrementor') && isNumber && this.#change(element, Number(value));
  }

  /** Some apps accept a value and ignore it. */
  async #change(element: Element, value: string | number): Promise<boolean> {
    if (!element.canSet('AXValue')) return false;
    const before = element.get('AXValue');
    if (before === value) return true;
    element.set('AXValue', value);
    return (await poll(() => element.get('AXValue') !== before, EFFECT_MS, 20)) ?? false;
  }

  #perform(element: Element, action: string): boolean {
    if (!element.offers(action)) return false;
    const pid = element.pid();
    const shown = () => this.mac.windows.onScreen().flatMap((it) => (it.pid === pid ? it.id : []));
    const before = shown();
    const code = element.perform(action);
    if (code === AX.success || code === AX.noSuchAction) return code === AX.success;
    // An action that opens a menu or a modal dialog does not return until that closes.
    if (code === AX.noAnswer && shown().some((id) => !before.includes(id))) return true;
    throw new Error(
      'The app did not confirm the click, which may have happened. Observe it before you click again.',
    );
  }

  /** Posted keys go to the app's own focused window, and miss a sheet, a modal dialog and another process's field. */
  #takesKeys({ id, pid }: Window, field: Element): boolean {
    const { ax, windows } = this.mac;
    const focused = ax.app(pid).element('AXFocusedWindow');
    const isPlainlyIn = (element: Element) => {
      const { window, isAttached } = windows.homeOf(element);
      return window === id && !isAttached;
    };
    if (!focused || field.pid() !== pid || !isPlainlyIn(focused) || !isPlainlyIn(field)) return false;
    const hasSheet = focused.elements('AXChildren').some((child) => child.role() === 'AXSheet');
    return !hasSheet && !isTrue(focused.get('AXModal'));
  }
}
