import type { Envelope } from '../../domain/envelope';
import type { NearMiss, Plan, RunRequest } from '../../domain/plan';
import type { Principal } from '../../domain/principal';
import type { Platform } from '../../platform/platform';
import { findCapabilities } from '../../registry/discovery/find';

/** Plans a request with no model. A null plan means that nothing fits. */
export async function planRequest(
  platform: Platform,
  principal: Principal,
  request: RunRequest,
  _envelope: Envelope,
): Promise<{ plan: Plan | null; nearest: NearMiss[] }> {
  const { items } = await findCapabilities(platform, principal, {
    text: request.text,
    limit: 3,
    agentId: request.agentId,
  });
  const best = items.find(({ fits }) => fits);
  if (best) {
    const { key, family } = best.capability;
    const step = { id: 's1', capability: key, family, instruction: request.text, match: best.match };
    return {
      plan: { source: 'builtin', steps: [{ ...step, after: [], inputs: {}, checks: false }], uncovered: [] },
      nearest: [],
    };
  }
  const nearest = items.map(({ capability: { id, agentId, agentName, name }, score }) => ({
    ...{ capabilityId: id, agentId, agentName, skillName: name, score },
    why: 'It matches too little of the request.',
  }));
  return { plan: null, nearest };
}
