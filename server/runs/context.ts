import type { Caller } from '../access/caller';
import { loadPrincipal } from '../access/principals';
import type { RunContext } from '../calls/context';
import type { Principal } from '../domain/principal';
import { isUnderPressure } from '../platform/backlog';
import type { Platform } from '../platform/platform';
import { view } from '../platform/view';
import { activeStops } from '../policy/stop-switches';
import { reputationView } from '../registry/reputation/view';
import { registryAt } from '../registry/pinned';
import type { Lease } from './claim';

/** Filled as runs ask, and dropped whole like any view. */
const principalsView = view('policy', () => Promise.resolve(new Map<string, Promise<Principal | null>>()));

/** A caller has just been authenticated, which spares their run a second reading. */
export async function rememberRequester({ platform, principal }: Caller): Promise<void> {
  (await principalsView(platform)).set(principal.id, Promise.resolve(principal));
}

async function requesterOf(platform: Platform, id: string, notBefore: number): Promise<Principal | null> {
  const principals = await principalsView(platform, notBefore);
  const principal = principals.get(id) ?? loadPrincipal(platform.db, id);
  principals.set(id, principal);
  return principal.catch((error: unknown) => {
    principals.delete(id);
    throw error;
  });
}

/**
 * The world as a run sees it now, and no earlier than `notBefore`. `active` is false once its requester
 * has been disabled: the run is then described in their name, with no rights at all.
 */
export async function contextOf(
  platform: Platform,
  lease: Lease,
  { request, content, permits }: Pick<RunContext, 'request' | 'content' | 'permits'>,
  notBefore: number,
): Promise<RunContext & { active: boolean }> {
  const principal = await requesterOf(platform, lease.principalId, notBefore);
  return {
    platform,
    runId: lease.id,
    release: lease.releaseId,
    dry: lease.dry,
    envelope: lease.state.envelope,
    priorityMode: lease.priorityMode,
    active: principal !== null,
    principal: principal ?? {
      id: lease.principalId,
      kind: 'person',
      name: 'A disabled account',
      teamId: lease.teamId,
      roles: [],
      grants: [],
      teamIds: [],
      attributes: {},
      useCaseKeys: [],
      onBehalfOfId: null,
    },
    request,
    registry: await registryAt(platform, lease.releaseId, notBefore),
    reputationOf: await reputationView(platform),
    stops: await activeStops(platform, notBefore),
    content,
    permits,
    pressed: await isUnderPressure(platform),
    now: Date.now() - lease.clockOffsetMs,
  };
}
