// What a session knows of the desktop: which windows are Orca's, which apps it has used, and what it has observed.

import { contains } from '@orca/driver-ffi/geometry';
import { isSameWindow, normalWindows, type WindowRef } from '@orca/driver-ffi/windows';
import type { App, Element, Observation, Point, RunningApp, Target, Window } from '@orca/driver-ffi/wire';
import type { EventOf, SessionEvent } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { count } from '@orca/protocol/phrases';
import { appName, windowLine } from './render.ts';

const keyOf = ({ id, stamp }: WindowRef) => `${id} ${stamp}`;

export class Knowledge {
  /** An id is never given twice in a session, so an old one cannot hit a new element. */
  nextElement = 1;
  hasGuidance = false;
  readonly usedApps = new Set<string>();
  /** Any other window is the user's. */
  readonly #own = new Set<string>();
  readonly #observations = new Map<string, Omit<Observation, 'png'>>();
  readonly #elements = new Map<number, { element: Element; window: WindowRef }>();
  readonly #lastObserved = new Map<string, string>();

  constructor(
    history: SessionEvent[],
    private readonly isPrivate: boolean,
  ) {
    for (const event of history) {
      if (event.type === 'context.compacted') this.hasGuidance = false;
      if (event.type !== 'tool.completed' || !event.desktop) continue;
      this.hasGuidance = true;
      this.nextElement = Math.max(this.nextElement, event.desktop.nextElement);
      if (event.desktop.app && !event.desktop.isPrivate) this.usedApps.add(event.desktop.app);
    }
    for (const window of history.findLast((event) => event.type === 'desktop.windows')?.own ?? [])
      this.#own.add(keyOf(window));
  }

  isUsers(window: WindowRef): boolean {
    return !this.isPrivate && !this.#own.has(keyOf(window));
  }

  claim(window: WindowRef): void {
    this.#own.add(keyOf(window));
  }

  ownAmong(apps: RunningApp[]): EventOf<'desktop.windows'>['own'] {
    return apps
      .flatMap(normalWindows)
      .flatMap(({ id, stamp }) => (this.isUsers({ id, stamp }) ? [] : { id, stamp }));
  }

  noteObservation(app: string, { png: _png, ...observation }: Observation): void {
    const { window, elements } = observation;
    this.nextElement += elements.length;
    this.#observations.set(keyOf(window), observation);
    this.#lastObserved.set(app, keyOf(window));
    for (const element of elements) this.#elements.set(element.id, { element, window });
  }

  observationOf(window: WindowRef) {
    return this.#observations.get(keyOf(window));
  }

  /** Undefined once that window has closed. */
  lastObserved(app: RunningApp): Window | undefined {
    return normalWindows(app).find((window) => keyOf(window) === this.#lastObserved.get(app.id));
  }

  windowOfElement(id: number, app: RunningApp): Window {
    const known = this.#elements.get(id);
    const window = known && normalWindows(app).find((it) => isSameWindow(it, known.window));
    if (window) return window;
    throw new OrcaError(
      `Element [${id}] is not in an open window of this app that was observed in this turn. Observe, and use an id from the result.`,
    );
  }

  /** For a point, the smallest listed element there. */
  elementAt(window: WindowRef, target: Target): Element | undefined {
    if ('element' in target) return this.#elements.get(target.element)?.element;
    const point: Point = { x: target.point[0], y: target.point[1] };
    const area = ({ frame }: Element) => (frame ? frame.width * frame.height : 0);
    const hits = this.observationOf(window)?.elements.filter(({ frame }) => frame && contains(frame, point));
    return hits
      ?.filter(({ role }) => role !== 'static text' && role !== 'image')
      .sort((a, b) => area(a) - area(b))[0];
  }

  /** Titles are private until the app has been used. */
  describe(app: App | RunningApp, windows?: Window[]): string {
    if (!('pid' in app)) return appName(app);
    const shown = windows ?? normalWindows(app).filter(({ title, onScreen }) => title || onScreen);
    const heading = `${appName(app)} (pid ${app.pid})`;
    if (!this.isPrivate && !this.usedApps.has(app.id)) return `${heading}: ${count(shown.length, 'window')}`;
    return [heading, ...shown.map((window) => `  ${windowLine(window, this.isUsers(window))}`)].join('\n');
  }
}
