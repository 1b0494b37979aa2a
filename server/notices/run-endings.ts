import { v7 as uuidv7 } from 'uuid';
import type { EventBody } from '../domain/event';
import { toUsd } from '../domain/money';
import { followEvents } from '../evidence/follow';
import { withRuns } from '../evidence/run-origins';
import { DELIVERY_QUEUE } from '../platform/jobs';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import type { Tx } from '../platform/transaction';
import type { Delivery } from './notify';

/** The deliveries commit with the cursor, so each ending is queued once for each webhook. */
async function queueEndings(tx: Tx, events: EventBody[]): Promise<void> {
  const webhooks = await tx.db.webhook.findMany({ where: { endStates: { isEmpty: false } } });
  if (webhooks.length === 0) return;
  const deliveries = (await withRuns(tx.db, events)).flatMap(({ event: { at, data }, run }) => {
    // Whoever started a child run, or a tool's, is waiting for it.
    if (run.dry || run.parentId) return [];
    const status = String(data.status);
    const { id: runId, caseId, useCaseKey: useCase } = run;
    const facts = {
      runId,
      caseId,
      useCase,
      status,
      reason: data.reason,
      spentUsd: toUsd(Number(data.spentMicros)),
    };
    const message = {
      kind: 'outcome' as const,
      text: `A run of ${useCase} has ended: ${status.replace('_', ' ')}.`,
      path: `/runs/${runId}`,
      event: { type: `run.${status}`, data: facts },
    };
    return webhooks
      .filter(({ endStates, createdAt }) => endStates.includes(status) && createdAt <= new Date(at))
      .filter(({ useCaseKeys }) => useCaseKeys.length === 0 || useCaseKeys.includes(useCase))
      .map(({ id }): { data: Delivery } => ({
        data: { id: uuidv7(), at, message, by: 'webhook', webhookId: id },
      }));
  });
  if (deliveries.length > 0) await tx.platform.jobs.insert(DELIVERY_QUEUE, deliveries, { db: tx.jobDb });
}

export function startRunWebhooks(platform: Platform): void {
  repeat(platform, 'run webhooks', 2000, () =>
    followEvents(platform, 'run webhooks', ['run.ended'], queueEndings),
  );
}
