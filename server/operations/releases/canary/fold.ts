import { z } from 'zod';
import type { EventBody } from '../../../domain/event';
import { readPath } from '../../../domain/json';
import { dayOf, standingOf } from '../../../domain/knowledge';
import type { Rate } from '../../../domain/release';
import { followEvents } from '../../../evidence/follow';
import { eventsBefore } from '../../../evidence/recent';
import { withRuns, type RunEvent } from '../../../evidence/run-origins';
import { asJson, type Db } from '../../../platform/database';
import type { Platform } from '../../../platform/platform';
import type { Tx } from '../../../platform/transaction';
import { MARKED_TYPES, markOf } from './marks';
import { count, outcomeSchema, tallySchema } from './tally';

export const CANARY_CURSOR = 'canary';

const rowSchema = outcomeSchema.extend({ caseId: z.string(), runId: z.string() });
type Row = z.infer<typeof rowSchema>;

/** The endings whose answers cite nothing valid. A source outside the corpus is taken on trust. */
async function unsourced(db: Db, answers: EventBody[]): Promise<Set<EventBody>> {
  if (answers.length === 0) return new Set();
  const returned = await eventsBefore(db, answers, 'call.returned');
  const citedBy = ({ stream }: EventBody): string[] =>
    (returned.get(stream) ?? []).flatMap(({ sources }) => sources.map(({ id }) => id));
  const documents = await db.document.findMany({
    where: { key: { in: [...new Set(answers.flatMap(citedBy))] } },
  });
  const byKey = new Map(documents.map((document) => [document.key, document]));
  const isValid = (key: string, at: string): boolean => {
    const document = byKey.get(key);
    return !document || standingOf(document, dayOf(Date.parse(at))) === 'valid';
  };
  return new Set(answers.filter((answer) => !citedBy(answer).some((key) => isValid(key, answer.at))));
}

/** A review's events name no run, so that a seed looks like any other item. */
async function casesQueued(db: Db, events: EventBody[]): Promise<string[]> {
  const ids = events
    .filter(({ type }) => type === 'review.opened')
    .map(({ stream }) => stream.split(':')[1] ?? '');
  if (ids.length === 0) return [];
  const reviews = await db.review.findMany({
    where: { id: { in: ids }, coversId: null },
    select: { caseId: true },
  });
  return reviews.map(({ caseId }) => caseId);
}

function mark(row: Row | undefined, rate: Rate | undefined): void {
  if (row && rate && !row.marks.includes(rate)) row.marks = [...row.marks, rate];
}

function apply(row: Row, { event, run }: RunEvent): void {
  mark(row, markOf(event));
  if (event.type === 'run.marked_wrong' && row.resolved) row.resolved = false;
  // What a child run spent is in its parent's total.
  if (event.type !== 'run.ended' || run.parentId) return;
  row.costMicros += Number(event.data.spentMicros);
  row.resolved = event.data.status === 'completed';
}

async function fold({ db }: Tx, events: EventBody[]): Promise<void> {
  const canary = await db.canary.findFirst({ where: { endedAt: null } });
  if (!canary) return;
  const telling = events.filter(
    (event) => event.type === 'run.created' || event.type === 'run.ended' || markOf(event),
  );
  const ofRuns = (await withRuns(db, telling)).filter(({ run }) => !run.dry && run.origin !== 'trial');
  const queued = await casesQueued(db, events);
  const caseIds = [...new Set([...ofRuns.map(({ run }) => run.caseId), ...queued])];
  const stored = await db.canaryCase.findMany({ where: { canaryId: canary.id, caseId: { in: caseIds } } });
  const rows = new Map(stored.map((row) => [row.caseId, rowSchema.parse(row)]));
  const tally = tallySchema.parse(canary.tally);
  for (const row of rows.values()) count(tally, row, -1);

  for (const { event, run } of ofRuns) {
    const { caseId, id: runId } = run;
    if (!rows.has(caseId) && readPath(event.data, 'envelope.canaryId') === canary.id) {
      const onCanary = event.release === canary.releaseId;
      rows.set(caseId, { caseId, runId, onCanary, marks: [], costMicros: 0, resolved: null });
    }
    const row = rows.get(caseId);
    if (row) apply(row, { event, run });
  }
  if (rows.size === 0) return;
  for (const caseId of queued) mark(rows.get(caseId), 'queueLoad');
  const answers = ofRuns.filter(
    ({ event, run }) =>
      event.type === 'run.ended' &&
      event.data.status === 'completed' &&
      !run.parentId &&
      rows.has(run.caseId),
  );
  const bare = await unsourced(
    db,
    answers.map(({ event }) => event),
  );
  for (const { event, run } of answers) if (bare.has(event)) mark(rows.get(run.caseId), 'unsourced');

  for (const row of rows.values()) count(tally, row);
  await db.$executeRaw`
    INSERT INTO "CanaryCase" ("canaryId", "caseId", "runId", "onCanary", marks, "costMicros", resolved)
    SELECT ${canary.id}::uuid, * FROM jsonb_to_recordset(${JSON.stringify([...rows.values()])}::text::jsonb)
      AS changed ("caseId" uuid, "runId" uuid, "onCanary" boolean, marks text[], "costMicros" float8, resolved boolean)
    ON CONFLICT ("caseId") DO UPDATE
    SET marks = excluded.marks, "costMicros" = excluded."costMicros", resolved = excluded.resolved`;
  await db.canary.update({ where: { id: canary.id }, data: { tally: asJson(tally) } });
}

/** Brings the running canary's sums up to date. Its cursor stands still between canaries. */
export function foldCanary(platform: Platform): Promise<void> {
  return followEvents(platform, CANARY_CURSOR, ['run.created', 'review.opened', ...MARKED_TYPES], fold);
}
