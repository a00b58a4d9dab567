// The points that a session can go back to before: its turns, and its rewinds.
import type { RewindParts, SessionEvent } from '@orca/protocol';
import { OrcaError } from '@orca/protocol/errors';
import { titleOf } from '@orca/protocol/view';
import { createPace } from '../../store/pace.ts';
import type { Line } from '../../workspace/checkpoints/ledger.ts';
import { runsCommand } from './activity.ts';
import { CHECKPOINT_FAILED } from './recorder.ts';

const PARTS = ['files', 'conversation'] as const;
const WRITING_GIT =
  /\bgit\b[^;|&\n]*\s(add|am|checkout|cherry-pick|commit|merge|mv|pull|push|rebase|reset|revert|rm|stash|switch|tag)(\s|$)/;

export interface Point {
  /** A turn's number, or `r` and a rewind's. */
  point: string;
  seq: number;
  at: number;
  title: string;
  takenBack: RewindParts;
  lines: Line[];
  /** Why its checkpoints may lack something. */
  notes: string[];
  /** Whether a command looks as if it changed what no checkpoint sees: a `.git`. */
  ranGit?: boolean;
  rewind?: RewindParts & { target?: Point; hasEnded: boolean };
}

export const nameOf = ({ point, rewind }: Point): string => `${rewind ? 'rewind' : 'turn'} ${point}`;

export async function timelineOf(events: SessionEvent[], lines: Line[]): Promise<Point[]> {
  const pace = createPace();
  const points: Point[] = [];
  const writers = new Set<Point>();
  const jumps: (RewindParts & { seq: number; toSeq: number })[] = [];
  const commands = new Map<string, string>();
  let rewinds = 0;
  let mode = '';
  const add = ({ seq, at }: SessionEvent, point: string, title: string, rewind?: Point['rewind']) =>
    points.push({
      point,
      seq,
      at,
      title,
      rewind,
      takenBack: { files: false, conversation: false },
      lines: [],
      notes: [],
    });

  for (const event of events) {
    await pace();
    const last = points.at(-1);
    if ('setup' in event) mode = event.setup.mode;
    if (event.type === 'turn.started') add(event, String(event.turn), '');
    else if (event.type === 'rewind.started') {
      const { files, conversation, toSeq } = event;
      const target = points.find(({ seq }) => seq > toSeq);
      const title = `Went back to before ${target ? nameOf(target) : 'the start'}`;
      add(event, `r${++rewinds}`, title, { files, conversation, target, hasEnded: false });
    } else if (event.type === 'session.rewound') {
      // From the rewind's start, or it would count as having taken back itself.
      jumps.push({ seq: event.rewind ?? event.seq, toSeq: event.toSeq, files: false, conversation: true });
    } else if (!last) continue;
    else if (event.type === 'rewind.ended' && last.rewind) {
      last.rewind.hasEnded = true;
      const toSeq = (last.rewind.target?.seq ?? 1) - 1;
      jumps.push({ seq: last.seq, toSeq, files: last.rewind.files, conversation: false });
    } else if (event.type === 'message.user') last.title ||= titleOf(event.text);
    else if (event.type === 'message.note' && event.standing === 'goal') last.title ||= '/goal resume';
    else if (event.type === 'context.compacting') last.title ||= '/compact';
    else if (event.type === 'warning' && event.message.startsWith(CHECKPOINT_FAILED))
      last.notes.push(event.message);
    else if (event.type === 'tool.requested' && mode !== 'plan' && runsCommand({ ...event.call, ...event }))
      commands.set(event.call.id, event.target);
    else if (event.type === 'tool.started' && commands.has(event.callId)) {
      writers.add(last);
      last.ranGit ||= WRITING_GIT.test(commands.get(event.callId) ?? '');
      commands.delete(event.callId);
    } else if (event.type === 'tool.completed' && event.diff) writers.add(last);
  }

  for (const part of PARTS) {
    let upTo = Number.POSITIVE_INFINITY;
    for (const { seq, toSeq } of jumps.filter((jump) => jump[part]).reverse()) {
      if (seq > upTo) continue;
      for (const it of points) if (it.seq > toSeq && it.seq < seq) it.takenBack[part] = true;
      upTo = toSeq;
    }
  }
  for (const line of lines) points.findLast(({ seq }) => seq <= line.seq)?.lines.push(line);
  for (const it of points) {
    if (writers.has(it) && it.lines.length + it.notes.length === 0)
      it.notes.push(`There is no checkpoint of ${nameOf(it)}.`);
    for (const { problem } of it.lines) if (problem) it.notes.push(`In ${nameOf(it)}, ${problem}.`);
  }
  return points;
}

/** `to` is a point, `last` or `redo`. With no part asked for, a turn loses both, and a rewind those that it had. */
export function choose(
  points: Point[],
  to: string,
  asked: Partial<RewindParts>,
): { target: Point } & RewindParts {
  const isAsked = asked.files || asked.conversation;
  const parts = { files: !isAsked || !!asked.files, conversation: !isAsked || !!asked.conversation };
  const target =
    to === 'last' ? lastTurn(points, parts) : to === 'redo' ? lastRewind(points) : named(points, to);
  const { files, conversation } = isAsked ? parts : (target.rewind ?? parts);
  return { target, files, conversation };
}

export function named(points: Point[], name: string): Point {
  const found = points.find(({ point }) => point === name);
  if (found) return found;
  const what = name.startsWith('r') ? 'rewind' : 'turn';
  throw new OrcaError(
    `This session has no ${what} ${name}. \`orca rewind SESSION --list\` lists them.`,
    'notFound',
  );
}

function lastTurn(points: Point[], parts: RewindParts): Point {
  const mayHaveChanged = ({ lines, notes }: Point) =>
    notes.length > 0 || lines.some((it) => it.changes || it.outside);
  const turn = points.findLast(
    (it) =>
      !it.rewind &&
      ((parts.conversation && !it.takenBack.conversation) ||
        (parts.files && !it.takenBack.files && mayHaveChanged(it))),
  );
  if (turn) return turn;
  throw new OrcaError(
    parts.conversation ? 'There is no turn left to take back.' : 'No turn that is left has changed a file.',
    'notFound',
  );
}

function lastRewind(points: Point[]): Point {
  const stands = ({ rewind, takenBack }: Point) =>
    rewind && !rewind.target?.rewind && PARTS.some((part) => rewind[part] && !takenBack[part]);
  const rewind = points.findLast(stands);
  if (!rewind) throw new OrcaError('There is no rewind to undo.', 'notFound');
  if (points.some((it) => it.seq > rewind.seq && !it.rewind && !it.takenBack.conversation)) {
    throw new OrcaError(
      `A turn has run since the last rewind, and would be taken back with it. To do that, go back to ${rewind.point}.`,
    );
  }
  return rewind;
}
