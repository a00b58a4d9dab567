// The methods that make, inspect, merge and remove worktrees.
import { relative } from 'node:path';
import type { ParsedParams } from '@orca/protocol';
import { messageOf } from '@orca/protocol/errors';
import type { Worktree } from '../config/worktree-records.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { Terminal } from '../sessions/setup.ts';
import type { LifecycleRequest } from '../sessions/worktrees/lifecycle.ts';
import { folderIn } from '../workspace/root.ts';
import type { Connection, HandlersOf } from './connection.ts';

const MAX_PATHS_LISTED = 1000;

const lifecycle = () => import('../sessions/worktrees/lifecycle.ts');

const shown = ({ name, path, branch, start, target, createdAt, isSetUp = false, comment }: Worktree) => ({
  name,
  path,
  branch,
  start,
  target,
  createdAt,
  isSetUp,
  comment,
});

export function createWorktreeHandlers(sessions: Sessions, sandboxes: Sandboxes): HandlersOf<'worktree'> {
  async function open(terminal: Terminal) {
    const { openProject } = await import('../fleet/project.ts');
    const { place, settings, worktrees } = await openProject(terminal, { home: sandboxes.home, sandboxes });
    return { place, rules: settings.rules, worktrees };
  }

  /** The client sees a script's output and questions, and its leaving stops the script. */
  async function attended(
    params: ParsedParams<'worktree/setup' | 'worktree/remove'>,
    connection: Connection,
  ): Promise<LifecycleRequest> {
    return {
      ...params,
      ...(await open(params)),
      sessions,
      actor: connection.actor,
      signal: connection.left,
      follow: ({ id: sessionId }) => ({
        onEvent: (event) => connection.notify({ method: 'session/event', params: { sessionId, event } }),
        onDelta: (delta) => connection.notify({ method: 'session/delta', params: { sessionId, delta } }),
      }),
    };
  }

  return {
    async 'worktree/create'({ name, base, reuse, ...terminal }) {
      const { place, worktrees } = await open(terminal);
      const isNew = !worktrees.find(name);
      const worktree = await worktrees.create(name, { base, reuse });
      const cwd = folderIn(worktree.path, relative(place.workspace, place.cwd));
      return { worktree: shown(worktree), cwd, isNew };
    },

    'worktree/setup': async (params, { connection }) =>
      (await lifecycle()).setUp(await attended(params, connection), params.forAgent),

    async 'worktree/list'(terminal) {
      const { worktrees } = await open(terminal);
      const listed = [];
      for (const worktree of await worktrees.list()) {
        // One that git cannot read must not hide the others.
        const work = await worktrees
          .describe(worktree.name)
          .catch((error) => ({ isMissing: false, unmerged: 0, uncommitted: [], problem: messageOf(error) }));
        if ('problem' in work && !worktrees.find(worktree.name)) continue;
        listed.push({
          ...shown(worktree),
          ...work,
          uncommitted: work.uncommitted.length,
          sessions: sessions.loaded.flatMap(({ id, log }) =>
            log.view.workspace === worktree.path ? id : [],
          ),
        });
      }
      return { worktrees: listed };
    },

    'worktree/diff': async ({ name, ...terminal }) => (await open(terminal)).worktrees.diff(name),

    async 'worktree/merge'({ name, into, message, ...terminal }) {
      const result = await (await open(terminal)).worktrees.merge(name, { into, message });
      return 'paths' in result ? { ...result, paths: result.paths.slice(0, MAX_PATHS_LISTED) } : result;
    },

    'worktree/remove': async (params, { connection }) =>
      (await lifecycle()).remove(await attended(params, connection), params),
  };
}
