import { z } from 'zod';
import { openPayload } from '../../evidence/payloads';
import { tagOfUseCase } from '../../models/kept-content';
import type { Db } from '../../platform/database';
import type { Platform } from '../../platform/platform';

const PAGE = 500;

function* textsIn(value: unknown): Iterable<string> {
  if (typeof value === 'string' || typeof value === 'number') yield String(value);
  else if (value instanceof Object)
    for (const [key, inner] of Object.entries(value)) yield* [key, ...textsIn(inner)];
}

/** Matches an identifier whole and in any case: "CUS-10" is not in "CUS-104", nor "ann@x.org" in "jo.ann@x.org". */
export function mentionOf(identifier: string): RegExp {
  const literal = identifier.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const word = String.raw`[\p{L}\p{N}]`;
  return new RegExp(`(?<!${word}|${word}[-._@+])${literal}(?!${word}|[-._@+]${word})`, 'iu');
}

/** A seed is filed under the case that it was made from, but the people in it are not that case's. */
async function seedPayloads(db: Db): Promise<Set<string>> {
  const rows = await db.$queryRaw<{ ids: string[] }[]>`
    SELECT ARRAY[s."explanationId"::text, e.body->'payloads'->'shown'->>'id'] AS ids
    FROM "Seed" s JOIN "Event" e ON e.stream = 'review:' || s."reviewId" AND e.seq = 1`;
  return new Set(rows.flatMap(({ ids }) => ids));
}

export interface Found {
  caseIds: string[];
  /** Payloads outside any case. */
  looseIds: string[];
}

/**
 * What is held on a data subject: what their account asked for, and all content that names them.
 * Content is encrypted and has no index that would outlive it, so all of it is read.
 */
export async function findSubject({ db, keys }: Platform, subject: string): Promise<Found> {
  const isId = z.uuid().safeParse(subject).success;
  const account = await db.principal.findFirst({
    where: isId ? { id: subject } : { email: subject.toLowerCase() },
  });
  const mention = mentionOf(subject);
  const asked = account ? await db.run.groupBy({ by: ['caseId'], where: { principalId: account.id } }) : [];
  const cases = new Set(asked.map(({ caseId }) => caseId));
  const looseIds: string[] = [];
  const invented = await seedPayloads(db);
  for (let after: string | undefined, more = true; more;) {
    const rows = await db.payload.findMany({
      where: { id: after ? { gt: after } : undefined, OR: [{ runId: { not: null } }, { caseId: null }] },
      orderBy: { id: 'asc' },
      take: PAGE,
    });
    for (const row of rows) {
      const names = (): boolean => [...textsIn(openPayload(keys, row))].some((text) => mention.test(text));
      if (invented.has(row.id)) continue;
      if (row.caseId) {
        if (!cases.has(row.caseId) && names()) cases.add(row.caseId);
      } else if (row.subjects.some((tag) => tag.startsWith(tagOfUseCase('')))) {
        if (row.subjects.includes(account?.id ?? '') || names()) looseIds.push(row.id);
      }
    }
    after = rows.at(-1)?.id;
    more = rows.length === PAGE;
  }
  return { caseIds: [...cases], looseIds };
}
