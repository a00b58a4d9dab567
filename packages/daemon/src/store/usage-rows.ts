// What was spent, summed as it happens. It holds no text, so it outlives sessions; a fork copies none of it.
import type { Result, SessionView, Usage } from '@orca/protocol';
import type { Database, Statement } from 'better-sqlite3';

/** Midnight falls on a quarter of an hour in every time zone. */
const PERIOD_MS = 15 * 60_000;
const PAGE_ROWS = 1000;
const SUMS = [
  'requests',
  'unpricedRequests',
  'inputTokens',
  'cacheReadTokens',
  'cacheWriteTokens',
  'outputTokens',
  'costUsd',
];

type Row = Result<'usage/list'>['rows'][number];

const periodOf = (time: number): number => Math.floor(time / PERIOD_MS) * PERIOD_MS;

export class UsageRows {
  readonly #add: Statement<[Row]>;

  constructor(private readonly database: Database) {
    this.#add = database.prepare(
      `INSERT INTO usage VALUES (:at, :workspace, :model, ${SUMS.map((sum) => `:${sum}`).join()})
       ON CONFLICT DO UPDATE SET ${SUMS.map((sum) => `${sum} = ${sum} + :${sum}`).join()}`,
    );
  }

  add(at: number, { workspace, setup }: SessionView, usage: Usage): void {
    // A sum, as for a summary that was made in parts, names no model.
    const { costUsd, model = `${setup.provider}/${setup.model}` } = usage;
    const cost = { costUsd: costUsd ?? 0, requests: 1, unpricedRequests: Number(costUsd === null) };
    this.#add.run({ ...usage, ...cost, at: periodOf(at), workspace, model });
  }

  /** A page holds whole periods. It looks at a bounded number of rows, so it may be empty and still have a next. */
  list(since: number, workspace?: string): Result<'usage/list'> {
    const start = periodOf(since);
    const last = this.database
      .prepare<[number], number>(`SELECT at FROM usage WHERE at >= ? ORDER BY at LIMIT 1 OFFSET ${PAGE_ROWS}`)
      .pluck()
      .get(start);
    const rows = this.database
      .prepare<[number, number], Row>('SELECT * FROM usage WHERE at BETWEEN ? AND ? ORDER BY at')
      .all(start, last ?? Number.MAX_SAFE_INTEGER);
    return {
      rows: workspace ? rows.filter((row) => row.workspace === workspace) : rows,
      next: last === undefined ? undefined : last + PERIOD_MS,
    };
  }
}
