import { randomUUID } from 'node:crypto';
import { HOUR_MS } from '../../domain/durations';
import { gate } from '../../domain/gate';
import { quoteOf } from '../../domain/money';
import type { StepResult } from '../../domain/result';
import { readPayload, storePayload, type PayloadScope } from '../../evidence/payloads';
import type { Review } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';
import { recordBySystem } from '../close';
import { queueOf, type Queues } from '../queues/configuration';
import { readRules } from '../rules/configuration';
import { route } from '../rules/route';
import { armed } from '../sla/schedule';
import { snapshotSchema, type Snapshot, type SnapshotCall } from '../snapshot';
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
  const earlierAt = new Date(openedAt.getTime() - (0.5 + random() * 70) * HOUR_MS).toISOString();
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
  const real = await readPayload(tx.db, tx.platform.keys, review.snapshotId, snapshotSchema);
  if (!real?.call) return null;
  const { call, envelope, requester: principal } = real;
  const { capability, confidence } = call;
  const rules = await readRules(tx.db, envelope.useCaseKey, real.release);
  const routeOf = ({ input }: Pick<SnapshotCall, 'input'>): string =>
    JSON.stringify(route(rules, { principal, capability, confidence, args: input.data }));

  for await (const material of materialFor(tx, { review, call, faulty: drawn === 'faulty', random })) {
    // A proposal that the gate would have refused, or the rules sent elsewhere, could not be real.
    const { verdict } = gate({
      envelope: { ...envelope, tierCeiling: capability.tier },
      principal,
      capability,
      stops: [],
      remainingMicros: quoteOf(capability.priceMicros),
      call: { args: material.story.input.data, digest: '' },
    });
    if (verdict === 'refuse' || routeOf(material.story) !== routeOf(call)) continue;

    const { caseId, runId, requesterId } = material.origin ?? review;
    const scope: PayloadScope = {
      retention: 'action',
      caseId,
      runId,
      subjects: [requesterId, review.requesterId],
    };
    const shown = await storePayload(tx, disguise(real, call, material, review.openedAt, random), scope);
    const explanation = await storePayload(tx, { text: material.explanation }, scope);
    const seed = await tx.db.review.create({
      data: {
        ...review,
        ...armed([], 0),
        id: randomUUID(),
        state: 'open',
        snapshotId: shown.id,
        coversId: review.id,
        resources: [],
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
