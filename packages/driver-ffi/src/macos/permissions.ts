// macOS gives permissions to the app that is responsible for a process: here, the terminal that started the daemon.

import { Native } from './native.ts';
import {
  holderName,
  howToGrant,
  PERMISSION_NAMES,
  type Permission,
  type Permissions,
} from './permission-names.ts';
import { Processes } from './processes.ts';
import type { System } from './system.ts';

/** It never prompts. */
export function readPermissions(native: Native, otherPid?: number): Permissions {
  const { c } = native;
  return {
    accessibility: c.AXIsProcessTrusted() !== 0,
    screenRecording: c.CGPreflightScreenCaptureAccess(),
    inputMonitoring: c.CGPreflightListenEventAccess(),
    holder: holderOf(native, process.pid),
    otherHolder: otherPid ? holderOf(native, otherPid) : undefined,
  };
}

export function printPermissions({ libraries }: System, otherPid?: number): void {
  console.log(JSON.stringify(readPermissions(new Native(libraries), otherPid)));
}

export function refusal(missing: Permission[], { holder }: Permissions): Error {
  const names = missing.map((name) => PERMISSION_NAMES[name]).join(' and ');
  return new Error(
    `macOS has not given ${names} to ${holderName(holder)}, whose permissions Orca's daemon uses. Tell the user: ${howToGrant(missing, holder)}`,
  );
}

function holderOf(native: Native, pid: number): string | undefined {
  try {
    const program = new Processes(native).program(native.c.responsibility_get_pid_responsible_for_pid(pid));
    // The outermost bundle, since an editor's terminal runs under one of its helper apps.
    return program.replace(/\.app\/.*/, '.app') || undefined;
  } catch {
    // The function is private, so a later macOS may lack it.
    return undefined;
  }
}
