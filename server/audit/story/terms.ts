import { z } from 'zod';
import type { Capability } from '../../domain/capability';
import { jsonObjectSchema } from '../../domain/json';
import { contractDigest } from '../../evidence/call-digest';
import type { Db } from '../../platform/database';
import type { Registry } from '../../registry/view';

const termsSchema = z.object({
  name: z.string(),
  family: z.string(),
  inputSchema: jsonObjectSchema.nullable(),
  outputSchema: jsonObjectSchema.nullable(),
  bindings: z.record(z.string(), z.string()),
  lookups: z.record(z.string(), z.string()),
  idempotent: z.boolean(),
});

interface Naming {
  at: string;
  facts: { capabilityId?: string; contract?: string };
}

/** The skill that an event names, with the name, contract and bindings that it had then. */
export type SkillThen = (event: Naming) => Capability | undefined;

export async function skillsThen(db: Db, { byId }: Registry, events: Naming[]): Promise<SkillThen> {
  const ids = new Set(events.map(({ facts }) => facts.capabilityId ?? '').filter((id) => byId.has(id)));
  const rows = await db.formerTerms.findMany({
    where: { capabilityId: { in: [...ids] } },
    orderBy: { id: 'asc' },
  });
  const former = rows.map(({ capabilityId, until, terms }) => ({
    capabilityId,
    until: until.toISOString(),
    terms: termsSchema.parse(terms),
  }));
  return ({ at, facts: { capabilityId = '', contract } }) => {
    const now = byId.get(capabilityId);
    if (!now) return undefined;
    const fits = (terms: Parameters<typeof contractDigest>[0]): boolean =>
      !contract || contractDigest(terms) === contract;
    const fitting = former.filter((one) => one.capabilityId === capabilityId && fits(one.terms));
    // A process may use a contract for a moment after it was changed, so the digest counts for more than the time.
    const then = fitting.find(({ until }) => until > at) ?? (fits(now) ? undefined : fitting.at(-1));
    return then ? { ...now, ...then.terms } : now;
  };
}
