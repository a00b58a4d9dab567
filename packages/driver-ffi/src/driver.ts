// What a platform has to provide. A back end decides nothing: the operator above it holds the checks and sequences.
import type {
  About,
  App,
  Button,
  Direction,
  Flag,
  Modifier,
  Point,
  Rect,
  RunningApp,
  Shortcut,
  Window,
} from './wire.ts';

export interface Reading<Ref> {
  /** In the words of macOS, such as `pop up button`. Only a `text area` takes tabs and line breaks. */
  role: string;
  label: string;
  /** Never read for a secure field. */
  value?: string;
  /** In the coordinates of the screen. */
  frame?: Rect;
  flags: Flag[];
  children: Ref[];
  /** Set when there were too many children to fetch. */
  isCut?: boolean;
}

export interface Screenshot {
  png: Buffer;
  width: number;
  height: number;
}

/** Where keys would go now. */
export interface Front {
  pid?: number;
  window?: number;
}

/** Throws when input must stop. A back end awaits it before each event that presses something. */
export type Guard = () => Promise<void>;

/** `Ref` is the back end's handle on an element. */
export interface Driver<Ref = unknown> {
  readonly about: About;
  readonly apps: Apps;
  readonly screen: Screen<Ref>;
  readonly background: Background<Ref>;
  readonly foreground: Foreground<Ref>;
  /** For a platform on which `running` misses the windows that an app has hidden: ids that include theirs. */
  unlistedWindows?(): Promise<number[]>;
  /** Reports the user's Esc from any app, and never one that this driver sent. */
  watchEscape(onEscape: () => void): Promise<void>;
  close(): Promise<void>;
}

export interface Apps {
  /** One entry for each id, with the windows of all its processes and of every layer. It makes no accessibility call. */
  running(): Promise<RunningApp[]>;
  /** Of normal windows, those that can be observed. An app's main window comes before its others. */
  usable(windows: Window[]): Promise<Window[]>;
  installed(): Promise<App[]>;
  /** Does not ask for activation, and does not wait for a window. `open` holds absolute paths and URLs. */
  launch(id: string, open: string[]): Promise<void>;
  parentOf(pid: number): number | undefined;
}

export interface Screen<Ref> {
  /**
   * The window's element, and with `withMenus` those of the app's open menus. Empty if the app has no tree, and
   * `pending` while it builds one. Throws if the element cannot be told from that of one of `siblings`.
   */
  roots(window: Window, siblings: Window[], withMenus: boolean): Promise<Ref[] | 'pending'>;
  /**
   * `hidden` is for an element that is not drawn at all, or lies outside `area` if that is given. Undefined if it is
   * gone. Throws if the app does not answer.
   */
  read(ref: Ref, area?: Rect): Promise<Reading<Ref> | 'hidden' | undefined>;
  /** The elements that claim the keyboard, the innermost first. Throws if that cannot be read. */
  focused(window: Window, root: Ref): Promise<Ref[]>;
  /** Cheaper than `read`, since it is asked before each typed character. */
  isFocused(ref: Ref): Promise<boolean>;
  same(a: Ref, b: Ref): boolean;
  /** This window alone, shrunk to `MAX_IMAGE_SIDE`. Undefined if it is not being drawn. */
  capture(window: Window): Promise<Screenshot | undefined>;
  /** Waits briefly for a window to finish reacting to input. */
  settle(window: Window): Promise<void>;
  /** From 0 to 1, for the scroll area that is or holds the element. */
  scrollPosition(ref: Ref, direction: Direction): Promise<number | undefined>;
  /** Frees every handle but these. It is called between requests. */
  keepOnly?(refs: Set<Ref>): void;
}

/**
 * Input that leaves the user's focus and pointer alone. False means that nothing was delivered, so the foreground may
 * be tried. When delivery is uncertain these throw, since a second try could flip a check box twice.
 */
export interface Background<Ref> {
  press(ref: Ref, reading: Reading<Ref>, button: Button): Promise<boolean>;
  pressAt?(window: Window, point: Point): Promise<boolean>;
  /** At the end of the field, or with `atCaret` in place of its selection. */
  insertText(window: Window, ref: Ref, text: string, atCaret: boolean, guard: Guard): Promise<boolean>;
  /** Whether a field with the flag `value hidden`, which is about to get text, is a password field. */
  probeSecure?(ref: Ref): Promise<boolean>;
  /** To an element that has the focus of its app. */
  sendKey?(window: Window, ref: Ref, shortcut: Shortcut): Promise<boolean>;
  /** A step is about a tenth of what is visible. */
  scroll(ref: Ref, direction: Direction, steps: number): Promise<boolean>;
  setValue(ref: Ref, reading: Reading<Ref>, value: string): Promise<boolean>;
}

/** Input through the real keyboard and pointer. Points are in the coordinates of the screen. */
export interface Foreground<Ref> {
  /** What one character takes to type. */
  readonly msPerCharacter: number;
  /** Since the user's last input. This driver's own does not count. */
  idleMs(): Promise<number>;
  /** Whether the screen is locked, or something other than this process holds the keyboard. */
  isLocked(pid: number): Promise<boolean>;
  front(): Promise<Front>;
  /** JSON, since the driver that restores it may be another process. */
  save(target: Window | undefined): Promise<unknown>;
  /** Releases every key and button first. False if the previous window could not be brought back. */
  restore(saved: unknown, options: { keepsFront: boolean }): Promise<boolean>;
  /** Asks for the front, without waiting for it. Without a window, for the app's own front window, if it has one. */
  activate(target: Front): Promise<void>;
  /** The window that a click there would reach, of any layer and however transparent. */
  windowAt(point: Point): Promise<number | undefined>;
  /** False if only a click can focus it. */
  focus(ref: Ref): Promise<boolean>;
  moveCaretToEnd(ref: Ref): Promise<void>;
  /** Scrolls an element into view, if the app can. */
  reveal(ref: Ref): Promise<void>;
  movePointer(point: Point): Promise<void>;
  /** `click` counts from 1 within a double click. */
  button(button: Button, isDown: boolean, click: number): Promise<void>;
  wheel(direction: Direction): Promise<void>;
  /** They stay down until `restore`. */
  holdModifiers(modifiers: Modifier[]): Promise<void>;
  /** Finds the key in the current layout. Throws if the system would take the shortcut for itself. */
  sendKey(shortcut: Shortcut, guard: Guard): Promise<void>;
  /** Awaits `guard` once before each code point. */
  sendText(text: string, guard: Guard): Promise<void>;
}
