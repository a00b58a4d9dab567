// What each method of the protocol does, for turns, sessions, approvals and the audit trail.

import type { Outcome, SessionView } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import type { Desktops } from '../computer/desktops.ts';
import { readTrust, setTrust } from '../config/trust.ts';
import { projectOf } from '../config/worktree-records.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { Session } from '../sessions/session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { GiveWay } from '../store/pace.ts';
import type { Store } from '../store/store.ts';
import type { Attachments } from './attachment.ts';
import { ClientTools } from './client-tools.ts';
import type { Handlers } from './connection.ts';

export interface Services {
  home: string;
  store: Store;
  sessions: Sessions;
  sandboxes: Sandboxes;
  attachments: Attachments;
  desktops: Desktops;
  workspaceOf(cwd: string): string;
  giveWay: GiveWay;
}

const cancelled = (message: string): Outcome => ({ status: 'cancelled', by: 'user', message });

export function createHandlers(services: Services) {
  const { home, store, sessions, attachments, desktops, workspaceOf, giveWay } = services;

  const waitingApprovals = () =>
    sessions.loaded.flatMap((session) =>
      session.log.view.approvals.flatMap((approval) => (approval.child ? [] : { approval, session })),
    );

  const clientTools = new ClientTools();

  const trustOf = (folder: string) => ({ folder: projectOf(home, folder), ...readTrust(home, folder) });

  return {
    async 'turn/start'(params, { connection, afterResponse }) {
      const asked = { ...params, suppliedTools: await clientTools.supply(params.tools, connection) };
      const { request, program } = asked.workflow
        ? await (await import('./workflows.ts')).prepare(asked, asked.workflow, services)
        : { request: asked, program: undefined };
      const { detach, deltas } = request;
      const started: { view?: SessionView; session?: Session } = {};
      try {
        const { turn, queued, view } = await sessions.startTurn(
          request,
          connection.actor,
          (session) => {
            if (detach) return;
            started.view = session.log.view;
            started.session = session;
            const attachment = attachments.add(connection, session, {
              afterSeq: started.view.lastSeq,
              deltas,
            });
            afterResponse(() => giveWay(request.prompt.length).then(() => attachment.catchUp()));
          },
          program,
        );
        if (turn && !detach) {
          const left = cancelled('The client that started the turn left.');
          turn.signal.addEventListener(
            'abort',
            connection.whenClosed(() => turn.stop(left)),
          );
          // The later turns of its goal are this client's too.
          const { session } = started;
          if (request.purpose === 'goal')
            connection.whenClosed(() => session?.log.view.goal?.status === 'active' && session.cancel(left));
        }
        return { session: view, queued };
      } catch (error) {
        if (started.view) attachments.remove(connection, started.view.id);
        throw error;
      }
    },

    'tool/result'(reply, { connection }) {
      clientTools.answer(reply, connection);
      return {};
    },

    'turn/cancel'(selection, { connection }) {
      const session = sessions.inUse(sessions.find(selection));
      return { cancelled: session?.cancel(cancelled(`Cancelled by ${connection.actor}.`)) ?? false };
    },

    'session/list': (query) => sessions.list(query),

    'session/read'({ afterSeq, ...selection }) {
      const log = sessions.find(selection);
      return { session: sessions.viewOf(log), events: log.page(afterSeq) };
    },

    'session/attach'({ afterSeq, deltas, ...selection }, { connection, afterResponse }) {
      const session = sessions.load(sessions.find(selection));
      const attachment = attachments.add(connection, session, {
        afterSeq: afterSeq ?? session.log.latestPageStart,
        deltas,
      });
      afterResponse(() => attachment.catchUp());
      return { session: sessions.viewOf(session.log) };
    },

    'session/detach'(selection, { connection }) {
      attachments.remove(connection, sessions.find(selection).view.id);
      return {};
    },

    async 'session/stop'(selection, { connection }) {
      const log = sessions.find(selection);
      const stopped = await sessions.inUse(log)?.stop(cancelled(`Stopped by ${connection.actor}.`));
      return { id: log.view.id, stopped: stopped ?? false };
    },

    async 'session/fork'(selection, { connection }) {
      return { session: (await sessions.fork(sessions.find(selection), connection.actor)).view };
    },

    async 'session/remove'(selection) {
      const log = sessions.find(selection);
      await sessions.remove(log);
      return { id: log.view.id };
    },

    'blob/read'({ blob }) {
      const bytes = store.blobs.get(blob);
      if (!bytes) throw new OrcaError(`There is no blob ${blob}.`, 'notFound');
      return { base64: bytes.toString('base64') };
    },

    'approval/list': () => ({
      approvals: waitingApprovals().map(({ approval, session }) => ({
        ...approval,
        sessionId: session.id,
        workspace: session.log.view.workspace,
      })),
    }),

    async 'approval/answer'(answer, { connection }) {
      const suppliedTools = await clientTools.supply(answer.tools, connection);
      const { session } = waitingApprovals().find(({ approval }) => approval.id === answer.id) ?? {};
      if (session?.isSuspended) {
        desktops.checkAnswer(connection.pid);
        return {
          id: answer.id,
          rules: await session.suspension.restore({ ...answer, suppliedTools }, connection.actor),
        };
      }
      const turn = session?.turn;
      if (turn) desktops.checkAnswer(connection.pid);
      if (turn) return { id: answer.id, rules: turn.gate.answer(answer, connection.actor) };
      throw new OrcaError(
        `No approval "${answer.id}" is waiting; it may have been answered already. \`orca approvals\` lists those that wait.`,
        'notFound',
      );
    },

    'audit/list': ({ workspace, ...query }) =>
      store.audit.list({ ...query, workspace: workspace && workspaceOf(workspace) }),
    'audit/verify': () => store.audit.verify(),

    'trust/read': ({ cwd }) => trustOf(workspaceOf(cwd)),

    'trust/set'({ cwd, trusted }) {
      const folder = workspaceOf(cwd);
      setTrust(home, folder, trusted);
      return trustOf(folder);
    },
  } satisfies Partial<Handlers>;
}
