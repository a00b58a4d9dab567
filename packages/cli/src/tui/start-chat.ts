// From the flags of `orca chat` to an open session, and on until the user leaves.

import type { Caller, Overrides } from '@orca/protocol';
import { shortId } from '@orca/protocol/phrases';
import { callOnce } from '../connection/connect.ts';
import { SessionLink } from '../connection/session-link.ts';
import { attachIfHosted } from '../hosted/attach.ts';
import { oneLine } from '../print/terminal.ts';
import { Chat } from './chat.ts';
import { createSession, pickSession } from './commands/sessions.ts';
import { CLIENT_NAME, needsOnboarding, onboard } from './onboarding.ts';
import { dim, paragraph } from './style.ts';
import type { Ui } from './terminal/ui.ts';

export interface ChatStart {
  caller: Caller;
  overrides: Overrides;
  prompt?: string;
  /** Quotes an issue, so the user reads it before it is sent. */
  draft?: string;
  /** Without `session`, the user picks one. */
  from?: { session?: string; fork?: boolean; inWorkspace?: boolean };
}

export async function runChat(ui: Ui, start: ChatStart): Promise<void> {
  // The mode and the model are the session's, which any terminal can change. The rest go with each message.
  const { mode, model, ...overrides } = start.overrides;
  let chat!: Chat;
  const left = ui.show<void>((close) => {
    chat = new Chat(ui, { caller: start.caller, overrides }, close);
    return chat;
  });
  try {
    await Promise.race([openSession(chat, start, { mode, model }).then(() => left), left]);
    if (chat.isOpen) await takeLeave(chat);
  } finally {
    chat.leave();
    chat.close();
  }
}

async function openSession(
  chat: Chat,
  { from, prompt, draft, caller }: ChatStart,
  chosen: Pick<Overrides, 'mode' | 'model'>,
): Promise<void> {
  const { sender } = chat;
  const link = from ? await join(chat, from) : await createSession(chat, chosen);
  if (!link) return chat.leave();
  if (link.view.kind === 'hosted') {
    link.close();
    await chat.ui.handOver(() => attachIfHosted(link.view.id));
    return chat.leave();
  }
  const flagged = { ...link.ref, caller, overrides: { ...sender.overrides, ...chosen } };
  if (from && (chosen.mode || chosen.model)) await link.call('session/configure', flagged);
  const [preview, { prompts }] = await Promise.all([
    link.call('session/preview', flagged),
    link.call('history/list', { workspace: link.view.workspace }),
  ]);
  chat.preview = preview;
  chat.ui.notifies = preview.notifies;
  chat.composer.remember(prompts.reverse());
  // Someone who only joins to watch or to answer needs no key.
  if (!from && needsOnboarding(chat, preview)) {
    const model = await chat.ui.covering(() => onboard(chat, preview, { mayChooseProvider: !chosen.model }));
    if (model)
      await link.call('session/configure', {
        ...flagged,
        overrides: { ...flagged.overrides, model },
        saveModel: true,
      });
    chat.preview = await link.call('session/preview', { ...sender, ...link.ref });
  }
  await chat.transcript.settled();
  chat.open(link);
  for (const warning of preview.warnings) chat.say(warning, String);
  if (draft) chat.offerIssue(draft);
  if (prompt) chat.act(() => chat.send({ text: prompt, images: [] }));
}

async function join(
  chat: Chat,
  { session: named, fork, inWorkspace }: NonNullable<ChatStart['from']>,
): Promise<SessionLink | undefined> {
  const session = named ?? (await pickSession(chat));
  if (!session) return undefined;
  const cwd = inWorkspace ? chat.sender.caller.cwd : undefined;
  return fork
    ? SessionLink.attach(
        CLIENT_NAME,
        (await callOnce(CLIENT_NAME, 'session/fork', { session, cwd })).session.id,
      )
    : SessionLink.attach(CLIENT_NAME, session, cwd);
}

async function takeLeave(chat: Chat): Promise<void> {
  const { id, name, title, tasks } = chat.view;
  const goesOn = chat.isWorking
    ? 'The turn goes on. '
    : tasks.length > 0
      ? 'Its background commands go on. '
      : '';
  chat.close();
  await chat.transcript.settled();
  const selector = name && /^[\w.-]+$/.test(name) ? oneLine(name, 80) : shortId(id);
  if (title || name)
    chat.ui.print(['', ...paragraph(`${goesOn}To come back: orca attach ${selector}`, chat.ui.width, dim)]);
}
