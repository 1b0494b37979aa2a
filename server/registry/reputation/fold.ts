import type { EventBody } from '../../domain/event';
import { followEvents } from '../../evidence/follow';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import type { Tx } from '../../platform/transaction';
import {
  callReturnedSchema,
  isAgentFault,
  markedWrongSchema,
  ofCountedRuns,
  pastOf,
  stepReviewedSchema,
} from './run-facts';
import { WINDOW_DAYS, addTally, dayOf, tallySchema, trackRecordSchema, type Tally } from './score';

/** One thing that an event says of one skill. */
interface Mark {
  capabilityId: string;
  at: string;
  tally: Partial<Tally>;
  failure?: string;
}

function callMarks({ data, at }: EventBody): Mark[] {
  const call = callReturnedSchema.parse(data);
  const { capabilityId, reason } = call;
  if (call.outcome === 'succeeded') {
    const tally = { successes: 1, latencyMs: call.latencyMs ?? 0, costMicros: call.costMicros ?? 0 };
    return [{ capabilityId, at, tally }];
  }
  if (!isAgentFault(call)) return [];
  const tally = { failures: 1, violations: Number(reason === 'contract_violation') };
  return [{ capabilityId, at, tally, failure: reason ?? undefined }];
}

function reviewMarks({ data, at }: EventBody): Mark[] {
  const { capabilityId, outcome, edited } = stepReviewedSchema.parse(data);
  if (outcome !== 'approved' && outcome !== 'rejected') return [];
  return [
    { capabilityId, at, tally: { reviews: 1, overrides: Number(outcome === 'rejected' || edited) || 0 } },
  ];
}

async function marksOf(db: Db, events: EventBody[]): Promise<Mark[]> {
  const counted = await ofCountedRuns(db, events);
  const replanned = counted.filter(({ event }) => event.type === 'plan.revised');
  const callsOf = await pastOf(db, replanned, 'call.returned', callReturnedSchema);

  return counted.flatMap(({ event, run }): Mark[] => {
    if (event.type === 'call.returned') return callMarks(event);
    if (event.type === 'step.reviewed') return reviewMarks(event);
    const { at } = event;
    if (event.type === 'plan.revised') {
      const cause = callsOf(run.id).findLast(
        (call) => call.seq < event.seq && call.stepId === event.data.stepId,
      );
      return cause && isAgentFault(cause)
        ? [{ capabilityId: cause.capabilityId, at, tally: { replans: 1 } }]
        : [];
    }
    // Nobody says which step was wrong, so each skill that had a hand in the answer carries it.
    const authors = markedWrongSchema.parse(event.data).served.map(({ capabilityId }) => capabilityId);
    return [...new Set(authors)].map((capabilityId) => ({ capabilityId, at, tally: { markedWrong: 1 } }));
  });
}

async function fold(tx: Tx, events: EventBody[]): Promise<void> {
  const marks = await marksOf(tx.db, events);
  if (marks.length === 0) return;
  const ids = [...new Set(marks.map((mark) => mark.capabilityId))];
  const skills = await tx.db.$queryRaw<
    { id: string; priceMicros: bigint | null; timeoutMs: number; record: unknown }[]
  >`
    SELECT id, "priceMicros", "timeoutMs", record FROM "Capability"
    LEFT JOIN "Reputation" ON "capabilityId" = id WHERE id = ANY(${ids}::uuid[])`;

  const oldest = dayOf(tx.now.getTime()) - WINDOW_DAYS;
  const rows = skills.map(({ id, priceMicros, timeoutMs, record: stored }) => {
    const record = trackRecordSchema.parse(stored ?? {});
    for (const { at, tally, failure } of marks.filter((mark) => mark.capabilityId === id)) {
      addTally((record.days[dayOf(Date.parse(at))] ??= tallySchema.parse({})), {
        slow: Number((tally.latencyMs ?? 0) > timeoutMs / 2),
        overPrice: Number(priceMicros !== null && (tally.costMicros ?? 0) > priceMicros),
        ...tally,
      });
      if (failure && at >= (record.lastFailure?.at ?? '')) record.lastFailure = { at, reason: failure };
    }
    record.days = Object.fromEntries(Object.entries(record.days).filter(([day]) => Number(day) > oldest));
    return { id, record };
  });
  // The cursor's lock lets one fold run at a time, so revisions commit in order.
  await tx.db.$executeRaw`
    INSERT INTO "Reputation" ("capabilityId", record, revision)
    SELECT id, record, (SELECT coalesce(max(revision), 0) FROM "Reputation") + row_number() OVER ()
    FROM jsonb_to_recordset(${JSON.stringify(rows)}::text::jsonb) AS changed (id uuid, record jsonb)
    ON CONFLICT ("capabilityId") DO UPDATE SET record = excluded.record, revision = excluded.revision`;
  tx.hint('reputation');
}

export function foldReputation(platform: Platform): Promise<void> {
  const types = ['call.returned', 'step.reviewed', 'plan.revised', 'run.marked_wrong'];
  return followEvents(platform, 'reputation', types, fold);
}

export function startReputation(platform: Platform): void {
  repeat(platform, 'reputation', 1000, () => foldReputation(platform));
}
