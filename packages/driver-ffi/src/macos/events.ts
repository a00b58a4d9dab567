// Makes and posts keyboard and mouse events, and knows which keys and buttons it has left down.
import { pause } from '../wait.ts';
import type { Button, Direction, Modifier, Point } from '../wire.ts';
import { KEY_CODES, type Stroke } from './layout.ts';
import type { Native } from './native.ts';
import type { Pointer } from './signatures.ts';

export const FIELD = { clickCount: 1, keyCode: 9, userData: 42 };
/** "Orca", which tells the Esc tap that an event is not the user's. */
export const OWN_MARK = 0x4f726361;
export const ANY_MODIFIER = 0x1e0000;
/** Posting only queues an event, and an input method passes keys on about this late. */
export const DELIVERY_MS = 100;

const MODIFIER_KEYS: Record<Modifier, { code: number; flag: number }> = {
  shift: { code: 56, flag: 0x20000 },
  ctrl: { code: 59, flag: 0x40000 },
  alt: { code: 58, flag: 0x80000 },
  cmd: { code: 55, flag: 0x100000 },
};
const [KEYPAD, FN] = [0x200000, 0x800000];
/** What a real keyboard sends with these keys, and so what a menu's shortcut may expect. */
const KEY_FLAGS: [names: RegExp, flags: number][] = [
  [/^(left|right|up|down)$/, KEYPAD | FN],
  [/^(f\d+|home|end|page_up|page_down|forward_delete)$/, FN],
  [/^enter$/, KEYPAD],
];
const BUTTONS = {
  left: { number: 0, down: 1, up: 2, drag: 6 },
  right: { number: 1, down: 3, up: 4, drag: 7 },
};
const MOUSE_MOVED = 5;
const STATE = { private: -1, session: 0, hardware: 1 };
const ANY_INPUT = 0xffffffff;
const [HID_TAP, LINES] = [0, 1];
const WHEEL = { up: [1, 0], down: [-1, 0], left: [0, 1], right: [0, -1] } as const;
const IDLE_SLACK_MS = 50;
const AFTER_BREAK_MS = 20;

const flagsOf = (modifiers: Iterable<Modifier>) =>
  [...modifiers].reduce((all, it) => all | MODIFIER_KEYS[it].flag, 0);

function flagsOfKey(code: number): number {
  const name = Object.keys(KEY_CODES).find((it) => KEY_CODES[it] === code) ?? '';
  return KEY_FLAGS.find(([names]) => names.test(name))?.[1] ?? 0;
}

export class Events {
  readonly #source: Pointer;
  readonly #held = new Set<Modifier>();
  #button?: Button;
  /** The window server moves the pointer a little after it is told to. */
  #movedTo?: Point;
  #postedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly native: Native) {
    this.#source = native.scope(() => {
      // A private source leaves out the modifiers that the user holds.
      const source = native.c.CGEventSourceCreate(STATE.private);
      if (!source) throw new Error('macOS gives Orca no way to send input in this session.');
      // Otherwise the user's own input, Esc included, can be dropped for a moment after each event.
      native.c.CGEventSourceSetLocalEventsSuppressionInterval(source, 0);
      native.keep(source);
      return source;
    });
  }

  idleMs(): number {
    const { c } = this.native;
    const isPressed = Object.values(BUTTONS).some(({ number }) =>
      c.CGEventSourceButtonState(STATE.hardware, number),
    );
    if (isPressed || c.CGEventSourceFlagsState(STATE.hardware) & ANY_MODIFIER) return 0;
    const idle = 1000 * c.CGEventSourceSecondsSinceLastEventType(STATE.hardware, ANY_INPUT);
    // Events that are posted at the HID tap count as input too.
    return idle >= performance.now() - this.#postedAt - IDLE_SLACK_MS ? Number.POSITIVE_INFINITY : idle;
  }

  pointer(): Point {
    const { c } = this.native;
    return this.native.scope(() => c.CGEventGetLocation(c.CGEventCreate(null)));
  }

  /** Down and up at once, so that a driver which is killed leaves no key repeating. With `pid`, to that app alone. */
  strike({ code, modifiers, text }: Stroke, pid?: number): void {
    const { c } = this.native;
    for (const isDown of [true, false]) {
      this.#post(pid, () => {
        const event = c.CGEventCreateKeyboardEvent(this.#source, code, isDown);
        // macOS keeps the flags of the last event for the next, and a letter with Fn is a shortcut of the system.
        c.CGEventSetFlags(event, flagsOf(modifiers) | (isDown ? flagsOfKey(code) : 0));
        if (text) c.CGEventKeyboardSetUnicodeString(event, text.length, Buffer.from(text, 'utf16le'));
        return event;
      });
    }
  }

  /** One code point, since AppKit drops what follows a leading tab or line break. */
  async type(character: string, gapMs: number, pid?: number): Promise<void> {
    this.strike({ code: 0, modifiers: [], text: character }, pid);
    await pause(/[\t\n]/.test(character) ? AFTER_BREAK_MS : gapMs);
  }

  /** Until then, a key would go to whichever app is brought to the front. */
  async delivered(): Promise<void> {
    await pause(Math.max(0, this.#postedAt + DELIVERY_MS - performance.now()));
  }

  setModifier(modifier: Modifier, isDown: boolean): void {
    const { c } = this.native;
    this.#held[isDown ? 'add' : 'delete'](modifier);
    this.#postFlagged(() => c.CGEventCreateKeyboardEvent(this.#source, MODIFIER_KEYS[modifier].code, isDown));
  }

  move(point: Point): void {
    const { drag = MOUSE_MOVED, number = 0 } = this.#button ? BUTTONS[this.#button] : {};
    this.#movedTo = point;
    this.#postFlagged(() => this.native.c.CGEventCreateMouseEvent(this.#source, drag, point, number));
  }

  button(button: Button, isDown: boolean, click: number): void {
    const { c } = this.native;
    const { down, up, number } = BUTTONS[button];
    this.#button = isDown ? button : undefined;
    this.#postFlagged(() => {
      const event = c.CGEventCreateMouseEvent(
        this.#source,
        isDown ? down : up,
        this.#movedTo ?? this.pointer(),
        number,
      );
      c.CGEventSetIntegerValueField(event, FIELD.clickCount, click);
      return event;
    });
  }

  wheel(direction: Direction): void {
    const { c } = this.native;
    const [vertical, horizontal] = WHEEL[direction];
    this.#postFlagged(() => {
      const event = c.CGEventCreateScrollWheelEvent2(this.#source, LINES, 2, vertical, horizontal, 0);
      c.CGEventSetLocation(event, this.#movedTo ?? this.pointer());
      return event;
    });
  }

  /** With `afterCrash`, also what another driver may have left down. */
  releaseAll(afterCrash = false): void {
    for (const button of ['left', 'right'] as const) {
      const isLeftDown =
        afterCrash && this.native.c.CGEventSourceButtonState(STATE.session, BUTTONS[button].number);
      if (isLeftDown || this.#button === button) this.button(button, false, 1);
    }
    const modifiers = afterCrash ? (Object.keys(MODIFIER_KEYS) as Modifier[]) : [...this.#held];
    for (const modifier of modifiers.toReversed()) this.setModifier(modifier, false);
  }

  /** Unless it was this driver that moved the pointer, the user may have. */
  returnPointer(point: Point, afterCrash: boolean): void {
    if (!this.#movedTo && !afterCrash) return;
    this.#movedTo = undefined;
    this.native.c.CGWarpMouseCursorPosition(point);
    // Otherwise macOS ignores the user's mouse for a quarter of a second.
    this.native.c.CGAssociateMouseAndMouseCursorPosition(1);
  }

  #postFlagged(create: () => Pointer | null): void {
    this.#post(undefined, () => {
      const event = create();
      this.native.c.CGEventSetFlags(event, flagsOf(this.#held));
      return event;
    });
  }

  #post(pid: number | undefined, create: () => Pointer | null): void {
    const { c } = this.native;
    this.native.scope(() => {
      const event = create();
      if (!event) throw new Error('macOS refused to make an input event.');
      c.CGEventSetIntegerValueField(event, FIELD.userData, OWN_MARK);
      if (pid === undefined) c.CGEventPost(HID_TAP, event);
      else c.CGEventPostToPid(pid, event);
    });
    if (pid === undefined) this.#postedAt = performance.now();
  }
}
