import { v7 as uuidv7 } from 'uuid';
import { sealPayload } from '../../server/evidence/payloads';
import { sealPoint } from '../../server/planning/cache/examples';
import { templateOf } from '../../server/planning/cache/library';
import { quantise } from '../../server/planning/cache/rule/likeness';
import { wordingOf } from '../../server/planning/cache/rule/wording';
import type { Platform } from '../../server/platform/platform';
import { currentSpace } from '../../server/search/embedder';

export const EXAMPLES_EACH = 3;
const PAGE = 500;
const FRAMES = ['Show me the', 'What is the', 'I need the'];

/**
 * Fills the shelf of the existing templates up to `total`, with copies about invented subjects. Their vectors
 * are random clusters: what a lookup costs does not depend on what vectors mean, and embedding would take minutes.
 */
export async function crowdShelf(platform: Platform, total: number, random: () => number): Promise<void> {
  const { db, keys } = platform;
  const space = currentSpace(platform);
  const width = (await space?.embed(['width']))?.[0]?.length ?? 0;
  const { teamId, useCaseKey, steps, families, record } = templateOf(
    await db.planTemplate.findFirstOrThrow({ where: { status: 'active' } }),
  );
  const word = (): string =>
    Array.from({ length: 7 }, () => 'bdfgklmnaeiou'[Math.floor(random() * 13)]).join('');
  const createdAt = new Date();
  const scope = { retention: 'content' as const, caseId: null, runId: null, subjects: [] };

  for (let left = total - (await db.planTemplate.count()); left > 0; left -= PAGE) {
    const ids = Array.from({ length: Math.min(PAGE, left) }, () => uuidv7());
    const made = ids.flatMap((templateId) => {
      const subject = `${word()} ${word()} of the ${word()}`;
      const centre = Float32Array.from({ length: width }, () => random() - 0.5);
      return FRAMES.slice(0, EXAMPLES_EACH).map((frame) => {
        const text = `${frame} ${subject}`;
        const { row: payload } = sealPayload(keys, { text }, scope, createdAt);
        const vector = space && quantise(centre.map((value) => value + 0.6 * (random() - 0.5)));
        const sealed = sealPoint(keys, space, payload.id, { vector, ...wordingOf(text) });
        return {
          payload,
          example: { templateId, payloadId: payload.id, against: false, createdAt, ...sealed },
        };
      });
    });
    await db.planTemplate.createMany({
      data: ids.map((id) => ({
        id,
        shape: id,
        status: 'active',
        teamId,
        useCaseKey,
        steps,
        families,
        record,
        createdAt,
      })),
    });
    await db.payload.createMany({ data: made.map(({ payload }) => payload) });
    await db.templateExample.createMany({ data: made.map(({ example }) => example) });
  }
}
