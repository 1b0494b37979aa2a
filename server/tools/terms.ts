import { z } from 'zod';
import { Refusal } from '../domain/errors';
import { fieldsOf } from '../domain/fields';
import type { JsonObject } from '../domain/json';
import { toMicros } from '../domain/money';
import { preconditionProblem } from '../domain/preconditions';
import { lacksReconciliation, termsSchema, type Definition, type Terms } from '../domain/tool';
import { canonicalJson, sha256 } from '../evidence/digest';
import { asJson } from '../platform/database';
import type { Tx } from '../platform/transaction';
import type { ToolRow } from './ownership';

/** A field that is left out stays as it is. */
export const termsChangeSchema = z
  .strictObject({
    riskTier: termsSchema.shape.riskTier.unwrap(),
    idempotent: termsSchema.shape.idempotent.unwrap(),
    dataDomains: termsSchema.shape.dataDomains.unwrap(),
    sideEffects: termsSchema.shape.sideEffects.unwrap(),
    reconciliation: termsSchema.shape.reconciliation.unwrap(),
    preconditions: termsSchema.shape.preconditions.unwrap(),
    bindings: termsSchema.shape.bindings.unwrap(),
    costUsd: termsSchema.shape.costUsd.unwrap(),
    timeoutMs: termsSchema.shape.timeoutMs.unwrap(),
    discoverable: termsSchema.shape.discoverable.unwrap(),
  })
  .partial();

export function termsFor(tool: ToolRow, definition: Definition, changes: Partial<Terms>): Terms {
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const terms = termsSchema.parse({ ...termsSchema.parse(tool.terms ?? {}), ...given });
  for (const { name, when } of terms.preconditions) {
    const problem = preconditionProblem(when);
    if (problem) throw new Refusal('invalid', `The precondition “${name}” cannot be used: ${problem}.`);
  }
  const fields = fieldsOf(definition.inputSchema);
  const unknown = Object.keys(terms.bindings).find((bound) => !fields.some(({ name }) => name === bound));
  if (unknown) throw new Refusal('invalid', `The tool has no argument called ${unknown} to bind.`);
  if (tool.entitlements.length > 0 && lacksReconciliation(terms))
    throw new Refusal(
      'invalid',
      `The tool is in use, so at tier ${terms.riskTier} it needs a reconciliation procedure.`,
    );
  return terms;
}

/** The terms that a skill has too are kept where a skill's are. */
export function columnsOf({
  riskTier,
  idempotent,
  bindings,
  costUsd,
  timeoutMs,
}: Terms): { tier: number; priceMicros: number | null } & Pick<
  Terms,
  'idempotent' | 'bindings' | 'timeoutMs'
> {
  return {
    tier: riskTier,
    idempotent,
    bindings,
    timeoutMs,
    priceMicros: costUsd === null ? null : toMicros(costUsd),
  };
}

export async function storeTerms(tx: Tx, toolId: string, terms: Terms): Promise<JsonObject> {
  await tx.db.tool.update({ where: { id: toolId }, data: { terms: asJson(terms) } });
  await tx.db.capability.updateMany({ where: { family: toolId }, data: columnsOf(terms) });
  const { riskTier, idempotent, dataDomains, costUsd } = terms;
  return { riskTier, idempotent, dataDomains, costUsd, termsDigest: sha256(canonicalJson(terms)) };
}
