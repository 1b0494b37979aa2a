import type { Capability } from '../domain/capability';
import type { Candidate } from '../domain/choice';
import type { Platform } from '../platform/platform';
import { rank, type StepFacts } from './discovery/rank';
import { reputationView } from './reputation/view';

/**
 * Orders the skills of one family that the gate has allowed, best first. It runs for every step, so it
 * reads only in-process views.
 */
export async function rankCandidates(
  platform: Platform,
  { capabilities, ...step }: StepFacts & { capabilities: Capability[] },
): Promise<Candidate[]> {
  const reputationOf = await reputationView(platform);
  return rank(
    capabilities.map((capability) => {
      const { score, samples, meanLatencyMs } = reputationOf(capability.id);
      return { capability, reputation: score, samples, latencyMs: meanLatencyMs };
    }),
    step,
  );
}
