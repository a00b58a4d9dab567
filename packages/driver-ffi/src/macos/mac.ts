// What every part of the back end is built on.
import { Accessibility } from './accessibility.ts';
import { Native } from './native.ts';
import { Processes } from './processes.ts';
import type { System } from './system.ts';
import { Windows } from './windows.ts';
import { Workspace } from './workspace.ts';

export type Mac = ReturnType<typeof connect>;

export function connect(system: System) {
  const native = new Native(system.libraries);
  const workspace = new Workspace(native);
  const ax = new Accessibility(native);
  return {
    system,
    native,
    workspace,
    ax,
    processes: new Processes(native),
    windows: new Windows(native, ax),
  };
}
