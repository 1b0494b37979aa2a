import { createHmac } from 'node:crypto';
import { z } from 'zod';
import { decrypt } from '../platform/crypto/cipher';
import type { Webhook } from '../platform/generated/client';
import { OutboundError, outbound } from '../platform/network/outbound';
import { publicUrl, type Platform } from '../platform/platform';
import type { Delivery, Message } from './notify';
import { noteAttempt } from './webhook-attempts';

export const SECRET_PREFIX = 'whsec_';

const targetSchema = z.object({ url: z.string(), secret: z.string() });
export type Target = z.infer<typeof targetSchema>;

export const targetOf = ({ keys }: Platform, { id, sealed }: Webhook): Target =>
  targetSchema.parse(JSON.parse(decrypt(keys, sealed, id)));

type Stamped = Pick<Delivery, 'id' | 'at' | 'message'>;

/** Slack reads these three as markup, and a queue's name is a user's text. */
const escapeSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Other chat tools take the same form, and also act on "@all" and "[words](address)". A space of no width stops both. */
const chatText = (text: string): string => escapeSlack(text).replace(/(?<!\w)@(?=\w)|\](?=\()/g, '$&\u200b');

const typeOf = ({ event, kind }: Message): string => event?.type ?? `review.${kind}`;

function bodyOf(platform: Platform, format: string, { id, at, message }: Stamped): string {
  const { text, path, event, queueKey = null } = message;
  const url = publicUrl(platform) + path;
  if (format === 'slack')
    return JSON.stringify({ text: `${chatText(text)} <${escapeSlack(url)}|Open in Signalbox>` });
  const data = { id, text, url, ...(event ? event.data : { queue: queueKey }) };
  return JSON.stringify({ type: typeOf(message), timestamp: at, data });
}

/** Posts one notice, signed as Standard Webhooks lays down. Resolves with why it failed, or with null. */
export async function callWebhook(
  platform: Platform,
  webhook: Webhook,
  notice: Stamped,
): Promise<string | null> {
  const { url, secret } = targetOf(platform, webhook);
  const body = bodyOf(platform, webhook.format, notice);
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${notice.id}.${timestamp}.${body}`).digest('base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': notice.id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  const at = new Date();
  const outcome = await outbound(platform, { url, method: 'POST', headers, body }).then(
    ({ status }) => ({
      status,
      error: status >= 200 && status < 300 ? null : `${webhook.host} answered with HTTP ${status}.`,
    }),
    (error: unknown) => {
      if (error instanceof OutboundError) return { status: null, error: error.message };
      throw error;
    },
  );
  await noteAttempt(platform, {
    ...outcome,
    webhookId: webhook.id,
    deliveryId: notice.id,
    type: typeOf(notice.message),
    path: notice.message.path,
    at,
    tookMs: Date.now() - at.getTime(),
  });
  return outcome.error;
}
