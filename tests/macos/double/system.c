// The Objective-C runtime with AppKit, Spotlight, Carbon's keyboard layouts, and libproc.
#include "double.h"

typedef CFTypeRef id, MDItemRef, TISInputSourceRef;
typedef const struct Method { const char *name, *receivers; char result, argument; } *SEL;

/** `+` marks a class. The types are the runtime's: object, int, long, BOOL, unsigned long. */
static const struct Method methods[] = {
    {"sharedWorkspace", "+NSWorkspace", '@'},
    {"runningApplications", "NSWorkspace", '@'},
    {"frontmostApplication", "NSWorkspace", '@'},
    {"runningApplicationWithProcessIdentifier:", "+NSRunningApplication", '@', 'i'},
    {"processIdentifier", "NSRunningApplication", 'i'},
    {"activationPolicy", "NSRunningApplication", 'q'},
    {"bundleIdentifier", "NSRunningApplication NSBundle", '@'},
    {"bundleURL", "NSRunningApplication", '@'},
    {"localizedName", "NSRunningApplication", '@'},
    {"unhide", "NSRunningApplication", 'B'},
    {"activateWithOptions:", "NSRunningApplication", 'B', 'Q'},
    {"path", "NSURL", '@'},
    {"bundleWithPath:", "+NSBundle", '@', '@'},
    {"infoDictionary", "NSBundle", '@'},
    {"defaultManager", "+NSFileManager", '@'},
    {"displayNameAtPath:", "NSFileManager", '@', '@'},
};

#define MAX_POOLED 4096
static __thread CFTypeRef pooled[MAX_POOLED];
static __thread long pooled_count;

CFStringRef kMDItemDisplayName, kTISPropertyUnicodeKeyLayoutData;
__attribute__((constructor)) static void start(void) {
  kMDItemDisplayName = constant(ascii("name"));
  kTISPropertyUnicodeKeyLayoutData = constant(ascii("layout"));
}

static id autorelease(id object) {
  REQUIRE(pooled_count > 0 && pooled_count < MAX_POOLED);
  return object ? pooled[pooled_count++] = object : NULL;
}

void *objc_autoreleasePoolPush(void) {
  pooled[pooled_count] = NULL;
  return &pooled[pooled_count++];
}

void objc_autoreleasePoolPop(void *pool) {
  while (pooled[--pooled_count]) CFRelease(pooled[pooled_count]);
  REQUIRE(pool == &pooled[pooled_count]);
}

id objc_getClass(const char *name) { return autorelease(ASK("%s", name)); }

SEL sel_registerName(const char *str) {
  for (size_t at = 0; at < sizeof methods / sizeof *methods; at++) {
    if (!strcmp(methods[at].name, str)) return &methods[at];
  }
  die(str, "a class that has it");
}

static CFTypeRef property(id self, const char *name) {
  CFStringRef key = ascii(name);
  CFTypeRef value = CFDictionaryGetValue(AS(OBJECT, self)->inner, key);
  CFRelease(key);
  return value;
}

/** The argument is read from its register, as a method does. A narrow result comes with rubbish above it. */
uintptr_t objc_msgSend(id self, SEL op, uintptr_t argument) {
  REQUIRE(is_main_thread());
  if (!self) return 0;
  Object *class = AS(STRING, property(self, "class"));
  char name[64] = "";
  for (long at = 0; at < class->count; at++) name[at] = ((UniChar *)class->data)[at];
  const char *match = strstr(op->receivers, name);
  if (!match || (match > op->receivers && match[-1] == '+')) die(op->name, op->receivers);

  CFTypeRef known = property(self, op->name), pid = property(self, "processIdentifier");
  CFTypeRef result = known ? CFRetain(known)
      : op->argument == '@' ? ask(op->name, "%@", (AS(STRING, (id)argument), argument))
      : op->argument == 'i' ? ask(op->name, "%d", (pid_t)argument)
      : ask(op->name, "%@%l", pid, op->argument ? argument : 0);
  if (op->result == '@') return (uintptr_t)autorelease(result);
  long number = take_number(result);
  return op->result == 'q' ? number : op->result == 'i' ? 0xdeadbeefUL << 32 | (uint32_t)number : ~0xffUL | number;
}

MDItemRef MDItemCreate(CFAllocatorRef allocator, CFStringRef path) {
  REQUIRE(!allocator && AS(STRING, path));
  return ASK("%@", path);
}

CFTypeRef MDItemCopyAttribute(MDItemRef item, CFStringRef name) {
  REQUIRE(name == kMDItemDisplayName);
  return CFRetain(property(item, "name"));
}

static TISInputSourceRef input_source(CFStringRef name) {
  REQUIRE(is_main_thread());
  TISInputSourceRef source = MAKE(OBJECT);
  if (name) AS(DATA, AS(OBJECT, source)->inner = MAKE(DATA))->inner = name;
  return source;
}

TISInputSourceRef TISCopyCurrentKeyboardLayoutInputSource(void) { return input_source(ASK("")); }
TISInputSourceRef TISCopyCurrentASCIICapableKeyboardLayoutInputSource(void) { return input_source(ASK("")); }
uint8_t LMGetKbdType(void) { return 198; }
Boolean IsSecureEventInputEnabled(void) { return ASK_NUMBER(""); }

void *TISGetInputSourceProperty(TISInputSourceRef inputSource, CFStringRef propertyKey) {
  REQUIRE(propertyKey == kTISPropertyUnicodeKeyLayoutData);
  return (void *)AS(OBJECT, inputSource)->inner;
}

int32_t UCKeyTranslate(const void *keyLayoutPtr, uint16_t virtualKeyCode, uint16_t keyAction, uint32_t modifierKeyState,
    uint32_t keyboardType, uint32_t keyTranslateOptions, uint32_t *deadKeyState, UniCharCount maxStringLength,
    UniCharCount *actualStringLength, UniChar unicodeString[]) {
  REQUIRE(keyAction == 0 && keyboardType == LMGetKbdType() && keyTranslateOptions == 1 && *deadKeyState == 0);
  REQUIRE(maxStringLength >= 1 && maxStringLength <= 255);
  // Each row is asked for once, since a lookup translates hundreds of keys.
  static CFStringRef row, row_layout;
  static uint32_t row_state;
  CFStringRef layout = *(CFStringRef *)keyLayoutPtr;
  AS(STRING, layout);
  if (layout != row_layout || modifierKeyState != row_state) {
    if (row) AS(STRING, row)->retains = 1, CFRelease(row);
    row = constant(ASK("%@%d", row_layout = layout, row_state = modifierKeyState));
  }
  *actualStringLength = virtualKeyCode < AS(STRING, row)->count;
  if (*actualStringLength) unicodeString[0] = ((UniChar *)AS(STRING, row)->data)[virtualKeyCode];
  return 0;
}

struct proc_bsdinfo {
  uint32_t pbi_flags, pbi_status, pbi_xstatus, pbi_pid, pbi_ppid;
  uint32_t pbi_uid, pbi_gid, pbi_ruid, pbi_rgid, pbi_svuid, pbi_svgid, rfu_1;
  char pbi_comm[16], pbi_name[32];
  uint32_t pbi_nfiles, pbi_pgid, pbi_pjobc, e_tdev, e_tpgid;
  int32_t pbi_nice;
  uint64_t pbi_start_tvsec, pbi_start_tvusec;
};

struct proc_bsdshortinfo {
  uint32_t pbsi_pid, pbsi_ppid, pbsi_pgid, pbsi_status;
  char pbsi_comm[16];
  uint32_t pbsi_flags, pbsi_uid, pbsi_gid, pbsi_ruid, pbsi_rgid, pbsi_svuid, pbsi_svgid, pbsi_rfu;
};

int proc_pidinfo(int pid, int flavor, uint64_t arg, void *buffer, int buffersize) {
  enum { PROC_PIDTBSDINFO = 3, PROC_PIDT_SHORTBSDINFO = 13 };
  int size = flavor == PROC_PIDTBSDINFO ? sizeof(struct proc_bsdinfo) : sizeof(struct proc_bsdshortinfo);
  REQUIRE((flavor == PROC_PIDTBSDINFO || flavor == PROC_PIDT_SHORTBSDINFO) && arg == 0 && buffersize >= size);
  CFArrayRef it = ASK("%d%d", pid, flavor == PROC_PIDTBSDINFO);
  if (!it) return 0;
  if (flavor == PROC_PIDTBSDINFO) {
    *(struct proc_bsdinfo *)buffer =
        (struct proc_bsdinfo){.pbi_ppid = number_at(it, 0), .pbi_start_tvsec = number_at(it, 1), .pbi_start_tvusec = number_at(it, 2)};
  } else *(struct proc_bsdshortinfo *)buffer = (struct proc_bsdshortinfo){.pbsi_pid = pid, .pbsi_ppid = number_at(it, 0)};
  CFRelease(it);
  return size;
}

int proc_pidpath(int pid, void *buffer, uint32_t buffersize) {
  REQUIRE(buffersize >= 1024 && buffersize <= 4096);
  CFStringRef path = ASK("%d", pid);
  long length = AS(STRING, path)->count;
  for (long at = 0; at < length; at++) ((char *)buffer)[at] = ((UniChar *)AS(STRING, path)->data)[at];
  CFRelease(path);
  return length;
}

pid_t responsibility_get_pid_responsible_for_pid(pid_t pid) { return ASK_NUMBER("%d", pid); }
