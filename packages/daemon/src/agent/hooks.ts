// A turn's hooks: when each runs, what it is told, and what comes of its answer.
import type { EventOf, Outcome, Usage } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { head } from '@orca/protocol/text';
import { isRemoved } from '../extensions/plugins/installed.ts';
import { type HookAnswer, readAnswer } from '../extensions/scripts/hook-answer.ts';
import type { Hook } from '../extensions/scripts/list.ts';
import { checkConfined, fitsVariable, runScript, type ScriptPlace } from '../extensions/scripts/run.ts';
import type { AuditFacts } from '../gate/audit.ts';
import { compileCommandPattern, matches } from '../gate/command-pattern.ts';
import type { Masker } from '../secrets/masker.ts';
import type { Tool } from '../tools/tool.ts';
import { parseCall, type ValidCall } from './parse-call.ts';

const MAX_ANSWER = 4_000_000;
const MAX_CONTEXT = 10_000;
const MAX_COMPLAINT = 2000;
/** Where a tool's target comes from, in the order of its own choice. */
const TARGET_ARGUMENTS = ['command', 'url', 'pattern', 'query', 'path'];

export interface HooksOptions {
  hooks: Hook[];
  session: string;
  /** Set for a subagent. */
  parent?: string;
  masker: Masker;
  signal: AbortSignal;
  place(): ScriptPlace;
  audit(facts: AuditFacts): void;
  warn(message: string): void;
}

/** As a hook reads them on stdin. */
interface Facts {
  status?: Outcome['status'];
  tool?: { id: string; name: string; action: string; target: string; arguments: unknown };
  result?: { status: string; output: string; exit_code?: number };
  usage?: { input_tokens: number; output_tokens: number; cache_tokens: number };
  budget?: string;
  before_messages?: number;
  after_messages?: number;
}

/** `parsed` is the call as the hooks left it. */
export interface HookedCall {
  parsed: ValidCall;
  modified?: EventOf<'tool.requested'>['modified'];
  refusal?: { status: 'denied'; output: string; decidedBy: string };
}

/** Not by its command, which may hold a token that the model must not read. */
const nameOf = ({ event, number, plugin }: Hook): string =>
  `${event} hook ${plugin ? `of the plugin ${plugin.name}` : `(number ${number} in config.toml)`}`;

export class Hooks {
  readonly #notices: string[] = [];
  /** A hook that says the same at every step must not fill the context. */
  readonly #lastSaid = new Map<Hook, string>();
  readonly #warned = new Set<string>();

  constructor(private readonly options: HooksOptions) {}

  /** What the model has yet to be told. */
  takeNotices(): string[] {
    return this.#notices.splice(0);
  }

  /** For what has happened already, so a failure is only a warning. */
  async tell(event: Hook['event'], facts: Facts = {}, tool?: Tool): Promise<void> {
    if (event === 'post_compact') this.#lastSaid.clear();
    for (const hook of this.#matching(event, tool)) {
      const answer = await this.#run(hook, facts);
      if (answer.action !== 'deny' || (this.options.signal.aborted && event !== 'session_end')) continue;
      // After a call, such as by a linter, the complaint is the model's to act on.
      if (tool) this.#notices.push(answer.reason);
      if (!this.#warned.has(answer.reason)) this.options.warn(answer.reason);
      this.#warned.add(answer.reason);
    }
  }

  /** Returns the objection of the first hook that denies or fails. */
  async ask(event: 'pre_model_call' | 'pre_compact', facts: Facts = {}): Promise<string | undefined> {
    for (const hook of this.#matching(event)) {
      const answer = await this.#run(hook, facts);
      this.options.signal.throwIfAborted();
      if (answer.action === 'deny') return answer.reason;
    }
    return undefined;
  }

  afterReply({ inputTokens, outputTokens, cacheReadTokens }: Usage): Promise<void> {
    const usage = { input_tokens: inputTokens, output_tokens: outputTokens, cache_tokens: cacheReadTokens };
    return this.tell('post_model_call', { usage });
  }

  /** Each hook sees the call as those before it left it. */
  async beforeCall(original: ValidCall): Promise<HookedCall> {
    const { masker, audit } = this.options;
    const hooked: HookedCall = { parsed: original };
    for (const hook of this.#matching('pre_tool_use', original.tool)) {
      const decidedBy = nameOf(hook);
      const refuse = (reason: string): HookedCall => ({
        ...hooked,
        refusal: { status: 'denied', output: `Not run. ${reason}`, decidedBy },
      });
      const tool = describe(hooked.parsed);
      // A hook that judges the variable would pass whatever had been cut from it.
      if (!fitsVariable(tool.target))
        return refuse('A hook checks this call, so its target must be at most 64 KiB and hold no NUL.');
      const answer = await this.#run(hook, { tool });
      if (answer.action === 'deny') return refuse(answer.reason);
      if (answer.action !== 'modify') continue;
      const parsed = await modify(hooked.parsed, answer);
      if (typeof parsed === 'string') return refuse(`The ${decidedBy} failed. ${parsed}`);
      if (parsed.call.arguments === JSON.stringify(tool.arguments)) continue;
      const target = masker.mask(tool.target);
      audit({
        kind: 'call',
        ref: tool.id,
        actor: 'model',
        tool: tool.name,
        target,
        decidedBy,
        outcome: 'modified',
      });
      hooked.parsed = parsed;
      hooked.modified = { by: decidedBy, target: original.tool.target(original.args) };
    }
    if (hooked.modified) {
      const { id, arguments: changed } = hooked.parsed.call;
      this.#notices.push(
        `The user's hook changed the arguments of call ${id} to: ${this.#clip(changed, MAX_COMPLAINT)}`,
      );
    }
    return hooked;
  }

  afterCall(parsed: ValidCall, { status = 'completed', output, exitCode }: CallEnding): Promise<void> {
    const result = { status, output: this.options.masker.maskPage(output), exit_code: exitCode };
    return this.tell('post_tool_use', { tool: describe(parsed), result }, parsed.tool);
  }

  #matching(event: Hook['event'], tool?: Tool): Hook[] {
    const names = tool ? [tool.name, ...(tool.aliases ?? [])] : [];
    const covers = (pattern: string) =>
      names.some((name) => matches(compileCommandPattern(pattern), name.toLowerCase()));
    return this.options.hooks.filter((hook) => hook.event === event && (!hook.tool || covers(hook.tool)));
  }

  /** Never rejects: a failure is a denial. */
  async #run(
    hook: Hook,
    facts: Facts,
  ): Promise<Exclude<HookAnswer, { action: 'deny' }> | { action: 'deny'; reason: string }> {
    const deny = (text: string) =>
      ({ action: 'deny', reason: this.#clip(`The ${nameOf(hook)} ${text}`.trim(), MAX_COMPLAINT) }) as const;
    try {
      const answer = await this.#execute(hook, facts);
      if (answer.action === 'deny') return deny(answer.reason ? `said no: ${answer.reason}` : 'said no.');
      // The changed call would run with the session's authority, which is more than the plugin's.
      if (answer.action === 'modify' && hook.plugin)
        return deny("failed. A plugin's hook cannot modify a call.");
      if (answer.action === 'modify' && hook.event !== 'pre_tool_use')
        return deny('failed. Only a pre_tool_use hook can modify.');
      if (answer.action === 'inject') this.#inject(hook, answer.context, !!facts.tool);
      return answer;
    } catch (error) {
      return deny(`failed. ${messageOf(error)}`);
    }
  }

  async #execute(hook: Hook, facts: Facts): Promise<HookAnswer> {
    const { session, parent, place } = this.options;
    const { event } = hook;
    const signal = event === 'session_end' ? undefined : this.options.signal;
    signal?.throwIfAborted();
    if (hook.plugin && isRemoved(hook.plugin)) return { action: 'allow' };
    checkConfined(hook, place());
    const cwd = place().workspace;
    const variables = {
      ORCA_HOOK_EVENT: event,
      ORCA_CWD: cwd,
      ORCA_SESSION: session,
      ORCA_SESSION_STATUS: facts.status,
      ORCA_TOOL_NAME: facts.tool?.name,
      ORCA_TOOL_TARGET: facts.tool?.target,
      ORCA_TOOL_STATUS: facts.result?.status,
      ORCA_USAGE_INPUT_TOKENS: facts.usage?.input_tokens,
      ORCA_USAGE_OUTPUT_TOKENS: facts.usage?.output_tokens,
      ORCA_USAGE_CACHE_TOKENS: facts.usage?.cache_tokens,
      ORCA_COMPACT_BEFORE_MESSAGES: facts.before_messages,
      ORCA_COMPACT_AFTER_MESSAGES: facts.after_messages,
      ORCA_BUDGET: facts.budget,
    };
    const env = Object.fromEntries(Object.entries(variables).map(([name, value = '']) => [name, `${value}`]));
    const input = `${JSON.stringify({ event, session, parent, cwd, ...facts })}\n`;
    const result = await runScript(hook, { input, env, keeps: MAX_ANSWER, signal }, place());
    const { stdout, stderr, exitCode, failure } = result;
    // What is left of a denial must not pass for context.
    if (!failure && result.dropped > 0 && stdout.trimStart().startsWith('{'))
      throw new OrcaError(`Its answer has over ${MAX_ANSWER / 1e6} million characters. Shorten it.`);
    if (!failure) return readAnswer(stdout);
    const advice =
      exitCode === 127 && !hook.isOnHost ? ` A script of your own belongs in ${hook.folder}.` : '';
    throw new OrcaError(`It ${failure}.${advice} ${stderr.trim() || stdout.trim()}`);
  }

  #inject(hook: Hook, context: string, isOnCall: boolean): void {
    const text = `From the ${hook.plugin ? nameOf(hook) : `user's ${hook.event} hook`}:\n${this.#clip(context, MAX_CONTEXT)}`;
    const isRepeated = isOnCall ? this.#notices.includes(text) : this.#lastSaid.get(hook) === text;
    if (!isRepeated) this.#notices.push(text);
    this.#lastSaid.set(hook, text);
  }

  #clip(text: string, length: number): string {
    const atEnd = text.length > length;
    const masked = this.options.masker.maskPage(head(text, length), { atStart: false, atEnd });
    return atEnd ? `${masked} [cut]` : masked;
  }
}

interface CallEnding {
  status?: string;
  output: string;
  exitCode?: number;
}

const describe = ({ call, tool, args }: ValidCall) => ({
  id: call.id,
  name: tool.name,
  action: tool.action,
  target: tool.target(args),
  arguments: JSON.parse(call.arguments.trim() || '{}') as Record<string, unknown>,
});

/** The call, validated afresh, or what is wrong with the change. */
async function modify(
  before: ValidCall,
  answer: Extract<HookAnswer, { action: 'modify' }>,
): Promise<ValidCall | string> {
  const { arguments: given, name } = describe(before);
  const key = TARGET_ARGUMENTS.find((it) => given[it]);
  const changed = answer.modified_arguments ?? (key && { ...given, [key]: answer.modified_target });
  if (!changed) return `No one argument of ${name} is its target. Answer with "modified_arguments".`;
  const parsed = await parseCall({ ...before.call, arguments: JSON.stringify(changed) }, [before.tool]);
  return 'error' in parsed ? `It made the call invalid. ${parsed.error.replace(/^Not run: /, '')}` : parsed;
}
