import type { RunContext } from '../../calls/context';
import type { NearMiss, Plan } from '../../domain/plan';
import { planOfWorkflow } from '../workflow';

/**
 * The first source of a plan. Null leaves the request to the other sources; a null `plan` means that
 * none of them may be asked.
 */
export async function declaredPlan(
  run: RunContext,
): Promise<{ plan: Plan | null; nearest: NearMiss[] } | null> {
  const { workflow } = run.request;
  return workflow ? { plan: await planOfWorkflow(run, workflow), nearest: [] } : null;
}
