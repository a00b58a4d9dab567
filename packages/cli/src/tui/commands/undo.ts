// Commands that show what the session changed, and take it back.
import type { Params } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { ago } from '../../sessions/overview.ts';
import { describeRewind, diffRemarks, partsName, pointName, takenBackName } from '../../undo/describe.ts';
import type { Chat } from '../chat.ts';
import { select } from '../dialogs/select.ts';
import { view } from '../dialogs/viewer.ts';
import { plainLines, red } from '../style.ts';
import { colouredDiff } from '../transcript/blocks.ts';
import { uncommittedChanges } from './git-diff.ts';

type Choice = Pick<Params<'session/rewind'>, 'files' | 'conversation' | 'force'>;

export async function showDiff(chat: Chat, argument: string): Promise<void> {
  if (!/^([1-9]\d*|last|git)?$/.test(argument))
    throw new OrcaError('Give the number of a turn, "last" or "git".');
  const turn = argument === 'last' ? chat.view.turns : Number(argument);
  const rows =
    argument === 'git'
      ? await uncommittedChanges(chat.view.workspace)
      : await changes(chat, turn || undefined);
  if (!rows) throw new OrcaError('The workspace is not a git repository.');
  if (rows.length === 0) chat.say('Nothing has changed.');
  else await view(chat.ui, { title: 'Changes', lines: () => rows.map((text) => ({ text })) });
}

async function changes({ link, sender }: Chat, turn: number | undefined): Promise<string[]> {
  const result = await link.call('session/diff', { ...link.ref, ...sender, turn });
  return [
    ...diffRemarks(result).flatMap(plainLines),
    ...result.files.flatMap(({ diff }) => colouredDiff(diff)),
  ];
}

export const undo = (chat: Chat) => goBack(chat, 'last');

export const redo = (chat: Chat) => goBack(chat, 'redo');

export async function rewind(chat: Chat, named: string): Promise<void> {
  if (!/^(r?[1-9]\d*)?$/.test(named)) throw new OrcaError('Give a turn such as 3, or a rewind such as r1.');
  const to = named || (await pickPoint(chat));
  if (to) await goBack(chat, to);
}

async function pickPoint({ link, ui }: Chat): Promise<string | undefined> {
  const { points } = await link.call('session/points', link.ref);
  if (points.length === 0) throw new OrcaError('There is no turn to take back yet.');
  const choices = points.reverse().map(({ point, at, title, takenBack }) => ({
    value: point,
    label: `${point}  ${title}`,
    detail: [ago(at), takenBackName(takenBack)].filter(Boolean).join(' · '),
  }));
  return select(ui, { title: 'Go back to before', choices, isSearchable: true });
}

/** Whatever is done has been previewed in just that form. The safe answer comes first. */
async function goBack(chat: Chat, to: string, chosen: Choice = {}): Promise<void> {
  const { link, sender, ui } = chat;
  const request = { ...link.ref, ...sender, ...chosen, to };
  const preview = await link.call('session/rewind', request);
  const { point, files, conversation, conflicts, token } = preview;
  chat.say(describeRewind(preview), (text) => text);
  const others: [isOffered: boolean, label: string, value: Choice][] = [
    [files && conversation, 'Only the files…', { ...chosen, files }],
    [files && conversation, 'Only the conversation…', { conversation }],
    [conflicts.length > 0 && !chosen.force, 'Overwrite the conflicts too…', { ...chosen, force: true }],
  ];
  const answer = await select<Choice | boolean>(ui, {
    title: `Go back to before ${pointName(point)}?`,
    choices: [
      { label: 'No', value: false },
      { label: `Yes, the ${partsName(preview)}`, value: true },
      ...others.flatMap(([isOffered, label, value]) => (isOffered ? { label, value } : [])),
    ],
  });
  if (!answer) return chat.say('Nothing was changed.');
  if (answer !== true) return goBack(chat, point, answer);
  const result = await link.call('session/rewind', { ...request, confirm: token });
  if (result.failed > 0) chat.say(describeRewind(result), red);
}
