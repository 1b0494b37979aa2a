import { z } from 'zod';
import { loadPrincipal } from '../../access/principals';
import { planSchema, requestSchema, type Plan, type RunRequest } from '../../domain/plan';
import { readPayload } from '../../evidence/payloads';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';
import { registryView } from '../../registry/view';
import { currentSpace } from '../../search/embedder';
import { profileOf } from '../builtin/cards/profile';
import { sealPoint } from './examples';
import { askedOf, fill, reproduces } from './fill';
import type { News } from './news';
import { pointOf } from './rule/point';
import { hasTwins, membersOf, structureOf, type TemplateStep } from './structure';

export interface PastRun {
  teamId: string;
  useCaseKey: string;
  shape: string;
  requestId: string;
  principalId: string;
}

/** What a run has to teach: its request, and the structure of its plan if that succeeded. */
export interface Lesson {
  steps?: TemplateStep[];
  example: ReturnType<typeof sealPoint> & { against: boolean };
}

const openSchema = z.object({ data: z.object({ cache: z.object({ offer: z.string() }) }) });

export async function wasOpenToCache(db: Db, runId: string): Promise<boolean> {
  const made = await db.event.findFirst({ where: { runId, type: 'plan.made' } });
  return openSchema.safeParse(made?.body).success;
}

/** Values that only a model can read would be lost on a hit, so such requests must keep going to it. */
async function needsAModel(
  platform: Platform,
  { principalId }: PastRun,
  { request, plan, steps }: { request: RunRequest; plan: Plan; steps: TemplateStep[] },
): Promise<boolean> {
  if (plan.source !== 'model' || hasTwins(steps)) return false;
  const principal = await loadPrincipal(platform.db, principalId);
  const registry = await registryView(platform);
  const parts = steps.flatMap((step) => {
    const [skill] = membersOf(registry, step.family);
    return skill ? { profile: profileOf(skill), ...step } : [];
  });
  return !principal || !reproduces(fill(parts, askedOf(request, principal, parts), 1), plan.steps, parts);
}

/** A plan that neighbours alone chose teaches nothing, since learning from those would let a template drift. */
export async function lessonOf(platform: Platform, run: PastRun, news: News): Promise<Lesson | null> {
  if (news.kind === 'check') return null;
  if (news.kind === 'ended' && (news.outcome !== 'success' || news.cache.hit?.by === 'neighbours'))
    return null;
  const { db, keys } = platform;
  const useCases = await configurationAt(platform, USE_CASES, await currentRelease(platform));
  if (useCases.get(run.useCaseKey)?.body.retention.digestsOnly) return null;
  const request = await readPayload(db, keys, run.requestId, requestSchema);
  if (!request) return null;
  const space = currentSpace(platform);
  const sealed = sealPoint(keys, space, run.requestId, await pointOf(space, request.text));
  if (news.kind === 'marked_wrong') return { example: { against: true, ...sealed } };

  const plan = await readPayload(db, keys, news.planId, planSchema);
  const steps = plan && structureOf(plan, await registryView(platform));
  if (!steps) return null;
  return {
    steps,
    example: { against: await needsAModel(platform, run, { request, plan, steps }), ...sealed },
  };
}
