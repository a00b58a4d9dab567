// CoreGraphics, and the run loop that serves an event tap.
#include "double.h"

typedef CFTypeRef CGEventSourceRef, CFRunLoopRef, CFRunLoopSourceRef;
typedef uint32_t CGEventType, CGEventField, CGMouseButton, CGScrollEventUnit, CGDirectDisplayID, CGWindowID;
typedef uint32_t CGEventTapLocation, CGEventTapPlacement, CGEventTapOptions, CGWindowListOption;
typedef int32_t CGEventSourceStateID, CGError, boolean_t;
typedef uint64_t CGEventFlags, CGEventMask;
typedef uint16_t CGKeyCode;
typedef CGEventRef (*CGEventTapCallBack)(void *proxy, CGEventType type, CGEventRef event, void *userInfo);
enum { kCGEventKeyDown = 10, kCGEventKeyUp = 11, kCGEventFlagsChanged = 12, kCGEventScrollWheel = 22 };
enum { kCGMouseEventClickState = 1, kCGKeyboardEventKeycode = 9, kCGEventSourceUserData = 42 };
enum { kCFRunLoopRunFinished = 1, kCFRunLoopRunTimedOut = 3, kCFRunLoopRunHandledSource = 4 };

#define KEYS(X) X(Number) X(OwnerPID) X(Name) X(Layer) X(IsOnscreen) X(Bounds)
#define DECLARE(key) CFStringRef kCGWindow##key;
#define DEFINE(key) kCGWindow##key = constant(ascii("kCGWindow" #key));
KEYS(DECLARE)
__attribute__((constructor)) static void start(void) { KEYS(DEFINE) }

#define FIELDS ((Event *)AS(EVENT, event)->data)
static bool is_connected;
/** Those of the last key that was posted, which the next event starts with. */
static CGEventFlags latched_flags;
static CGEventTapCallBack tap_callback;
static __thread CFRunLoopRef loop;
static __thread CFMachPortRef served_tap;

bool CGPreflightScreenCaptureAccess(void) { return ASK_NUMBER(""); }
bool CGRequestScreenCaptureAccess(void) { return ASK_NUMBER(""); }
bool CGPreflightListenEventAccess(void) { return ASK_NUMBER(""); }
CFDictionaryRef CGSessionCopyCurrentDictionary(void) { return ASK(""); }

CFArrayRef CGWindowListCopyWindowInfo(CGWindowListOption option, CGWindowID relativeToWindow) {
  REQUIRE(is_connected && relativeToWindow == 0);
  return ASK("%d", option);
}

CGError CGGetActiveDisplayList(uint32_t maxDisplays, CGDirectDisplayID *activeDisplays, uint32_t *displayCount) {
  *displayCount = ASK_NUMBER("");
  REQUIRE(*displayCount <= maxDisplays);
  for (uint32_t at = 0; at < *displayCount; at++) activeDisplays[at] = 100 + at;
  return 0;
}

CGRect CGDisplayBounds(CGDirectDisplayID display) {
  CFArrayRef it = ASK("%d", display - 100);
  CGRect bounds = {{number_at(it, 0), number_at(it, 1)}, {number_at(it, 2), number_at(it, 3)}};
  CFRelease(it);
  return bounds;
}

CGError CGWarpMouseCursorPosition(CGPoint newCursorPosition) {
  return ASK_NUMBER("%f%f", newCursorPosition.x, newCursorPosition.y);
}

CGError CGAssociateMouseAndMouseCursorPosition(boolean_t connected) { return ASK_NUMBER("%d", connected); }

CGEventSourceRef CGEventSourceCreate(CGEventSourceStateID stateID) {
  REQUIRE(stateID == -1);
  return MAKE(EVENT_SOURCE);
}

void CGEventSourceSetLocalEventsSuppressionInterval(CGEventSourceRef source, CFTimeInterval seconds) {
  REQUIRE(AS(EVENT_SOURCE, source) && seconds == 0);
}

CFTimeInterval CGEventSourceSecondsSinceLastEventType(CGEventSourceStateID stateID, CGEventType eventType) {
  REQUIRE(stateID == 1 && eventType == (CGEventType)~0);
  return ASK_NUMBER("");
}

bool CGEventSourceButtonState(CGEventSourceStateID stateID, CGMouseButton button) {
  return ASK_NUMBER("%d%d", stateID, button);
}

CGEventFlags CGEventSourceFlagsState(CGEventSourceStateID stateID) { return ASK_NUMBER("%d", stateID); }

static CGEventRef new_event(CGEventSourceRef source, Event fields) {
  if (source) AS(EVENT_SOURCE, source);
  CGEventRef event = MAKE(EVENT);
  AS(EVENT, event)->data = memcpy(malloc(sizeof fields), &fields, sizeof fields);
  return event;
}

CGEventRef CGEventCreate(CGEventSourceRef source) {
  is_connected = true;
  CFArrayRef pointer = ASK("");
  CGEventRef event = new_event(source, (Event){.at = {number_at(pointer, 0), number_at(pointer, 1)}});
  CFRelease(pointer);
  return event;
}

CGEventRef CGEventCreateKeyboardEvent(CGEventSourceRef source, CGKeyCode virtualKey, bool keyDown) {
  REQUIRE(is_main_thread());
  bool is_modifier = virtualKey >= 54 && virtualKey <= 63;
  CGEventType type = is_modifier ? kCGEventFlagsChanged : keyDown ? kCGEventKeyDown : kCGEventKeyUp;
  CGEventFlags of_arrow = virtualKey >= 123 && virtualKey <= 126 ? 0xa00000 : 0;
  return new_event(source, (Event){.type = type, .code = virtualKey, .flags = latched_flags | of_arrow});
}

CGEventRef CGEventCreateMouseEvent(
    CGEventSourceRef source, CGEventType mouseType, CGPoint mouseCursorPosition, CGMouseButton mouseButton) {
  REQUIRE(mouseType >= 1 && mouseType <= 7 && mouseButton == (mouseType == 3 || mouseType == 4 || mouseType == 7));
  return new_event(source, (Event){.type = mouseType, .at = mouseCursorPosition});
}

CGEventRef CGEventCreateScrollWheelEvent2(
    CGEventSourceRef source, CGScrollEventUnit units, uint32_t wheelCount, int32_t wheel1, int32_t wheel2, int32_t wheel3) {
  REQUIRE(units == 1 && wheelCount == 2 && wheel3 == 0);
  return new_event(source, (Event){.type = kCGEventScrollWheel, .wheel = {wheel1, wheel2}});
}

void CGEventKeyboardSetUnicodeString(CGEventRef event, UniCharCount stringLength, const UniChar *unicodeString) {
  REQUIRE(stringLength <= 20 && !AS(EVENT, event)->inner);
  AS(EVENT, event)->inner = CFStringCreateWithCharacters(NULL, unicodeString, stringLength);
}

CGEventFlags CGEventGetFlags(CGEventRef event) { return FIELDS->flags; }
void CGEventSetFlags(CGEventRef event, CGEventFlags flags) { FIELDS->flags = flags; }
CGPoint CGEventGetLocation(CGEventRef event) { return FIELDS->at; }
void CGEventSetLocation(CGEventRef event, CGPoint location) { FIELDS->at = location; }

int64_t CGEventGetIntegerValueField(CGEventRef event, CGEventField field) {
  REQUIRE(field == kCGKeyboardEventKeycode || field == kCGEventSourceUserData);
  return field == kCGKeyboardEventKeycode ? FIELDS->code : FIELDS->mark;
}

void CGEventSetIntegerValueField(CGEventRef event, CGEventField field, int64_t value) {
  REQUIRE(field == kCGMouseEventClickState || field == kCGEventSourceUserData);
  *(field == kCGMouseEventClickState ? &FIELDS->clicks : &FIELDS->mark) = value;
}

static void post(pid_t pid, CGEventRef event) {
  Event *it = FIELDS;
  ASK_NUMBER("%d%d%d%l%f%f%l%l%d%d%@", pid, it->type, it->code, it->flags, it->at.x, it->at.y, it->clicks, it->mark,
      it->wheel[0], it->wheel[1], AS(EVENT, event)->inner);
}

void CGEventPost(CGEventTapLocation tap, CGEventRef event) {
  REQUIRE(tap == 0);
  latched_flags = FIELDS->flags;
  post(0, event);
}

void CGEventPostToPid(pid_t pid, CGEventRef event) { REQUIRE(pid > 0), post(pid, event); }

CFMachPortRef CGEventTapCreate(CGEventTapLocation tap, CGEventTapPlacement place, CGEventTapOptions options,
    CGEventMask eventsOfInterest, CGEventTapCallBack callback, void *userInfo) {
  REQUIRE(!is_main_thread() && tap == 1 && place == 0 && options == 0 && eventsOfInterest == 0xc00 && !userInfo);
  tap_callback = callback;
  return ASK_NUMBER("") ? MAKE(PORT) : NULL;
}

void CGEventTapEnable(CFMachPortRef tap, bool enable) { AS(PORT, tap), ASK_NUMBER("%d", enable); }
void CFMachPortInvalidate(CFMachPortRef port) { AS(PORT, port), ASK_NUMBER(""), served_tap = NULL; }

CFRunLoopSourceRef CFMachPortCreateRunLoopSource(CFAllocatorRef allocator, CFMachPortRef port, CFIndex order) {
  REQUIRE(!allocator && AS(PORT, port) && order == 0);
  CFRunLoopSourceRef source = MAKE(LOOP_SOURCE);
  AS(LOOP_SOURCE, source)->inner = CFRetain(port);
  return source;
}

CFRunLoopRef CFRunLoopGetCurrent(void) { return loop ? loop : (loop = constant(MAKE(LOOP))); }

void CFRunLoopAddSource(CFRunLoopRef rl, CFRunLoopSourceRef source, CFStringRef mode) {
  REQUIRE(rl == loop && mode == kCFRunLoopDefaultMode);
  served_tap = AS(LOOP_SOURCE, source)->inner;
}

static void serve_tap(CFTimeInterval seconds) {
  CFArrayRef next = ASK("%f", seconds);
  if (!next) return;
  Event fields = {.type = number_at(next, 0), .code = number_at(next, 1), .flags = number_at(next, 2), .mark = number_at(next, 3)};
  CGEventRef event = new_event(NULL, fields), passed = tap_callback(NULL, fields.type, event, NULL);
  REQUIRE(!passed || passed == event);
  take_number(ask("tap_answered", "%d", passed != NULL));
  CFRelease(event), CFRelease(next);
}

int32_t CFRunLoopRunInMode(CFStringRef mode, CFTimeInterval seconds, Boolean returnAfterSourceHandled) {
  REQUIRE(mode == kCFRunLoopDefaultMode);
  if (is_main_thread()) {
    REQUIRE(seconds == 0 && returnAfterSourceHandled);
    return ASK_NUMBER("") ? kCFRunLoopRunHandledSource : kCFRunLoopRunTimedOut;
  }
  if (!served_tap) return kCFRunLoopRunFinished;
  AS(PORT, served_tap), serve_tap(seconds);
  return kCFRunLoopRunTimedOut;
}
