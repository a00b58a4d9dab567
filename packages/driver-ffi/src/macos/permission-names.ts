// The three permissions, and what to do without one. The daemon shares this file, so it loads nothing native.
export const PERMISSION_NAMES = {
  accessibility: 'Accessibility',
  screenRecording: 'Screen Recording',
  inputMonitoring: 'Input Monitoring',
};
export type Permission = keyof typeof PERMISSION_NAMES;

export interface Permissions extends Record<Permission, boolean> {
  /** The path of the app whose permissions these are. */
  holder?: string;
  /** The same for the other process that was asked about. */
  otherHolder?: string;
}

export const holderName = (path: string | undefined): string =>
  path?.match(/([^/]+?)(\.app)?$/)?.[1] ?? 'the terminal that started the daemon';

export function howToGrant(missing: Permission[], holder: string | undefined): string {
  if (holder && !holder.endsWith('.app')) {
    // Such as node or sshd. A grant to it would cover everything else that it runs.
    return `Run \`orca daemon stop\`, then start Orca from a terminal app on the Mac's own screen. Do not grant this to ${holder}.`;
  }
  const panes = missing.map((it) => PERMISSION_NAMES[it]).join(' and ');
  const name = holderName(holder);
  return `In System Settings > Privacy & Security, turn on ${name} under ${panes}. Then run \`orca daemon stop\`, and quit and reopen ${name}.`;
}
