import type { EventOf, SessionEvent } from './events.ts';
import { ownWords } from './quoted-issue.ts';
import type { Goal, Outcome, SessionView, Usage } from './values.ts';
import { foldWorkflow } from './workflow-view.ts';

const TITLE_LENGTH = 80;

export const NO_USAGE: Usage = {
  inputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
  costUsd: 0,
};

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cacheReadTokens: a.cacheReadTokens + b.cacheReadTokens,
    cacheWriteTokens: a.cacheWriteTokens + b.cacheWriteTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    // Rounded far below a cent, so that binary fractions do not show in totals.
    costUsd: a.costUsd === null || b.costUsd === null ? null : Number((a.costUsd + b.costUsd).toFixed(12)),
  };
}

export function initialView(id: string, created: EventOf<'session.created'>): SessionView {
  return {
    id,
    workspace: created.workspace,
    cwd: created.cwd,
    forkedFrom: created.forkedFrom,
    kind: created.kind ?? 'agent',
    parent: created.parent,
    role: created.role,
    title: created.title ?? '',
    createdAt: created.at,
    updatedAt: created.at,
    lastSeq: created.seq,
    setup: created.setup,
    state: 'idle',
    turns: 0,
    usage: NO_USAGE,
    contextTokens: 0,
    approvals: [],
    queue: [],
    queuePaused: false,
    tasks: [],
  };
}

/** The view after one more event. */
export function foldView(view: SessionView, event: SessionEvent): SessionView {
  if (event.type === 'session.inherited') {
    const { id, createdAt } = view;
    return { ...initialView(id, { ...view, ...event, type: 'session.created' }), createdAt };
  }
  const usage = 'usage' in event && event.usage ? addUsage(view.usage, event.usage) : view.usage;
  const goal = event.type === 'goal.updated' ? event.goal : view.goal && foldGoal(view.goal, event);
  const workflow = view.kind === 'workflow' ? foldWorkflow(view.workflow, event) : undefined;
  return { ...view, ...changes(view, event), usage, goal, workflow, lastSeq: event.seq, updatedAt: event.at };
}

/** A turn's own limits on steps, calls and time do not end a goal, which has its budget. */
export const letsGoalGoOn = (outcome: Outcome): boolean =>
  outcome.status === 'success' ||
  (outcome.status === 'budget_exhausted' && ['steps', 'toolCalls', 'wallTimeMs'].includes(outcome.limit));

function foldGoal(goal: Goal, event: SessionEvent): Goal {
  const { spent } = goal;
  if (goal.status !== 'active') return goal;
  if (event.type === 'turn.started') return { ...goal, spent: { ...spent, turns: spent.turns + 1 } };
  if ('usage' in event && event.usage) {
    const { costUsd, inputTokens, cacheReadTokens, outputTokens } = event.usage;
    const tokens = spent.tokens + inputTokens - cacheReadTokens + outputTokens;
    return { ...goal, spent: { ...spent, tokens, costUsd: spent.costUsd + (costUsd ?? 0) } };
  }
  if (event.type !== 'turn.ended' || letsGoalGoOn(event.outcome)) return goal;
  const { status } = event.outcome;
  return {
    ...goal,
    status: status === 'budget_exhausted' ? 'exhausted' : status === 'blocked' ? status : 'paused',
  };
}

function changes(view: SessionView, event: SessionEvent): Partial<SessionView> {
  switch (event.type) {
    case 'session.configured':
      return { setup: event.setup, sandbox: event.sandbox };
    case 'session.renamed':
      return { name: event.name };
    case 'turn.started':
      return {
        state: 'running',
        activity: view.role && 'queued',
        turns: event.turn,
        sandbox: event.sandbox,
        turnStartedAt: event.at,
      };
    case 'turn.ended': {
      const { outcome } = event;
      const goesOn = view.goal?.status === 'active' ? letsGoalGoOn(outcome) : outcome.status === 'success';
      const queuePaused = view.queuePaused || (!goesOn && view.queue.length > 0);
      // A workflow outlives the turn that started it, and so may its question.
      const approvals = view.approvals.filter(({ child }) => child);
      return { state: 'idle', outcome, approvals, activity: undefined, queuePaused };
    }
    case 'terminal.updated':
      return { terminal: { state: event.state, exitCode: event.exitCode } };
    case 'step.started':
      return { activity: 'thinking' };
    case 'tool.requested':
      // Nothing would replace it: the agent that made such a call is busy with something else.
      if (event.actor === 'control') return {};
      return { activity: titleOf(`${event.call.name} ${event.target}`) };
    case 'verification.started':
      return { activity: titleOf(`verify ${event.command}`) };
    case 'queue.added':
      return { queue: [...view.queue, { id: event.seq, preview: titleOf(event.text), steer: event.steer }] };
    case 'queue.steered':
      return { queue: view.queue.map((it) => (it.id === event.id ? { ...it, steer: true } : it)) };
    case 'queue.removed': {
      const queue = view.queue.filter(({ id }) => id !== event.id);
      return { queue, queuePaused: view.queuePaused && queue.length > 0 };
    }
    case 'queue.paused':
      return { queuePaused: event.paused };
    case 'task.updated': {
      const others = view.tasks.filter(({ id }) => id !== event.task.id);
      return { tasks: event.task.state === 'running' ? [...others, event.task] : others };
    }
    case 'message.user':
      return view.title ? {} : { title: titleOf(ownWords(event.text)) || titleOf(event.text) };
    case 'session.rewound':
      return { plan: undefined, contextTokens: 0 };
    case 'plan.updated':
      return { plan: event.plan };
    case 'context.compacting':
      return { activity: 'compacting' };
    case 'context.compacted':
      // Unknown until the provider counts again.
      return { activity: 'thinking', contextTokens: 0 };
    case 'message.shell':
      return view.title ? {} : { title: titleOf(`!${event.command}`) };
    case 'message.assistant':
      return {
        contextTokens: event.usage.inputTokens + event.usage.outputTokens,
        contextWindow: event.contextWindow,
      };
    case 'step.abandoned':
      return event.retry ? { activity: 'retrying' } : {};
    case 'approval.requested': {
      const state = event.approval.child && view.state === 'idle' ? 'idle' : 'waiting';
      return { state, approvals: [...view.approvals, event.approval] };
    }
    case 'approval.resolved': {
      const approvals = view.approvals.filter(({ id }) => id !== event.id);
      return {
        state: view.state === 'waiting' && approvals.length === 0 ? 'running' : view.state,
        approvals,
      };
    }
    default:
      return {};
  }
}

export function titleOf(prompt: string): string {
  const opening = prompt.trimStart().slice(0, 4 * TITLE_LENGTH);
  return [...opening.replace(/\s+/g, ' ')].slice(0, TITLE_LENGTH).join('').trimEnd().toWellFormed();
}

/** Whether an event ends the text in flight. */
export const endsStep = ({ type }: SessionEvent): boolean =>
  type === 'message.assistant' || type === 'step.abandoned' || type === 'turn.ended';

/** Drops the events that a rewind took back. */
export function withoutRewound(events: SessionEvent[]): SessionEvent[] {
  const kept: SessionEvent[] = [];
  let upTo = Number.POSITIVE_INFINITY;
  for (const event of events.toReversed()) {
    if (event.seq > upTo) continue;
    if (event.type === 'session.rewound') upTo = event.toSeq;
    else kept.push(event);
  }
  return kept.reverse();
}

/** A command that goes on as a task has not failed. */
export const succeeded = (status: EventOf<'tool.completed'>['status']): boolean =>
  status === 'completed' || status === 'running';
