import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { DAY_MS } from '../domain/durations';
import { notFound } from '../domain/errors';
import type { WebhookAttempt } from '../platform/generated/client';
import type { Platform } from '../platform/platform';
import { transaction } from '../platform/transaction';

const SHOWN = 50;
const KEEP_MS = 7 * DAY_MS;

export const attemptSchema = z.object({
  id: z.string(),
  deliveryId: z.string().describe('The webhook-id header, which a retry keeps'),
  type: z.string(),
  path: z.string().describe('What it was about, as a path in the console'),
  at: z.string(),
  tookMs: z.int(),
  status: z.int().nullable().describe('The receiver’s HTTP status, or null when it did not answer'),
  error: z.string().nullable(),
});

export function noteAttempt(platform: Platform, attempt: Omit<WebhookAttempt, 'id'>): Promise<void> {
  return transaction(platform, async ({ db }) => {
    const { count } = await db.webhook.updateMany({
      where: { id: attempt.webhookId },
      data: { lastError: attempt.error, lastAttemptAt: attempt.at },
    });
    // The webhook may have been removed while its receiver was being called.
    if (count > 0) await db.webhookAttempt.create({ data: { id: uuidv7(), ...attempt } });
  });
}

/** The latest tries, the newest first. */
export async function listAttempts(caller: Caller, id: string): Promise<z.infer<typeof attemptSchema>[]> {
  demand(caller, 'policy.manage');
  const webhook = await caller.platform.db.webhook.findUnique({
    where: { id },
    select: { attempts: { orderBy: { id: 'desc' }, take: SHOWN } },
  });
  if (!webhook) throw notFound('webhook');
  return webhook.attempts.map((attempt) => ({ ...attempt, at: attempt.at.toISOString() }));
}

export async function forgetOldAttempts({ db }: Platform): Promise<void> {
  await db.webhookAttempt.deleteMany({ where: { at: { lt: new Date(Date.now() - KEEP_MS) } } });
}
