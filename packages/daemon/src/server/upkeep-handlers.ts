// The methods for memory, search, usage and storage.

import type { Caller } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { oneAtATime } from '@orca/protocol/wait';
import { listMemory, remember } from '../agent/memory.ts';
import { loadSettings } from '../config/load.ts';
import { memoryFiles } from '../config/memory-files.ts';
import { resolveEndpoint } from '../models/providers.ts';
import { TASK_VARIABLE } from '../sandbox/runner/commands/process-tree.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { Masker } from '../secrets/masker.ts';
import { secretsInFile } from '../secrets/variables.ts';
import { secretsOf } from '../sessions/secrets.ts';
import { createPace } from '../store/pace.ts';
import { findPlace, type Place } from '../workspace/root.ts';
import type { Handlers } from './connection.ts';
import type { StorageServices } from './storage.ts';

interface Services extends StorageServices {
  sandboxes: Sandboxes;
  workspaceOf(cwd: string): string;
}

export function createUpkeepHandlers(services: Services) {
  const { home, store, sandboxes, workspaceOf } = services;
  /** Two at once would each remove enough to meet the limit. */
  const pruning = oneAtATime();

  async function holdsSecret(text: string, { env }: Caller, { workspace, userHome }: Place) {
    const settings = await loadSettings({ home, workspace, env });
    const envFiles = sandboxes.guardedFiles(workspace, { hidden: [], readOnly: [] }, userHome);
    const masker = new Masker();
    for (const [name, value] of [
      ...secretsOf(settings, resolveEndpoint(settings, env), env),
      ...(await envFiles.current({ thorough: true })).flatMap(({ path }) => secretsInFile(path)),
    ]) {
      masker.add(name, value);
    }
    return masker.mask(text) !== text;
  }

  return {
    'memory/list': ({ cwd }) => ({ files: listMemory(home, workspaceOf(cwd)) }),

    async 'memory/add'({ caller, ...given }) {
      if (caller.env[TASK_VARIABLE])
        throw new OrcaError(
          'Only the user adds memories, and this is a command of the agent. Ask them to /remember it.',
        );
      const [, named = given.scope, text = ''] = /^\s*(?:(project|user):)?(.*)$/is.exec(given.text) ?? [];
      if (!text.trim())
        throw new OrcaError('Say what to remember, as in "project: run the tests with pnpm".');
      const place = findPlace(caller);
      if (await holdsSecret(text, caller, place))
        throw new OrcaError(
          'That holds a secret, so nothing was saved. Name the variable or file that has it instead.',
        );
      const [user, project] = memoryFiles(home, place.workspace);
      const file = named.toLowerCase() === 'project' ? project : user;
      return { scope: file.scope, path: file.path, added: remember(file, text) };
    },

    async 'session/search'({ cwd, ...query }, { connection }) {
      const { searchSessions } = await import('../store/search.ts');
      const workspace = cwd && workspaceOf(cwd);
      return searchSessions(store, { ...query, workspace }, createPace(connection.left));
    },

    'usage/list': ({ since, cwd }) => store.inSlices(() => store.usage.list(since, cwd && workspaceOf(cwd))),

    async 'storage/prune'(limits, { connection }) {
      const { pruneStorage } = await import('./storage.ts');
      return pruning(() => pruneStorage(limits, services, createPace(connection.left)));
    },
  } satisfies Partial<Handlers>;
}
