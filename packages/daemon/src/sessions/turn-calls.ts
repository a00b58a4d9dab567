// Runs a turn's calls, and is all that their tools can reach of the session.

import { dirname } from 'node:path';
import type { SessionEvent, ToolCall } from '@orca/protocol';
import { withoutRewound } from '@orca/protocol/view';
import { type CallEnvironment, runCalls } from '../agent/calls.ts';
import { renderInstruction } from '../agent/prompt.ts';
import { Repeats } from '../agent/repeats.ts';
import type { Transcript } from '../agent/transcript.ts';
import type { Computer } from '../computer/computer.ts';
import { Diagnostics } from '../extensions/diagnostics.ts';
import type { Effect } from '../gate/effects.ts';
import type { Masker } from '../secrets/masker.ts';
import type { ToolContext } from '../tools/tool.ts';
import { isFolder } from '../workspace/root.ts';
import type { Budget } from './budget.ts';
import { situationIn } from './mcp-plan.ts';
import type { Turn, TurnHost } from './turn.ts';
import type { Serve } from './turn-control.ts';
import { scriptPlace } from './turn-hooks.ts';
import type { TurnMcp } from './turn-mcp.ts';
import type { TurnPlan } from './turn-plan.ts';
import type { Recorder } from './undo/recorder.ts';

/** The actor of a call that came through the agent's socket. */
const CONTROL = 'control';

export class TurnCalls {
  /** The live output of each call that has some. */
  readonly #outputs = new Map<string, ReturnType<Masker['stream']>>();
  readonly #repeats = new Repeats();
  readonly #diagnostics: Diagnostics;
  #computer?: Computer;
  #mcp?: TurnMcp;
  #closeControl?: () => Promise<void>;

  constructor(
    private readonly plan: TurnPlan,
    private readonly host: TurnHost,
    private readonly turn: Turn,
    private readonly parts: { budget: Budget; recorder: Recorder; transcript: Transcript },
  ) {
    this.#diagnostics = new Diagnostics({
      settings: plan.settings.diagnostics,
      sandbox: host.sandbox,
      masker: host.warden.masker,
      cwd: plan.place.cwd,
      signal: turn.signal,
      policy: () => turn.gate.policy,
      audit: (facts) => host.log.audit(facts),
      warn: (message) => turn.record({ type: 'warning', message }),
    });
  }

  async open(history: SessionEvent[]): Promise<void> {
    const { plan, host, turn } = this;
    if (!plan.child?.isInside)
      host.mcp.update(plan.mcp.definitions, situationIn(plan.place.workspace, plan.mcp));
    if (plan.offeredTools.some(({ name }) => name === 'mcp_call'))
      this.#mcp = new (await import('./turn-mcp.ts')).TurnMcp(plan, host, turn, history);
    // A script or a workflow is no agent.
    if (plan.control && !/^(script|workflow)$/.test(host.log.view.kind)) {
      plan.control.folder = host.sandbox.controlFolder();
      this.#closeControl = await plan.control.api.open(host.log.view.id, plan.control.folder, this.#serve);
    }
    if (!plan.desktop) return;
    const { openComputer } = await import('./turn-computer.ts');
    this.#computer = openComputer(plan.desktop, { plan, host, history }, turn);
  }

  async close(): Promise<void> {
    await this.#closeControl?.();
    this.#mcp?.close();
    await this.#computer?.close();
  }

  async run(calls: ToolCall[]): Promise<void> {
    const mcp = await this.#mcp?.resolve(calls);
    const tools = [...this.plan.tools, ...(mcp?.tools ?? [])];
    const effects = await runCalls(mcp?.calls ?? calls, { ...this.#environment(), tools });
    this.#noteInstructions(effects);
    this.plan.skills?.notice(effects);
  }

  readonly #serve: Serve = async (call, own) => {
    const environment = this.#environment();
    const signal = AbortSignal.any([environment.signal, own]);
    let result!: Awaited<ReturnType<Serve>>;
    await runCalls([call], {
      ...environment,
      signal,
      // An image goes to the caller, and not to the turn's model.
      context: (callId) => ({ ...this.#contextOf(callId), signal, supportsImages: true }),
      record(draft) {
        if (draft.type === 'tool.completed') result = draft;
        environment.record(draft, CONTROL);
      },
    });
    return result;
  };

  #environment(): CallEnvironment {
    const { plan, host, turn, parts } = this;
    return {
      tools: plan.tools,
      gate: turn.gate,
      hooks: turn.hooks,
      masker: host.warden.masker,
      signal: turn.signal,
      maxParallel: plan.settings.tools.maxReadParallel,
      context: (callId) => this.#contextOf(callId),
      record: (draft, actor) => {
        if (draft.type === 'tool.started') host.warden.callId = draft.callId;
        if (draft.type === 'tool.completed') {
          if (draft.sources) turn.gate.rules.noteOutsideText();
          this.#outputs.get(draft.callId)?.end();
          this.#outputs.delete(draft.callId);
        }
        turn.record(draft, actor);
      },
      storeImage: (image) => host.log.storeImage(image),
      admitCall: () => parts.budget.admitCall(),
      checkpoint: (tool, effects) => parts.recorder.beforeCall(tool, effects),
    };
  }

  noteSkills(): void {
    for (const note of this.plan.skills?.takeNotes() ?? []) {
      const text = this.host.warden.masker.mask(note.text);
      if (!this.parts.transcript.hasNote(text)) this.turn.record({ ...note, text });
    }
  }

  note(event: SessionEvent): void {
    if (event.actor === CONTROL) return;
    if (event.type === 'tool.requested' || event.type === 'tool.completed') this.#repeats.note(event);
    if (event.type === 'context.compacted') this.#computer?.repeatGuidance();
  }

  takeNotices(): string[] {
    this.#mcp?.beforeStep();
    return [...this.#diagnostics.takeNotices(), ...this.#repeats.takeNotices()];
  }

  #contextOf(callId: string): ToolContext {
    const { plan, turn } = this;
    const { place, unreadable, settings, model } = plan;
    const { log, sandbox, tasks, pages, warden } = this.host;
    return {
      ...place,
      sessionId: log.view.id,
      callId,
      sandbox,
      inquire: (questions) => turn.gate.inquire(callId, questions),
      applyGrants: () => turn.configureSandbox(),
      searchesSecrets: settings.mode === 'full-auto',
      tasks,
      startChild: turn.startChild,
      roleOf: (taskId) => log.store.sessions.withPrefix(taskId)[0]?.view.role,
      session: {
        record: (event) => turn.record(event, 'model'),
        history: async () => withoutRewound((await log.readAll()).events),
        goal: () => log.view.goal,
        changeMode: async (mode) => {
          await turn.changeMode(mode);
          turn.record({
            type: 'session.configured',
            setup: { ...log.view.setup, mode },
            sandbox: plan.isolation.confinement,
          });
        },
        stop: (outcome) => turn.stop(outcome),
      },
      signal: turn.signal,
      emit: (text) => this.#emit(callId, text),
      seenStamp: (path) => this.parts.transcript.seenStamp(path),
      sessionStartedAt: log.view.createdAt,
      unreadable,
      shellTimeoutMs: settings.tools.shellTimeoutMs,
      supportsImages: model.supportsImages,
      computer: this.#computer,
      mcp: this.#mcp?.access(callId),
      web: {
        env: plan.request.caller.env,
        timeoutMs: settings.web.timeoutMs,
        pages,
        masker: warden.masker,
        authorize: (needs, target, signal, tool) => warden.authorize(needs, target, signal, { callId, tool }),
      },
      browser: {
        slot: this.host.browser,
        sandbox,
        gate: () => warden.gate ?? turn.gate,
        recordRefusal: (target) => warden.recordRefusal(callId, 'browser', target),
      },
      scripts: {
        ...scriptPlace(plan, sandbox),
        masker: warden.masker,
        takeContacts: () => warden.takeContacts(),
      },
      diagnose: this.#diagnostics.after,
    };
  }

  #emit(callId: string, text: string): void {
    const { log, warden } = this.host;
    const output =
      this.#outputs.get(callId) ??
      warden.masker.stream((masked) => log.stream({ type: 'output', callId, text: masked }));
    this.#outputs.set(callId, output);
    output.write(text);
  }

  /** Gives the model the nested instructions of the folders that it has just worked in. */
  #noteInstructions(effects: Effect[]): void {
    for (const effect of effects) {
      if (effect.kind !== 'read' && effect.kind !== 'write') continue;
      const folder = isFolder(effect.path) ? effect.path : dirname(effect.path);
      for (const instruction of this.plan.instructions.governing(folder)) {
        const text = `These standing instructions apply in ${dirname(instruction.path)}:\n${renderInstruction(instruction)}`;
        if (!this.parts.transcript.hasNote(text))
          this.turn.record({ type: 'message.note', text, source: instruction.path });
      }
    }
  }
}
