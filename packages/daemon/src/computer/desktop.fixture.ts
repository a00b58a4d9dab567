// A desktop in memory under the real operator, computer and decide(). It logs whom each capture and input reaches.
import { contains } from '@orca/driver-ffi/geometry';
import { Operator } from '@orca/driver-ffi/operator/operator';
import { policy } from '../gate/decide.fixture.ts';
import { decide } from '../gate/decide.ts';
import { Computer } from './computer.ts';

export const FRAME = { x: 0, y: 0, width: 800, height: 600 };

export class FakeDesktop {
  /** Front to back. */
  windows = [];
  appIds = ['a.One', 'b.Two'];
  frontApp = 'b.Two';
  focus;
  pointer = { x: 0, y: 0 };
  log = [];
  imageScale = 1;
  idleMs = 1000;
  /** Called wherever the user could get in between two steps of the driver. */
  meddle = () => {};
  /** What the next key or launch opens. */
  opens = [];
  #lastId = 100;

  open(app, facts = {}) {
    const id = ++this.#lastId;
    const pid = this.#pidOf(app);
    const window = { id, app, pid, stamp: `${pid}`, title: `title-${id}.`, frame: FRAME, layer: 0, ...facts };
    this.windows.unshift({ minimized: false, onScreen: true, isDialog: false, ...window });
    this.raise(this.windows[0]);
    return this.windows[0];
  }

  raise(window) {
    this.windows = [window, ...this.windows.filter((it) => it !== window)];
    [this.focus, this.frontApp] = [window, window.app];
  }

  close(window) {
    this.windows = this.windows.filter((it) => it !== window);
    if (this.focus === window) this.focus = undefined;
  }

  driver() {
    const nothing = async () => {};
    const meddled =
      (work) =>
      async (...args) => {
        const result = work(...args);
        this.meddle();
        return result;
      };
    const under = (point) => this.windows.find(({ frame, onScreen }) => onScreen && contains(frame, point));
    const reached = (what, window, more) => this.log.push({ what, window, ...more });
    const openPending = (app) => {
      for (const facts of this.opens.splice(0)) this.open(app, { ...facts, isOrcas: facts.isOrcas ?? true });
    };
    const describe = (id) => ({ id, name: id.slice(2), names: [], categories: [] });
    const read = ({ window, role }) => {
      if (!this.windows.includes(window)) return undefined;
      reached('read', window);
      const flags = [
        role === 'password' && 'secure',
        this.focus === window && role === (window.field ?? 'text field') && 'focused',
      ];
      const children =
        role === 'group' ? ['text field', 'password', 'button'].map((it) => ({ window, role: it })) : [];
      return {
        role: role === 'password' ? 'text field' : role,
        label: role,
        frame: window.frame,
        flags: flags.filter(Boolean),
        children,
      };
    };
    return {
      about: { platform: 'macos', limits: [] },
      apps: {
        running: async () =>
          this.appIds.map((id) => ({
            ...describe(id),
            pid: this.#pidOf(id),
            windows: this.windows.filter(({ app }) => app === id),
          })),
        usable: async (windows) => windows,
        installed: async () => this.appIds.map(describe),
        launch: async (id) => openPending(id),
        parentOf: () => undefined,
      },
      screen: {
        roots: async ({ id }) =>
          this.windows.filter((it) => it.id === id).map((window) => ({ window, role: 'group' })),
        read: meddled(read),
        isFocused: meddled((ref) => !!read(ref)?.flags.includes('focused')),
        focused: async (_, { window }) =>
          this.focus === window ? [{ window, role: window.field ?? 'text field' }] : [],
        same: (a, b) => a.window === b.window && a.role === b.role,
        capture: async ({ id, frame }) => {
          reached(
            'capture',
            this.windows.find((it) => it.id === id),
          );
          return {
            png: Buffer.alloc(3),
            width: frame.width * this.imageScale,
            height: frame.height * this.imageScale,
          };
        },
        settle: meddled(() => {}),
        scrollPosition: nothing,
      },
      background: {
        press: async ({ window, role }) => role === 'button' && !!reached('input', window),
        insertText: nothing,
        scroll: nothing,
        setValue: nothing,
      },
      foreground: {
        msPerCharacter: 20,
        idleMs: async () => this.idleMs,
        isLocked: async () => this.isLocked,
        front: async () => ({ pid: this.#pidOf(this.frontApp), window: this.focus?.id }),
        save: async () => this.focus,
        restore: async (saved) => {
          if (this.windows.includes(saved)) this.raise(saved);
          return !this.refusesRestore;
        },
        activate: meddled(({ pid, window: id }) => {
          if (this.ignoredRaises-- > 0) return;
          const window = this.windows.find((it) => (id ? it.id === id : it.pid === pid && it.layer === 0));
          if (window) this.raise(window);
          else [this.focus, this.frontApp] = [undefined, this.appIds[pid - 1]];
        }),
        windowAt: async (point) => under(point)?.id,
        focus: meddled(({ window, role }) => !!Object.assign(window, { field: role })),
        moveCaretToEnd: nothing,
        reveal: nothing,
        holdModifiers: nothing,
        movePointer: meddled((point) => Object.assign(this.pointer, point)),
        button: meddled(
          (_, isDown) => isDown && reached('input', under(this.pointer), { at: { ...this.pointer } }),
        ),
        wheel: meddled(() => reached('input', under(this.pointer))),
        sendKey: async ({ key, modifiers }, guard) => {
          await guard();
          reached('input', this.focus, { key: [...modifiers, key].join('+'), app: this.frontApp });
          openPending(this.frontApp);
        },
        sendText: async (text, guard) => {
          for (const character of text) {
            await guard();
            reached('input', this.focus, { character, field: this.focus?.field });
            this.meddle();
          }
        },
      },
      watchEscape: nothing,
      close: nothing,
    };
  }

  get inputs() {
    return this.log.filter(({ what }) => what === 'input');
  }

  #pidOf(app) {
    return this.appIds.indexOf(app) + 1;
  }
}

/** A session on a fake desktop. `answer` gives `once`, `session` or `deny` for each question. */
export class FakeSession {
  history = [];
  rules = [];
  asked = [];
  answer = (_verdict) => 'session';
  /** Makes a request to the driver fail. */
  fails = (_method) => false;

  constructor(desktop, mode = 'auto-edit') {
    Object.assign(this, { desktop, mode });
    this.#begin();
  }

  async nextTurn() {
    await this.computer.close();
    this.#begin();
  }

  async call(action, app, fields = {}) {
    const args = { action, ...(app && { app }), ...fields };
    const effects = await this.computer.effects(args).catch((error) => error);
    if (effects instanceof Error) return { status: 'failed', output: effects.message };
    const verdict = decide(effects, this.#policy());
    if (verdict.decision === 'ask') this.asked.push(verdict.target);
    const answer = verdict.decision === 'ask' ? this.answer(verdict) : verdict.decision;
    if (answer === 'deny') return { status: 'denied', output: verdict.reason };
    if (answer === 'session') this.rules.push(...verdict.suggestions);
    const result = await this.computer.run(args);
    this.history.push({ type: 'tool.completed', ...result });
    return { status: 'completed', ...result };
  }

  #policy() {
    return policy(this.mode, this.rules, { ignoresCase: false });
  }

  #begin() {
    const { signal } = new AbortController();
    const native = this.desktop.driver();
    const operator = new Operator(native, { isPrivate: false, allowsForeground: true }, () => {});
    this.driver = {
      wasReset: false,
      about: async () => native.about,
      call: async (method, args) => {
        if (this.fails(method)) throw new Error('The driver failed.');
        return structuredClone(await operator.call(method, args, signal));
      },
      close: () => operator.close(),
    };
    const record = (event) => this.history.push(event);
    const host = {
      driver: this.driver,
      lease() {},
      clients: () => [],
      policy: () => this.#policy(),
      place: { cwd: '/' },
    };
    this.computer = new Computer(
      { ...host, isPrivate: false, supportsImages: true, signal, record },
      this.history,
    );
  }
}
