// Which apps run and are installed, which of their windows can be used, and how to start one.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Apps } from '../driver.ts';
import { isDocumentSized } from '../geometry.ts';
import type { App, RunningApp, Window } from '../wire.ts';
import { asText, ifAnswered, isTrue } from './accessibility.ts';
import type { Mac } from './mac.ts';
import { runProgram } from './processes.ts';
import type { AppProcess } from './workspace.ts';

const USABLE_MS = 2000;
const USABLE_CALL_MS = 250;
const OPEN_MS = 45_000;
/** The menu bar and its status items, which take no keys. */
const BAR_LAYERS = [24, 25];
const STANDARD = ['AXStandardWindow', 'AXDialog', 'AXSystemDialog'];

export class MacApps implements Apps {
  readonly #identities = new Map<string, App>();

  constructor(private readonly mac: Mac) {}

  async running(): Promise<RunningApp[]> {
    const { workspace, windows, processes } = this.mac;
    const all = windows.all().filter(({ layer }) => !BAR_LAYERS.includes(layer));
    const frontPid = workspace.frontPid();
    const isListed = ({ pid, isInDock }: AppProcess) =>
      pid > 0 && (isInDock || all.some((it) => it.pid === pid && it.layer === 0));
    const apps = new Map<string, RunningApp>();
    const owners = new Map<number, { app: RunningApp; stamp: string }>();
    for (const process of workspace.running().filter(isListed)) {
      const { pid } = process;
      const stamp = processes.stamp(pid);
      const identity = this.#identities.get(stamp) ?? this.#identify(process);
      this.#identities.set(stamp, identity);
      const app = apps.get(identity.id) ?? { ...identity, pid, windows: [] };
      if (pid === frontPid) app.pid = pid;
      apps.set(app.id, app);
      owners.set(pid, { app, stamp });
    }
    for (const window of all) {
      const owner = owners.get(window.pid);
      // The window server knows neither, but helper windows, sheets and popovers have no title.
      const isDialog = !window.title || !isDocumentSized(window.frame);
      const minimized = !window.onScreen && !isDialog;
      owner?.app.windows.push({ ...window, stamp: owner.stamp, minimized, isDialog });
    }
    return [...apps.values()];
  }

  async usable(windows: Window[]): Promise<Window[]> {
    const deadline = performance.now() + USABLE_MS;
    const pids = [...new Set(windows.map(({ pid }) => pid))];
    return this.mac.ax.withTimeout(USABLE_CALL_MS, () =>
      pids.flatMap((pid) => {
        const own = windows.filter((it) => it.pid === pid);
        const known = ifAnswered(() => this.#usableOf(pid, own, deadline));
        return known ?? own.filter(({ onScreen, frame }) => onScreen && isDocumentSized(frame));
      }),
    );
  }

  async installed(): Promise<App[]> {
    return [...this.#installed().values()];
  }

  /** By its path, since Launch Services would pick any bundle that claims the id. */
  async launch(id: string, open: string[]): Promise<void> {
    const { workspace, system } = this.mac;
    const path =
      workspace.running().find((it) => it.bundleId === id)?.path || this.#installed().get(id)?.program;
    if (!path) throw new Error('This app is not in an Applications folder. Ask the user to start it.');
    await runProgram(system.programs.open, ['-g', '-a', path, ...open], OPEN_MS);
  }

  parentOf(pid: number): number | undefined {
    return this.mac.processes.parentOf(pid);
  }

  /** Undefined if the app shows no window to accessibility, or time is up. */
  #usableOf(pid: number, own: Window[], deadline: number): Window[] | undefined {
    const { ax, windows } = this.mac;
    if (performance.now() > deadline) return undefined;
    const elements = windows.elementsOf(pid);
    if (elements.length === 0) return undefined;
    const main = ax.app(pid).element('AXMainWindow');
    const ranks = new Map<Window, number>();
    for (const element of elements) {
      if (performance.now() > deadline) return undefined;
      const ids = windows.candidatesFor(element);
      const [subrole, isMinimized] = element.getAll(['AXSubrole', 'AXMinimized']);
      const isStandard = STANDARD.includes(asText(subrole));
      for (const window of own.filter(({ id }) => ids.includes(id))) {
        if (isTrue(isMinimized)) ranks.set(window, 2);
        else if (window.onScreen && (isStandard || isDocumentSized(window.frame)))
          ranks.set(window, element.equals(main) ? 0 : 1);
      }
    }
    return [0, 1, 2].flatMap((rank) => own.filter((it) => ranks.get(it) === rank));
  }

  #identify({ pid, bundleId, path, name }: AppProcess): App {
    const bundle = bundleId && path ? this.mac.workspace.describe(path) : undefined;
    const id = bundleId || this.mac.processes.program(pid) || `process-${pid}`;
    const [first = basename(id), ...names] = new Set(
      [name, bundle?.name ?? '', ...(bundle?.names ?? [])].filter(Boolean),
    );
    return { id, name: first, names, categories: bundle?.categories ?? [], program: path || undefined };
  }

  /** Of two bundles with one id, that in the earlier folder counts. */
  #installed(): Map<string, App> {
    const found = new Map<string, App>();
    for (const path of this.mac.system.appFolders.flatMap((folder) => bundlesIn(folder, 2))) {
      const app = this.mac.workspace.describe(path);
      if (app && !found.has(app.id)) found.set(app.id, app);
    }
    return found;
  }
}

function bundlesIn(path: string, depth: number): string[] {
  if (path.endsWith('.app')) return [path];
  try {
    return depth === 0 ? [] : readdirSync(path).flatMap((name) => bundlesIn(join(path, name), depth - 1));
  } catch {
    return [];
  }
}
