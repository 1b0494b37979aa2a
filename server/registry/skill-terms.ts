import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { CardSkill } from '../a2a/card';
import { DEFAULT_TIMEOUT_MS, tierSchema, type Tier } from '../domain/capability';
import { schemaProblem } from '../domain/contract';
import { Refusal } from '../domain/errors';
import { fieldsOf } from '../domain/fields';
import { MAX_NESTING, isDeeperThan, jsonObjectSchema, type JsonObject } from '../domain/json';
import { toMicros } from '../domain/money';
import { asJson } from '../platform/database';
import { Prisma, type Capability as CapabilityRow } from '../platform/generated/client';
import type { SkillSettings } from './inputs';

/** The terms on which a skill is called. They are the owner's to decide, whatever its card says. */
export interface Terms {
  tier: Tier;
  classified: boolean;
  idempotent: boolean;
  delegates: boolean;
  priceMicros: number | null;
  timeoutMs: number;
  inputSchema: JsonObject | null;
  outputSchema: JsonObject | null;
  bindings: Record<string, string>;
  lookups: Record<string, string>;
}

export const UNCLASSIFIED: Terms = {
  tier: 3,
  classified: false,
  idempotent: false,
  delegates: false,
  priceMicros: null,
  timeoutMs: DEFAULT_TIMEOUT_MS,
  inputSchema: null,
  outputSchema: null,
  bindings: {},
  lookups: {},
};

export const contractColumn = jsonObjectSchema.nullable();
export const bindingsColumn = z.record(z.string(), z.string());

export function termsIn(row: CapabilityRow): Terms {
  return {
    tier: tierSchema.parse(row.tier),
    classified: row.classified,
    idempotent: row.idempotent,
    delegates: row.delegates,
    priceMicros: row.priceMicros === null ? null : Number(row.priceMicros),
    timeoutMs: row.timeoutMs,
    inputSchema: contractColumn.parse(row.inputSchema),
    outputSchema: contractColumn.parse(row.outputSchema),
    bindings: bindingsColumn.parse(row.bindings),
    lookups: bindingsColumn.parse(row.lookups),
  };
}

type Column = 'inputSchema' | 'outputSchema';

export function termsAsColumns(
  terms: Terms,
): Omit<Terms, Column> & Record<Column, Prisma.InputJsonValue | typeof Prisma.DbNull> {
  const column = (schema: JsonObject | null): Prisma.InputJsonValue | typeof Prisma.DbNull =>
    schema ? asJson(schema) : Prisma.DbNull;
  return { ...terms, inputSchema: column(terms.inputSchema), outputSchema: column(terms.outputSchema) };
}

/** For events: figures and flags, without the contracts. */
export function termsAsData({
  tier,
  idempotent,
  delegates,
  priceMicros,
  timeoutMs,
  bindings,
  lookups,
}: Terms): JsonObject {
  return {
    tier,
    idempotent,
    delegates,
    priceMicros,
    timeoutMs,
    bound: Object.keys({ ...bindings, ...lookups }),
  };
}

/**
 * What a card's entry changes. Only what differs from its last accepted entry counts, so that an owner's
 * own settings survive a refresh. A claim to be safer needs `acceptClaims`; a claim to be riskier does not.
 */
export function settingsFromCard(
  terms: Terms,
  skill: CardSkill,
  earlier: CardSkill | undefined,
  acceptClaims: boolean,
): SkillSettings {
  const changed = <T>(now: T, before: T | undefined): T | undefined =>
    isDeepStrictEqual(now, before) ? undefined : now;
  const { claims } = skill;
  const tier = changed(claims.riskTier, earlier?.claims.riskTier);
  const unsafeToRetry = changed(claims.idempotent, earlier?.claims.idempotent) === false;
  return {
    riskTier: acceptClaims ? claims.riskTier : tier && tier > terms.tier ? tier : undefined,
    idempotent: acceptClaims || unsafeToRetry ? claims.idempotent : undefined,
    costUsd: changed(claims.costUsd, earlier?.claims.costUsd),
    timeoutMs: changed(claims.timeoutMs, earlier?.claims.timeoutMs),
    contract: {
      input: changed(skill.inputSchema, earlier?.inputSchema),
      output: changed(skill.outputSchema, earlier?.outputSchema),
    },
  };
}

export function applySettings(terms: Terms, settings: SkillSettings): Terms {
  const { costUsd, contract } = settings;
  const price = typeof costUsd === 'number' ? toMicros(costUsd) : costUsd;
  return {
    tier: settings.riskTier ?? terms.tier,
    classified: terms.classified || settings.riskTier !== undefined,
    idempotent: settings.idempotent ?? terms.idempotent,
    delegates: settings.delegates ?? terms.delegates,
    priceMicros: price === undefined ? terms.priceMicros : price,
    timeoutMs: settings.timeoutMs ?? terms.timeoutMs,
    inputSchema: contract?.input === undefined ? terms.inputSchema : contract.input,
    outputSchema: contract?.output === undefined ? terms.outputSchema : contract.output,
    bindings: settings.bindings ?? terms.bindings,
    lookups: settings.lookups ?? terms.lookups,
  };
}

export function checkTerms(key: string, terms: Terms): void {
  for (const [side, schema] of [
    ['input', terms.inputSchema],
    ['output', terms.outputSchema],
  ] as const) {
    const problem =
      schema && (isDeeperThan(schema, MAX_NESTING) ? 'it is nested too deeply' : schemaProblem(schema));
    if (problem)
      throw new Refusal('invalid', `The ${side} contract of “${key}” is not a usable schema: ${problem}.`);
  }
  // A binding is a restriction, and one that names no argument would restrict nothing.
  const names = fieldsOf(terms.inputSchema).map((field) => field.name);
  const stray = Object.keys({ ...terms.bindings, ...terms.lookups }).find((name) => !names.includes(name));
  if (stray !== undefined)
    throw new Refusal(
      'invalid',
      `“${stray}” is bound, but the input contract of “${key}” has no such argument.`,
    );
}
