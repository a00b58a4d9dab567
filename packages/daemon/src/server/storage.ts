// What Orca's home holds, and what may be removed from it to meet a limit.
import { readdirSync, renameSync } from 'node:fs';
import { basename } from 'node:path';
import type { ParsedParams, Result } from '@orca/protocol';
import { messageOf } from '@orca/protocol/errors';
import { homePaths } from '@orca/protocol/home';
import { workspaceKey } from '../config/files.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { measurePath, removePath } from '../store/folders.ts';
import type { Pace } from '../store/pace.ts';
import { measureDatabase, type SessionSpace, withShortFlushes } from '../store/space.ts';
import type { Store } from '../store/store.ts';
import type { Checkpoints } from '../workspace/checkpoints/checkpoints.ts';
import { isFolder } from '../workspace/root.ts';

const DAY_MS = 86_400_000;

type Limits = ParsedParams<'storage/prune'>;
type Report = Result<'storage/prune'>;
type Removal = Report['removals'][number];

/** Something that can be removed by itself. */
interface Item extends Removal {
  isInUse(): boolean;
  remove(): Promise<void>;
}

interface Survey {
  kinds: Report['kinds'];
  items: Item[];
}

export interface StorageServices {
  home: string;
  store: Store;
  sessions: Sessions;
  checkpoints: Checkpoints;
}

const sizeOf = (parts: { bytes: number }[]): number => parts.reduce((sum, { bytes }) => sum + bytes, 0);

const isLoaded = (sessions: Sessions, id: string): boolean => sessions.loaded.some((it) => it.id === id);

const removalOf = ({ kind, id, label, bytes, usedAt }: Item): Removal => ({ kind, id, label, bytes, usedAt });

export const pruneStorage = (limits: Limits, services: StorageServices, pace: Pace): Promise<Report> =>
  services.store.inSlices((database) => withShortFlushes(database, () => prune(limits, services, pace)));

async function prune(limits: Limits, services: StorageServices, pace: Pace): Promise<Report> {
  const cutoff = Date.now() - (limits.olderThanDays ?? Number.POSITIVE_INFINITY) * DAY_MS;
  const removals: Removal[] = [];
  const problems: string[] = [];
  const tried = new Set<string>();
  // Sizes are estimates, so a round of removals may fall short.
  for (;;) {
    if (limits.apply) await freeUnused(services);
    const { kinds, items } = await survey(services, pace);
    const bytes = sizeOf(kinds);
    const untried = items.filter(({ id }) => !tried.has(id));
    const { chosen, inUse } = await choose(untried, cutoff, bytes - (limits.maxBytes ?? bytes), pace);
    if (!limits.apply) return { kinds, bytes, removals: chosen.map(removalOf), inUse, problems };
    if (chosen.length === 0) return { kinds, bytes, removals, inUse, problems };
    for (const item of chosen) {
      // If the client leaves, the deleted text must still be gone from the log and the checkpoints.
      await pace().catch((error) => freeUnused(services).then(() => Promise.reject(error)));
      if (item.isInUse()) continue;
      tried.add(item.id);
      await item.remove().then(
        () => removals.push(removalOf(item)),
        (error) => problems.push(`Cannot remove ${item.id}: ${messageOf(error)}`),
      );
    }
  }
}

async function freeUnused({ store, sessions, checkpoints }: StorageServices): Promise<void> {
  await store.shrink();
  await checkpoints.collect((id) => store.sessions.usedAt(id) !== undefined || isLoaded(sessions, id));
}

/** All that is older than the cutoff. Then, while there is too much: caches, which can be filled again, and the oldest. */
async function choose(items: Item[], cutoff: number, excess: number, pace: Pace) {
  const rank = ({ usedAt, kind }: Item) => (usedAt < cutoff ? 0 : kind === 'caches' ? 1 : 2);
  const chosen: Item[] = [];
  let [left, inUse] = [excess, 0];
  for (const item of items.toSorted((a, b) => rank(a) - rank(b) || a.usedAt - b.usedAt)) {
    if (item.usedAt >= cutoff && left <= 0) break;
    await pace();
    if (item.isInUse()) inUse++;
    else {
      chosen.push(item);
      left -= item.bytes;
    }
  }
  return { chosen, inUse };
}

async function survey({ home, store, sessions }: StorageServices, pace: Pace): Promise<Survey> {
  const paths = homePaths(home);
  const database = await store.inSlices((it) => measureDatabase(it, (id) => isLoaded(sessions, id), pace));
  const kinds: Survey['kinds'] = (['sessions', 'blobs', 'audit'] as const).map((kind) => ({
    kind,
    ...database.shares[kind],
    path: paths.database,
  }));

  async function measure(kind: Item['kind'], folder: string, names = /./): Promise<Item[]> {
    const found: Item[] = [];
    for (const name of isFolder(folder) ? readdirSync(folder).filter((it) => names.test(it)) : []) {
      const id = `${folder}/${name}`;
      const size = await measurePath(id, pace);
      found.push({ kind, id, label: name, ...size, isInUse: () => false, remove: () => removePath(id) });
    }
    kinds.push({ kind, bytes: sizeOf(found), count: found.length, path: folder });
    return found;
  }

  // Newest first.
  const byWorkspace = new Map<string, SessionSpace[]>();
  for (const session of database.sessions.toSorted((a, b) => b.usedAt - a.usedAt))
    if (!byWorkspace.get(session.workspace)?.push(session)) byWorkspace.set(session.workspace, [session]);
  const owners = new Map([...byWorkspace].map(([workspace, its]) => [workspaceKey(workspace), its]));

  // Checkpoints go with their sessions. A workspace's share their content, so each is given an equal part.
  for (const { label, bytes } of await measure('checkpoints', paths.checkpoints)) {
    const sharers = owners.get(label) ?? [];
    for (const session of sharers) session.bytes += Math.round(bytes / sharers.length);
  }
  // A child goes with its parent, which is older.
  const byId = new Map(database.sessions.map((session) => [session.id, session]));
  for (const { parent, bytes } of database.sessions.toSorted((a, b) => b.key - a.key)) {
    const owner = parent && byId.get(parent);
    if (owner) owner.bytes += bytes;
  }
  const items = database.sessions
    .filter(({ parent }) => !parent || !byId.has(parent))
    .map(
      ({ id, label, bytes, usedAt, workspace }): Item => ({
        kind: 'sessions',
        id,
        label: `${basename(workspace)}: ${label}`,
        bytes,
        usedAt,
        // It may also have had a whole turn since it was measured.
        isInUse: () => sessions.isBusyWith(id) || store.sessions.usedAt(id) !== usedAt,
        remove: async () => sessions.remove(sessions.find({ session: id }), { shrinks: false }),
      }),
    );
  const ofWorkspaces = [
    ...(await measure('caches', paths.caches)),
    ...(await measure('hosted', paths.hostedHistory)),
  ];
  for (const folder of ofWorkspaces) {
    // What is only read does not change, so its workspace's latest session counts as a use.
    const owner = owners.get(folder.label)?.[0];
    items.push({
      ...folder,
      label: owner?.workspace ?? folder.label,
      usedAt: Math.max(folder.usedAt, owner?.usedAt ?? 0),
      isInUse: () => sessions.loaded.some(({ log }) => workspaceKey(log.view.workspace) === folder.label),
      async remove() {
        // Moved first, so that a session which starts meanwhile gets an empty folder, and not half of one.
        const aside = folder.id.endsWith('.removed') ? folder.id : `${folder.id}.${Date.now()}.removed`;
        renameSync(folder.id, aside);
        await removePath(aside);
      },
    });
  }
  items.push(...(await measure('quarantine', paths.quarantine)));
  // The log limits its own size, and a backup is the only way back to an older Orca.
  await measure('logs', paths.state, /\.log(\.1)?$/);
  await measure('backups', paths.state, /\.backup$/);
  return { kinds, items };
}
