import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { principalNames } from '../../access/principals';
import { Refusal } from '../../domain/errors';
import { eventBodySchema, type EventBody } from '../../domain/event';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { registryView, type Registry } from '../../registry/view';
import { findRun, isSealed, type FoundRun } from '../../runs/read/find';
import { withCitations } from './citations';
import { skillsThen, type SkillThen } from './terms';

/** Every field that evidence reads from events' data. Each type of event has some. */
const dataSchema = z
  .object({
    stepId: z.string(),
    key: z.string(),
    attempt: z.int(),
    capabilityId: z.string(),
    version: z.string(),
    contract: z.string(),
    digest: z.string(),
    tier: z.int(),
    rule: z.string(),
    clearedBy: z.string(),
    reviewId: z.string(),
    approverIds: z.array(z.string()),
    edited: z.boolean(),
    outcome: z.string(),
    reason: z.string(),
    action: z.string(),
    code: z.string(),
    kind: z.string(),
    tookMs: z.number(),
    days: z.int(),
    planningMicros: z.int(),
    payloadIds: z.array(z.string()),
    steps: z.array(z.object({ id: z.string(), name: z.string() })),
  })
  .partial();
export type Facts = z.infer<typeof dataSchema>;

const FIELDS = new Map<string, z.ZodType>(Object.entries(dataSchema.shape));

export type Recorded = EventBody & { facts: Facts };

/** Other concerns add events of their own, so a field of an unexpected type is left out and breaks nothing. */
export function readEvent(body: unknown): Recorded {
  const event = eventBodySchema.parse(body);
  const facts: Record<string, unknown> = {};
  for (const name in event.data) {
    const value = FIELDS.get(name)?.safeParse(event.data[name]).data;
    if (value !== undefined) facts[name] = value;
  }
  return Object.assign(event, { facts: facts as Facts });
}

const rank = ({ stream }: EventBody): number => (stream.startsWith('run:') ? 1 : 0);

/** The order in which things happened. At the same instant, a decision comes before what the run made of it. */
const inOrder = (events: Recorded[]): Recorded[] =>
  events.toSorted((a, b) =>
    a.stream === b.stream ? a.seq - b.seq : a.at.localeCompare(b.at) || rank(a) - rank(b),
  );

/** One run's record, out of the events of its streams. A case's stream also holds events of its other runs. */
export const recordOf = (runId: string, events: Recorded[]): Recorded[] =>
  withCitations(inOrder(events.filter((event) => (event.runId ?? runId) === runId)));

/** Which streams are part of each run's evidence. A review joins only once it is closed. */
export function streamsOf(db: Db, runIds: string[]): Promise<{ runId: string; stream: string }[]> {
  return db.$queryRaw`
    SELECT asked.id AS "runId", s.stream FROM unnest(${runIds}::uuid[]) WITH ORDINALITY AS asked(id, place),
      LATERAL (SELECT DISTINCT stream FROM "Event" WHERE "runId" = asked.id) s
    ORDER BY asked.place, s.stream COLLATE "C" DESC`;
}

/** All the events of a run that exists for the caller, unless they could still review it. */
export async function readRecord(caller: Caller, id: string): Promise<{ run: FoundRun; events: Recorded[] }> {
  const { db } = caller.platform;
  const run = await findRun(caller, id);
  const streams = (await streamsOf(db, [id])).map(({ stream }) => stream);
  const rows = await db.event.findMany({
    where: { stream: { in: streams } },
    select: { body: true },
    orderBy: { id: 'asc' },
  });
  await demandUnsealed(caller, id);
  return {
    run,
    events: recordOf(
      run.id,
      rows.map(({ body }) => readEvent(body)),
    ),
  };
}

export async function demandUnsealed(caller: Caller, id: string): Promise<void> {
  if (await isSealed(caller.platform.db, caller.principal, await findRun(caller, id)))
    throw new Refusal('conflict', 'This run waits for a review that you could decide. Come back afterwards.');
}

export const payloadIdsOf = (events: EventBody[]): string[] => [
  ...new Set(events.flatMap(({ payloads }) => Object.values(payloads).map(({ id }) => id))),
];

/** What turns the ids in events into names. */
export interface Directory {
  people: Map<string, string>;
  person(id: string): string;
  registry: Registry;
  skill: SkillThen;
}

export async function directoryOf(platform: Platform, events: Recorded[]): Promise<Directory> {
  const ids = events.flatMap(({ actor, facts }) => [actor.id, ...(facts.approverIds ?? [])]);
  const people = await principalNames(
    platform.db,
    [...new Set(ids)].filter((id) => z.regexes.guid.test(id)),
  );
  const registry = await registryView(platform);
  const skill = await skillsThen(platform.db, registry, events);
  return { people, registry, skill, person: (id) => people.get(id) ?? 'Signalbox' };
}
