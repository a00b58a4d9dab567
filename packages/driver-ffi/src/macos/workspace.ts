// What AppKit knows of apps: which run, which is in front, and what their bundles say.
import { basename } from 'node:path';
import type { App } from '../wire.ts';
import type { Native } from './native.ts';
import type { Pointer } from './signatures.ts';

const REGULAR_POLICY = 0;
const ACTIVATE_ALL_WINDOWS = 1;

export interface AppProcess {
  pid: number;
  /** Empty for a bare program. */
  bundleId: string;
  path: string;
  name: string;
  isInDock: boolean;
}

export class Workspace {
  constructor(private readonly native: Native) {
    // Together these connect the process to the window server. Without that, a later call aborts it.
    this.#ask(() => native.c.CGEventCreate(null));
  }

  running(): AppProcess[] {
    const { native } = this;
    const { send } = native;
    return this.#ask((workspace) =>
      (native.toItems(send.runningApplications(workspace)) ?? []).map((app) => ({
        pid: send.processIdentifier(app),
        bundleId: native.toText(send.bundleIdentifier(app)),
        path: native.toText(send.path(send.bundleURL(app))),
        name: native.toText(send.localizedName(app)),
        isInDock: send.activationPolicy(app) === REGULAR_POLICY,
      })),
    );
  }

  frontPid(): number | undefined {
    const { send } = this.native;
    return (
      this.#ask((workspace) => send.processIdentifier(send.frontmostApplication(workspace))) || undefined
    );
  }

  /** False if there is no such app. macOS may refuse all the same, and does not say so. */
  activate(pid: number): boolean {
    const { c, send } = this.native;
    return this.#ask(() => {
      const app = send['runningApplicationWithProcessIdentifier:'](
        c.objc_getClass('NSRunningApplication'),
        pid,
      );
      send.unhide(app);
      send['activateWithOptions:'](app, ACTIVATE_ALL_WINDOWS);
      return app !== null;
    });
  }

  /** Undefined if the path is not an app. */
  describe(path: string): App | undefined {
    const { native } = this;
    const { c, send } = native;
    return native.scope(() => {
      const bundle = send['bundleWithPath:'](c.objc_getClass('NSBundle'), native.string(path));
      const id = native.toText(send.bundleIdentifier(bundle));
      if (!id) return undefined;
      const info = (key: string) =>
        native.toText(native.entry(send.infoDictionary(bundle), native.literal(key)));
      const files = send.defaultManager(c.objc_getClass('NSFileManager'));
      const shown = native.toText(send['displayNameAtPath:'](files, native.string(path)));
      const all = [
        this.#localName(path),
        shown,
        basename(path),
        info('CFBundleDisplayName'),
        info('CFBundleName'),
      ];
      // Long German names hold soft hyphens.
      const [name = id, ...names] = new Set(
        all.map((it) => it.replace(/\.app$|\u00ad/g, '')).filter(Boolean),
      );
      return {
        id,
        name,
        names,
        categories: [info('LSApplicationCategoryType')].filter(Boolean),
        program: path,
      };
    });
  }

  /** From Spotlight, since Foundation names an app in this program's language, and not in the user's. */
  #localName(path: string): string {
    const { native } = this;
    const item = native.c.MDItemCreate(null, native.string(path));
    const key = native.variable('CoreServices', 'kMDItemDisplayName');
    return native.toText(item && native.c.MDItemCopyAttribute(item, key));
  }

  #ask<T>(ask: (workspace: Pointer | null) => T): T {
    const { native } = this;
    return native.scope(() => {
      const workspace = native.send.sharedWorkspace(native.c.objc_getClass('NSWorkspace'));
      native.pump();
      return ask(workspace);
    });
  }
}
