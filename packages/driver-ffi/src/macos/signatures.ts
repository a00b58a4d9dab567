// Every C function and Objective-C method that the back end calls, as its result and then its arguments.
// `owned` is a result, and `ownedOut` an output, that the caller must release.
import type { Library } from './system.ts';

/** Short strings and numbers are tagged pointers that use all 64 bits, so one must never become a Number. */
export type Pointer = bigint;

interface Values {
  void: undefined;
  ref: Pointer | null;
  owned: Pointer | null;
  ownedOut: BigUint64Array;
  memory: ArrayBufferView;
  str: string;
  bool: boolean;
  /** Also `Boolean` and `BOOL`. */
  uint8: number;
  uint16: number;
  int32: number;
  uint32: number;
  /** Also `CFIndex` and `NSInteger`. */
  int64: number;
  /** Also `CFTypeID`, `UniCharCount` and `NSUInteger`. */
  uint64: number;
  float: number;
  double: number;
  CGPoint: { x: number; y: number };
  CGRect: { x: number; y: number; width: number; height: number };
  CFRange: { location: number; length: number };
}

export type CType = keyof Values;
export type Signature = readonly [result: CType, ...args: CType[]];
type ValuesOf<Types> = { -readonly [At in keyof Types]: Values[Types[At] & CType] };
export type Call<Of, Before extends unknown[] = []> = Of extends readonly [
  infer Result extends CType,
  ...infer Args,
]
  ? (...args: [...Before, ...ValuesOf<Args>]) => Values[Result]
  : never;

export const FUNCTIONS = {
  CoreFoundation: {
    CFRetain: ['ref', 'ref'],
    CFRelease: ['void', 'ref'],
    CFEqual: ['uint8', 'ref', 'ref'],
    CFGetTypeID: ['uint64', 'ref'],
    CFStringGetTypeID: ['uint64'],
    CFNumberGetTypeID: ['uint64'],
    CFBooleanGetTypeID: ['uint64'],
    CFArrayGetTypeID: ['uint64'],
    CFStringCreateWithCharacters: ['owned', 'ref', 'memory', 'int64'],
    CFStringGetLength: ['int64', 'ref'],
    CFStringGetCharacters: ['void', 'ref', 'CFRange', 'memory'],
    CFNumberCreate: ['owned', 'ref', 'int64', 'memory'],
    CFNumberGetValue: ['uint8', 'ref', 'int64', 'memory'],
    CFBooleanGetValue: ['uint8', 'ref'],
    CFArrayCreate: ['owned', 'ref', 'memory', 'int64', 'ref'],
    CFArrayGetCount: ['int64', 'ref'],
    CFArrayGetValueAtIndex: ['ref', 'ref', 'int64'],
    CFDictionaryGetValue: ['ref', 'ref', 'ref'],
    CFDataGetBytePtr: ['ref', 'ref'],
    CFMachPortCreateRunLoopSource: ['owned', 'ref', 'ref', 'int64'],
    CFMachPortInvalidate: ['void', 'ref'],
    CFRunLoopGetCurrent: ['ref'],
    CFRunLoopAddSource: ['void', 'ref', 'ref', 'ref'],
    CFRunLoopRunInMode: ['int32', 'ref', 'double', 'uint8'],
  },
  ApplicationServices: {
    AXIsProcessTrusted: ['uint8'],
    AXUIElementGetTypeID: ['uint64'],
    AXUIElementCreateApplication: ['owned', 'int32'],
    AXUIElementCreateSystemWide: ['owned'],
    AXUIElementCopyAttributeValue: ['int32', 'ref', 'ref', 'ownedOut'],
    AXUIElementCopyMultipleAttributeValues: ['int32', 'ref', 'ref', 'uint32', 'ownedOut'],
    AXUIElementGetAttributeValueCount: ['int32', 'ref', 'ref', 'memory'],
    AXUIElementIsAttributeSettable: ['int32', 'ref', 'ref', 'memory'],
    AXUIElementSetAttributeValue: ['int32', 'ref', 'ref', 'ref'],
    AXUIElementCopyActionNames: ['int32', 'ref', 'ownedOut'],
    AXUIElementPerformAction: ['int32', 'ref', 'ref'],
    AXUIElementCopyElementAtPosition: ['int32', 'ref', 'float', 'float', 'ownedOut'],
    AXUIElementSetMessagingTimeout: ['int32', 'ref', 'float'],
    AXUIElementGetPid: ['int32', 'ref', 'memory'],
    _AXUIElementGetWindow: ['int32', 'ref', 'memory'],
    AXValueGetTypeID: ['uint64'],
    AXValueCreate: ['owned', 'uint32', 'memory'],
    AXValueGetType: ['uint32', 'ref'],
    AXValueGetValue: ['uint8', 'ref', 'uint32', 'memory'],
  },
  CoreGraphics: {
    CGPreflightScreenCaptureAccess: ['bool'],
    CGRequestScreenCaptureAccess: ['bool'],
    CGPreflightListenEventAccess: ['bool'],
    CGSessionCopyCurrentDictionary: ['owned'],
    CGWindowListCopyWindowInfo: ['owned', 'uint32', 'uint32'],
    CGGetActiveDisplayList: ['int32', 'uint32', 'memory', 'memory'],
    CGDisplayBounds: ['CGRect', 'uint32'],
    CGWarpMouseCursorPosition: ['int32', 'CGPoint'],
    CGAssociateMouseAndMouseCursorPosition: ['int32', 'int32'],
    CGEventSourceCreate: ['owned', 'int32'],
    CGEventSourceSetLocalEventsSuppressionInterval: ['void', 'ref', 'double'],
    CGEventSourceSecondsSinceLastEventType: ['double', 'int32', 'uint32'],
    CGEventSourceButtonState: ['bool', 'int32', 'uint32'],
    CGEventSourceFlagsState: ['uint64', 'int32'],
    CGEventCreate: ['owned', 'ref'],
    CGEventCreateKeyboardEvent: ['owned', 'ref', 'uint16', 'bool'],
    CGEventCreateMouseEvent: ['owned', 'ref', 'uint32', 'CGPoint', 'uint32'],
    // The one without the 2 is variadic, which Apple Silicon calls in another way.
    CGEventCreateScrollWheelEvent2: ['owned', 'ref', 'uint32', 'uint32', 'int32', 'int32', 'int32'],
    CGEventKeyboardSetUnicodeString: ['void', 'ref', 'uint64', 'memory'],
    CGEventGetFlags: ['uint64', 'ref'],
    CGEventSetFlags: ['void', 'ref', 'uint64'],
    CGEventGetLocation: ['CGPoint', 'ref'],
    CGEventSetLocation: ['void', 'ref', 'CGPoint'],
    CGEventGetIntegerValueField: ['int64', 'ref', 'uint32'],
    CGEventSetIntegerValueField: ['void', 'ref', 'uint32', 'int64'],
    CGEventPost: ['void', 'uint32', 'ref'],
    CGEventPostToPid: ['void', 'int32', 'ref'],
    CGEventTapCreate: ['owned', 'uint32', 'uint32', 'uint32', 'uint64', 'ref', 'ref'],
    CGEventTapEnable: ['void', 'ref', 'bool'],
  },
  CoreServices: {
    MDItemCreate: ['owned', 'ref', 'ref'],
    MDItemCopyAttribute: ['owned', 'ref', 'ref'],
  },
  Carbon: {
    TISCopyCurrentKeyboardLayoutInputSource: ['owned'],
    TISCopyCurrentASCIICapableKeyboardLayoutInputSource: ['owned'],
    TISGetInputSourceProperty: ['ref', 'ref', 'ref'],
    LMGetKbdType: ['uint8'],
    IsSecureEventInputEnabled: ['uint8'],
    // biome-ignore format: one signature a line
    UCKeyTranslate: ['int32', 'ref', 'uint16', 'uint16', 'uint32', 'uint32', 'uint32', 'memory', 'uint64', 'memory', 'memory'],
  },
  objc: {
    objc_getClass: ['ref', 'str'],
    sel_registerName: ['ref', 'str'],
    objc_autoreleasePoolPush: ['ref'],
    objc_autoreleasePoolPop: ['void', 'ref'],
  },
  System: {
    proc_pidinfo: ['int32', 'int32', 'int32', 'uint64', 'memory', 'int32'],
    proc_pidpath: ['int32', 'int32', 'memory', 'uint32'],
    responsibility_get_pid_responsible_for_pid: ['int32', 'int32'],
  },
} as const satisfies Partial<Record<Library, Record<string, Signature>>>;

/** Each gets its own binding of `objc_msgSend`, which is not variadic. None returns a struct or an owned object. */
export const METHODS = {
  sharedWorkspace: ['ref'],
  runningApplications: ['ref'],
  frontmostApplication: ['ref'],
  'runningApplicationWithProcessIdentifier:': ['ref', 'int32'],
  processIdentifier: ['int32'],
  activationPolicy: ['int64'],
  bundleIdentifier: ['ref'],
  bundleURL: ['ref'],
  localizedName: ['ref'],
  unhide: ['uint8'],
  'activateWithOptions:': ['uint8', 'uint64'],
  path: ['ref'],
  'bundleWithPath:': ['ref', 'ref'],
  infoDictionary: ['ref'],
  defaultManager: ['ref'],
  'displayNameAtPath:': ['ref', 'ref'],
} as const satisfies Record<string, Signature>;
