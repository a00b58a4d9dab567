// The macOS back end: the window server for windows and input, and the accessibility API for elements.
import type { Driver } from '../driver.ts';
import type { Element } from './accessibility.ts';
import { MacApps } from './apps.ts';
import { MacBackground } from './background.ts';
import { ChromiumTrees } from './chromium.ts';
import { listenForEscape } from './escape.ts';
import { Events } from './events.ts';
import { MacForeground } from './foreground.ts';
import { connect } from './mac.ts';
import { readPermissions, refusal } from './permissions.ts';
import { MacScreen } from './screen.ts';
import type { System } from './system.ts';

const SECURE_INPUT =
  "An app has turned on secure keyboard entry. While it is on, Esc stops the turn only in Orca's own terminal.";

export async function openMacos(system: System): Promise<Driver<Element>> {
  const mac = connect(system);
  const { native } = mac;
  const permissions = readPermissions(native);
  const missing = (['accessibility', 'screenRecording'] as const).filter((name) => !permissions[name]);
  // Asking is what puts the app in the list in System Settings.
  if (!permissions.screenRecording && permissions.holder?.endsWith('.app'))
    native.c.CGRequestScreenCaptureAccess();
  if (missing.length > 0) throw refusal(missing, permissions);

  const events = new Events(native);
  const chromium = new ChromiumTrees(mac);
  let stopListening: (() => Promise<void>) | undefined;
  return {
    about: { platform: 'macos', limits: native.c.IsSecureEventInputEnabled() ? [SECURE_INPUT] : [] },
    apps: new MacApps(mac),
    screen: new MacScreen(mac, chromium),
    background: new MacBackground(mac, events),
    foreground: new MacForeground(mac, events),
    async watchEscape(onEscape) {
      stopListening = await listenForEscape(system, onEscape);
      if (!stopListening) throw refusal(['inputMonitoring'], permissions);
    },
    async close() {
      await stopListening?.();
      chromium.restore();
      mac.ax.keepOnly(new Set());
    },
  };
}
