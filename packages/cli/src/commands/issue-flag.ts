// `--issue`, for every command that takes a prompt.
import { Option } from 'commander';
import { callOnce } from '../connection/connect.ts';
import { notice } from '../print/terminal.ts';
import { callerOf, notBlank } from './arguments.ts';
import type { SessionFlags } from './session-flags.ts';

export const issueOption = (): Option =>
  new Option(
    '--issue <ref>',
    'add a GitHub or Linear issue to the prompt: 12, OWNER/REPO#12, ENG-12 or a URL',
  ).argParser(notBlank);

/** The prompt, followed by the issue if the flag names one. */
export async function withIssue(
  prompt: string,
  flags: Pick<SessionFlags, 'issue' | 'cwd' | 'trust'>,
): Promise<string> {
  if (!flags.issue) return prompt;
  const result = await callOnce('issue', 'issue/read', {
    caller: callerOf(flags),
    overrides: { trust: flags.trust },
    ref: flags.issue,
    prompt,
  });
  for (const warning of result.warnings) notice(warning);
  return result.prompt;
}
