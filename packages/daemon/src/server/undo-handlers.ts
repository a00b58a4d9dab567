// The methods that show and take back what a session changed.
import { OrcaError } from '@orca/protocol/errors';
import type { Sessions } from '../sessions/sessions.ts';
import type { UndoServices } from '../sessions/undo/workshop.ts';
import type { Handlers } from './connection.ts';

const review = () => import('../sessions/undo/review.ts');

export function createUndoHandlers(sessions: Sessions, services: UndoServices) {
  return {
    async 'session/points'(selection) {
      const log = sessions.find(selection);
      const points = await (await review()).listPoints(log);
      return { points: points.map(({ point, at, title, takenBack }) => ({ point, at, title, takenBack })) };
    },

    'session/diff': (request) =>
      sessions.using(sessions.find(request), async (session) =>
        (await review()).showChanges(session, request, services),
      ),

    'session/rewind': (request, { connection }) =>
      sessions.using(sessions.find(request), async (session) => {
        const { parent, kind } = session.log.view;
        if (parent && kind === 'agent')
          throw new OrcaError(
            `A subagent has no checkpoints of its own. \`orca rewind ${parent}\` takes back its parent's turn, with its changes.`,
          );
        return (await review()).rewind(session, request, connection.actor, services);
      }),
  } satisfies Partial<Handlers>;
}
