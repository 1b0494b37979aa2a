import { DAY_MS } from '../../domain/durations';
import type { EventBody } from '../../domain/event';
import { planSchema, requestSchema } from '../../domain/plan';
import { followEvents } from '../../evidence/follow';
import { readPayloads } from '../../evidence/payloads';
import type { RunEvent } from '../../evidence/run-origins';
import type { Db } from '../../platform/database';
import type { Keys } from '../../platform/crypto/keys';
import type { Platform } from '../../platform/platform';
import type { Tx } from '../../platform/transaction';
import { overlapOf, termsOf } from '../../search/terms';
import { callReturnedSchema, ofCountedRuns, pastOf, planMadeSchema } from '../reputation/run-facts';

/** A skill learns from this many different requests. */
const MAX_LESSONS = 20;
/** Once it has them all, the oldest makes way only at this age, which bounds the work of learning. */
const KEPT_MS = 7 * DAY_MS;
const SAME_REQUEST = 0.8;
/** Learning reads no further into a request than this. */
const MAX_LENGTH = 2000;

export interface Lesson {
  capabilityId: string;
  /** The payload that holds the request. */
  payloadId: string;
}

async function requestTexts(db: Db, keys: Keys, lessons: Lesson[]): Promise<(lesson: Lesson) => string> {
  const requests = await readPayloads(
    db,
    keys,
    lessons.map(({ payloadId }) => payloadId),
  );
  return ({ payloadId }) =>
    requestSchema.safeParse(requests.get(payloadId)).data?.text.slice(0, MAX_LENGTH) ?? '';
}

/** The requests that these skills have learned from, by capability id. They must never leave the server. */
export async function lessonTexts(
  { db, keys }: Platform,
  capabilityIds: string[],
): Promise<(capabilityId: string) => string[]> {
  const lessons = await db.lesson.findMany({ where: { capabilityId: { in: capabilityIds } } });
  const textOf = await requestTexts(db, keys, lessons);
  return (capabilityId) =>
    lessons.flatMap((lesson) => (lesson.capabilityId === capabilityId && textOf(lesson)) || []);
}

/** Keeps those that tell their skill something new, while it has room. */
export async function addLessons({ db, platform, now }: Tx, offered: Lesson[]): Promise<void> {
  for (const capabilityId of new Set(offered.map((lesson) => lesson.capabilityId))) {
    const kept = await db.lesson.findMany({ where: { capabilityId }, orderBy: { createdAt: 'asc' } });
    const room =
      MAX_LESSONS - kept.filter(({ createdAt }) => now.getTime() - createdAt.getTime() < KEPT_MS).length;
    if (room <= 0) continue;
    const candidates = offered.filter((lesson) => lesson.capabilityId === capabilityId);
    const textOf = await requestTexts(db, platform.keys, [...kept, ...candidates]);
    const known = kept.map((lesson) => new Set(termsOf(textOf(lesson))));
    const fresh: Lesson[] = [];
    for (const lesson of candidates) {
      const words = new Set(termsOf(textOf(lesson)));
      if (
        fresh.length === room ||
        words.size === 0 ||
        known.some((other) => overlapOf(words, other) >= SAME_REQUEST)
      )
        continue;
      known.push(words);
      fresh.push(lesson);
    }
    if (fresh.length === 0) continue;
    const dropped = kept.slice(0, Math.max(0, kept.length + fresh.length - MAX_LESSONS));
    await db.lesson.deleteMany({
      where: { capabilityId, payloadId: { in: dropped.map(({ payloadId }) => payloadId) } },
    });
    await db.lesson.createMany({ data: fresh.map((lesson) => ({ ...lesson, createdAt: now })) });
  }
}

/**
 * The step of each run that its request was about: the only one, or the only one that it asked for. A step
 * that the planner adds, to classify or to write, serves every kind of request and would learn to match them all.
 */
async function mainSteps(
  { db, platform }: Tx,
  endings: RunEvent[],
): Promise<(runId: string) => string | undefined> {
  const plansOf = await pastOf(db, endings, 'plan.made', planMadeSchema);
  const planned = endings
    .flatMap(({ run }) => plansOf(run.id).at(-1) ?? [])
    .filter(({ source }) => source !== 'workflow');
  const plans = await readPayloads(
    db,
    platform.keys,
    planned.flatMap(({ payloads }) => payloads.plan?.id ?? []),
  );
  return (runId) => {
    const made = plansOf(runId).at(-1);
    if (made?.steps.length === 1) return made.steps[0]?.id;
    const steps = planSchema.safeParse(plans.get(made?.payloads.plan?.id ?? '')).data?.steps ?? [];
    const goals = steps.filter(({ match, checks }) => match && !checks);
    return new Set(goals.map(({ family }) => family)).size === 1 ? goals[0]?.id : undefined;
  };
}

async function fold(tx: Tx, events: EventBody[]): Promise<void> {
  const telling = events.filter(
    ({ type, data }) => type === 'run.marked_wrong' || data.reason === 'answered',
  );
  const counted = await ofCountedRuns(tx.db, telling);
  const ofType = (type: string): RunEvent[] => counted.filter(({ event }) => event.type === type);

  const mainStepOf = await mainSteps(tx, ofType('run.ended'));
  const answered = ofType('run.ended').filter(({ run }) => mainStepOf(run.id));
  const callsOf = await pastOf(tx.db, answered, 'call.returned', callReturnedSchema);
  const lessons = answered.flatMap(({ run: { id, requestId } }) => {
    const call = callsOf(id).findLast(({ stepId }) => stepId === mainStepOf(id));
    return call?.status === 'success' ? [{ capabilityId: call.capabilityId, payloadId: requestId }] : [];
  });
  await addLessons(tx, lessons);

  const wrong = ofType('run.marked_wrong').map(({ run }) => run.requestId);
  if (wrong.length > 0) await tx.db.lesson.deleteMany({ where: { payloadId: { in: wrong } } });
}

/** Notes the requests that were answered in full, and forgets those whose answer was marked wrong. */
export function foldLessons(platform: Platform): Promise<void> {
  return followEvents(platform, 'lessons', ['run.ended', 'run.marked_wrong'], fold);
}
