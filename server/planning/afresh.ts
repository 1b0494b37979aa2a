import type { RunContext } from '../calls/context';
import { planRequest } from './builtin/plan';
import { afterSpending, type Decision } from './decision';
import { planWithModel } from './model/plan';
import { validatePlan } from './validate';

/**
 * Plans a request without the cache: by a model when one is configured and affordable, and otherwise by the
 * built-in planner. A model's calls are charged to `run.runId`.
 */
export async function planAfresh(run: RunContext): Promise<Decision> {
  const byModel = await planWithModel(run);
  if (byModel?.passedOver.every(({ code }) => code === 'nothing_fits')) return byModel;
  const left = afterSpending(run, byModel?.spend);
  const { plan, nearest } = await planRequest(
    run.platform,
    run.principal,
    run.request,
    left.envelope,
    run.registry,
  );
  return {
    verdict: plan && validatePlan(left, plan),
    nearest,
    passedOver: byModel?.passedOver ?? [],
    spend: byModel?.spend,
  };
}
