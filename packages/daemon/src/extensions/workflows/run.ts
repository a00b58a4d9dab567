// One go at a workflow. The script always starts from its top, and gets the answers on record in their first order.
import { setImmediate as nextTick } from 'node:timers/promises';
import type {
  EventDraft,
  WorkflowCall,
  WorkflowProgress,
  WorkflowRequest,
  WorkflowScript,
} from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { head } from '@orca/protocol/text';
import { titleOf } from '@orca/protocol/view';
import type { WorkflowSettings } from '../../config/workflows.ts';
import type { Program, ProgramContext } from '../../tasks/child.ts';
import { callAgent } from './agent-call.ts';
import { Interpreter } from './interpreter.ts';
import { type Entry, Journal } from './journal.ts';
import type { AgentRequest, FromScript } from './wire.ts';

const MAX_REMARKS = 10_000;
const MAX_REMARK_LENGTH = 2000;
const MAX_TEXT_LENGTH = 1_000_000;
const EVENTS_PER_TICK = 20;

type Restart = Pick<WorkflowRequest, 'restartsFailed' | 'restartsPhase'>;
type Answer = { request: AgentRequest; entry: WorkflowCall & Pick<Entry, 'seq' | 'at'>; isReused: boolean };

export class WorkflowRun implements Program {
  readonly kind = 'workflow';
  readonly tokenBudget?: number;
  #context!: ProgramContext;
  readonly #queued: { request: AgentRequest; call: WorkflowCall }[] = [];
  readonly #working = new Set<Promise<void>>();
  /** Those that the script has yet to get. */
  readonly #answers: Answer[] = [];
  #result?: string;
  #failure?: unknown;
  #lastStart: Promise<unknown> = Promise.resolve();
  #remarks = 0;
  #isPaused = false;
  #hasEnded = false;
  #wake = () => {};

  constructor(
    private readonly script: WorkflowScript,
    private readonly settings: WorkflowSettings,
    private readonly restart: Restart = {},
  ) {
    this.tokenBudget = script.tokenBudget;
  }

  /** Says whether that was still possible, and a change. */
  setPaused(isPaused: boolean): boolean {
    if (this.#hasEnded || isPaused === this.#isPaused) return false;
    this.#isPaused = isPaused;
    this.#wake();
    return true;
  }

  async run(context: ProgramContext): Promise<string> {
    this.#context = context;
    const { history, signal, sessionId: run } = context;
    const interpreter = new Interpreter({ timeoutMs: this.settings.timeoutMs, signal });
    let name = '';
    try {
      const startedAt = history[0]?.at ?? 0;
      const { meta, requests } = await interpreter.start(this.script.source, this.script.args, startedAt);
      name = meta.name;
      const journal = new Journal(history);
      const forgets = this.#toForget(journal);
      journal.begin({ forgets, phases: meta.phases, script: this.script });
      const isResumed = history.some(({ type }) => type === 'workflow.started');
      context.record({ type: 'workflow.started', run, ...meta, script: this.script, isResumed, forgets });
      // The answers on record are as little to be trusted as when they were new.
      const sources = [...new Set(history.flatMap((event) => ('sources' in event && event.sources) || []))];
      if (sources.length > 0) context.record({ type: 'child.reported', sessionId: run, sources });
      await this.#drive(interpreter, journal, requests);
    } catch (error) {
      this.#failure = error;
    }
    this.#hasEnded = true;
    // Agents at work may finish, so that a resumed run has their answers.
    await Promise.all([interpreter.close(), ...this.#working]);
    return this.#end(name);
  }

  #toForget(journal: Journal): string[] {
    const { restartsFailed, restartsPhase } = this.restart;
    const failed = journal.entries.flatMap(({ id, state }) =>
      restartsFailed && state === 'failed' ? id : [],
    );
    return [...failed, ...(restartsPhase === undefined ? [] : journal.from(restartsPhase))];
  }

  async #drive(interpreter: Interpreter, journal: Journal, first: FromScript[]): Promise<void> {
    await this.#take(first, journal);
    while (!this.#failure) {
      this.#context.signal.throwIfAborted();
      this.#startAgents();
      const answer = this.#answers.sort((a, b) => b.entry.seq - a.entry.seq).pop();
      if (answer) await this.#take(await this.#deliver(interpreter, answer), journal);
      else if (this.#working.size === 0) return;
      else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
  }

  #deliver(interpreter: Interpreter, { request, entry, isReused }: Answer): Promise<FromScript[]> {
    const { id, label, phase, session, state, output = '', at } = entry;
    if (isReused)
      this.#note({ id, label, phase, session, output, state: state === 'failed' ? state : 'cached' }, true);
    if (state === 'failed') return interpreter.advance({ id: request.id, at, error: `${label}: ${output}` });
    return interpreter.advance({ id: request.id, at, text: output, isJson: !!request.options.schema });
  }

  async #take(requests: FromScript[], journal: Journal): Promise<void> {
    const { sessionId: run } = this.#context;
    for (const [index, request] of requests.entries()) {
      if (index % EVENTS_PER_TICK === EVENTS_PER_TICK - 1) await nextTick();
      if (request.type === 'error') throw new OrcaError(`The script failed: ${clipped(request.message)}`);
      if (request.type === 'agent') this.#request(request, journal);
      if (request.type === 'result') this.#result = limited(request.result, 'result');
      if (request.type === 'log') this.#remark({ type: 'workflow.logged', run, text: clipped(request.text) });
      if (request.type === 'phase')
        this.#remark({
          ...request,
          type: 'workflow.phase',
          run,
          error: request.error && clipped(request.error),
        });
    }
  }

  #request(request: AgentRequest, journal: Journal): void {
    const { maxAgents } = this.settings;
    limited(request.prompt, 'prompt');
    const { id, entry } = journal.identify(request);
    if (journal.identified > maxAgents)
      throw new OrcaError(
        `The script calls more than ${maxAgents} agents. workflows.max_agents_per_run allows more.`,
      );
    const call = { id, label: titleOf(request.label ?? request.prompt), phase: request.phase };
    if (entry && entry.state !== 'started') this.#answers.push({ request, entry, isReused: true });
    else this.#queued.push({ request, call: { ...call, state: 'started', session: entry?.session } });
  }

  #startAgents(): void {
    const { maxConcurrent, maxRetries } = this.settings;
    const room = this.#isPaused ? 0 : maxConcurrent - this.#working.size;
    for (const { request, call } of this.#queued.splice(0, room)) {
      // One in each round of the event loop, so that a fan-out holds up no other session.
      this.#lastStart = this.#lastStart.then(() => nextTick());
      const work = this.#lastStart
        .then(() =>
          callAgent(request, call, { context: this.#context, maxRetries, note: (it) => this.#note(it) }),
        )
        .then((ended) => {
          if (ended)
            this.#answers.push({ request, entry: { ...ended, ...this.#note(ended) }, isReused: false });
        })
        .catch((error) => {
          this.#failure ??= error;
        })
        .finally(() => {
          this.#working.delete(work);
          this.#wake();
        });
      this.#working.add(work);
    }
  }

  #note(call: WorkflowCall, isReused?: true): Pick<Entry, 'seq' | 'at'> {
    const { record, view, sessionId: run } = this.#context;
    record({ type: 'workflow.agent', run, call, isReused });
    return { seq: view().lastSeq, at: view().updatedAt };
  }

  #remark(event: EventDraft): void {
    if (++this.#remarks <= MAX_REMARKS) this.#context.record(event);
  }

  #end(name: string): string {
    const { record, signal, stop, sessionId: run } = this.#context;
    const ended = (status: WorkflowProgress['status'], text: string) => {
      record({ type: 'workflow.ended', run, name, status, text });
      return text;
    };
    if (signal.aborted) ended('stopped', 'The run was stopped.');
    else if (!this.#failure && this.#queued.length > 0)
      stop({ status: 'cancelled', by: 'user', message: ended('paused', 'The user paused the run.') });
    else if (!this.#failure && this.#result !== undefined) return ended('completed', this.#result);
    else {
      const error =
        this.#failure ?? new OrcaError('The script waits for a promise that nothing will settle.');
      ended('failed', messageOf(error));
      throw error;
    }
    return '';
  }
}

const clipped = (text: string): string => head(text, MAX_REMARK_LENGTH);

function limited(text: string, what: string): string {
  if (text.length <= MAX_TEXT_LENGTH) return text.toWellFormed();
  throw new OrcaError(
    `A ${what} can have ${MAX_TEXT_LENGTH} characters. Have agents pass long text in files.`,
  );
}
