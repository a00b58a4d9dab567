// Finds the element that text would reach, and keeps unapproved text out of password fields.
import type { Driver, Reading } from '../driver.ts';
import { poll } from '../wait.ts';
import type { Aim, Observer, Place } from './observer.ts';
import { allNodes } from './tree.ts';

const FOCUS_WAIT_MS = 1000;
const ECHO_WAIT_MS = 100;
const LEFT_THE_FIELD =
  'The focus has left the password field that was approved, and no text was sent elsewhere. Observe again, and give the field as the target.';

export type Field<Ref> = NonNullable<Aim<Ref>['element']>;

export const isTextField = ({ role }: Reading<unknown>): boolean =>
  role === 'text field' || role === 'text area';

export class KeyboardFocus<Ref> {
  /** The password field that the user was asked about. Its text may reach no other element. */
  approved?: Ref;
  #echo?: Field<Ref>;
  #root?: Promise<Ref | undefined>;

  constructor(
    private readonly driver: Driver<Ref>,
    private readonly observer: Observer<Ref>,
    private readonly place: Place,
    private readonly signal: AbortSignal,
  ) {}

  /** A password field wins, since some apps name several elements. */
  async current(): Promise<Field<Ref> | undefined> {
    const root = await this.#findRoot();
    const refs = root === undefined ? [] : await this.driver.screen.focused(this.place.window, root);
    const fields = (await Promise.all(refs.map((ref) => this.read(ref)))).filter((field) => !!field);
    const rank = ({ reading }: Field<Ref>) =>
      reading.flags.includes('secure') ? 0 : isTextField(reading) ? 1 : 2;
    return fields.sort((a, b) => rank(a) - rank(b))[0];
  }

  async read(ref: Ref): Promise<Field<Ref> | undefined> {
    const reading = await this.driver.screen.read(ref);
    return typeof reading === 'object' ? { ref, reading } : undefined;
  }

  /**
   * Between two keys. An app can answer before it has read the last one, and only then move the focus. So beside a
   * password field, each key is given time to show in the value.
   */
  async waitForEcho(field: Field<Ref>): Promise<void> {
    const { ref, reading } = field;
    if (reading.role !== 'text field' || !this.observer.seen(this.place.window).hasSecureField) return;
    const before = (this.#echo?.ref === ref ? this.#echo : field).reading.value;
    const hasEchoed = async () => {
      this.#echo = await this.read(ref);
      return this.#echo?.reading.value !== before;
    };
    await poll(hasEchoed, ECHO_WAIT_MS, 2);
  }

  async staysIn(field: Field<Ref>): Promise<boolean> {
    await this.waitForEcho(field);
    return this.driver.screen.isFocused(field.ref);
  }

  async waitFor(ref: Ref): Promise<boolean> {
    return (await poll(() => this.driver.screen.isFocused(ref), FOCUS_WAIT_MS, 20)) ?? false;
  }

  /** The field that text is about to reach. Undefined for an app that names none and has no password field. */
  async recipient(): Promise<Field<Ref> | undefined> {
    if (this.approved !== undefined) {
      const field = (await this.waitFor(this.approved)) && (await this.read(this.approved));
      if (field) return field;
      throw new Error(LEFT_THE_FIELD);
    }
    if ((await this.#findRoot()) === undefined) return undefined;
    const field = await poll(() => this.current(), FOCUS_WAIT_MS, 50);
    if (field) {
      await this.checkSecure(field);
      return field;
    }
    const tree = await this.observer.tree(this.place, { isThorough: true, signal: this.signal });
    if (tree.isCut || [...allNodes(tree.roots)].some(({ reading }) => reading.flags.includes('secure'))) {
      throw new Error(
        'The app does not say what has the focus, and it may be a password field. Observe again, and give the field as the target.',
      );
    }
    return undefined;
  }

  async checkSecure({ ref, reading: { flags } }: Field<Ref>): Promise<void> {
    if (this.approved !== undefined) {
      if (this.driver.screen.same(ref, this.approved)) return;
      throw new Error(LEFT_THE_FIELD);
    }
    const isSecure = flags.includes('value hidden')
      ? await this.driver.background.probeSecure?.(ref)
      : flags.includes('secure');
    if (!isSecure) return;
    throw new Error(
      'A password field has the focus, and no text was sent to it. Observe again and target the field by its element id, so that the user is asked.',
    );
  }

  #findRoot(): Promise<Ref | undefined> {
    const { window, siblings } = this.place;
    this.#root ??= this.driver.screen.roots(window, siblings, false).then((roots) => {
      if (roots === 'pending') throw new Error('The app does not answer yet. Observe it again.');
      return roots[0];
    });
    return this.#root;
  }
}

export function checkLineBreaks(text: string, field: Reading<unknown> | undefined): void {
  if (field?.role === 'text area' || !/[\t\n]/.test(text)) return;
  throw new Error(
    'Nothing was typed: only a text area takes a tab or a line break. Type the parts, and send key ["tab"] or ["return"] between them.',
  );
}
