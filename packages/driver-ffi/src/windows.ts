// What the daemon and the driver must agree on about windows.
import type { RunningApp, Window } from './wire.ts';

/** An id alone is not enough, since a later process can be given the same one. */
export type WindowRef = Pick<Window, 'id' | 'stamp'>;

export const isSameWindow = (a: WindowRef, b: WindowRef | undefined): boolean =>
  a.id === b?.id && a.stamp === b.stamp;

/** The only ones that are ever observed or sent input. */
export const normalWindows = ({ windows }: RunningApp): Window[] =>
  windows.filter(({ layer }) => layer === 0);
