import { createHmac } from 'node:crypto';
import { labelOf } from '../../domain/fields';
import type { StepInput } from '../../domain/result';
import { canonicalJson } from '../../evidence/digest';
import type { Keys } from '../../platform/crypto/keys';

export const NAMES_A_RECORD =
  /\b(ids?|number|ref|reference|account|iban|email|recipient|payee|sku|order|invoice|ticket|customer)$/i;

/** The arguments that say which record a call acts on, or whom it reaches. */
export function identifiersOf({ data }: StepInput): [name: string, value: string][] {
  return Object.entries(data ?? {}).flatMap(([name, value]): [string, string][] =>
    NAMES_A_RECORD.test(labelOf(name)) &&
    (typeof value === 'string' || typeof value === 'number') &&
    value !== ''
      ? [[name, String(value)]]
      : [],
  );
}

/** Digests by which actions on one resource find each other. They are keyed, so they disclose nothing. */
export function resourcesOf(keys: Keys, skillKey: string, input: StepInput): string[] {
  const names = identifiersOf(input).map(([name, value]) => [labelOf(name), value.trim().toLowerCase()]);
  // With no identifier, only the very same call counts as touching the same thing.
  return (names.length > 0 ? names : [[skillKey, input.data ?? input.text]]).map((name) =>
    createHmac('sha256', keys.encryption)
      .update(`resource ${canonicalJson(name)}`)
      .digest('base64url')
      .slice(0, 22),
  );
}
