// The lines that the server writes, in upstream's shapes.

import type { Approval, Delta, SessionEvent, SessionView } from '@orca/protocol';
import { succeeded } from '@orca/protocol/view';
import { problem } from '../../print/format.ts';
import { translate } from '../../print/jsonl-events.ts';
import type { Ending } from '../../print/printer.ts';
import { inertJson } from '../../print/terminal.ts';

export type Line = { event: string } & Record<string, unknown>;

export function write(id: unknown, line: Line): void {
  process.stdout.write(`${inertJson({ id, ...line })}\n`);
}

export const turnIdOf = ({ id, turns }: SessionView): string => `${id}:${turns}`;

/** The events of `exec` that go out with the same payload. */
const SHARED = new Map([
  ['usage.updated', 'usage_updated'],
  ['plan.updated', 'turn_plan_updated'],
  ['task.status.updated', 'task_status_updated'],
  ['subagent.started', 'subagent_started'],
  ['subagent.completed', 'subagent_completed'],
  ['provider.retry', 'provider_retry'],
]);

export const deltaLine = (delta: Delta): Line =>
  delta.type === 'output'
    ? { event: 'tool_output_delta', toolCallId: delta.callId, text: delta.text }
    : { event: delta.type === 'text' ? 'message_delta' : 'reasoning_delta', text: delta.text };

export function eventLines(event: SessionEvent, view: SessionView): Line[] {
  switch (event.type) {
    // Upstream's turn is a step. The first is announced early, so that its turn can be named at once.
    case 'turn.started':
      return [{ event: 'turn_started', turn: 1 }];
    case 'step.started':
      return event.step > 1 ? [{ event: 'turn_started', turn: event.step }] : [];
    case 'message.user':
      return [{ event: 'user_message', text: event.text }];
    case 'tool.requested':
      return [
        { event: 'tool_requested', toolCallId: event.call.id, tool: event.call.name, target: event.target },
      ];
    case 'tool.completed': {
      const { callId: toolCallId, name: tool, status, output, exitCode, diff } = event;
      const result = succeeded(status) ? { output } : { error: output };
      return [{ event: 'tool_completed', toolCallId, tool, status, ...result, exitCode, diff }];
    }
    case 'plan.proposed':
      return [{ event: 'plan_proposed', text: event.text }];
    case 'warning':
      return [{ event: 'warning', message: event.message }];
    default:
      return translate(event, view, '').flatMap(([type, payload]) => {
        const name = SHARED.get(type);
        return name ? { event: name, ...payload } : [];
      });
  }
}

export function endingLines({ outcome, answer }: Ending): Line[] {
  const message = problem(outcome);
  const completed = { event: 'turn_completed', status: outcome.status, message, answer };
  return outcome.status === 'failed' ? [{ event: 'error', message }, completed] : [completed];
}

export const questionId = (index: number): string => `question-${index + 1}`;

export function requestLine(approval: Approval): Line {
  const { id: requestId, tool, target, reason, preview, rules, questions, child } = approval;
  if (!questions) {
    const command = tool === 'bash' ? target : null;
    return {
      event: 'permission_request',
      requestId,
      tool,
      target,
      command,
      reason,
      preview,
      rules,
      subagent: child?.sessionId,
    };
  }
  return {
    event: 'user_input_request',
    requestId,
    question: questions[0]?.question,
    choices: questions[0]?.options.map(({ label }) => label),
    questions: questions.map((question, index) => ({ id: questionId(index), ...question })),
  };
}

export function summaryOf({
  id,
  name,
  title,
  cwd,
  setup,
  createdAt,
  updatedAt,
  forkedFrom,
  state,
}: SessionView) {
  return {
    threadId: id,
    title: name ?? title,
    cwd,
    provider: setup.provider,
    model: setup.model,
    approvalMode: setup.mode,
    createdAt: new Date(createdAt).toISOString(),
    updatedAt: new Date(updatedAt).toISOString(),
    parentId: forkedFrom ?? null,
    forked: forkedFrom !== undefined,
    state,
  };
}

export function messagesOf(history: SessionEvent[]): object[] {
  return history.flatMap((event): object => {
    if (event.type === 'message.user') return { role: 'user', content: event.text };
    if (event.type === 'message.assistant')
      return { role: 'assistant', content: event.text, toolCalls: event.calls };
    return event.type === 'tool.completed'
      ? { role: 'tool', toolCallId: event.callId, content: event.output }
      : [];
  });
}

export function turnsOf(threadId: string, history: SessionEvent[]) {
  const turns: { turnId: string; status: string; items: object[] }[] = [];
  for (const event of history) {
    if (event.type === 'turn.started')
      turns.push({ turnId: `${threadId}:${event.turn}`, status: 'running', items: [] });
    const turn = turns.at(-1);
    if (turn && event.type === 'turn.ended') turn.status = event.outcome.status;
    turn?.items.push(...messagesOf([event]));
  }
  return turns;
}
