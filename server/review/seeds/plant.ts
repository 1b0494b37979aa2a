import { randomUUID } from 'node:crypto';
import { gate } from '../../domain/gate';
import { quoteOf } from '../../domain/money';
import type { StepResult } from '../../domain/result';
import type { Review } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';
import { recordBySystem } from '../close';
import { queueOf, type Queues } from '../queues/configuration';
import { readRules } from '../rules/configuration';
import { route } from '../rules/route';
import { armed } from '../sla/schedule';
import { readSnapshot, storeFor, type Snapshot, type SnapshotCall } from '../snapshot';
import { drawSeed, type Random } from './draw';
import { materialFor, type Material } from './material';

/** An item this close to its warning is never made to wait behind a seed. */
const MIN_SLACK_MS = 5 * 60_000;

const NO_RESULT: StepResult = { text: '', data: null, status: 'success', sources: [] };

/** The real item's snapshot with the seed's story in it, and with nothing that a run could use. */
function disguise(
  real: Snapshot,
  call: SnapshotCall,
  { story, fault }: Material,
  openedAt: Date,
  random: Random,
): Snapshot {
  const basis = call.basis.map((own, index) => ({
    ...own,
    result: { ...(story.basis[index]?.result ?? NO_RESULT), confidence: own.result.confidence },
  }));
  const earlierAt = new Date(openedAt.getTime() - (0.5 + random() * 70) * 3600_000).toISOString();
  return {
    ...real,
    requestText: story.requestText,
    cause: null,
    call: { ...call, input: story.input, basis, grant: null },
    earlier: fault === 'duplicate' ? { input: story.input, at: earlierAt } : undefined,
  };
}

/**
 * Draws whether a seed stands in for a real item, and plants it. The seed takes the item's place with
 * its requester, skill, queue and times, so every list and count still matches the runs that wait.
 */
export async function plantSeed(
  tx: Tx,
  queues: Queues,
  review: Review,
  random: Random = Math.random,
): Promise<Review | null> {
  if (review.kind !== 'approval' || review.warnAt.getTime() - tx.now.getTime() < MIN_SLACK_MS) return null;
  const drawn = drawSeed(queueOf(queues, review.queueKey).body.seedRate, random);
  if (drawn === 'real') return null;
  const real = await readSnapshot(tx.db, tx.platform.keys, review);
  const { call, envelope, requester: principal } = real;
  if (!call) return null;
  const { capability, confidence } = call;
  const rules = await readRules(tx.db, envelope.useCaseKey, real.release);
  const routeOf = ({ input }: Pick<SnapshotCall, 'input'>): string =>
    JSON.stringify(route(rules, { principal, capability, confidence, args: input.data }));

  for await (const material of materialFor(tx, { review, call, faulty: drawn === 'faulty', random })) {
    // A proposal that the gate would have refused, or the rules sent elsewhere, could not be real.
    const { verdict } = gate({
      ...{ envelope: { ...envelope, tierCeiling: capability.tier }, principal, capability, stops: [] },
      remainingMicros: quoteOf(capability.priceMicros),
      call: { args: material.story.input.data, digest: '' },
    });
    if (verdict === 'refuse' || routeOf(material.story) !== routeOf(call)) continue;

    const owner = { ...(material.origin ?? review), runId: null };
    const shown = await storeFor(tx, owner, disguise(real, call, material, review.openedAt, random));
    const explanation = await storeFor(tx, owner, { text: material.explanation });
    const seed = await tx.db.review.create({
      data: {
        ...review,
        ...armed([], 0),
        ...{ id: randomUUID(), state: 'open', snapshotId: shown.id, coversId: review.id, resources: [] },
        seed: {
          create: { fault: material.fault, explanationId: explanation.id, seedCaseId: material.seedCaseId },
        },
      },
    });
    await recordBySystem(tx, seed.id, { type: 'review.opened', payloads: { shown } });
    return seed;
  }
  return null;
}
