// What a session changed, and going back on it.
import { hash } from 'node:crypto';
import { setImmediate as nextTick } from 'node:timers/promises';
import type { LeftFile, ParsedParams, Result } from '@orca/protocol';
import { messageOf, OrcaError, systemCode } from '@orca/protocol/errors';
import { shortId } from '@orca/protocol/phrases';
import type { JobResults } from '../../sandbox/checkpoint-wire.ts';
import { CAUSES } from '../../sandbox/runner/files/open.ts';
import { ONGOING } from '../../workspace/checkpoints/writers.ts';
import type { SessionLog } from '../log.ts';
import type { Session } from '../session.ts';
import { isRunning, linesWith, offshootsOf } from './offshoots.ts';
import { settle } from './settle.ts';
import { choose, named, type Point, timelineOf } from './timeline.ts';
import { noteOf, summaryOf } from './wording.ts';
import { inWorkshop, type UndoServices, type Workshop } from './workshop.ts';

type Rewind = Result<'session/rewind'>;

const NO_PLAN: JobResults['plan'] = {
  restored: [],
  conflicts: [],
  unrestorable: [],
  omitted: 0,
  total: 0,
  digest: '',
  packs: [],
};

/** `runningSince` finds a workflow that was started from an event on, and still runs. */
async function readTimeline(log: SessionLog, { store, worker }: Workshop) {
  const { events } = await log.readAll();
  const offshoots = offshootsOf(log, events);
  for (const it of offshoots) if (!isRunning(it)) await settle(it.log, store, worker);
  const points = await timelineOf(events, await linesWith(log.view.id, offshoots, store));
  const runningSince = (seq: number) =>
    offshoots.find((it) => isRunning(it) && it.starts.some((start) => start.seq >= seq))?.log.view;
  return { points, runningSince };
}

export const listPoints = async (log: SessionLog): Promise<Point[]> =>
  timelineOf((await log.readAll()).events, []);

/** In the order of time, since a workflow's lie among those of later turns. */
const linesOf = (points: Point[]) =>
  points.flatMap(({ lines }) => lines).sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
const stepsOf = (points: Point[]): string[] => linesOf(points).flatMap(({ changes }) => changes ?? []);
const outsideOf = (points: Point[]): LeftFile[] =>
  [...new Set(linesOf(points).flatMap(({ outside }) => outside ?? []))].map((path) => ({
    path,
    reason: 'it is outside the workspace',
  }));

export function showChanges(
  session: Session,
  request: ParsedParams<'session/diff'>,
  services: UndoServices,
): Promise<Result<'session/diff'>> {
  const { log, warden } = session;
  return inWorkshop(session, request, services, async ({ store, worker }) => {
    const isOpen = (await store.openLines(session.id)).length > 0;
    if (isOpen && !session.busy)
      await session.betweenTurns(() => settle(log, store, worker), { onlyLooks: true });
    const { points: all, runningSince } = await readTimeline(log, { store, worker });
    const points = request.turn ? [named(all, String(request.turn))] : all;
    const steps = stepsOf(points);
    const { files, uncovered, omitted } =
      steps.length > 0
        ? await store.run('diff', { steps }, await worker())
        : { files: [], uncovered: [], omitted: 0 };
    for (const file of files) {
      file.diff = warden.masker.mask(file.diff);
      await nextTick();
    }
    const notes = points.flatMap((point) => point.notes);
    if (isOpen && session.turn && points.at(-1) === all.at(-1))
      notes.push('The turn is still running, so the latest changes of its commands may be missing.');
    if (runningSince(points[0]?.seq ?? 0))
      notes.push('A workflow is still running, so the latest changes of its commands may be missing.');
    return { session: session.id, files, uncovered: [...uncovered, ...outsideOf(points)], omitted, notes };
  });
}

export function rewind(
  session: Session,
  request: ParsedParams<'session/rewind'>,
  actor: string,
  services: UndoServices,
): Promise<Rewind> {
  const { log } = session;
  const { force, confirm } = request;
  const work = async (workshop: Workshop): Promise<Rewind> => {
    const { store, worker } = workshop;
    await settle(log, store, worker);
    const { points, runningSince } = await readTimeline(log, workshop);
    const { target, files, conversation } = choose(points, request.to, request);
    const running = files && runningSince(target.seq);
    if (running)
      throw new OrcaError(
        `The workflow ${running.title} is still changing files. Wait for it, or stop it with \`orca sessions stop ${shortId(running.id)}\`.`,
        'busy',
      );
    const range = points.filter(({ seq }) => seq >= target.seq);
    const ofFiles = files ? range : [];
    const steps = stepsOf(ofFiles);
    const wasCut = range.some(({ rewind }) => rewind?.hasEnded === false);
    const saves = confirm !== undefined;
    const plan =
      steps.length > 0 ? await store.run('plan', { steps, force, saves, wasCut }, await worker()) : NO_PLAN;

    const goesToo = ({ takenBack, rewind }: Point) =>
      !rewind && ((files && !takenBack.files) || (conversation && !takenBack.conversation));
    const notes = ofFiles.flatMap((point) => point.notes);
    if (ofFiles.some(({ ranGit }) => ranGit))
      notes.push('What git commands did to commits, branches and the index is not taken back.');
    if (files && session.tasks.running > 0)
      notes.push('Background commands go on, and may change files again.');
    const preview: Rewind = {
      session: session.id,
      point: target.point,
      title: target.title,
      files,
      conversation,
      later: range.slice(1).flatMap((it) => (goesToo(it) ? it.point : [])),
      restored: plan.restored,
      conflicts: plan.conflicts,
      unrestorable: [...plan.unrestorable, ...outsideOf(ofFiles)],
      omitted: plan.omitted,
      notes,
      token: hash('sha256', String([target.seq, points.length, files, conversation, plan.digest])).slice(
        0,
        16,
      ),
      applied: false,
      failed: 0,
    };
    if (!saves) return preview;
    if (confirm !== preview.token)
      throw new OrcaError(
        'The session or its files have changed since the preview, so nothing was done. Try again.',
      );

    const { seq } = log.append({ type: 'rewind.started', toSeq: target.seq - 1, files, conversation }, actor);
    const { failures, failed } = await restoreFiles(log, seq, plan, workshop, services);
    const result = {
      ...preview,
      restored: plan.restored.filter(({ path }) => !failures.some((failure) => failure.path === path)),
      unrestorable: [...failures, ...preview.unrestorable],
      applied: true,
      failed,
    };
    if (conversation) log.append({ type: 'session.rewound', toSeq: target.seq - 1, rewind: seq }, actor);
    const note = noteOf(result, stepsOf(range).length > 0);
    if (note) log.append({ type: 'message.note', text: session.warden.masker.mask(note) });
    log.append({ type: 'rewind.ended', summary: summaryOf(result, target, plan.total - failed) }, actor);
    return result;
  };
  return session.betweenTurns(() => inWorkshop(session, request, services, work)).catch(explain);
}

/** What is about to be replaced is on the disk first, so a rewind that is cut short can be undone or repeated. */
async function restoreFiles(
  { view }: SessionLog,
  seq: number,
  { changes, packs }: JobResults['plan'],
  { store, worker }: Workshop,
  { checkpoints }: UndoServices,
): Promise<Pick<JobResults['restore'], 'failures' | 'failed'>> {
  if (!changes) return { failures: [], failed: 0 };
  store.append(view.id, { seq, changes, packs });
  await store.flush(view.id, packs);
  const span: [number, number] = [Date.now(), ONGOING];
  const company = checkpoints.writers.join(view.workspace, { commands: [span], files: new Map() });
  try {
    const { failures, failed, ...unmade } = await store.run('restore', { changes }, await worker());
    if (unmade.changes) store.append(view.id, { seq, ...unmade });
    return { failures, failed };
  } catch (error) {
    throw new OrcaError(
      `The rewind stopped part way (${messageOf(error)}). Nothing is lost: repeat it, or redo.`,
    );
  } finally {
    span[1] = Date.now();
    company.leave();
  }
}

function explain(error: unknown): never {
  const cause = CAUSES[systemCode(error) ?? ''];
  if (!cause) throw error;
  throw new OrcaError(`Nothing was rewound, since the files could not be saved first: ${cause}.`, 'storage');
}
