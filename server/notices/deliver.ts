import type { Job } from 'pg-boss';
import { DAY_MS, HOUR_MS } from '../domain/durations';
import { DELIVERY_PAUSES_SECONDS, DELIVERY_QUEUE } from '../platform/jobs';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { mailSettings, sendMail } from './mail';
import type { Delivery } from './notify';
import { forgetOldAttempts } from './webhook-attempts';
import { callWebhook } from './webhook-call';

const BATCH = 20;
const KEEP_MS = 90 * DAY_MS;

async function send(platform: Platform, delivery: Delivery): Promise<void> {
  if (delivery.by === 'mail') return sendMail(platform, delivery);
  const webhook = await platform.db.webhook.findUnique({ where: { id: delivery.webhookId } });
  const failure = webhook && (await callWebhook(platform, webhook, delivery));
  if (failure) throw new Error(failure);
}

/** Each job ends by itself, so that one dead receiver repeats nobody else's notices. */
async function attempt(platform: Platform, { id, data, retryCount }: Job<Delivery>): Promise<void> {
  try {
    await send(platform, data);
    await platform.jobs.complete(DELIVERY_QUEUE, id);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    platform.log.warn({ by: data.by, noticeId: data.id, cause }, 'A notice could not be delivered');
    await platform.jobs.fail(DELIVERY_QUEUE, id);
    const startAfter = DELIVERY_PAUSES_SECONDS[retryCount];
    if (startAfter) await platform.jobs.update(DELIVERY_QUEUE, undefined, { id, startAfter });
  }
}

/** Refuses to start on bad mail settings, rather than failing at the first notice. */
export function checkMailSettings(platform: Platform): void {
  mailSettings(platform);
}

export function startDeliveries(platform: Platform): void {
  const again = repeat(platform, 'notice deliveries', 1000, async () => {
    const jobs = await platform.jobs.fetch<Delivery>(DELIVERY_QUEUE, { batchSize: BATCH });
    await Promise.all(jobs.map((job) => attempt(platform, job)));
    if (jobs.length === BATCH) again();
  });
  repeat(platform, 'old webhook attempts', HOUR_MS, () => forgetOldAttempts(platform));
  repeat(platform, 'old notices', HOUR_MS, () =>
    platform.db.notice.deleteMany({ where: { createdAt: { lt: new Date(Date.now() - KEEP_MS) } } }),
  );
}
