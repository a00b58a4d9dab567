// What the double's functions and programs answer, by their names. Each driver's thread has its own `link`.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { FLAG, Node } from './desktop.ts';
import { keyRow } from './layouts.ts';

export const ERROR = {
  failure: -25200,
  gone: -25202,
  noAnswer: -25204,
  unsupported: -25205,
  notImplemented: -25208,
};
const [NO_ACTION, NO_VALUE] = [-25206, -25212];

export class Box {
  constructor(...numbers) {
    this.numbers = numbers;
  }
}
export const error = (code) => new Box(5, code, 0);
const object = (name, properties) => new Map(Object.entries({ class: name, ...properties }));

/** In the notation that link.c reads. A Map is an Objective-C object, and an object a dictionary. */
export function encode(value) {
  const list = (kind, items) => `${kind}${items.length},${items.map(encode).join('')}`;
  if (value === undefined || value === null) return '-';
  if (typeof value === 'boolean') return value ? 't' : 'f';
  if (typeof value === 'number') return `n${value},`;
  if (typeof value === 'string')
    return `s${value.length},${Array.from({ length: value.length }, (_, at) => `${value.charCodeAt(at)},`).join('')}`;
  if (value instanceof Node) return `e${value.id},`;
  if (value instanceof Box) return `v${value.numbers},`;
  if (value instanceof Map) return `o${encode(Object.fromEntries(value))}`;
  if (Array.isArray(value)) return list('a', value);
  return list(
    'd',
    Object.entries(value)
      .filter(([, it]) => it !== undefined)
      .flat(),
  );
}

const SYSTEM_WIDE = new Node('AXSystemWide');

export function accessibility(mac, link) {
  const keyboardApp = () => mac.keyboardHolder ?? mac.front;
  function attribute(node, name) {
    const { frame, top, app, children } = node;
    mac.log.reads.push({ node, name });
    if (name in node) return node[name];
    if (node === SYSTEM_WIDE)
      return name === 'AXFocusedApplication' ? keyboardApp() : keyboardApp().keyWindow?.focused;
    const listed = children.filter((it) => !it.isAway && !it.isHelper);
    const ofApp = node === app && {
      AXWindows: listed.filter(({ AXRole }) => AXRole === 'AXWindow'),
      AXFocusedWindow: app.keyWindow,
      AXMainWindow: app.keyWindow?.closest('AXWindow'),
      AXFocusedUIElement: app.keyWindow?.focused,
    };
    return {
      ...ofApp,
      AXChildren: listed,
      AXParent: node.parent,
      AXWindow: node.parent?.closest('AXWindow'),
      AXTopLevelUIElement: node.parent?.top,
      AXPosition: frame && new Box(1, frame[0], frame[1]),
      AXSize: frame && new Box(2, frame[2], frame[3]),
      AXFocused: app.keyWindow === top && top?.focused === node,
      AXNumberOfCharacters: node.isEditable ? node.AXValue.length : undefined,
      AXSelectedTextRange: node.selection && new Box(4, ...node.selection),
    }[name];
  }
  const read = (node, name) => attribute(node, name) ?? error(NO_VALUE);
  const canSet = (node, name) => !!(node.isEditable || (name === 'AXValue' && node.isSettable));

  function set(node, name, value) {
    mac.log.writes.push({ node, name, value });
    if (node.setters?.[name]) return node.setters[name](value);
    if (name === 'AXMinimized') node.AXMinimized = value;
    else if (name === 'AXMain') return 0;
    else if (!canSet(node, name)) return ERROR.unsupported;
    else if (name === 'AXFocused') node.focus();
    else if (name === 'AXSelectedTextRange') node.selection = value;
    else node.change(value);
    return 0;
  }

  /** A call to another process, which may be gone, hung or without accessibility. */
  const remote =
    (answer, fail = error) =>
    async (id, ...args) => {
      const node = Node.all[id - 1];
      if (node.app?.isHung) await pause(1000 * (link.timeout ?? 6));
      const isGone = node.isGone || node.top?.isGone;
      const code = node.app?.isHung
        ? ERROR.noAnswer
        : isGone
          ? ERROR.gone
          : node.app?.hasNoTree && ERROR.notImplemented;
      return code ? fail(code) : answer(node, ...args);
    };
  return {
    AXIsProcessTrusted: () => mac.grants.accessibility,
    AXUIElementCreateApplication: (pid) =>
      mac.processes.get(pid) ?? new Node('AXApplication', undefined, { isGone: true }),
    AXUIElementCreateSystemWide: () => SYSTEM_WIDE,
    AXUIElementSetMessagingTimeout(id, seconds) {
      if (id === SYSTEM_WIDE.id) link.timeout = seconds;
    },
    AXUIElementGetPid: (id) => Node.all[id - 1].pid ?? Node.all[id - 1].app.pid,
    _AXUIElementGetWindow: remote((node) => (node.app.hidesIds ? error(ERROR.failure) : node.top.number)),
    AXUIElementCopyAttributeValue: remote(read),
    AXUIElementCopyMultipleAttributeValues: remote((node, names) =>
      node.app.hasNoBatches ? error(ERROR.notImplemented) : names.map((name) => read(node, name)),
    ),
    AXUIElementGetAttributeValueCount: remote((node, name) => attribute(node, name).length),
    AXUIElementIsAttributeSettable: remote(canSet),
    AXUIElementSetAttributeValue: remote(set, Number),
    AXUIElementCopyActionNames: remote((node) => Object.keys(node.actions)),
    AXUIElementPerformAction: remote((node, name) => {
      const code = node.actions[name] ? node.actions[name]() : NO_ACTION;
      return Object.values(ERROR).includes(code) || code === NO_ACTION ? code : 0;
    }, Number),
    AXUIElementCopyElementAtPosition: remote((node, x, y) => {
      const hit = mac.hit(x, y, node.app, node === SYSTEM_WIDE);
      return hit?.app.hasNoTree ? error(ERROR.notImplemented) : (hit ?? error(NO_VALUE));
    }),
  };
}

export function graphics(mac) {
  const describe = (window) => ({
    kCGWindowNumber: window.number,
    kCGWindowOwnerPID: window.app.pid,
    kCGWindowName: window.AXTitle || undefined,
    kCGWindowLayer: window.layer,
    kCGWindowIsOnscreen: mac.shown.includes(window) || undefined,
    kCGWindowBounds: Object.fromEntries(
      ['X', 'Y', 'Width', 'Height'].map((key, at) => [key, (window.thumbnail ?? window.frame)[at]]),
    ),
  });
  function deliver(event) {
    const { pid, type, flags } = event;
    if (!pid) return mac.input(event, (it) => mac.tap.offer(it));
    const app = mac.processes.get(pid);
    // Only plain keys reach an app in this way, and none reaches a sheet.
    if (type === 10 && !(flags & FLAG.cmd) && app.keyWindow?.AXRole === 'AXWindow') mac.key(app, event);
  }
  return {
    CGPreflightScreenCaptureAccess: () => mac.grants.screenRecording,
    CGRequestScreenCaptureAccess: () => void mac.log.programs.push(['a prompt for Screen Recording']),
    CGPreflightListenEventAccess: () => mac.grants.inputMonitoring,
    CGSessionCopyCurrentDictionary: () => ({ kCGSSessionOnConsoleKey: true, ...mac.session }),
    CGWindowListCopyWindowInfo: (option) => (option & 1 ? mac.shown : mac.windows.toReversed()).map(describe),
    CGGetActiveDisplayList: () => mac.displays.length,
    CGDisplayBounds: (at) => mac.displays[at],
    CGEventCreate: () => mac.pointer,
    CGWarpMouseCursorPosition(...point) {
      Object.assign(mac, { pointer: point, isMouseFrozen: true });
    },
    CGAssociateMouseAndMouseCursorPosition(isConnected) {
      mac.isMouseFrozen = !isConnected;
    },
    CGEventSourceSecondsSinceLastEventType: () =>
      mac.isUserBusy ? 0 : mac.lastInputAt ? (performance.now() - mac.lastInputAt) / 1000 : 60,
    CGEventSourceButtonState: (state, button) => state === 0 && mac.held.buttons.has(button),
    CGEventSourceFlagsState: () => mac.userFlags ?? 0x100,
    async post(pid, type, code, flags, x, y, clicks, mark, vertical, horizontal, text) {
      const event = {
        pid,
        type,
        code,
        flags,
        x,
        y,
        clicks,
        mark,
        vertical,
        horizontal,
        text: text ?? undefined,
      };
      mac.log.events.push(event);
      // Posting only queues an event, so the driver's next call can overtake it.
      if (mac.lagMs) setTimeout(deliver, mac.lagMs, event);
      else await deliver(event);
      await mac.afterEvent?.(event);
    },
  };
}

export function system(mac, link) {
  const application = (app) =>
    app &&
    object('NSRunningApplication', {
      processIdentifier: app.pid,
      activationPolicy: app.policy,
      bundleIdentifier: app.bundleId,
      bundleURL: app.bundleId && object('NSURL', { path: app.bundle }),
      localizedName: app.name,
    });
  const infoOf = (bundle) =>
    fs.existsSync(`${bundle}/Info.json`)
      ? JSON.parse(fs.readFileSync(`${bundle}/Info.json`, 'utf8'))
      : undefined;
  return {
    /** One piece of news a turn. Without this, AppKit and Carbon go on telling what they last knew. */
    CFRunLoopRunInMode() {
      const now = { apps: mac.apps.map(({ id }) => id).join(), front: mac.front, layout: mac.layout };
      const stale = Object.keys(now).find((key) => link[key] !== now[key]);
      if (stale) link[stale] = now[stale];
      return !!stale;
    },
    objc_getClass: (name) => object(`+${name}`),
    sharedWorkspace: () => object('NSWorkspace'),
    defaultManager: () => object('NSFileManager'),
    runningApplications: () => link.apps.split(',').map((id) => application(Node.all[id - 1])),
    frontmostApplication: () => application(link.front),
    'runningApplicationWithProcessIdentifier:': (pid) => application(mac.apps.find((it) => it.pid === pid)),
    bundleIdentifier() {},
    bundleURL() {},
    unhide() {},
    'activateWithOptions:'(pid) {
      if (!mac.processes.get(pid).refusesFront) mac.activate(mac.processes.get(pid));
      return true;
    },
    'bundleWithPath:'(bundle) {
      const info = infoOf(bundle);
      return info && object('NSBundle', { bundleIdentifier: info.CFBundleIdentifier, infoDictionary: info });
    },
    /** In the language of the calling program, which for Node is English. */
    'displayNameAtPath:': (bundle) => path.basename(bundle),
    MDItemCreate(bundle) {
      const name = infoOf(bundle).shownAs;
      return name && object('MDItem', { name: `${name}.app` });
    },
    TISCopyCurrentKeyboardLayoutInputSource: () => link.layout,
    TISCopyCurrentASCIICapableKeyboardLayoutInputSource: () =>
      !link.layout || link.layout.startsWith('Russian') ? 'US' : link.layout,
    UCKeyTranslate: keyRow,
    IsSecureEventInputEnabled: () => mac.isInputSecure,
    proc_pidinfo(pid, isFull) {
      const process = mac.processes.get(pid);
      return process && !(isFull && process.isRoots)
        ? [process.ppid, ...(process.started ?? [0, 0])]
        : undefined;
    },
    proc_pidpath: (pid) => mac.processes.get(pid)?.program ?? '',
    responsibility_get_pid_responsible_for_pid: (pid) => mac.processes.get(pid)?.responsible ?? mac.holder,
  };
}

/** Each returns its exit code. An image is a PNG's header, with nothing after it. */
export function programs(mac) {
  function writeImage(file, ...size) {
    const png = Buffer.from('89504e470d0a1a0a0000000d494844520000000000000000', 'hex');
    for (const [at, side] of size.entries()) png.writeUInt32BE(Math.round(side), 16 + 4 * at);
    fs.writeFileSync(file, png);
  }
  const all = {
    screencapture(...args) {
      const window = mac.shown.find(({ number }) => `${number}` === args[args.indexOf('-l') + 1]);
      if (!window || window.refusesCapture) return 1;
      const shadow = args.includes('-o') ? 0 : 112;
      writeImage(
        args.at(-1),
        ...(window.captured ?? window.frame).slice(2).map((side) => (side + shadow) * mac.scale),
      );
    },
    sips(_option, most, file) {
      const size = [16, 20].map((at) => fs.readFileSync(file).readUInt32BE(at));
      writeImage(file, ...size.map((side) => (side * most) / Math.max(...size)));
    },
    open(...args) {
      const bundle = args[args.indexOf('-a') + 1];
      const { CFBundleIdentifier: id } = JSON.parse(fs.readFileSync(`${bundle}/Info.json`, 'utf8'));
      const app = mac.apps.find((it) => it.bundleId === id) ?? mac.start(id, { bundle });
      mac.open(app, 'Untitled', [40, 60, 500, 400]);
      if (!args.includes('-g')) mac.activate(app);
    },
    codesign(_verify, _option, requirement, pid) {
      const { bundleId, team } = mac.processes.get(Number(pid));
      return requirement.includes(`"${bundleId}"`) && requirement.includes(`"${team}"`) ? 0 : 3;
    },
  };
  return {
    program(name, ...args) {
      mac.log.programs.push([name, ...args]);
      return all[name](...args) ?? 0;
    },
  };
}
