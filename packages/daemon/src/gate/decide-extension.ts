// The decision on a call whose work Orca cannot see into: that of a server, a script, a client or another agent.
import type { SourcedRule } from '../config/settings.ts';
import { exactCommandPattern, matches } from './command-pattern.ts';
import type { ExtensionEffect } from './effects.ts';
import { type Policy, rulesForTool, toolName } from './policy.ts';
import { ALLOW, ask, deny, isExact, isRestriction, quote, restricted, type Verdict } from './verdict.ts';

export function extensionVerdicts(effect: ExtensionEffect, policy: Policy): Verdict[] {
  const { tool, target, changes, isConfined } = effect;
  const what = target === undefined ? tool : `${tool} on ${quote(target)}`;
  const rules = [...rulesForTool(policy, tool), ...rulesOnTarget(effect, policy)];
  const restrictions = rules.filter(isRestriction).map((rule) => restricted(rule, `a call of ${what}`));
  if (changes && policy.mode === 'plan')
    return [...restrictions, deny(`Plan mode changes nothing, and ${tool} could.`)];
  const mayLeak = effect.sends && policy.hasOutsideText;
  // A rule with no pattern is a wildcard over targets. Without a target, it names just this call.
  const rule = rules.find((it) => !isRestriction(it) && (!mayLeak || target === undefined || isExact(it)));
  if (rule) return [...restrictions, { decision: 'allow', rule }];
  if ((!changes && !mayLeak) || policy.mode === 'full-auto' || (isConfined && policy.runsCommandsUnasked))
    return [...restrictions, ALLOW];
  const reason = isConfined
    ? `In ${policy.mode} mode, ${tool} needs approval.${policy.whyAsking}`
    : changes
      ? `${tool} can make changes, and acts outside the sandbox.`
      : `${tool} sends its arguments off this machine, and text from outside may have said what to send.`;
  return [...restrictions, ask(reason, { tool, pattern: target && exactCommandPattern(target) })];
}

const rulesOnTarget = ({ tool, target }: ExtensionEffect, policy: Policy): SourcedRule[] =>
  policy.nameRules
    .filter(
      ({ rule, pattern }) =>
        toolName(rule.tool) === toolName(tool) && target !== undefined && matches(pattern, target),
    )
    .map(({ rule }) => rule);
