import { requestSchema } from '../../domain/plan';
import { readPayloads } from '../../evidence/payloads';
import type { Platform } from '../../platform/platform';
import { currentSpace } from '../../search/embedder';
import { sealPoint } from './examples';
import { pointOf } from './rule/point';

const PAGE = 50;

/** Gives a vector to the examples that were learned with another model, or none. Resolves with whether there may be more. */
export async function reembed(platform: Platform): Promise<boolean> {
  const { db, keys } = platform;
  const space = currentSpace(platform);
  if (!space) return false;
  const stale = await db.templateExample.findMany({
    // Unlike "not equal", this can use the index.
    where: { OR: [{ model: { lt: space.id } }, { model: { gt: space.id } }] },
    select: { payloadId: true },
    take: PAGE,
  });
  const requests = await readPayloads(
    db,
    keys,
    stale.map(({ payloadId }) => payloadId),
  );
  for (const [payloadId, request] of requests) {
    const point = await pointOf(space, requestSchema.parse(request).text);
    await db.templateExample.updateMany({
      where: { payloadId },
      data: sealPoint(keys, space, payloadId, point),
    });
  }
  return stale.length === PAGE;
}
