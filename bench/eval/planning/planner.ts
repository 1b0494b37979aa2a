import { v7 as uuidv7 } from 'uuid';
import { createPermits } from '../../../server/calls/bulkhead';
import { limitsSchema } from '../../../server/domain/envelope';
import type { Micros } from '../../../server/domain/money';
import type { Plan } from '../../../server/domain/plan';
import { DEFAULT_USE_CASE } from '../../../server/domain/use-case';
import { createContent } from '../../../server/evidence/content';
import { addUpstream, newUpstreamSchema } from '../../../server/models/setup/save-upstream';
import { planAfresh } from '../../../server/planning/afresh';
import { latestRelease } from '../../../server/policy/configuration';
import { registryView } from '../../../server/registry/view';
import type { Installation } from '../../support/installation';

/** Adds the provider that the environment names, as an admin would, and returns the name of its model. */
export async function connectModel({ admin }: Installation): Promise<string | undefined> {
  const { EVAL_MODEL: model, EVAL_MODEL_URL: baseUrl, EVAL_MODEL_KEY: key } = process.env;
  if (!model) return undefined;
  const upstream = newUpstreamSchema.parse({ baseUrl, key, models: [model] });
  const { routes } = await addUpstream(admin, upstream);
  if (!routes.includes('reasoning')) throw new Error(`${model} is not a chat model.`);
  return model;
}

interface Made {
  plan: Plan | null;
  /** False when the built-in planner had to. */
  byModel: boolean;
  micros: Micros;
}

/** Plans as a run of the default use case would, short of the plan cache. */
export async function plannerOf({ platform, admin }: Installation): Promise<(text: string) => Promise<Made>> {
  const { principal } = admin;
  const [release, registry] = [await latestRelease(platform.db), await registryView(platform)];
  return async (text) => {
    const [runId, caseId] = [uuidv7(), uuidv7()];
    const { verdict, spend, passedOver } = await planAfresh({
      ...{ platform, principal, registry, release, runId, dry: false, pressed: false, stops: [] },
      envelope: {
        ...limitsSchema.parse({}),
        caseId,
        principalId: principal.id,
        useCaseKey: DEFAULT_USE_CASE,
      },
      priorityMode: 'smart_fast',
      request: { text, input: {} },
      content: createContent(platform, { caseId, runId, subjects: [] }, Date.now),
      permits: createPermits(platform),
      now: Date.now(),
    });
    return {
      plan: verdict && 'plan' in verdict ? verdict.plan : null,
      byModel: spend !== undefined && passedOver.every(({ code }) => code === 'nothing_fits'),
      micros: spend?.micros ?? 0,
    };
  };
}
