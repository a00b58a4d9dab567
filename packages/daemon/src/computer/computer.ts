// The computer tool for one turn. `effects` finds what a call would touch, and `run` touches only that.
import { normalWindows } from '@orca/driver-ffi/windows';
import type { Results } from '@orca/driver-ffi/wire';
import type { EventDraft, EventOf, SessionEvent } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import type { Effect } from '../gate/effects.ts';
import type { Policy } from '../gate/policy.ts';
import type { Image } from '../models/model.ts';
import { warningFor } from './app-kinds.ts';
import { type Call, parseArguments } from './arguments.ts';
import type { Lease } from './desktops.ts';
import type { DriverClient } from './driver-process.ts';
import { Executor } from './executor.ts';
import { Failures } from './failures.ts';
import { Knowledge } from './knowledge.ts';
import { previewOf } from './preview.ts';
import { GUIDANCE } from './render.ts';
import { type Intent, Resolver } from './resolver.ts';

type Args = Record<string, unknown>;

export interface ComputerHost {
  driver: DriverClient;
  isPrivate: boolean;
  /** Undefined for a private desktop. Throws while another session has the user's. */
  lease(): Lease | undefined;
  clients(): number[];
  policy(): Policy;
  place: { cwd: string; userHome?: string };
  supportsImages: boolean;
  signal: AbortSignal;
  record(event: EventDraft): void;
}

export type ComputerResult = Pick<EventOf<'tool.completed'>, 'output' | 'desktop' | 'sources'> & {
  status?: 'failed';
  images?: Image[];
};

export class Computer {
  readonly #knowledge: Knowledge;
  readonly #executor: Executor;
  readonly #failures = new Failures();
  readonly #intents = new WeakMap<Args, { call: Call; intent?: Intent }>();
  #lease?: Lease;
  #hasSurveyed = false;

  constructor(
    private readonly host: ComputerHost,
    history: SessionEvent[],
  ) {
    this.#knowledge = new Knowledge(history, host.isPrivate);
    this.#executor = new Executor({
      ...host,
      knowledge: this.#knowledge,
      lease: () => this.#lease,
      look: () => this.#look(),
    });
  }

  async effects(args: Args): Promise<Effect[]> {
    const name = String(args.app ?? '');
    try {
      if (args.action !== 'list_apps') this.#failures.check(name);
      const call = parseArguments(args);
      this.#intents.set(args, { call });
      if (call.action === 'list_apps') return [{ kind: 'call', tool: 'computer' }];
      // The gate refuses this, so no driver need start.
      if (call.action !== 'observe' && this.host.policy().mode === 'plan')
        return [{ kind: 'app', app: call.app, changes: true }];
      const { resolver } = await this.#look();
      const app = await resolver.findApp(call);
      this.#failures.identify(name, app.id);
      this.#failures.check(name);
      const intent = await resolver.resolve(call, app);
      this.#intents.set(args, { call, intent });
      return [intent.effect];
    } catch (error) {
      throw new OrcaError(this.#failed(args, error));
    }
  }

  /** After compaction has dropped it. */
  repeatGuidance(): void {
    this.#knowledge.hasGuidance = false;
  }

  preview(args: Args): string {
    const { call, intent } = this.#intents.get(args) ?? {};
    return call && intent ? previewOf(call, intent, this.#knowledge) : '';
  }

  async run(args: Args): Promise<ComputerResult> {
    const knowledge = this.#knowledge;
    const { call, intent } = this.#intents.get(args) as { call: Call; intent?: Intent };
    const app = intent?.app.id;
    const warning =
      intent && !this.host.isPrivate && !knowledge.usedApps.has(intent.app.id) && warningFor(intent.kinds);
    const opening = [warning && `Warning: ${warning}`, !knowledge.hasGuidance && GUIDANCE].filter(Boolean);
    knowledge.hasGuidance = true;
    if (app) knowledge.usedApps.add(app);
    const result: Partial<ComputerResult> = {};
    let lines: string[];
    try {
      const outcome = await (intent ? this.#executor.carryOut(call, intent) : this.#executor.listApps());
      lines = outcome.lines;
      result.images = outcome.image && [outcome.image];
      if (app) this.#failures.reset(app);
    } catch (error) {
      this.host.signal.throwIfAborted();
      lines = [this.#failed(args, error)];
      result.status = 'failed';
    }
    return {
      ...result,
      output: [...opening, lines.join('\n')].join('\n\n'),
      sources: app ? [`the screen of ${app}`] : undefined,
      desktop: {
        app,
        window: intent?.window?.id,
        nextElement: knowledge.nextElement,
        isPrivate: this.host.isPrivate || undefined,
      },
    };
  }

  /** The windows that Orca opened in this turn stay its own only if their history is whole. */
  async close(): Promise<void> {
    const { driver, isPrivate, record } = this.host;
    try {
      if (!this.#hasSurveyed || isPrivate || driver.wasReset) return;
      const survey = await this.#survey().catch(() => undefined);
      if (survey && !driver.wasReset)
        record({ type: 'desktop.windows', own: this.#knowledge.ownAmong(survey.apps) });
    } finally {
      await driver.close();
      this.#lease?.release();
    }
  }

  #failed({ action, app }: Args, error: unknown): string {
    const counts = action !== 'list_apps' && typeof app === 'string' && !this.host.signal.aborted;
    return messageOf(error) + (counts ? this.#failures.count(app) : '');
  }

  async #survey(signal?: AbortSignal): Promise<Results['survey']> {
    const survey = await this.host.driver.call('survey', { clients: this.host.clients() }, signal);
    this.#hasSurveyed = true;
    for (const window of survey.apps.flatMap(normalWindows))
      if (survey.opened.includes(window.id)) this.#knowledge.claim(window);
    return survey;
  }

  async #look() {
    const { driver, isPrivate, place, policy, lease, signal } = this.host;
    this.#lease ??= lease();
    const { platform, limits } = await driver.about(signal);
    const survey = await this.#survey(signal);
    const scene = {
      survey,
      platform,
      signal,
      driver,
      isPrivate,
      place,
      policy: policy(),
      knowledge: this.#knowledge,
    };
    return { resolver: new Resolver(scene), apps: survey.apps, limits };
  }
}
