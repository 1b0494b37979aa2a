import { loadPrincipal } from '../access/principals';
import { Refusal } from '../domain/errors';
import { fieldsOf, labelOf } from '../domain/fields';
import { gate } from '../domain/gate';
import { quoteOf } from '../domain/money';
import type { StepInput } from '../domain/result';
import { callDigest } from '../evidence/call-digest';
import { canonicalJson } from '../evidence/digest';
import type { Review } from '../platform/generated/client';
import { readStops } from '../policy/stop-switches';
import { reviewStream } from './lock';
import { queueOf } from './queues/configuration';
import { resourcesOf } from './related/resources';
import { readRules } from './rules/configuration';
import { route } from './rules/route';
import { storeFor, type Snapshot, type SnapshotCall } from './snapshot';
import type { Work } from './work';

const typeOf = (value: unknown): string => (Array.isArray(value) ? 'list' : typeof value);

/** What the edit makes of the input. The gate checks it against the contract afterwards. */
function editedInput({ capability, input: before }: SnapshotCall, asked: StepInput): StepInput {
  if (canonicalJson(asked) === canonicalJson(before))
    throw new Refusal('invalid', 'Nothing was changed. Approve it as it is.');
  if (before.data && !asked.data) throw new Refusal('invalid', 'An edit cannot leave out the arguments.');
  const named = fieldsOf(capability.inputSchema).map((field) => field.name);
  for (const [name, value] of Object.entries(asked.data ?? {})) {
    if (named.includes(name)) continue;
    // With no contract to go by, an argument keeps its type.
    const old = before.data?.[name];
    if (old === undefined)
      throw new Refusal('invalid', `“${capability.name}” has no argument called ${name}.`);
    if (old !== null && typeOf(value) !== typeOf(old))
      throw new Refusal('invalid', `${labelOf(name)} must stay a ${typeOf(old)}.`);
  }
  // The instruction may quote the old values, and an agent that reads it could act on those.
  return asked.text === before.text ? { ...asked, text: capability.name } : asked;
}

/**
 * Replaces a proposal with a reviewer's edit of it. The edit passes the gate and the routing rules as a
 * new proposal would, and starts a revision, which voids the votes so far.
 */
export async function applyEdit(
  { tx, review, queues }: Work,
  snapshot: Snapshot,
  asked: StepInput,
): Promise<{ review: Review; snapshot: Snapshot }> {
  const { call, widening, requester } = snapshot;
  if (!call) throw new Refusal('invalid', 'This item has nothing to edit.');
  const { capability, confidence } = call;
  const input = editedInput(call, asked);
  const principal = (await loadPrincipal(tx.db, requester.id)) ?? requester;
  const verdict = gate({
    envelope: widening ? { ...snapshot.envelope, [widening.limit]: widening.to } : snapshot.envelope,
    principal,
    capability,
    stops: await readStops(tx.db),
    // The price does not depend on the arguments, and the waiting run holds it already.
    remainingMicros: quoteOf(capability.priceMicros),
    call: { args: input.data, digest: '', lookedUp: call.input.data ?? {} },
  });
  if (verdict.verdict === 'refuse') throw new Refusal('invalid', verdict.message);

  const rules = await readRules(tx.db, snapshot.envelope.useCaseKey, snapshot.release);
  const routed = route(rules, { principal, capability, confidence, args: input.data });
  const inputRef = await storeFor(tx, review, input);
  const grant = call.grant && { input: inputRef, digest: callDigest(capability, inputRef.digest) };
  const edited = {
    ...snapshot,
    rule: routed.rule,
    call: { ...call, input, proposed: call.proposed ?? call.input, grant },
  };
  const shown = await storeFor(tx, review, edited);
  const placed = {
    revision: review.revision + 1,
    // An edit can ask more of the approvers, never less.
    approvers: Math.max(review.approvers, routed.approvers),
    skills: [...new Set([...review.skills, ...routed.skills])],
    queueKey: routed.rule ? queueOf(queues, routed.queue).key : review.queueKey,
  };
  await tx.record(reviewStream(review.id), {
    type: 'review.edited',
    data: { revision: placed.revision, approvers: placed.approvers, queueKey: placed.queueKey },
    payloads: { input: inputRef, shown },
  });
  const resources = review.coversId ? [] : resourcesOf(tx.platform.keys, capability.key, input);
  return {
    snapshot: edited,
    review: await tx.db.review.update({
      where: { id: review.id },
      // A seed ends at this vote, in the queue that it was planted in.
      data: {
        ...placed,
        ...(review.coversId && { queueKey: review.queueKey }),
        snapshotId: shown.id,
        passedIds: [],
        resources,
      },
    }),
  };
}
