import type { RunContext } from '../../calls/context';
import type { Capability } from '../../domain/capability';
import type { PlanStep } from '../../domain/plan';
import { profileOf } from '../builtin/cards/profile';
import type { Decision } from '../decision';
import { converse, type Means } from './ask';
import { describeOffers } from './describe';
import { offersOf } from './shortlist';

const MOST_CANDIDATES = 10;

/**
 * Asks a model which of some skills does the job of one that failed. It is told nothing that any agent
 * said. Null when no model plans for this run.
 */
export async function standInByModel(
  run: RunContext,
  lost: PlanStep & { name: string },
  candidates: Capability[],
  means: Means,
): Promise<(Pick<Decision, 'passedOver' | 'spend'> & { chosen?: Capability }) | null> {
  const model = candidates.length > 0 && (await converse(run, means));
  if (!model) return null;
  const offers = offersOf(
    candidates
      .slice(0, MOST_CANDIDATES)
      .map((capability) => ({ profile: profileOf(capability), askedBy: [] })),
  );
  const skills = describeOffers(offers);
  const answer = await model.say({ request: lost.instruction, insteadOf: lost.name, skills });
  const spend = model.spend();
  if ('code' in answer) return { spend, passedOver: [{ source: 'model', ...answer }] };
  return {
    spend,
    passedOver: [],
    chosen: offers.get(answer.reply.steps[0]?.skill ?? '')?.profile.capability,
  };
}
