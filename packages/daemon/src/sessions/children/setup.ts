// Sets a child's worktree up as `orca.yaml` says. Whatever goes wrong, the child is told and goes on.
import { messageOf } from '@orca/protocol/errors';
import type { Worktrees } from '../../workspace/worktrees/worktrees.ts';
import type { Session } from '../session.ts';
import type { Sessions } from '../sessions.ts';
import type { Turn } from '../turn.ts';
import { questionsOf } from '../worktrees/bystanders.ts';
import { type LifecycleRequest, setUp } from '../worktrees/lifecycle.ts';

const KEPT_OUTPUT = 2000;
const REASON = "It prepares a subagent's worktree. Unless you allow it, the subagent starts without.";

export async function setUpChild(
  where: { sessions: Sessions; worktrees: Worktrees; name: string },
  { warden }: Session,
  turn: Turn,
): Promise<void> {
  if (where.worktrees.get(where.name).isSetUp) return;
  const { caller, overrides, approvals } = turn.plan.request;
  let output = '';
  const request: LifecycleRequest = {
    ...where,
    caller,
    overrides,
    approvals,
    rules: turn.plan.policy.rules,
    actor: 'orca',
    signal: turn.signal,
    // A child cannot write to its parent's checkout, so a link to a folder there would be of no use.
    linksNothing: true,
    follow: (script) => ({
      onEvent(event) {
        const question = questionsOf(script, event);
        if (question) turn.record(question, event.actor);
      },
      onDelta({ text }) {
        output = (output + text).slice(-KEPT_OUTPUT);
      },
    }),
  };
  const tell = (message: string) => warden.tell(warden.masker.mask(message));
  try {
    let result = await setUp(request, false);
    while (result.consent && (await turn.gate.consent('setup', result.consent, REASON)))
      result = await setUp(request, false);
    turn.signal.throwIfAborted();
    for (const problem of result.problems) tell(problem);
    if (result.consent)
      tell(
        "The setup in orca.yaml is not approved, so the subagent's worktree has had none. `orca worktree create NAME` asks for approval.",
      );
    else if (result.message) tell(`${result.message}\n${output}`.trim().toWellFormed());
  } catch (error) {
    turn.signal.throwIfAborted();
    tell(`The subagent's worktree could not be set up. ${messageOf(error)}`);
  }
}
