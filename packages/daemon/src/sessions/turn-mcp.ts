// A turn's use of its session's MCP servers: when they start, what the model is told, and which tool a call means.

import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { text as readText } from 'node:stream/consumers';
import type { SessionEvent, ToolCall } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { head } from '@orca/protocol/text';
import { waitFor } from '@orca/protocol/wait';
import * as z from 'zod';
import { parseCall } from '../agent/parse-call.ts';
import { mcpSlug } from '../config/mcp.ts';
import { didYouMean } from '../config/values.ts';
import { fullName } from '../extensions/mcp/catalog.ts';
import { isSandboxed } from '../extensions/mcp/definitions.ts';
import type { Server } from '../extensions/mcp/server.ts';
import { type Entry, isGated, statusOf } from '../extensions/mcp/servers.ts';
import { coversMcpTool } from '../gate/mcp-rules.ts';
import { isToolDenied } from '../gate/policy.ts';
import { createPace } from '../store/pace.ts';
import { type McpAccess, ServerFailure } from '../tools/mcp/access.ts';
import { markingFailures } from '../tools/mcp/content.ts';
import { type callSchema, mcpCall } from '../tools/mcp/entrance.ts';
import { resourceTools } from '../tools/mcp/resources.ts';
import { fewDefinitions, roster } from '../tools/mcp/roster.ts';
import { serverTool } from '../tools/mcp/server-tool.ts';
import type { Tool } from '../tools/tool.ts';
import type { Turn, TurnHost } from './turn.ts';
import type { TurnPlan } from './turn-plan.ts';

/** By then the first request has left, so it shares the processor with no server's start. */
const START_AFTER_MS = 100;
const WAKE_MS = 5000;
const SAVED_AT_ONCE = 256 * 1024;
const SAVE = `file=$(mktemp "\${TMPDIR:-/tmp}/mcp-result-XXXXXX") && cat > "$file" && printf %s "$file"`;

export class TurnMcp {
  readonly #told = new Set<string>();
  readonly #declined = new Set<string>();
  /** The last of each kind. */
  readonly #notes = new Map<string, string>();
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly plan: TurnPlan,
    private readonly host: TurnHost,
    private readonly turn: Turn,
    history: SessionEvent[],
  ) {
    for (const event of history)
      if (event.type === 'message.note' && event.standing) this.#notes.set(event.standing, event.text);
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  /** Adds a note if the servers have changed, which leaves all before it in the provider's cache. */
  beforeStep(): void {
    const entries = this.#entries();
    // A subagent's start when it needs them, and a question about a connection waits for a call to show under.
    const isEager = ({ definition }: Entry) => !this.plan.child && !isGated(definition);
    this.#timer ??= setTimeout(() => this.#startAll(this.#entries().filter(isEager)), START_AFTER_MS);
    for (const entry of entries) if (!entry.server) this.#report(entry);
    this.#note('MCP servers', roster(entries, this.#toolsOf, this.#notes.get('MCP servers')));
    const definitions = fewDefinitions(entries, this.#toolsOf);
    if (definitions) this.#note('MCP tools', this.host.warden.masker.mask(definitions));
  }

  #note(standing: 'MCP servers' | 'MCP tools', text: string): void {
    if (text !== this.#notes.get(standing)) this.turn.record({ type: 'message.note', text, standing });
    this.#notes.set(standing, text);
  }

  /** Has each call of a server's tool name that tool, so that hooks, rules and the log see what really runs. */
  async resolve(given: ToolCall[]): Promise<{ calls: ToolCall[]; tools: Tool[] }> {
    const calls = await Promise.all(given.map(unwrapped));
    const tools = resourceTools.filter(({ name }) => this.#roleHas(name));
    for (const call of calls) {
      if (!call.name.startsWith('mcp__')) continue;
      const tool = await this.#toolFor(call).catch((error) => failing(call.name, error));
      call.name = tool.name;
      tools.push(tool);
    }
    return { calls, tools: tools.map(markingFailures) };
  }

  access(callId: string): McpAccess {
    return {
      entries: () => this.#entries(),
      toolsOf: this.#toolsOf,
      ready: (name) => this.#ready(name, callId),
      wake: async () => {
        const unfailed = this.#entries().filter(({ server }) => server?.state !== 'failed');
        await this.#waitFor(this.#startAll(unfailed), WAKE_MS);
      },
      isNews: (text) => this.#told.size < this.#told.add(text).size,
      save: (text) => this.#save(text),
    };
  }

  readonly #toolsOf = ({ tools }: Pick<Server, 'tools'>) =>
    tools.filter(
      ({ name, plainName }) =>
        this.#roleHas(name) && ![name, plainName].some((it) => isToolDenied(this.turn.gate.policy, it)),
    );

  /** Whether a subagent's role, and those above it, name the tool. */
  #roleHas(tool: string): boolean {
    return this.plan.mcp.roles.every((names) => names.some((it) => it === tool || coversMcpTool(it, tool)));
  }

  #entries(): Entry[] {
    return this.host.mcp.entries.filter(({ definition }) => this.plan.mcp.offered.includes(definition));
  }

  #startAll(entries: Entry[]): Promise<unknown> {
    const starts = entries.map((entry) => entry.server?.start().then(() => this.#report(entry)));
    return Promise.all(starts).catch(this.host.reportBug);
  }

  #report(entry: Entry): void {
    const { state, problem } = statusOf(entry);
    const { mcp, warden } = this.host;
    const key = `${entry.definition.id} ${state}`;
    if (!problem || mcp.reported.has(key) || this.turn.signal.aborted) return;
    mcp.reported.add(key);
    const message = warden.masker.mask(`The MCP server ${entry.definition.id} does not run. ${problem}`);
    this.turn.record({ type: 'warning', message });
  }

  async #waitFor(work: Promise<unknown>, ms?: number): Promise<void> {
    await waitFor(work, ms, this.turn.signal);
    this.turn.signal.throwIfAborted();
  }

  async #ready(name: string, callId: string): Promise<Server> {
    const id = mcpSlug(name);
    const find = () => this.#entries().find(({ definition }) => definition.id === id);
    const { definition, state } = find() ?? {};
    if (definition?.consent && state === 'unapproved' && !this.#declined.has(id)) {
      const reason = `${definition.source} defines this server. It starts only if you approve exactly this, and gets the variables that it names.`;
      if (await this.turn.gate.consent(callId, definition.consent, reason)) this.host.mcp.update();
      else this.#declined.add(id);
    }
    const entry = find();
    if (!entry) {
      const names = this.#entries().map(({ definition }) => definition.id);
      throw new OrcaError(
        `There is no MCP server ${JSON.stringify(name)}, or a rule denies it. The servers are: ${names.join(', ')}.`,
      );
    }
    this.host.warden.callId = callId;
    await this.#waitFor(this.#startAll([entry]));
    if (entry.server?.state === 'ready') return entry.server;
    const message = `The MCP server ${id} does not run. ${statusOf(entry).problem}`;
    throw entry.server ? new ServerFailure(id, message) : new OrcaError(message);
  }

  async #toolFor({ id: callId, name }: ToolCall): Promise<Tool> {
    const [, serverName = '', ...rest] = name.split('__');
    const wanted = fullName(mcpSlug(serverName), rest.join('__'));
    // The gate then gives its rule as the answer, and no server starts for it.
    if (isToolDenied(this.turn.gate.policy, wanted))
      return failing(wanted, new OrcaError('A rule denies it.'));
    const server = await this.#ready(serverName, callId);
    const { tools, definition } = server;
    const tool =
      tools.find(({ ownName }) => ownName === rest.join('__')) ?? tools.find((it) => it.name === wanted);
    if (!tool || !this.#roleHas(tool.name)) {
      const names = this.#toolsOf(server).map((it) => it.name);
      const advice = (names.length > 0 && didYouMean(wanted, names)) || ' mcp_tools lists its tools.';
      throw new OrcaError(`The MCP server ${definition.id} has no such tool.${advice}`);
    }
    return serverTool(server, tool, isSandboxed(definition) && !isGated(definition), this.host.giveWay);
  }

  async #save(unmasked: string): Promise<string> {
    const { sandbox, mcp, warden, giveWay } = this.host;
    await giveWay(unmasked.length);
    const text = warden.masker.mask(unmasked);
    if (!sandbox.spec.backend) {
      const path = `${sandbox.spec.env.TMPDIR || '/tmp'}/mcp-result-${randomBytes(8).toString('hex')}`;
      await writeFile(path, text, { flag: 'wx', mode: 0o600 });
      mcp.whenClosed(() => rm(path, { force: true }));
      return path;
    }
    const program = (await sandbox.forCommand()).openProgram({ argv: ['/bin/sh', '-c', SAVE], cwd: '/' });
    const pace = createPace();
    for (let at = 0; at < text.length; await pace()) {
      const piece = head(text.slice(at), SAVED_AT_ONCE);
      program.write(piece);
      at += piece.length;
    }
    program.write(null);
    const [path, { exitCode, stderr }] = await Promise.all([readText(program.output), program.exited]);
    if (exitCode !== 0) throw new OrcaError(stderr);
    return path;
  }
}

async function unwrapped(call: ToolCall): Promise<ToolCall> {
  const parsed = call.name === mcpCall.name ? await parseCall(call, [mcpCall]) : undefined;
  if (!parsed || 'error' in parsed) return { ...call };
  const { tool: name, arguments: args = {} } = parsed.args as z.infer<typeof callSchema>;
  if (!name.startsWith('mcp__') && !resourceTools.some((tool) => tool.name === name)) return { ...call };
  return { ...call, name, arguments: typeof args === 'string' ? args : JSON.stringify(args) };
}

/** Stands for a tool that cannot be had, so that its call is answered and recorded like any other. */
const failing = (name: string, error: unknown): Tool => ({
  name,
  description: '',
  schema: z.unknown(),
  action: 'read',
  target: (args) => JSON.stringify(args),
  effects: async () => [{ kind: 'call', tool: name }],
  run: () => Promise.reject(error),
});
