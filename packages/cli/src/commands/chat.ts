import { resolve } from 'node:path';
import { runBundle } from '@orca/protocol/code-cache';
import { type Command, Option } from 'commander';
import { closest, distance } from 'fastest-levenshtein';
import { runExec } from '../exec/run.ts';
import type * as Tui from '../tui/main.ts';
import { callerOf, notBlank } from './arguments.ts';
import { issueOption, withIssue } from './issue-flag.ts';
import { addSessionOptions, overridesOf, type SessionFlags, worktreeOption } from './session-flags.ts';

/** Commands of other agents or of the chat, and what does their job here. */
const GUESSED_COMMANDS = new Map([
  ['resume', '`orca --resume`'],
  ['continue', '`orca --continue`'],
  ['fork', '`orca --fork`'],
  ['undo', '`orca rewind latest`'],
  ['redo', '`orca rewind latest --redo`'],
  ['status', '`orca ps`'],
  ['version', '`orca --version`'],
]);

interface ChatFlags extends SessionFlags {
  resume?: string | true;
  fork?: string | true;
  continue?: boolean;
}

export function loadTui(command: Command, otherwise: string): typeof Tui {
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') {
    command.error(`error: this needs a terminal. ${otherwise}`);
  }
  return runBundle(resolve(__dirname, 'tui.bundle.js')) as typeof Tui;
}

type Origin = Parameters<typeof Tui.chat>[0]['from'];

async function open(command: Command, from: Origin, prompt?: string): Promise<void> {
  const joined = from?.fork || from?.session === 'latest' ? undefined : from?.session;
  if (joined && (await (await import('../hosted/attach.ts')).attachIfHosted(joined))) return;
  const tui = loadTui(
    command,
    'In a script, use `orca exec PROMPT`; `orca --help` lists the other commands.',
  );
  const flags = command.opts<SessionFlags>();
  const opening = flags.issue ? { draft: await withIssue(prompt ?? '', flags) } : { prompt };
  const place = flags.worktree
    ? await (await import('../hosted/tabs.ts')).enterWithTabs(flags.worktree, flags)
    : flags;
  return tui.chat({ caller: callerOf(place), overrides: overridesOf(flags), from, ...opening });
}

function originOf({ resume, fork, continue: isContinued }: ChatFlags): Origin {
  const named = resume ?? fork ?? (isContinued ? 'latest' : undefined);
  if (named === undefined) return undefined;
  return { session: named === true ? undefined : named, fork: fork !== undefined, inWorkspace: true };
}

export function addChatCommands(program: Command): void {
  const chat = program
    .command('chat', { isDefault: true })
    .summary('work in a session, in this terminal (the default)')
    .description(
      'Starts a session. It belongs to the daemon: other terminals can attach, and it outlives this one.',
    )
    .usage('[options] [PROMPT]...\n       orca chat attach [ID|NAME|latest]')
    .argument('[prompt...]', 'the first message');
  addSessionOptions(chat)
    .addOption(worktreeOption())
    .addOption(issueOption())
    .addOption(
      new Option('--resume [id]', 'go on with a session; without an id, choose one')
        .argParser(notBlank)
        .conflicts(['fork', 'continue']),
    )
    .addOption(
      new Option('--fork [id]', 'go on in a copy of a session').argParser(notBlank).conflicts('continue'),
    )
    .option('--continue', "go on with this workspace's latest session")
    .action((words: string[], flags: ChatFlags) => {
      const [first = '', second] = words;
      const isLiteral = process.argv.includes('--');
      if (first === 'attach' && words.length <= 2 && !isLiteral) return open(chat, { session: second });
      if (words.length > 0 && program.args[0] !== 'chat' && !isLiteral) refuseMistakenCommand(program, words);
      return open(chat, originOf(flags), words.join(' ').trim() || undefined);
    });

  const attach = program
    .command('attach')
    .description('join a session, whoever started it')
    .argument('[session]', 'an id, a name, "latest" or "new"; without one, choose', notBlank);
  addSessionOptions(attach)
    .option('--exec <prompt>', 'run one turn in it, print the answer and leave; approvals are refused')
    .action((session: string | undefined, flags: SessionFlags & { exec?: string }) => {
      const resume = session === 'new' ? undefined : session;
      if (flags.exec === undefined) return open(attach, session === 'new' ? undefined : { session });
      if (!session) attach.error('error: --exec needs a session, or "new"');
      return runExec([], { ...flags, resume, outputFormat: 'text', history: true });
    });
}

/** It would otherwise go to the model as a prompt. */
function refuseMistakenCommand(program: Command, [word = '', ...rest]: string[]): void {
  const hasNoProse = /^(latest|[\da-f-]{4,})?$/.test(rest.join(' '));
  const meant = (hasNoProse && GUESSED_COMMANDS.get(word)) || misspeltCommand(program, word);
  if (!meant) return;
  program.error(
    `error: unknown command '${word}'. Did you mean ${meant}? To send it as a prompt: orca chat ${word} ...`,
  );
}

function misspeltCommand(program: Command, word: string): string | undefined {
  const nearest = closest(
    word,
    program.commands.map((command) => command.name()),
  );
  const isSwap = [...word].sort().join() === [...nearest].sort().join();
  const isNear = distance(word, nearest) <= (word.length > 6 ? 2 : 1) || isSwap;
  return word.length >= 4 && isNear ? nearest : undefined;
}
