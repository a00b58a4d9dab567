import { setImmediate as nextTick, setTimeout as pause } from 'node:timers/promises';
import { oneAtATime } from '@orca/protocol/wait';

const SLICE_MS = 2;
const LARGE_TEXT = 1_000_000;

/** For long work to await between small steps. It lets other sessions run, and throws once the work is called off. */
export type Pace = () => Promise<void>;

/**
 * To await before a step that takes a text of this length in one piece. Each such step gets a round of the event
 * loop to itself, so that their times never add up to one delay.
 */
export type GiveWay = (length: number) => Promise<unknown>;

/** The daemon has one, as it has one event loop. */
export function createGiveWay(): GiveWay {
  const inOrder = oneAtATime();
  return (length) => {
    if (length < LARGE_TEXT) return Promise.resolve();
    // What is read in one round is sent in an immediate, so a timer has to follow that.
    return inOrder(() => nextTick().then(() => pause(1)));
  };
}

export function createPace(signal?: AbortSignal): Pace {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE_MS) return;
    await nextTick();
    signal?.throwIfAborted();
    since = performance.now();
  };
}
