import { getEventListeners } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { oneAtATime, waitFor } from './wait.ts';

test('a wait leaves no timer or listener, however it ends', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const never = new Promise(() => {});
  const { signal } = new AbortController();
  await waitFor(Promise.resolve(), 1000, signal);
  await expect(waitFor(Promise.reject(new Error('broken')), 1000, signal)).rejects.toThrow('broken');
  await waitFor(never, 1000, AbortSignal.abort());
  const stopper = new AbortController();
  await Promise.all([waitFor(never, 1000, stopper.signal), stopper.abort()]);
  expect(vi.getTimerCount()).toBe(0);
  await Promise.all([waitFor(never, 1000, signal), vi.advanceTimersByTime(1000)]);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('work runs in order, and a failure is its own caller’s alone', async () => {
  const inOrder = oneAtATime();
  const steps = [];
  const failing = inOrder(async () => {
    await new Promise(setImmediate);
    steps.push('first');
    throw new Error('no');
  });
  const second = inOrder(async () => steps.push('second'));
  await expect(failing).rejects.toThrow('no');
  expect([await second, steps]).toEqual([2, ['first', 'second']]);
});
