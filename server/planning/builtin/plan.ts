import { DateTime } from 'luxon';
import type { Limits } from '../../domain/envelope';
import { groupBy } from '../../domain/group-by';
import type { NearMiss, Plan, RunRequest } from '../../domain/plan';
import type { Principal } from '../../domain/principal';
import type { Platform } from '../../platform/platform';
import { findCapabilities, type Found } from '../../registry/discovery/find';
import { usableIn } from '../../registry/discovery/usable';
import { registryView, type Registry } from '../../registry/view';
import { currentSpace } from '../../search/embedder';
import { composePlan, type Brief } from './compose';
import { nearMisses } from './match/near-misses';

const SEARCH_DEPTH = 25;

/** What a requester may use, and a search of it that asks about any words only once. */
export async function briefOf(
  platform: Platform,
  principal: Principal,
  request: RunRequest,
  limits: Limits,
  within?: Registry,
): Promise<Omit<Brief, 'search'> & { search(words: string): Promise<Found[]> }> {
  const { agentId } = request;
  const searches = new Map<string, Promise<Found[]>>();
  function search(words: string): Promise<Found[]> {
    const found =
      searches.get(words) ??
      findCapabilities(platform, principal, { text: words, limit: SEARCH_DEPTH, agentId, within }).then(
        ({ items }) => items,
      );
    searches.set(words, found);
    return found;
  }

  const families = groupBy(
    usableIn(within ?? (await registryView(platform)), principal, false).values(),
    (capability) => (agentId && capability.agentId !== agentId ? undefined : capability.family),
  );
  const byMeaning = currentSpace(platform) !== null;
  return { request, principal, limits, families, search, byMeaning, now: DateTime.utc() };
}

/** Plans a request with no language model. A null plan means that nothing fits. docs/planning.md has the method. */
export async function planRequest(
  platform: Platform,
  principal: Principal,
  request: RunRequest,
  limits: Limits,
  within?: Registry,
): Promise<{ plan: Plan | null; nearest: NearMiss[] }> {
  const brief = await briefOf(platform, principal, request, limits, within);
  const plan = await composePlan(brief);
  return { plan, nearest: plan ? [] : nearMisses(request.text, await brief.search(request.text)) };
}
