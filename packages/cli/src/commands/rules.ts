import type { Rule } from '@orca/protocol';
import { MODES } from '@orca/protocol/constants';
import { shellWord } from '@orca/protocol/text';
import type { Command } from 'commander';
import { callDaemon } from '../connection/connect.ts';
import { EXIT } from '../exit-codes.ts';
import { ruleText, table } from '../print/format.ts';
import { report } from '../print/terminal.ts';
import { callerOf, each, notBlank, oneOf, ruleTarget } from './arguments.ts';

const NAME = 'rules';
const DECISIONS = ['allow', 'prompt', 'deny'] as const;
const CHECK_EXITS = { allow: EXIT.success, deny: EXIT.failed, ask: EXIT.approval_required };

const EXAMPLES = `
A RULE is TOOL or TOOL:PATTERN:
  orca rules add deny 'bash:git push *'
  orca rules add allow network:registry.example.com
  orca rules add allow read:.env              (also write:PATH, socket:PATH, env:NAME)
  orca rules check -- git reset --hard`;

const describe = (rule: Rule): string => `${rule.decision} ${ruleText(rule)}`;

export function addRulesCommand(program: Command): void {
  const rules = program
    .command(NAME)
    .description('list, add, remove and try out permission rules')
    .addHelpText('after', EXAMPLES);
  const command = (usage: string, description: string, options = {}) =>
    rules
      .command(usage, options)
      .description(description)
      .option('-C, --cwd <dir>', 'a folder of the project', notBlank)
      .option('--json', 'print JSON');

  command('list', 'list the rules that apply here', { isDefault: true }).action(async (flags) => {
    const { result } = await callDaemon(NAME, 'rule/list', { caller: callerOf(flags) });
    report(result.rules, flags, (all) =>
      all.length > 0
        ? table([
            ['DECISION', 'RULE', 'SOURCE'],
            ...all.map((rule) => [rule.decision, ruleText(rule), rule.source]),
          ])
        : `No rules apply in ${result.workspace}.`,
    );
  });

  command('add', 'save a rule for this project')
    .argument('<decision>', DECISIONS.join(', '), oneOf(DECISIONS))
    .argument('<rule>', 'TOOL or TOOL:PATTERN', ruleTarget)
    .option('--everywhere', 'save it for every project')
    .action(async (decision, target, flags) => {
      const scope = flags.everywhere ? 'everywhere' : 'project';
      const { result } = await callDaemon(NAME, 'rule/add', {
        caller: callerOf(flags),
        rule: { ...target, decision },
        scope,
      });
      report(
        result,
        flags,
        ({ rule, workspace }) => `Saved for ${workspace ?? 'every project'}: ${describe(rule)}`,
      );
    });

  command('rm', 'remove a rule from your config')
    .usage('[options] [decision] <rule>')
    .argument('<rule...>', 'as the list shows it; the decision may come first', each(ruleTarget))
    .action(async ([first, second, third], flags, self: Command) => {
      const decision = second && DECISIONS.find((it) => it === ruleText(first).toLowerCase());
      if (third || (second && !decision)) self.error('error: give one rule, in quotes if it has spaces.');
      const rule = { ...(second ?? first), decision };
      const { result } = await callDaemon(NAME, 'rule/remove', { caller: callerOf(flags), rule });
      report(result, flags, ({ removed }) => removed.map((it) => `Removed: ${describe(it)}`).join('\n'));
    });

  command('check', 'explain the decision on a command; exits with 0 for allow, 1 for deny and 3 for ask')
    .argument('<command...>', 'after --; one argument is a whole command line')
    .option('--mode <mode>', MODES.join(', '), oneOf(MODES))
    .action(async (words: string[], flags) => {
      const params = {
        caller: callerOf(flags),
        overrides: { mode: flags.mode },
        command: (words.length === 1 ? words : words.map(shellWord)).join(' '),
      };
      const { result } = await callDaemon(NAME, 'rule/check', params);
      report(result, flags, ({ decision, reason, suggestions }) =>
        [
          `${decision}: ${reason}`,
          ...suggestions.map((rule) => `It would run with the rule: ${describe(rule)}`),
        ].join('\n'),
      );
      process.exitCode = CHECK_EXITS[result.decision];
    });
}
