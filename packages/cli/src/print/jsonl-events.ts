// Upstream's JSONL events, as translations of ours. There, a "turn" is what we call a step.

import type { EventOf, Limits, Outcome, SessionEvent, SessionView, Task } from '@orca/protocol';
import { succeeded } from '@orca/protocol/view';
import type { Ending } from './printer.ts';
import { workflowJsonl } from './workflows.ts';

export type JsonlEvent = [type: string, payload: object];

const KINDS = {
  completed: 'success',
  running: 'success',
  failed: 'runtime_error',
  denied: 'permission_denied',
  cancelled: 'cancelled',
};

const micros = (usd: number): number => Math.round(usd * 1e6);

export function sessionStarted(view: SessionView, turn?: EventOf<'turn.started'>): JsonlEvent {
  const { mode, provider, model } = view.setup;
  const payload = {
    cwd: view.cwd,
    approval_mode: mode,
    provider,
    model,
    verifier: turn?.verifier ?? null,
    sandbox: turn?.sandbox,
    session_id: view.id,
  };
  return ['session.started', payload];
}

export function translate(event: SessionEvent, view: SessionView, turnId: string): JsonlEvent[] {
  switch (event.type) {
    case 'turn.started':
      return event.actor === 'orca' ? [] : [sessionStarted(view, event)];
    case 'step.started':
      return [['turn.started', { turn: event.step, turn_id: turnId }]];
    case 'message.assistant':
      return [
        [
          'model.response.completed',
          {
            assistant_content: event.text,
            assistant_reasoning: event.reasoning,
            turn_id: turnId,
            message_id: String(event.seq),
          },
        ],
        usageUpdated(view),
        ['context.updated', { used_tokens: view.contextTokens, limit_tokens: event.contextWindow ?? null }],
      ];
    case 'step.abandoned':
      return [...(event.usage ? [usageUpdated(view)] : []), ...providerRetry(event)];
    case 'tool.requested': {
      const { call, action, target } = event;
      return [
        [
          'tool.call.requested',
          { id: call.id, name: call.name, action, target, raw_arguments: call.arguments },
        ],
      ];
    }
    case 'tool.completed':
      return [toolCompleted(event)];
    case 'approval.requested': {
      const { id, action, tool, target, reason, preview, rules, child } = event.approval;
      return [
        [
          'approval.requested',
          {
            id,
            action,
            tool,
            target,
            description: reason,
            preview: preview ?? null,
            rules,
            subagent: child?.sessionId,
          },
        ],
      ];
    }
    case 'approval.resolved': {
      const reason =
        event.message ?? (event.decision === 'void' ? 'the turn was stopped' : `answered by ${event.actor}`);
      return [
        [
          'approval.resolved',
          { id: event.id, decision: event.decision === 'allow' ? 'allow' : 'deny', reason },
        ],
      ];
    }
    case 'context.compacted': {
      const payload = {
        strategy: event.summary ? 'summary' : 'drop_output',
        tokens_before: event.tokensBefore,
      };
      return [['context.compacted', payload], ...(event.usage ? [usageUpdated(view)] : [])];
    }
    case 'plan.updated':
      return [['plan.updated', { plan: event.plan, explanation: event.explanation ?? null }]];
    case 'goal.updated':
      return [['goal.updated', { goal: event.goal ?? null }]];
    case 'goal.checked':
      return [['goal.checked', { met: event.isMet, verdict: event.text }], usageUpdated(view)];
    case 'task.updated': {
      const { exitCode, sessionId, output: _output, ...task } = event.task;
      const status = { ...task, status: task.state, exit_code: exitCode, session_id: sessionId };
      return [
        ...(task.kind === 'agent' ? [subagentEvent(event.task)] : []),
        ['task.status.updated', { task: status }],
      ];
    }
    case 'child.reported':
      return event.usage ? [usageUpdated(view)] : [];
    case 'verification.started':
      return [['verification.started', { command: event.command }]];
    case 'verification.completed': {
      const { command, exitCode, output } = event;
      return [
        [
          'verification.completed',
          { command, success: exitCode === 0, exit_code: exitCode, stdout: output, stderr: '' },
        ],
      ];
    }
    default:
      return workflowJsonl(event);
  }
}

function subagentEvent({ id, description, state, sessionId, output, error }: Task): JsonlEvent {
  const payload = { id, description, session_id: sessionId };
  if (state === 'running') return ['subagent.started', payload];
  const status = { completed: 'success', failed: 'failed', stopped: 'cancelled' }[state];
  return ['subagent.completed', { ...payload, status, output: output ?? null, error: error ?? null }];
}

function usageUpdated({ usage }: SessionView): JsonlEvent {
  return [
    'usage.updated',
    {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      cache_tokens: usage.cacheReadTokens,
      total_tokens: usage.inputTokens + usage.outputTokens,
      estimated_cost_usd: usage.costUsd,
    },
  ];
}

function providerRetry({ retry, kind, reason }: EventOf<'step.abandoned'>): JsonlEvent[] {
  if (!retry) return [];
  const { attempt, maxAttempts, delayMs } = retry;
  return [['provider.retry', { attempt, max_attempts: maxAttempts, delay_ms: delayMs, kind, reason }]];
}

function toolCompleted({
  callId,
  name,
  status,
  output,
  exitCode,
  truncated,
  diff,
}: EventOf<'tool.completed'>): JsonlEvent {
  return [
    'tool.call.completed',
    {
      id: callId,
      name,
      status,
      output: succeeded(status) ? output : null,
      error: succeeded(status) ? null : output,
      exit_code: exitCode ?? null,
      truncated: truncated ?? false,
      kind: KINDS[status],
      diff,
    },
  ];
}

const STOP_REASONS: Record<
  keyof Limits | 'goalTokens' | 'goalTurns' | 'workflowTokens' | 'processes',
  (value: number) => object
> = {
  workflowTokens: (value) => ({ workflow_token_budget: { token_budget: value } }),
  processes: (value) => ({ process_budget: { max_processes: value } }),
  goalTokens: (value) => ({ goal_token_budget: { token_budget: value } }),
  goalTurns: (value) => ({ goal_turn_budget: { max_turns: value } }),
  steps: (value) => ({ turn_budget: { max_turns: value } }),
  toolCalls: (value) => ({ tool_call_budget: { max_tool_calls: value } }),
  costUsd: (value) => ({ cost_budget: { max_cost_usd_micros: micros(value) } }),
  wallTimeMs: (value) => ({ wall_time_budget: { max_wall_time_ms: value } }),
};

export function terminal({ outcome, spend }: Ending, checkpoint: { id: string; resumable: boolean }): object {
  const costUsd = spend ? spend.usage.costUsd : 0;
  const usage = {
    turns: spend?.steps ?? 0,
    tool_calls: spend?.toolCalls ?? 0,
    cost_usd_micros: costUsd === null ? null : micros(costUsd),
    wall_time_ms: spend?.wallTimeMs ?? 0,
  };
  switch (outcome.status) {
    case 'success':
      return { completed: { usage } };
    case 'budget_exhausted': {
      const reason = STOP_REASONS[outcome.limit](outcome.value);
      return { stopped: { reason, usage, checkpoint_id: checkpoint.id, resumable: checkpoint.resumable } };
    }
    case 'blocked':
      return {
        blocked: { blocker: outcome.blocker ?? { kind: 'external_state', summary: outcome.message } },
      };
    case 'cancelled':
      return { cancelled: { reason: outcome.by } };
    default:
      return { failed: { class: failureClass(outcome), message: outcome.message } };
  }
}

function failureClass(outcome: Outcome): string {
  if (outcome.status === 'failed') return outcome.cause;
  return outcome.status === 'verification_failed' ? 'verification' : 'tool';
}
