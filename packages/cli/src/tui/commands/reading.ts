// Commands that only show something.

import type { ImageRef, SessionEvent } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { count, shortId } from '@orca/protocol/phrases';
import { cost, tokens } from '../../print/format.ts';
import type { Chat } from '../chat.ts';
import { previewImages } from '../dialogs/image-preview.ts';
import { type ViewerLine, view } from '../dialogs/viewer.ts';
import { copyToClipboard } from '../programs.ts';
import { contextUsed } from '../status.ts';
import { bold, dim, paragraph, tilde } from '../style.ts';
import { Rows } from '../transcript/rows.ts';
import { Spacer } from '../transcript/spacer.ts';

const VIEWED_EVENTS = 2000;
const NARROW = 60;

/** Two columns, or one where there is no room for two. */
export function definitions(pairs: [term: string, text: string][], width: number): string[] {
  const column = Math.max(...pairs.map(([term]) => term.length)) + 2;
  const isStacked = width < NARROW && column > width / 3;
  const indent = isStacked ? 2 : column;
  return pairs.flatMap(([term, text]) => {
    const [first = '', ...rest] = paragraph(text, width - indent);
    const later = [...(isStacked ? [first] : []), ...rest].map((row) => ' '.repeat(indent) + row);
    return [isStacked ? bold(term) : bold(term.padEnd(column)) + first, ...later];
  });
}

export function showStatus(chat: Chat): void {
  const { id, name, workspace, setup, turns, sandbox = chat.preview?.sandbox } = chat.view;
  const facts: [string, string][] = [
    [
      'Session',
      `${chat.ui.width < NARROW ? shortId(id) : id}${name ? ` (${name})` : ''}, ${count(turns, 'turn')}`,
    ],
    ['Workspace', `${tilde(workspace)}, ${chat.preview?.trust === 'trusted' ? 'trusted' : 'not trusted'}`],
    ['Model', `${setup.provider}/${setup.model} at ${setup.baseUrl}`],
    ['Mode', `${setup.mode}, sandbox ${sandbox}${setup.desktop ? `, desktop ${setup.desktop}` : ''}`],
    ['Context', `${contextUsed(chat.view)} used`],
  ];
  chat.transcript.add('prompt', definitions(facts, chat.ui.width));
}

export function showCost(chat: Chat): void {
  const { usage, contextTokens, contextWindow } = chat.view;
  const grouped = (text: string) => text.replace(/\B(?=(\d{3})+\b)/g, ',');
  const facts: [string, string][] = [
    ['Cost', cost(usage)],
    ['Tokens', grouped(tokens(usage).replace(' tokens', ''))],
    ['Context', grouped(`${contextTokens}${contextWindow ? ` of ${contextWindow}` : ''} tokens`)],
  ];
  chat.transcript.add('prompt', definitions(facts, chat.ui.width));
}

export function copyReply(chat: Chat, argument: string): void {
  if (!/^([1-9]\d*)?$/.test(argument)) throw new OrcaError('Give a number: 1 is the last reply.');
  const text = chat.transcript.lastReplies[Number(argument || 1) - 1];
  if (!text) throw new OrcaError('There is no such reply to copy.');
  copyToClipboard(text);
  chat.say(`Copied ${count(text.split('\n').length, 'line')}.`);
}

async function recentEvents({ link }: Chat): Promise<SessionEvent[]> {
  const { lastSeq } = link.view;
  const events: SessionEvent[] = [];
  for (let afterSeq = Math.max(0, lastSeq - VIEWED_EVENTS); afterSeq < lastSeq; ) {
    const page = (await link.call('session/read', { ...link.ref, afterSeq })).events;
    events.push(...page);
    afterSeq = page.at(-1)?.seq ?? lastSeq;
  }
  return events;
}

export async function showTranscript(chat: Chat, startsAt: 'end' | 'search'): Promise<void> {
  const events = await recentEvents(chat);
  const earlier =
    (events[0]?.seq ?? 1) > 1 ? [{ text: dim(`Earlier messages: orca sessions show ${chat.view.id}`) }] : [];
  const lines = (width: number): ViewerLine[] => {
    const [rows, spacer] = [new Rows(true), new Spacer()];
    const entries = events.flatMap((event) => rows.of(event, width));
    const shown = entries.flatMap(({ images, ...entry }) => {
      const open = images && (() => chat.act(() => preview(chat, images), { waitsForOthers: false }));
      return spacer
        .rows(entry)
        .map((text, index, all) => ({ text, open: index === all.length - 1 ? open : undefined }));
    });
    return [...earlier, ...shown];
  };
  await view(chat.ui, { title: 'Transcript', lines, startsAt });
}

export const showImages = (chat: Chat) =>
  chat.transcript.images.length > 0
    ? preview(chat, chat.transcript.images)
    : chat.say('There is no image here yet.');

async function preview({ link, ui }: Chat, images: ImageRef[]): Promise<void> {
  const pictures = images.map(async ({ blob, mediaType }) => ({
    mediaType,
    ...(await link.call('blob/read', { blob })),
  }));
  await previewImages(ui, await Promise.all(pictures));
}
