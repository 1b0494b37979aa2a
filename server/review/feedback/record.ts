import type { Choice } from '../../domain/review';
import { storeFor, type Snapshot } from '../snapshot';
import type { Work } from '../work';

/** Keeps an edit or a rejection of a real proposal as a labelled case. */
export async function recordFeedback(
  { tx, review }: Work,
  choice: Extract<Choice, { action: 'edit' | 'reject' }>,
  { call, requestText, result }: Snapshot,
): Promise<void> {
  if (!call) return;
  const { capability, input, proposed, basis } = call;
  const payload = await storeFor(tx, review, {
    agent: capability.agentName,
    skill: capability.key,
    version: capability.version,
    request: requestText,
    evidence: basis,
    proposed: proposed ?? input,
    result: result ?? null,
    expected: choice.action === 'edit' ? choice.input : null,
    note: choice.note ?? null,
  });
  await tx.db.feedbackCase.create({
    data: {
      reviewId: review.id,
      payloadId: payload.id,
      queueKey: review.queueKey,
      teamId: review.teamId,
      agentId: capability.agentId,
      capabilityId: capability.id,
      at: tx.now,
      label: choice.action === 'edit' ? 'edited' : 'rejected',
      reasonCode: choice.code,
    },
  });
}
