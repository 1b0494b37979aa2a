import type { Capability } from '../domain/capability';
import type { Candidate } from '../domain/choice';
import type { Platform } from '../platform/platform';
import { handicapOf, rank, type StepFacts } from './discovery/rank';
import { reputationView } from './reputation/view';
import { registryView } from './view';

/**
 * Orders the skills of one family that the gate has allowed, best first. It runs for every step, so it
 * reads only in-process views.
 */
export async function rankCandidates(
  platform: Platform,
  { capabilities, ...step }: StepFacts & { capabilities: Capability[] },
): Promise<Candidate[]> {
  const [{ standing }, reputationOf] = await Promise.all([registryView(platform), reputationView(platform)]);
  const contenders = capabilities.map((capability) => ({
    capability,
    reputation: reputationOf(capability.id),
    handicap: handicapOf(standing.get(capability.versionId)),
  }));
  return rank(contenders, step);
}
