import { z } from 'zod';
import type { EventBody } from '../../domain/event';
import { stepInputSchema } from '../../domain/result';
import { followEvents } from '../../evidence/follow';
import { readPayloads } from '../../evidence/payloads';
import type { Platform } from '../../platform/platform';
import type { Tx } from '../../platform/transaction';
import { resourcesOf } from './resources';

const sentSchema = z.object({ capabilityId: z.string(), tier: z.int().min(2), reviewId: z.null() });

async function fold(tx: Tx, events: EventBody[]): Promise<void> {
  const calls = events.flatMap(({ data, payloads, runId, at }) => {
    const capabilityId = data.tier === 1 ? undefined : sentSchema.safeParse(data).data?.capabilityId;
    return capabilityId && runId && payloads.input
      ? { capabilityId, runId, at, payloadId: payloads.input.id }
      : [];
  });
  if (calls.length === 0) return;
  const { keys } = tx.platform;
  const inputs = await readPayloads(
    tx.db,
    keys,
    calls.map((call) => call.payloadId),
  );
  const runs = await tx.db.run.findMany({
    where: { id: { in: calls.map((call) => call.runId) } },
    select: { id: true, teamId: true, caseId: true },
  });
  const skills = await tx.db.capability.findMany({
    where: { id: { in: calls.map((call) => call.capabilityId) } },
    select: { id: true, key: true, name: true },
  });
  const data = calls.flatMap(({ capabilityId, runId, at, payloadId }) => {
    const input = stepInputSchema.safeParse(inputs.get(payloadId)).data;
    const [run, skill] = [runs.find(({ id }) => id === runId), skills.find(({ id }) => id === capabilityId)];
    if (!input || !run || !skill) return [];
    const resources = resourcesOf(keys, skill.key, input);
    return {
      payloadId,
      at,
      resources,
      teamId: run.teamId,
      caseId: run.caseId,
      skillKey: skill.key,
      skillName: skill.name,
    };
  });
  await tx.db.unreviewedAction.createMany({ data, skipDuplicates: true });
}

/** Indexes the actions that rules let through, or a refund split under a limit would leave no trace here. */
export function indexUnreviewed(platform: Platform): Promise<void> {
  return followEvents(platform, 'unreviewed-actions', ['call.sent'], fold);
}
