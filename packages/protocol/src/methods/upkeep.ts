// Memory, search, usage and storage.
import * as z from 'zod';
import { SessionView, Usage } from '../values.ts';
import { absolutePath, Caller, method } from './common.ts';

const scope = z.enum(['user', 'project']);

const storageKind = z.enum([
  'sessions',
  'blobs',
  'audit',
  'checkpoints',
  'caches',
  'hosted',
  'quarantine',
  'logs',
  'backups',
]);

export const UPKEEP_METHODS = {
  'memory/list': method(
    "Reads the user's memory, and that of a folder's project.",
    z.strictObject({ cwd: absolutePath }),
    z.object({
      files: z.array(
        z.object({
          scope,
          path: z.string(),
          text: z.string().describe('Empty if there is no such file yet'),
          problem: z.string().optional().describe('Why the file cannot be read'),
        }),
      ),
    }),
  ),
  'memory/add': method(
    'Adds an entry to a memory file. Text that holds a known secret is refused.',
    z.strictObject({
      caller: Caller,
      text: z.string().describe('A leading "project:" or "user:" chooses the scope'),
      scope: scope.default('user'),
    }),
    z.object({ scope, path: z.string(), added: z.boolean().describe('False if it was there already') }),
  ),

  'session/search': method(
    'Finds the saved sessions that hold a text, in any letter case. Newest first.',
    z.strictObject({
      text: z.string().trim().min(1, 'is empty').max(1000),
      cwd: absolutePath.optional().describe("Only the sessions of this folder's workspace"),
      limit: z.int().min(1).max(1000).default(20),
    }),
    z.object({
      sessions: z.array(
        SessionView.pick({ id: true, name: true, title: true, workspace: true, updatedAt: true }).extend({
          matches: z
            .array(
              z.object({
                seq: z.number(),
                at: z.number(),
                kind: z.enum(['user', 'assistant', 'call', 'output', 'shell', 'name']),
                before: z.string(),
                match: z.string(),
                after: z.string(),
              }),
            )
            .describe('The latest three, newest first'),
        }),
      ),
      isComplete: z.boolean().describe('False if the limit was reached before the oldest session'),
    }),
  ),

  'usage/list': method(
    'Reads one page of what was spent, by quarter of an hour, workspace and model. Oldest first.',
    z.strictObject({
      since: z.number().default(0).describe('Rounded down to a quarter of an hour'),
      cwd: absolutePath.optional().describe("Only this folder's workspace"),
    }),
    z.object({
      rows: z.array(
        Usage.extend({
          at: z.number().describe('When the quarter of an hour began'),
          workspace: z.string(),
          model: z.string(),
          requests: z.number(),
          unpricedRequests: z.number(),
          costUsd: z.number().describe('Of the requests whose price was known'),
        }),
      ),
      next: z.number().optional().describe('The `since` of the next page'),
    }),
  ),

  'storage/prune': method(
    "Measures what Orca's home holds, and chooses what to remove to meet the limits. Only `apply` removes it.",
    z.strictObject({
      maxBytes: z.number().min(0).optional(),
      olderThanDays: z.number().min(0).optional(),
      apply: z.boolean().default(false),
    }),
    z.object({
      kinds: z.array(z.object({ kind: storageKind, bytes: z.number(), count: z.number(), path: z.string() })),
      bytes: z.number().describe('The sum of `kinds`. With `apply`, both are measured afterwards'),
      removals: z.array(
        z.object({
          kind: storageKind,
          id: z.string().describe("A session's id, or a path"),
          label: z.string(),
          bytes: z.number(),
          usedAt: z.number(),
        }),
      ),
      inUse: z.number().describe('How many sessions and caches were kept only because they are in use'),
      problems: z.array(z.string()),
    }),
  ),
};
