// `/mcp`, and the commands that servers' prompts become.

import type { McpStatus, Params } from '@orca/protocol';
import { waitFor } from '@orca/protocol/wait';
import { consentText, describeServer, stateOf } from '../../print/mcp.ts';
import { oneLine } from '../../print/terminal.ts';
import type { Chat } from '../chat.ts';
import { select } from '../dialogs/select.ts';

/** Completion waits this long for servers that are starting. */
const COMPLETION_MS = 2000;

const list = ({ link, sender: { caller } }: Chat, more: Pick<Params<'mcp/list'>, 'name' | 'action'>) =>
  link.call('mcp/list', { caller, session: link.view.id, ...more });

export async function manageMcp(chat: Chat, argument: string): Promise<void> {
  const { ui, link, sender } = chat;
  const { servers, warnings } = await list(chat, { name: argument || undefined, action: 'start' });
  for (const warning of warnings) chat.complain(warning);
  if (servers.length === 0) return chat.say('There is no MCP server. `orca mcp add` adds one.');
  const choices = servers.map((it) => ({ label: it.name, detail: stateOf(it), value: it.name }));
  const name = argument || (await select(ui, { title: 'MCP servers', choices }));
  const [server] = name ? (await list(chat, { name })).servers : [];
  if (!server) return;
  const { consent, state } = server;
  if (state === 'starting') return showWhenStarted(chat, server, 'wait');
  chat.say(consent ? consentText(server) : describeServer(server));
  if (state === 'disabled') return;
  const actions = [
    { label: 'Leave it', value: false },
    { label: consent ? 'Approve it, until it changes' : 'Restart it', value: true },
  ];
  if (!(await select(ui, { title: oneLine(server.name, 80), choices: actions }))) return;
  const caller = { ...sender.caller, cwd: link.view.workspace };
  if (consent) await link.call('mcp/approve', { caller, name: server.name, consent });
  showWhenStarted(chat, server, 'restart');
}

/** A start can take a minute, which must hold up no message. */
function showWhenStarted(chat: Chat, { name }: McpStatus, action: 'wait' | 'restart'): void {
  chat.say(`Starting ${name}…`);
  const show = async () =>
    chat.say((await list(chat, { name, action })).servers.map(describeServer).join(''));
  chat.act(show, { waitsForOthers: false });
}

export async function promptNames(chat: Chat): Promise<{ name: string; summary: string }[]> {
  if (!chat.isOpen) return [];
  const ask = () =>
    list(chat, { action: 'start' }).then(
      ({ servers }) => servers,
      () => [],
    );
  let servers = await ask();
  if (servers.some(({ state }) => state === 'starting')) {
    servers = await waitFor(list(chat, { action: 'wait' }), COMPLETION_MS).then(ask, ask);
  }
  return servers.flatMap(({ prompts }) =>
    prompts.map(({ command, usage, description }) => ({
      name: command,
      summary: oneLine(`${usage} ${description}`, 200),
    })),
  );
}

export async function sendPrompt(chat: Chat, command: string, argument: string): Promise<void> {
  const { link, sender } = chat;
  await chat.send(
    await link.call('mcp/prompt', { caller: sender.caller, session: link.view.id, command, argument }),
  );
}
