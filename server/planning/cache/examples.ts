import { z } from 'zod';
import { decrypt, encrypt } from '../../platform/crypto/cipher';
import type { Keys } from '../../platform/crypto/keys';
import type { Tx } from '../../platform/transaction';
import type { Space } from '../../search/space';
import type { Point } from './rule/likeness';
import { wordingSchema } from './rule/wording';

/** For each template, and as many again against it. The oldest makes way. */
const MOST_EXAMPLES = 40;

const sealedSchema = wordingSchema.extend({ vector: z.string().nullable() });

const contextOf = (payloadId: string): string => `example:${payloadId}`;

/** A request can be roughly rebuilt from its vector, so the vector is encrypted as the request is. */
export function sealPoint(
  keys: Keys,
  space: Space | null,
  payloadId: string,
  { vector, ...wording }: Point,
): { model: string; sealed: Buffer<ArrayBuffer> } {
  const text = JSON.stringify({ vector: vector && Buffer.from(vector).toString('base64'), ...wording });
  return { model: space?.id ?? '', sealed: encrypt(keys, text, contextOf(payloadId)) };
}

export function openPoint(
  keys: Keys,
  { payloadId, sealed }: { payloadId: string; sealed: Uint8Array },
): Point {
  const point = sealedSchema.parse(JSON.parse(decrypt(keys, sealed, contextOf(payloadId))));
  return { ...point, vector: point.vector ? new Int8Array(Buffer.from(point.vector, 'base64')) : null };
}

export async function keepExample(
  { db, platform, now }: Tx,
  row: ReturnType<typeof sealPoint> & { templateId: string; payloadId: string; against: boolean },
): Promise<void> {
  const { templateId, payloadId, against } = row;
  const kept = await db.templateExample.findMany({ where: { templateId }, orderBy: { createdAt: 'desc' } });
  const wordsOf = (example: Parameters<typeof openPoint>[1]): string =>
    openPoint(platform.keys, example).features.join();
  const words = wordsOf(row);
  // The same words again take the older one's place, and so last as long as the newer request does.
  const same = kept.filter((example) => example.payloadId === payloadId || wordsOf(example) === words);
  const others = kept.filter((example) => example.against === against && !same.includes(example));
  const dropped = [...same, ...others.slice(MOST_EXAMPLES - 1)].map((example) => example.payloadId);
  // An erasure that holds one of these is waiting for the template, so waiting for it would deadlock.
  if (dropped.length > 0) {
    await db.$executeRaw`
      DELETE FROM "TemplateExample" WHERE "payloadId" IN (
        SELECT "payloadId" FROM "TemplateExample" WHERE "payloadId" = ANY(${dropped}::uuid[]) FOR UPDATE SKIP LOCKED
      )`;
  }
  await db.templateExample.createMany({ data: [{ createdAt: now, ...row }], skipDuplicates: true });
}
