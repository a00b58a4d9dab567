// The methods that an interactive client needs besides starting turns.
import { existsSync } from 'node:fs';
import { OrcaError } from '@orca/protocol/errors';
import { hasInstructions } from '../agent/instructions.ts';
import { saveModel } from '../config/save-model.ts';
import { readTrust } from '../config/trust.ts';
import { KeyStore } from '../models/keys.ts';
import type { Models } from '../models/models.ts';
import { providersOf } from '../models/providers.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { Selection } from '../sessions/directory.ts';
import { secretsOf } from '../sessions/secrets.ts';
import type { Session } from '../sessions/session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { resolveSetup } from '../sessions/setup.ts';
import type { Store } from '../store/store.ts';
import type { Attachments } from './attachment.ts';
import type { Handlers } from './connection.ts';

const WATCH_INTERVAL_MS = 100;

export interface ChatServices {
  home: string;
  store: Store;
  sessions: Sessions;
  models: Models;
  sandboxes: Sandboxes;
  attachments: Attachments;
}

export function createChatHandlers(services: ChatServices) {
  const { home, store, sessions, models, sandboxes, attachments } = services;
  const using = <T>(selection: Selection, work: (session: Session) => T | Promise<T>) =>
    sessions.using(sessions.find(selection), work);

  return {
    async 'session/preview'({ session, ...request }) {
      const previous = session ? sessions.find({ session }).view : undefined;
      const { place, settings, endpoint, isolation, setup } = await resolveSetup(request, previous, services);
      const { workspace } = place;
      const { env } = request.caller;
      const keys = new KeyStore(home, { env, writable: [workspace] });
      const providers = [...providersOf(settings)].map(([name, { apiKeyEnv }]) => ({
        name,
        needsKey: apiKeyEnv !== undefined,
        models: models.known(name, settings),
      }));
      const { trusted, decidedBy } = readTrust(home, workspace);
      return {
        workspace,
        setup,
        sandbox: isolation.confinement,
        warnings: [
          ...settings.warnings,
          ...(isolation.problem ? [`There is no sandbox. ${isolation.problem}`] : []),
        ],
        lacksKey: !!endpoint.keyVariable && !endpoint.apiKey && !keys.isInKeychain(endpoint.keyVariable),
        trust: decidedBy ? (trusted ? 'trusted' : 'untrusted') : 'undecided',
        hasProjectFiles:
          hasInstructions(workspace) ||
          existsSync(`${workspace}/.mcp.json`) ||
          (`${workspace}/.orca` !== home && existsSync(`${workspace}/.orca`)),
        providers,
        notifies: settings.notifies,
        ripgrep: sandboxes.binaries.ripgrep,
      };
    },

    async 'session/create'(request, { connection, afterResponse }) {
      const { place, setup } = await resolveSetup(request, undefined, services);
      const session = sessions.load(sessions.create({ ...place, setup }, connection.actor));
      const attachment = attachments.add(connection, session, {
        afterSeq: session.log.view.lastSeq,
        deltas: true,
      });
      afterResponse(() => attachment.catchUp());
      return { session: session.log.view };
    },

    'session/configure': ({ caller, overrides, saveModel: isSaved, ...selection }, { connection }) =>
      using(selection, async (session) => {
        if (session.log.view.parent)
          throw new OrcaError("This session has its parent's mode and keeps its model. Change the parent's.");
        const { setup, isolation } = await resolveSetup({ caller, overrides }, session.log.view, services);
        if (isSaved) saveModel(home, `${setup.provider}/${setup.model}`);
        session.record(
          { type: 'session.configured', setup, sandbox: isolation.confinement },
          connection.actor,
        );
        await session.turn?.changeMode(setup.mode);
        return { session: session.log.view };
      }),

    'session/rename': ({ name, ...selection }, { connection }) =>
      using(selection, (session) => {
        const other = store.sessions.named(name)[0]?.view.id;
        if (name.toLowerCase() === 'latest' || (other && other !== session.id)) {
          throw new OrcaError(`The name "${name}" is taken. Choose another.`);
        }
        session.record({ type: 'session.renamed', name }, connection.actor);
        return { session: session.log.view };
      }),

    'session/shell': ({ caller, command, output, exitCode, ...selection }, { connection }) =>
      using(selection, async (session) => {
        const { place, settings, endpoint } = await resolveSetup(
          { caller, overrides: {} },
          session.log.view,
          services,
        );
        const { warden } = session;
        const files = sandboxes.guardedFiles(place.workspace, { hidden: [], readOnly: [] }, place.userHome);
        for (const { path } of await files.current({ thorough: true })) warden.onSecretFile(path);
        for (const [name, value] of secretsOf(settings, endpoint, caller.env)) warden.onSecret(name, value);
        const masked = {
          command: warden.masker.mask(command),
          output: warden.masker.maskPage(output, { atStart: false, atEnd: false }),
        };
        session.record({ type: 'message.shell', ...masked, exitCode }, connection.actor);
        return {};
      }),

    'session/watch'(_, { connection }) {
      let timer: NodeJS.Timeout | undefined;
      const ping = () => {
        timer = undefined;
        if (!connection.congested) connection.notify({ method: 'session/changed', params: {} });
      };
      connection.whenClosed(sessions.watch(() => (timer ??= setTimeout(ping, WATCH_INTERVAL_MS))));
      return {};
    },

    'queue/remove': ({ id, ...selection }, { connection }) =>
      using(selection, ({ queue }) => {
        const { text, images = [] } = queue.remove(id, connection.actor);
        return { text, images };
      }),

    'queue/steer': ({ id, ...selection }, { connection }) =>
      using(selection, ({ queue }) => {
        queue.steer(id, connection.actor);
        return {};
      }),

    'queue/pause': ({ paused, caller, overrides, ...selection }, { connection }) =>
      using(selection, async (session) => {
        session.queue.setPaused(paused, connection.actor);
        const plain = { prompt: '', images: [], save: true, detach: true, deltas: false };
        await session.runQueue({
          ...plain,
          caller,
          overrides,
          approvals: 'wait',
          interactive: true,
          ifBusy: 'queue',
          purpose: 'message',
        });
        return {};
      }),

    'goal/set': ({ status, ...selection }, { connection }) =>
      using(selection, (session) => {
        if (!session.log.view.goal) throw new OrcaError('This session has no goal.');
        if (status === 'paused') session.pauseGoal(connection.actor);
        else session.record({ type: 'goal.updated' }, connection.actor);
        return {};
      }),

    'task/stop': ({ id, ...selection }) =>
      using(selection, async ({ tasks }) => {
        await tasks.stopUnasked(tasks.find(id));
        return {};
      }),

    'history/list': ({ workspace }) => ({ prompts: store.recentPrompts(workspace) }),
  } satisfies Partial<Handlers>;
}
