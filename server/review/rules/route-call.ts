import type { Platform } from '../../platform/platform';
import { configurationAt } from '../../policy/configuration';
import { DEFAULT_RULES, REVIEW_RULES } from './configuration';
import type { CallFacts } from './expression';
import { route } from './route';

export interface CallRouting {
  review: boolean;
  /** The eligibility rule that lets the call go without a person. */
  clearedBy: string | null;
  rule: string | null;
  /** Whether a person checks the call after it has succeeded. */
  sample: boolean;
}

/** Asked before every call, so it runs from memory. `random` is from 0 up to 1, or gives such a number. */
export async function routeCall(
  platform: Platform,
  {
    release,
    useCaseKey,
    random,
    ...facts
  }: CallFacts & { release: number; useCaseKey: string; random: number | (() => number) },
): Promise<CallRouting> {
  const rules = (await configurationAt(platform, REVIEW_RULES, release)).get(useCaseKey)?.body;
  const { review, clearedBy, rule, failedRule, sampleRate } = route(rules ?? DEFAULT_RULES, facts);
  const draw = typeof random === 'number' ? random : random();
  return { review, clearedBy, rule: failedRule ?? rule, sample: !review && draw < sampleRate };
}
