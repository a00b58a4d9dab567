// The fold from a session's events to what an editor shows. A replay and a live turn both go through it.

import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { stripVTControlCharacters as withoutColour } from 'node:util';
import type { SessionUpdate, ToolCall, ToolKind } from '@agentclientprotocol/sdk';
import type { Action, Delta, EventOf, PlanStep, SessionEvent, SessionView } from '@orca/protocol';
import { expandHome, tail } from '@orca/protocol/text';
import { succeeded } from '@orca/protocol/view';
import { describeCheck, describeCompaction, readableOutput } from '../../print/format.ts';
import { oneLine } from '../../print/terminal.ts';
import { changesOf, fenced, textContent } from './content.ts';

const LIVE_OUTPUT_LENGTH = 8192;

const KIND_BY_ACTION: Record<Action, ToolKind> = {
  read: 'read',
  write: 'edit',
  shell: 'execute',
  network: 'fetch',
  agent: 'other',
};
const KIND_BY_TOOL = new Map<string, ToolKind>([
  ['glob', 'search'],
  ['grep', 'search'],
  ['update_plan', 'think'],
  ['propose_plan', 'switch_mode'],
  ['ask_user_question', 'other'],
]);
const FILE_TOOLS = ['read_file', 'edit', 'write_file'];

/** To an editor, "read" and "edit" are about files, which those of an MCP server need not be. */
export const kindOf = (tool: string, action: Action): ToolKind =>
  KIND_BY_TOOL.get(tool) ?? (tool.startsWith('mcp__') ? 'other' : KIND_BY_ACTION[action]);

export const titleOf = (tool: string, target: string): string =>
  oneLine(tool === 'bash' && target ? target : `${tool} ${target}`, 200);

const planUpdate = (plan: PlanStep[] = []): SessionUpdate => ({
  sessionUpdate: 'plan',
  entries: plan.map(({ step, status }) => ({ content: step, status, priority: 'medium' })),
});

export function usageUpdates({ contextTokens, contextWindow, usage }: SessionView): SessionUpdate[] {
  if (!contextWindow) return [];
  const cost = usage.costUsd === null ? null : { amount: usage.costUsd, currency: 'USD' };
  return [{ sessionUpdate: 'usage_update', used: contextTokens, size: contextWindow, cost }];
}

/** What Orca itself has to tell the user of an event. */
export function remarkOn(event: SessionEvent): string | undefined {
  switch (event.type) {
    case 'warning':
      return event.message;
    case 'step.abandoned':
      return event.retry && `Trying again: ${event.reason}`;
    case 'context.compacted':
      return describeCompaction(event);
    case 'goal.checked':
      return describeCheck(event);
    case 'rewind.ended':
      return event.summary;
    default:
      return undefined;
  }
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

export class Updates {
  /** Those that have been announced, and have no result yet. */
  readonly calls = new Map<string, Pick<ToolCall, 'title' | 'kind' | 'status'> & { output: string }>();
  #replyId = '';
  #isReplying = false;

  constructor(private readonly cwd: string) {}

  /** A message from Orca, set apart from the model's in editors that join them. */
  aside(text: string, messageId?: string): SessionUpdate {
    return {
      sessionUpdate: 'agent_message_chunk',
      messageId,
      content: { type: 'text', text: `\n\n${text}\n\n` },
    };
  }

  ofDelta(delta: Delta): SessionUpdate[] {
    if (!delta.text) return [];
    if (delta.type === 'output') {
      const call = this.calls.get(delta.callId);
      if (!call) return [];
      call.output = tail(call.output + delta.text, LIVE_OUTPUT_LENGTH);
      const content = [textContent(fenced(withoutColour(call.output)))];
      return [{ sessionUpdate: 'tool_call_update', toolCallId: delta.callId, content }];
    }
    this.#isReplying ||= delta.type === 'text';
    return [
      {
        sessionUpdate: delta.type === 'text' ? 'agent_message_chunk' : 'agent_thought_chunk',
        messageId: `${this.#replyId}-${delta.type}`,
        content: { type: 'text', text: delta.text },
      },
    ];
  }

  /** The text of a reply comes as deltas. */
  ofEvent(event: SessionEvent): SessionUpdate[] {
    const messageId = String(event.seq);
    const wasReplying = this.#isReplying;
    switch (event.type) {
      case 'step.started':
      case 'step.abandoned':
        [this.#replyId, this.#isReplying] = [messageId, false];
        return wasReplying && event.type === 'step.abandoned' && event.retry
          ? [this.aside('(That reply was cut off, and is discarded.)', messageId)]
          : [];
      case 'message.user':
        return [
          { sessionUpdate: 'user_message_chunk', messageId, content: { type: 'text', text: event.text } },
        ];
      case 'message.shell': {
        const text = fenced(`! ${event.command}\n${event.output}`);
        return [{ sessionUpdate: 'user_message_chunk', messageId, content: { type: 'text', text } }];
      }
      case 'plan.proposed':
        return [this.aside(event.text, messageId)];
      case 'plan.updated':
        return [planUpdate(event.plan)];
      case 'session.rewound':
        return [planUpdate()];
      case 'tool.requested':
        return [{ sessionUpdate: 'tool_call', ...this.#announce(event) }];
      case 'tool.started': {
        const call = this.calls.get(event.callId);
        if (!call) return [];
        call.status = 'in_progress';
        return [{ sessionUpdate: 'tool_call_update', toolCallId: event.callId, status: call.status }];
      }
      case 'tool.completed':
        return [this.#complete(event)];
      default:
        return [];
    }
  }

  #announce({ call, action, target }: EventOf<'tool.requested'>): ToolCall {
    const { id: toolCallId, name } = call;
    const shown = { title: titleOf(name, target), kind: kindOf(name, action), status: 'pending' } as const;
    this.calls.set(toolCallId, { ...shown, output: '' });
    const rawInput = parsed(call.arguments);
    const { offset } = Object(rawInput);
    const path = resolve(this.cwd, expandHome(target, homedir()));
    const line = Number.isInteger(offset) && offset > 0 ? offset : undefined;
    const locations = target && FILE_TOOLS.includes(name) ? [{ path, line }] : undefined;
    return { toolCallId, name, ...shown, locations, rawInput };
  }

  #complete(event: EventOf<'tool.completed'>): SessionUpdate {
    const { callId: toolCallId, name, diff } = event;
    const output = withoutColour(readableOutput(event) ?? event.output);
    const result = {
      toolCallId,
      status: succeeded(event.status) ? 'completed' : 'failed',
      ...(diff
        ? changesOf(diff, (shown) => resolve(this.cwd, shown))
        : { content: output ? [textContent(fenced(output))] : [] }),
      rawOutput: { status: event.status, exitCode: event.exitCode },
    } as const;
    return this.calls.delete(toolCallId)
      ? { sessionUpdate: 'tool_call_update', ...result }
      : { sessionUpdate: 'tool_call', title: name, name, ...result };
  }
}
