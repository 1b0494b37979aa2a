import { v7 as uuidv7 } from 'uuid';
import type { Caller } from '../access/caller';
import type { RunContext } from '../calls/context';
import { createContent } from '../evidence/content';
import { activeStops } from '../policy/stop-switches';
import { reputationView } from '../registry/reputation/view';
import { registryAt } from '../registry/pinned';

/** The world as a run would see it now, for planning one that does not exist. Its content stays in memory. */
export async function dryContextOf(
  { platform, principal }: Caller,
  terms: Pick<RunContext, 'request' | 'envelope' | 'release' | 'priorityMode'>,
): Promise<RunContext> {
  return {
    ...terms,
    platform,
    principal,
    runId: uuidv7(),
    dry: true,
    pressed: false,
    now: Date.now(),
    registry: await registryAt(platform, terms.release),
    reputationOf: await reputationView(platform),
    stops: await activeStops(platform),
    content: createContent(platform, { caseId: null, runId: null, subjects: [] }, Date.now),
    permits: { hasRoom: () => true, take: () => Promise.resolve(null), giveBack() {}, giveBackAll() {} },
  };
}
