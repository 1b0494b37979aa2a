import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { visibleAgents } from '../../access/visibility';
import { cardSchema } from '../../a2a/card';
import { notFound, Refusal } from '../../domain/errors';
import type { Capability as CapabilityRow } from '../../platform/generated/client';
import type { Tx } from '../../platform/transaction';
import { changeAgent } from './agent';
import { familyFor, sameContract } from '../family';
import { skillSettingsSchema } from '../inputs';
import { applySettings, checkTerms, termsAsColumns, termsAsData, termsIn, type Terms } from '../skill-terms';

export const skillChangeSchema = z.strictObject({
  id: z.uuid(),
  capabilityId: z.uuid(),
  ...skillSettingsSchema.shape,
  acceptClaims: z.boolean().optional(),
  linkTo: z
    .uuid()
    .nullable()
    .optional()
    .describe('A capability that this one can stand in for; null for none'),
});
type SkillChange = z.infer<typeof skillChangeSchema>;

async function familyAfter(
  tx: Tx,
  caller: Caller,
  row: CapabilityRow,
  terms: Terms,
  linkTo: SkillChange['linkTo'],
): Promise<string> {
  if (linkTo === null) return randomUUID();
  if (linkTo === undefined)
    return sameContract(termsIn(row), terms)
      ? row.family
      : familyFor(tx, row.key, { ...terms, description: row.description });
  const other = await tx.db.capability.findFirst({
    where: { id: linkTo, agent: visibleAgents(caller.principal) },
  });
  if (!other) throw notFound('skill');
  if (!sameContract(termsIn(other), terms))
    throw new Refusal(
      'invalid',
      'Their contracts differ, so a step that is wired for one would fail on the other.',
    );
  return other.family;
}

export function updateSkill(caller: Caller, change: SkillChange): Promise<{ id: string }> {
  const { id, capabilityId, acceptClaims, linkTo, ...settings } = change;
  return changeAgent(caller, id, async (tx) => {
    const row = await tx.db.capability.findFirst({
      where: { id: capabilityId, agentId: id },
      include: { version: true },
    });
    if (!row) throw notFound('skill');
    const claims = acceptClaims
      ? cardSchema.parse(row.version.card).skills.find((skill) => skill.id === row.key)?.claims
      : {};
    const terms = [{ riskTier: claims?.riskTier, idempotent: claims?.idempotent }, settings].reduce(
      applySettings,
      termsIn(row),
    );
    checkTerms(row.key, terms);
    const family = await familyAfter(tx, caller, row, terms, linkTo);
    await tx.db.capability.update({
      where: { id: capabilityId },
      data: { ...termsAsColumns(terms), family },
    });
    return { type: 'skill.updated', data: { capabilityId, family, ...termsAsData(terms) } };
  });
}
