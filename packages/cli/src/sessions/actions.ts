// What the `orca sessions` commands do.
import type { SessionView } from '@orca/protocol';
import { messageOf, OrcaError } from '@orca/protocol/errors';
import { duration, shortId } from '@orca/protocol/phrases';
import { workingFolder } from '../commands/arguments.ts';
import type { Client } from '../connection/client.ts';
import { callDaemon, callOnce } from '../connection/connect.ts';
import { handleApprovals } from '../exec/approvals.ts';
import { followTurn } from '../exec/follow.ts';
import { EXIT } from '../exit-codes.ts';
import { cost, table } from '../print/format.ts';
import { complain, inert, inertJson, notice, oneLine, report, write, writeList } from '../print/terminal.ts';
import { TextPrinter } from '../print/text.ts';
import { readSession } from './read.ts';
import { selecting } from './selector.ts';
import { describeEvent, describeSession, stateOf } from './transcript.ts';

const NAME = 'sessions';
const LISTED_BY_DEFAULT = 20;
const PAGE = 100;

interface Flags {
  json?: boolean;
}

export async function list(
  flags: Flags & { here?: boolean; parent?: string; limit?: number },
): Promise<void> {
  const wanted = flags.limit ?? (flags.json ? Number.POSITIVE_INFINITY : LISTED_BY_DEFAULT);
  const query = {
    cwd: flags.here ? workingFolder({}) : undefined,
    parent: flags.parent,
    limit: Math.min(wanted + 1, PAGE),
  };
  const { client, result } = await callDaemon(NAME, 'session/list', query);
  const { sessions } = result;
  for (let { cursor } = result; cursor && sessions.length <= wanted; ) {
    const page = await client.call('session/list', { ...query, cursor });
    sessions.push(...page.sessions);
    cursor = page.cursor;
  }
  const row = (view: SessionView) => [
    shortId(view.id),
    `${duration(Date.now() - view.updatedAt)} ago`,
    stateOf(view),
    cost(view.usage),
    oneLine(view.workspace, 200),
    oneLine(view.name ?? view.title, 60),
  ];
  report(sessions.slice(0, wanted), flags, (shown) =>
    shown.length > 0
      ? table([['ID', 'UPDATED', 'STATE', 'COST', 'WORKSPACE', 'PROMPT'], ...shown.map(row)])
      : 'No sessions yet.',
  );
  if (sessions.length > wanted && !flags.limit) notice('There are older sessions. --limit shows more.');
}

export async function show(id: string, flags: Flags & { follow?: boolean }): Promise<void> {
  if (flags.follow && flags.json) throw new OrcaError('--follow prints text. Leave out --json.');
  const { client, view, events } = await readSession(NAME, id);
  if (flags.json) return writeDocument(view, { events });
  await write(`${inert(describeSession(view))}\n`);
  for await (const event of events) {
    const text = describeEvent(event);
    if (text) await write(`${inert(text)}\n`);
  }
  if (flags.follow) await follow(client, view);
}

async function follow(client: Client, view: SessionView): Promise<void> {
  let { outcome } = view;
  if (view.state !== 'idle' || view.goal?.status === 'active') {
    await client.call('session/attach', { session: view.id, afterSeq: view.lastSeq });
    const printer = new TextPrinter();
    const ending = await followTurn(client, view, printer, handleApprovals(client, false));
    printer.end(ending, view.id);
    outcome = ending.outcome;
  }
  process.exitCode = EXIT[outcome?.status ?? 'success'];
}

export async function exportSession(id: string, flags: Flags): Promise<void> {
  const { client, view, events } = await readSession(NAME, id);
  const hashes = new Set<string>();
  async function* notingImages() {
    for await (const event of events) {
      if (event.type === 'tool.completed') for (const { blob } of event.images ?? []) hashes.add(blob);
      yield event;
    }
  }
  async function* blobs() {
    for (const blob of hashes) {
      const found = await client.call('blob/read', { blob }).catch((error) => notice(error.message));
      if (found) yield { blob, ...found };
    }
  }
  if (flags.json) return writeDocument(view, { events: notingImages(), blobs: blobs() });
  await write(`${inertJson({ session: view })}\n`);
  for await (const event of notingImages()) await write(`${inertJson({ event })}\n`);
  for await (const blob of blobs()) await write(`${inertJson(blob)}\n`);
}

export async function fork(session: string, flags: Flags): Promise<void> {
  const { result } = await callDaemon(NAME, 'session/fork', selecting(session));
  report(result.session, flags, ({ id }) => id);
}

export async function stop(session: string, flags: Flags): Promise<void> {
  const { result } = await callDaemon(NAME, 'session/stop', selecting(session));
  report(result, flags, ({ id, stopped }) => (stopped ? `Stopped ${id}.` : `Nothing is running in ${id}.`));
}

export async function remove(sessions: string[], flags: Flags): Promise<void> {
  const removed: string[] = [];
  for (const session of sessions) {
    try {
      removed.push((await callOnce(NAME, 'session/remove', selecting(session))).id);
    } catch (error) {
      complain(messageOf(error));
      process.exitCode = EXIT.failed;
    }
  }
  if (removed.length > 0) report({ removed }, flags, () => removed.map((id) => `Removed ${id}.`).join('\n'));
}

/** Written piece by piece, since a session can be larger than a string. */
async function writeDocument(
  session: SessionView,
  lists: Record<string, AsyncIterable<unknown>>,
): Promise<void> {
  await write(`{"session":${inertJson(session)}`);
  for (const [name, items] of Object.entries(lists)) {
    await write(`,\n"${name}":`);
    await writeList(items);
  }
  await write('}\n');
}
