// Input through AT-SPI. Several of its calls report success wrongly, so what can be read back is.
import type { Background, Reading } from '../driver.ts';
import { pause } from '../wait.ts';
import type { Button, Direction, Window } from '../wire.ts';
import { type AtspiRef, childrenOf, roleOf, statesOf } from './elements.ts';
import { probeEntry } from './hidden-entries.ts';
import { hasState, ROLE, STATE } from './roles.ts';
import { scrollBarOf } from './scroll-bars.ts';

/** The first action of any other role is not what a click does. That of a row opens it. */
const PRESSABLE = new Set(['button', 'check box', 'radio button', 'menu button', 'link', 'menu item']);
/** A GTK 4 button fires this long after its action, and drops any other action until then. */
const GTK4_PRESS_MS = 320;

const lengthOf = ({ address, space }: AtspiRef) => space.bus.get<number>(address, 'Text', 'CharacterCount');

export const background: Background<AtspiRef> = {
  async press({ address, space }: AtspiRef, { role }: Reading<AtspiRef>, button: Button) {
    if (button !== 'left' || !PRESSABLE.has(role)) return false;
    if (!(await space.bus.get<number>(address, 'Action', 'NActions').catch(() => 0))) return false;
    // GTK 3 runs a modal dialog inside the call, and until that closes it answers nothing more on the same connection.
    const way = space.toolkit === 'gtk3' ? 'callApart' : 'call';
    const isAccepted = await space.bus[way]<boolean>(address, 'Action.DoAction', 'i', 0);
    if (isAccepted && space.toolkit === 'gtk4') await pause(GTK4_PRESS_MS);
    return isAccepted;
  },

  async insertText(_window: Window, ref: AtspiRef, text: string, atCaret: boolean) {
    if (!(await isEditable(ref))) return false;
    const { address, space } = ref;
    const { bus, toolkit } = space;
    const before = await lengthOf(ref);
    const [start, end] = atCaret ? await selectionOf(ref) : [before, before];
    if (end > start) await bus.call(address, 'EditableText.DeleteText', 'ii', start, end);
    // The wrong unit cuts the new text on GTK, and loses the text after it on Qt.
    const [length, added] =
      toolkit === 'qt' ? [text.length, text.length] : [Buffer.byteLength(text), [...text].length];
    await bus.call(address, 'EditableText.InsertText', 'isi', start, text, length);
    const after = await lengthOf(ref);
    if (after === before && end === start) return false;
    if (after !== before - (end - start) + added)
      throw new Error('The field did not take all of the text as it was sent. Observe it before you go on.');
    await bus.call(address, 'Text.SetCaretOffset', 'i', start + added);
    return true;
  },

  probeSecure: probeEntry,

  async scroll(ref: AtspiRef, direction: Direction, steps: number) {
    // Only there is a scroll bar's value known to count pixels.
    const bar = ref.space.toolkit === 'gtk3' && (await scrollBarOf(ref, direction));
    if (!bar) return false;
    const distance = (direction === 'up' || direction === 'left' ? -steps : steps) * (bar.page / 10);
    const value = Math.max(bar.min, Math.min(bar.max, bar.value + distance));
    await ref.space.bus.setNumber(bar.ref.address, 'Value', 'CurrentValue', value);
    return true;
  },

  async setValue(ref: AtspiRef, { role }: Reading<AtspiRef>, value: string) {
    const { address, space } = ref;
    if (role === 'combo box') return choose(ref, value);
    if (role !== 'slider' && role !== 'incrementor')
      return (
        (await isEditable(ref)) &&
        space.bus.call<boolean>(address, 'EditableText.SetTextContents', 's', value)
      );
    if (!value.trim() || !Number.isFinite(Number(value))) return false;
    await space.bus.setNumber(address, 'Value', 'CurrentValue', Number(value));
    return true;
  },
};

/** Without opening the list, which would close again as soon as the user's window is back in front. */
async function choose(box: AtspiRef, value: string): Promise<boolean> {
  const { bus, toolkit } = box.space;
  const [list] = toolkit === 'gtk3' || toolkit === 'chromium' ? await childrenOf(box) : [];
  const options = list ? await childrenOf(list) : [];
  const names = await Promise.all(
    options.map(({ address }) => bus.get<string>(address, 'Accessible', 'Name')),
  );
  const index = names.findIndex((name) => name.toLowerCase() === value.toLowerCase());
  const option = options[index];
  if (!option && names.length > 0)
    throw new Error(`There is no such option. They are: ${JSON.stringify(names.slice(0, 50))}`);
  if (!option) return false;
  return toolkit === 'gtk3'
    ? bus.call(box.address, 'Selection.SelectChild', 'i', index)
    : bus.call(option.address, 'Action.DoAction', 'i', 0);
}

/** A password field is left to the keyboard, since even its length is not to be read. */
async function isEditable(ref: AtspiRef): Promise<boolean> {
  const [role, states, interfaces] = await Promise.all([
    roleOf(ref),
    statesOf(ref),
    ref.space.bus.call<string[]>(ref.address, 'Accessible.GetInterfaces'),
  ]);
  return (
    role !== ROLE.password &&
    hasState(states, STATE.editable) &&
    interfaces.includes('org.a11y.atspi.EditableText')
  );
}

async function selectionOf({ address, space: { bus } }: AtspiRef): Promise<[number, number]> {
  if ((await bus.call<number>(address, 'Text.GetNSelections')) > 0) {
    const [a, b] = await bus.call<[number, number]>(address, 'Text.GetSelection', 'i', 0);
    return [Math.min(a, b), Math.max(a, b)];
  }
  const caret = await bus.get<number>(address, 'Text', 'CaretOffset');
  return [caret, caret];
}
