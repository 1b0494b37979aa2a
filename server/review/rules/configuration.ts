import { reviewRulesSchema, type ReviewRules } from '../../domain/review-rules';
import type { Db } from '../../platform/database';
import { readConfiguration, type ConfigurationKind } from '../../policy/configuration';

/** Keyed by use case. */
export const REVIEW_RULES: ConfigurationKind<ReviewRules> = {
  name: 'review_rules',
  schema: reviewRulesSchema,
  builtIn: {},
};

export const DEFAULT_RULES = reviewRulesSchema.parse({});

export async function readRules(db: Db, useCaseKey: string, release: number): Promise<ReviewRules> {
  return (await readConfiguration(db, REVIEW_RULES, release)).get(useCaseKey)?.body ?? DEFAULT_RULES;
}
