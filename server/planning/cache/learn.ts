import { v7 as uuidv7 } from 'uuid';

import { actorOf } from '../../domain/event';
import { SYSTEM } from '../../domain/principal';
import { appendIn } from '../../evidence/append';
import type { Platform } from '../../platform/platform';
import { lockName, transaction, type Tx } from '../../platform/transaction';
import { isUnproven } from '../../policy/rollout';
import { keepExample } from './examples';
import { lessonOf, wasOpenToCache, type Lesson, type PastRun } from './lesson';
import { templateOf, type Template } from './library';
import { newsSchema, type Ended, type News } from './news';
import { afterOutcome, recordSchema, type Outcome, type Standing } from './record';
import { cacheSettings } from './settings';
import { hasNewContract, withWiresOf } from './structure';

const PAGE = 100;
const MOST_OFFERS = 16;
/** The weight of the newest planning cost in its running mean, so that a new price soon shows. */
const NEWEST = 0.2;

export const templateStream = (id: string): string => `plan_template:${id}`;

function outcomeOf(news: News): Outcome | null {
  if (news.kind === 'marked_wrong') return { is: 'marked_wrong' };
  if (news.kind === 'check') return { is: 'check', agreed: news.agreed };
  if (news.outcome === 'success')
    return { is: 'success', runMicros: news.runMicros, activeMs: news.activeMs };
  return news.outcome === 'failure' ? { is: 'failure' } : null;
}

async function templateFor(
  tx: Tx,
  run: PastRun,
  news: News,
  lesson: Lesson | null,
): Promise<Template | null> {
  const { teamId, useCaseKey, shape } = run;
  const id = news.kind === 'ended' ? news.cache.hit?.templateId : news.kind === 'check' && news.templateId;
  const where = id ? { id } : { teamId, useCaseKey, shape };
  const row = await tx.db.planTemplate.findFirst({ where });
  if (row || !lesson?.steps || news.kind !== 'ended') return row && templateOf(row);
  const { steps } = lesson;
  const families = steps.map(({ family }) => family);
  const data = { id: uuidv7(), teamId, useCaseKey, shape, steps, families, status: 'learning' };
  return templateOf(
    await tx.db.planTemplate.create({
      data: { ...data, record: recordSchema.parse({}), createdAt: new Date(news.at) },
    }),
  );
}

function withPlanning(standing: Standing, { cache, planningMicros }: Ended, taught: boolean): Standing {
  const record = { ...standing.record };
  record.savedMicros += cache.hit?.savedMicros ?? 0;
  if (planningMicros > 0)
    record.planningMicros +=
      (record.planningMicros > 0 ? NEWEST : 1) * (planningMicros - record.planningMicros);
  if (taught && cache.offer)
    record.offers = [...record.offers.filter((one) => one !== cache.offer), cache.offer].slice(-MOST_OFFERS);
  return { ...standing, record };
}

async function apply(tx: Tx, run: PastRun, news: News, offered: Lesson | null): Promise<void> {
  const { db } = tx;
  // Erasure holds the payload before it reaches the template, so the same order is kept here.
  const held =
    offered &&
    (await db.$queryRaw<unknown[]>`SELECT 1 FROM "Payload" WHERE id = ${run.requestId}::uuid FOR KEY SHARE`);
  const lesson = held?.length ? offered : null;
  const template = await templateFor(tx, run, news, lesson);
  if (!template) return;
  const { id } = template;
  const { proofRuns } = cacheSettings(tx.platform);
  let { steps, uses, lastUsedAt } = template;
  let standing: Standing = template;

  if (lesson?.steps && hasNewContract(steps, lesson.steps)) {
    steps = lesson.steps;
    standing = afterOutcome(standing, { is: 'new_contract' }, proofRuns);
  } else if (lesson?.steps) steps = withWiresOf(steps, lesson.steps);
  const outcome = outcomeOf(news);
  if (outcome) standing = afterOutcome(standing, outcome, proofRuns);
  if (news.kind === 'ended') {
    const at = new Date(news.at);
    standing = withPlanning(standing, news, lesson !== null);
    if (news.cache.hit) [uses, lastUsedAt] = [uses + 1, lastUsedAt && lastUsedAt > at ? lastUsedAt : at];
  }
  if (lesson) await keepExample(tx, { templateId: id, payloadId: run.requestId, ...lesson.example });

  const { status, record } = standing;
  await db.planTemplate.update({ where: { id }, data: { steps, status, record, uses, lastUsedAt } });
  if (status === 'retired' && template.status !== 'retired') {
    const draft = { type: 'plan_template.retired', data: { templateId: id, cause: record.retiredFor } };
    await appendIn(tx, templateStream(id), draft, actorOf(SYSTEM));
  }
  tx.hint('plan_cache');
}

/** Works through what the fold has noted, in order. Resolves with whether there may be more. */
export async function learn(platform: Platform): Promise<boolean> {
  const { db } = platform;
  const items = await db.templateNews.findMany({ orderBy: { id: 'asc' }, take: PAGE });
  for (const { id, runId, news: stored } of items) {
    const news = newsSchema.parse(stored);
    const row = await db.run.findUnique({
      where: { id: runId },
      select: {
        teamId: true,
        useCaseKey: true,
        shape: true,
        requestId: true,
        principalId: true,
        releaseId: true,
      },
    });
    // A declared plan can have a template's shape, and what is said of it is not said of the template.
    const counts = row && (news.kind !== 'marked_wrong' || (await wasOpenToCache(db, runId)));
    const run = counts && { ...row, shape: row.shape ?? '' };
    const teaches = run && (news.kind === 'marked_wrong' || !(await isUnproven(platform, run.releaseId)));
    const lesson = teaches ? await lessonOf(platform, run, news) : null;
    await transaction(platform, async (tx) => {
      await lockName(tx, 'plan cache');
      const { count } = await tx.db.templateNews.deleteMany({ where: { id } });
      if (count > 0 && run) await apply(tx, run, news, lesson);
    });
  }
  return items.length === PAGE;
}
