// Reads AT-SPI elements, with as few calls as each role needs.
import { MAX_VALUE_LENGTH } from '../constants.ts';
import type { Reading } from '../driver.ts';
import { intersection } from '../geometry.ts';
import type { Flag, Point, Rect } from '../wire.ts';
import { type Address, type Bus, isGone } from './bus.ts';
import { isHiddenEntry } from './hidden-entries.ts';
import { hasState, RELATION, ROLE, roleWord, STATE } from './roles.ts';

const MAX_CHILDREN = 5000;
/** GTK 3 puts what is scrolled away at the least 32-bit number. */
const NOWHERE = -1e9;
const UNNAMED = new Set(['group', 'menu', 'scroll area', 'tab group']);
const NUMERIC = new Set(['slider', 'incrementor', 'progress indicator']);
const VALUED = new Set([...NUMERIC, 'combo box']);
const TABLES = new Set([ROLE.table, ROLE.treeTable]);
const LEAVES = new Set([ROLE.scrollBar, ROLE.staticText]);
const SWITCHES = new Set(['check box', 'radio button']);
/** Whatever these hold, GTK 3 gives them no children. */
const GTK3_LEAVES = new Set([ROLE.label, ROLE.button, ROLE.checkBox, ROLE.radioButton]);

export type Toolkit = 'gtk3' | 'gtk4' | 'qt' | 'chromium' | 'other';

/** An app, and how its coordinates map to the screen's. */
export interface Space {
  bus: Bus;
  toolkit: Toolkit;
  origin: Point;
  scale: number;
  /** The paths of its GTK 4 entries that were seen to hide their text. */
  hiddenEntries: Set<string>;
}

export interface AtspiRef {
  address: Address;
  space: Space;
  isCell?: boolean;
}

export async function frameOf({ address, space }: AtspiRef): Promise<Rect | undefined> {
  const { bus, toolkit, origin, scale } = space;
  const relativeTo = toolkit === 'gtk4' ? 1 : 0;
  const [x, y, width, height] = await bus
    .call<[number, number, number, number]>(address, 'Component.GetExtents', 'u', relativeTo)
    .catch((error) => (error.dbusName ? ([0, 0, 0, 0] as const) : Promise.reject(error)));
  if (x < NOWHERE) return { x, y, width: 1, height: 1 };
  if (width <= 0 || height <= 0) return undefined;
  return { x: origin.x + x * scale, y: origin.y + y * scale, width: width * scale, height: height * scale };
}

export const statesOf = ({ address, space }: AtspiRef) =>
  space.bus.call<number[]>(address, 'Accessible.GetState');
export const roleOf = ({ address, space }: AtspiRef) => space.bus.call<number>(address, 'Accessible.GetRole');

export async function childrenOf({ address, space }: AtspiRef): Promise<AtspiRef[]> {
  const children = await space.bus.call<Address[]>(address, 'Accessible.GetChildren');
  return children.filter(([, path]) => !path.endsWith('/null')).map((child) => ({ address: child, space }));
}

export async function relatedTo({ address, space }: AtspiRef, relation: number): Promise<AtspiRef[]> {
  const relations = await space.bus.call<[kind: number, Address[]][]>(address, 'Accessible.GetRelationSet');
  return relations.find(([kind]) => kind === relation)?.[1].map((it) => ({ address: it, space })) ?? [];
}

export function readElement(ref: AtspiRef, area?: Rect): Promise<Reading<AtspiRef> | 'hidden' | undefined> {
  return read(ref, area).catch((error) => (isGone(error) ? undefined : Promise.reject(error)));
}

async function read(
  ref: AtspiRef,
  area: Rect | undefined,
): Promise<Reading<AtspiRef> | 'hidden' | undefined> {
  const { toolkit } = ref.space;
  const isOutside = (frame: Rect | undefined) => !!area && !!frame && !intersection(frame, area);
  // Elsewhere the states tell what is out of view, and they cost the app less.
  const needsFrameFirst = ref.isCell || (toolkit !== 'gtk3' && toolkit !== 'chromium');
  const early = needsFrameFirst ? await frameOf(ref) : undefined;
  if (isOutside(early)) return 'hidden';
  const [number, states] = await Promise.all([roleOf(ref), statesOf(ref)]);
  if (hasState(states, STATE.defunct)) return undefined;
  const isVisible = hasState(states, STATE.visible);
  // GTK 3 takes a viewport to be scrolled away with the start of its content.
  if (toolkit === 'gtk3' && number === ROLE.viewport && isVisible)
    return { role: 'group', label: '', flags: [], children: await childrenOf(ref) };
  const isShowing = toolkit === 'gtk4' ? isVisible : hasState(states, STATE.showing);
  const word = roleWord(number);
  // Qt clears both states for the items of a closed menu, and for the rows that are scrolled away.
  const isDrawn = isVisible || isShowing || (toolkit === 'qt' && word !== 'group' && word !== 'button');
  if (!isDrawn || (area && !isShowing)) return 'hidden';

  const isPassword = number === ROLE.password;
  const isField = word === 'text field' || word === 'text area';
  const role = isField && !isPassword && hasState(states, STATE.multiLine) ? 'text area' : word;
  const isGtk4Entry = toolkit === 'gtk4' && role === 'text field';
  const isSecure = isPassword || (isGtk4Entry && (await isHiddenEntry(ref)));
  // An app can hide the text behind any character, and GTK 4 still hands it out.
  const mayBeSecret = isGtk4Entry && !isSecure;
  const isLeaf =
    isSecure || mayBeSecret || LEAVES.has(number) || (toolkit === 'gtk3' && GTK3_LEAVES.has(number));
  const hasText =
    !isSecure && !mayBeSecret && (isField || (role === 'combo box' && hasState(states, STATE.editable)));
  const [frame, label, value, children] = await Promise.all([
    needsFrameFirst ? early : frameOf(ref),
    UNNAMED.has(role) ? '' : labelOf(ref, isField),
    hasText ? textOf(ref) : VALUED.has(role) ? stateValueOf(ref, role) : undefined,
    isLeaf ? [] : TABLES.has(number) ? cellsOf(ref) : childrenOf(ref),
  ]);
  if (isOutside(frame)) return 'hidden';
  // GTK 3 has a tab for a page that shows none, and a cell for each part of a row that is not drawn.
  const isPhantom = toolkit === 'gtk3' && !frame && (role === 'tab' || role === 'cell');
  const isOn = hasState(states, STATE.checked) || (role === 'check box' && hasState(states, STATE.pressed));
  const isText = role === 'static text';
  const flags = flagsOf(states, role, toolkit);
  if (isSecure) flags.unshift('secure');
  if (mayBeSecret) flags.unshift('value hidden');
  if (!isShowing || (frame && frame.x < NOWHERE)) flags.push('off screen');
  return {
    role: isPhantom ? 'group' : role,
    label: isText ? '' : label,
    value: isText ? label : SWITCHES.has(role) || isOn ? (isOn ? 'on' : 'off') : value,
    frame,
    flags,
    children: children ?? [],
    isCut: !children,
  };
}

function flagsOf(states: number[], role: string, toolkit: Toolkit): Flag[] {
  const flags: Flag[] = [];
  // Qt says this of the current tab, whatever has the keyboard.
  if (hasState(states, STATE.focused) && !(toolkit === 'qt' && role === 'tab')) flags.push('focused');
  if (hasState(states, STATE.selected)) flags.push('selected');
  const isUsable = hasState(states, STATE.enabled) || hasState(states, STATE.sensitive);
  if (!isUsable && role !== 'static text' && role !== 'image') flags.push('disabled');
  return flags;
}

/** A spreadsheet claims billions of cells, and would hang in listing them. */
async function cellsOf(table: AtspiRef): Promise<AtspiRef[] | undefined> {
  const count = await table.space.bus.get<number>(table.address, 'Accessible', 'ChildCount');
  return count > MAX_CHILDREN
    ? undefined
    : (await childrenOf(table)).map((ref) => ({ ...ref, isCell: true }));
}

async function labelOf(ref: AtspiRef, isField: boolean): Promise<string> {
  const { address, space } = ref;
  const { bus, toolkit } = space;
  const name = await bus.get<string>(address, 'Accessible', 'Name');
  if (name && toolkit !== 'gtk4') return name;
  // GTK 4 names an unlabelled widget after its class, and says a button's label twice.
  if (name && !/^(Gtk|Adw)[A-Z]\w+$/.test(name)) return name.replace(/^(.{1,100}) \1$/, '$1');
  const description = await bus.get<string>(address, 'Accessible', 'Description');
  if (description || !isField) return description;
  const [attributes, [labelledBy]] = await Promise.all([
    bus.call<Record<string, string>>(address, 'Accessible.GetAttributes'),
    relatedTo(ref, RELATION.labelledBy),
  ]);
  if (labelledBy) return bus.get<string>(labelledBy.address, 'Accessible', 'Name');
  return attributes['placeholder-text'] ?? attributes.placeholder ?? '';
}

async function stateValueOf(ref: AtspiRef, role: string): Promise<string | undefined> {
  const { bus, toolkit } = ref.space;
  try {
    if (NUMERIC.has(role))
      return String(Number((await bus.get<number>(ref.address, 'Value', 'CurrentValue')).toPrecision(7)));
    // Other toolkits name a combo box after its choice.
    const [menu] = role === 'combo box' && toolkit === 'chromium' ? await childrenOf(ref) : [];
    const choice = menu && (await bus.call<Address>(menu.address, 'Selection.GetSelectedChild', 'i', 0));
    return choice && (await bus.get<string>(choice, 'Accessible', 'Name'));
  } catch {
    return undefined;
  }
}

async function textOf({ address, space: { bus } }: AtspiRef): Promise<string | undefined> {
  const count = await bus.get<number>(address, 'Text', 'CharacterCount').catch(() => 0);
  // One more than is shown, so that the cut is marked.
  return count > 0
    ? bus.call<string>(address, 'Text.GetText', 'ii', 0, Math.min(count, MAX_VALUE_LENGTH + 1))
    : undefined;
}
