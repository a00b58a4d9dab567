// One action on one window: in the background if that is sure to work, else in the foreground.
import type { Driver } from '../driver.ts';
import { centre, isNear } from '../geometry.ts';
import { pause, poll } from '../wait.ts';
import type { Action, Button, Delivery, Point, Target, Window } from '../wire.ts';
import { checkLineBreaks, type Field, isTextField, KeyboardFocus } from './keyboard-focus.ts';
import type { Aim, Observer, Place, Seen } from './observer.ts';
import type { Stage } from './stage.ts';

const TYPING_BUDGET_MS = 28_000;
const AFTER_EVENT_MS = 10;
const UNMINIMIZE_MS = 1500;
const DRAG_STEPS = 12;

type Of<Name> = Extract<Action, { action: Name }>;

export interface ActOptions<Ref> {
  driver: Driver<Ref>;
  observer: Observer<Ref>;
  stage: Stage<Ref>;
  place: Place;
  allowsSecure: boolean;
  signal: AbortSignal;
  /** The window as it is now. Throws if it is gone. */
  refresh(): Promise<Window>;
}

export class Act<Ref> {
  readonly #delivery: Delivery = { usedForeground: false, notes: [] };
  readonly #driver: Driver<Ref>;
  readonly #window: Window;
  readonly #seen: Seen<Ref>;
  readonly #focus: KeyboardFocus<Ref>;
  readonly #startedAt = performance.now();
  #checkFront = async () => {};

  constructor(private readonly options: ActOptions<Ref>) {
    const { driver, observer, place, signal } = options;
    this.#driver = driver;
    this.#window = place.window;
    this.#seen = observer.seen(place.window);
    this.#focus = new KeyboardFocus(driver, observer, place, signal);
  }

  async run(action: Action): Promise<Delivery> {
    const aim = action.target ? await this.#aim(action.target) : {};
    if (this.options.allowsSecure) this.#focus.approved = aim.element?.ref ?? this.#seen.secureFocus;
    if (action.action === 'click') await this.#click(action, aim);
    else if (action.action === 'type') await this.#type(action, aim);
    else if (action.action === 'key') await this.#key(action, aim);
    else if (action.action === 'scroll') await this.#scroll(action, aim);
    else if (action.action === 'drag') await this.#drag(action);
    else if (aim.element) await this.#setValue(action, aim.element);
    if (!this.#delivery.usedForeground) await this.#driver.screen.settle(this.#window);
    if (action.action === 'scroll' && aim.element) {
      const position = this.#driver.screen.scrollPosition(aim.element.ref, action.direction);
      this.#delivery.scrolledTo = await position.catch(() => undefined);
    }
    return this.#delivery;
  }

  async #click(
    { target, button, count, modifiers }: Of<'click'>,
    { element, point }: Aim<Ref>,
  ): Promise<void> {
    const { background, foreground } = this.#driver;
    this.#seen.focus = undefined;
    if (count === 1 && modifiers.length === 0) {
      if (element && (await background.press(element.ref, element.reading, button))) return;
      if (!element && point && button === 'left' && (await background.pressAt?.(this.#window, point))) return;
    }
    await this.#inFront(async () => {
      const at = await this.#pointOf(target);
      await foreground.holdModifiers(modifiers);
      await this.#clickAt(at, button, count);
    });
  }

  async #type({ target, text }: Of<'type'>, { element }: Aim<Ref>): Promise<void> {
    const { background, foreground } = this.#driver;
    const field = target ? element : await this.#knownFocus();
    if (field) {
      await this.#focus.checkSecure(field);
      checkLineBreaks(text, field.reading);
      const [hadFocus, wasOwed] = [this.#hasFocus(field), this.#seen.focus?.isOwed];
      let sent = 0;
      const guard = async () => {
        this.options.signal.throwIfAborted();
        this.#checkTime();
        if (sent++ > 0) await this.#focus.waitForEcho(field);
      };
      if (await background.insertText(this.#window, field.ref, text, hadFocus && !wasOwed, guard)) {
        this.#seen.focus = { ref: field.ref, isOwed: !hadFocus || wasOwed === true };
        return;
      }
    }
    const length = [...text].length;
    const most = Math.floor(TYPING_BUDGET_MS / foreground.msPerCharacter);
    if (length > most)
      throw new Error(`Nothing was typed: this field takes ${most} characters in one call. Split the text.`);

    await this.#inFront(async () => {
      await this.#giveFocus(target);
      let recipient = await this.#focus.recipient();
      checkLineBreaks(text, recipient?.reading);
      let typed = 0;
      const beforeCharacter = async () => {
        this.#checkTime();
        // A page can move the focus to its password field while the text arrives.
        if (typed > 0 && recipient && !(await this.#focus.staysIn(recipient)))
          recipient = await this.#checkFront().then(() => this.#focus.recipient());
        await this.#checkFront();
        typed++;
      };
      await foreground.sendText(text, beforeCharacter).catch((error: Error) => {
        throw new Error(`${error.message} ${typed} of ${length} characters were typed.`);
      });
    });
  }

  async #key({ target, shortcut, entersText }: Of<'key'>, { element }: Aim<Ref>): Promise<void> {
    const { background, foreground } = this.#driver;
    if (element && entersText) await this.#focus.checkSecure(element);
    const focused = background.sendKey && (await this.#focus.current());
    if (focused && (!target || (element && this.#driver.screen.same(element.ref, focused.ref)))) {
      if (entersText) await this.#focus.checkSecure(focused);
      this.#seen.focus = undefined;
      if (await background.sendKey?.(this.#window, focused.ref, shortcut)) return;
    }
    await this.#inFront(async () => {
      await this.#giveFocus(target);
      if (entersText) await this.#focus.recipient();
      await foreground.sendKey(shortcut, this.#checkFront);
    });
  }

  async #scroll({ target, direction, amount }: Of<'scroll'>, { element }: Aim<Ref>): Promise<void> {
    const { background, foreground } = this.#driver;
    if (element && (await background.scroll(element.ref, direction, amount))) return;
    await this.#inFront(async () => {
      const at = await this.#pointOf(target);
      await foreground.movePointer(at);
      for (let step = 0; step < amount; step++) {
        await this.#checkReach(at);
        await foreground.wheel(direction);
        await pause(AFTER_EVENT_MS);
      }
    });
  }

  async #drag({ target, to, modifiers }: Of<'drag'>): Promise<void> {
    const { foreground } = this.#driver;
    await this.#aim(to);
    await this.#inFront(async () => {
      const [start, end] = [await this.#pointOf(target), await this.#pointOf(to)];
      await this.#checkReach(end);
      await foreground.holdModifiers(modifiers);
      await foreground.movePointer(start);
      await this.#checkReach(start);
      await foreground.button('left', true, 1);
      for (let step = 1; step <= DRAG_STEPS; step++) {
        await pause(2 * AFTER_EVENT_MS);
        this.options.signal.throwIfAborted();
        const along = (axis: keyof Point) => start[axis] + ((end[axis] - start[axis]) * step) / DRAG_STEPS;
        await foreground.movePointer({ x: along('x'), y: along('y') });
      }
      await pause(5 * AFTER_EVENT_MS);
      // A window that has come forward must not get the drop. What is under the pointer now is the dragged image.
      await this.#checkFront().catch((error) =>
        foreground.movePointer(start).then(() => Promise.reject(error)),
      );
      await foreground.button('left', false, 1);
    });
  }

  async #setValue({ target, value }: Of<'set_value'>, { ref, reading }: Field<Ref>): Promise<void> {
    const { background, foreground, about } = this.#driver;
    await this.#focus.checkSecure({ ref, reading });
    checkLineBreaks(value, reading);
    if (await background.setValue(ref, reading, value)) return;
    if (!isTextField(reading))
      throw new Error(`The value of this ${reading.role} cannot be set to that. Use click, type or key.`);
    const selectAll = {
      modifiers: [about.platform === 'macos' ? 'cmd' : 'ctrl'],
      key: 'a',
    } satisfies Of<'key'>['shortcut'];
    await this.#inFront(async () => {
      await this.#giveFocus(target);
      const guard = async () => {
        if (!(await this.#focus.staysIn({ ref, reading })))
          throw new Error('The field lost the focus. Observe it again.');
        await this.#checkFront();
      };
      await foreground.sendKey(selectAll, guard);
      await (value
        ? foreground.sendText(value, guard)
        : foreground.sendKey({ modifiers: [], key: 'delete' }, guard));
    });
  }

  async #inFront(act: () => Promise<void>): Promise<void> {
    const { stage, observer, signal, refresh } = this.options;
    const window = this.#window;
    const notes = await stage.perform({ pid: window.pid, window }, signal, async (checkFront) => {
      this.#checkFront = checkFront;
      // A window that comes back from being minimized slides into its place.
      const isInPlace = async () => isNear((await refresh()).frame, this.#seen.frame, 1);
      if (!(await poll(isInPlace, window.minimized ? UNMINIMIZE_MS : 0))) observer.seen(await refresh());
      await act();
      await this.#driver.screen.settle(window);
      const field = await this.#focus.current().catch(() => undefined);
      this.#seen.focus = field && { ref: field.ref, isOwed: false };
    });
    Object.assign(this.#delivery, { usedForeground: true, notes });
  }

  /** Without a target, only a field that was filled in the background is focused: the model takes it to be. */
  async #giveFocus(target: Target | undefined): Promise<void> {
    const { foreground } = this.#driver;
    const { focus } = this.#seen;
    const aim = target && (await this.#aim(target));
    if (target && !aim?.element)
      return this.#clickAt(await this.#pointOf(target), 'left', 1).then(() => pause(50));
    const field = aim?.element ?? (focus?.isOwed ? await this.#focus.read(focus.ref) : undefined);
    if (!field || field.reading.flags.includes('focused')) return;
    const { ref, reading } = field;
    if (!(await foreground.focus(ref))) {
      if (!isTextField(reading))
        throw new Error(`This ${reading.role} cannot be given the focus. Leave the target out.`);
      const point = target ? await this.#pointOf(target) : reading.frame && centre(reading.frame);
      if (point) await this.#clickAt(point, 'left', 1);
    }
    if (!(await this.#focus.waitFor(ref)))
      throw new Error(
        'The element did not take the focus, so no key was sent. Click it, then go on without a target.',
      );
    await foreground.moveCaretToEnd(ref);
  }

  async #knownFocus(): Promise<Field<Ref> | undefined> {
    const { focus } = this.#seen;
    return focus?.isOwed ? this.#focus.read(focus.ref) : this.#focus.current();
  }

  #hasFocus({ ref, reading }: Field<Ref>): boolean {
    const { focus } = this.#seen;
    return reading.flags.includes('focused') || (!!focus && this.#driver.screen.same(focus.ref, ref));
  }

  #aim(target: Target): Promise<Aim<Ref>> {
    return this.options.observer.aim(this.#window, target);
  }

  async #pointOf(target: Target): Promise<Point> {
    let aim = await this.#aim(target);
    if (!aim.point && aim.element) {
      await this.#driver.foreground.reveal(aim.element.ref);
      await this.#driver.screen.settle(this.#window);
      aim = await this.#aim(target);
    }
    if (!aim.point)
      throw new Error('The element is out of view. Scroll to it or open its menu, then observe again.');
    return aim.point;
  }

  async #clickAt(point: Point, button: Button, count: number): Promise<void> {
    const { foreground } = this.#driver;
    await this.#checkReach(point);
    await foreground.movePointer(point);
    for (let click = 1; click <= count; click++) {
      await pause(AFTER_EVENT_MS);
      await this.#checkReach(point);
      await foreground.button(button, true, click);
      await pause(AFTER_EVENT_MS);
      await foreground.button(button, false, click);
    }
  }

  #checkTime(): void {
    if (performance.now() - this.#startedAt > TYPING_BUDGET_MS)
      throw new Error('The app is too slow to take all of it in one call. Observe, then type the rest.');
  }

  async #checkReach(point: Point): Promise<void> {
    await this.#checkFront();
    if ((await this.#driver.foreground.windowAt(point)) === this.#window.id) return;
    throw new Error(
      'Another window, a menu or an overlay covers that point. Observe again. Key ["escape"] closes a menu.',
    );
  }
}
