import type { ReviewRules, RoutingRule } from '../../domain/review-rules';
import { evaluate, type CallFacts } from './expression';

export type Placement = Pick<RoutingRule, 'queue' | 'skills' | 'priority' | 'approvers'>;

export interface Route extends Placement {
  review: boolean;
  /** The routing rule that matched, or that could not be evaluated. */
  rule: string | null;
  clearedBy: string | null;
  /** The rule, of either sort, that could not be evaluated. */
  failedRule: string | null;
  sampleRate: number;
  /** Why the call waits, as a sentence; null when it does not. */
  why: string | null;
}

export function defaultPlacement(rules: ReviewRules): Placement {
  return { queue: rules.defaultQueue, skills: [], priority: 'normal', approvers: 1 };
}

function firstHit<T extends { when: string }>(rules: T[], facts: CallFacts): { rule?: T; failed: boolean } {
  for (const rule of rules) {
    const value = evaluate(rule.when, facts);
    if (value) return { rule, failed: value === 'error' };
  }
  return { failed: false };
}

/** Tier first, confidence second: a confident tier 3 call waits, and an unsure tier 1 call does not. */
function riskOf({ minConfidence }: ReviewRules, { capability, confidence }: CallFacts): string | null {
  if (capability.tier === 3)
    return 'It is tier 3: it changes customer state, moves money or cannot be undone.';
  return capability.tier === 2 && confidence !== null && confidence < minConfidence
    ? 'It changes internal state, and the steps that it rests on were unsure.'
    : null;
}

/** Whether a call waits for a person, and where. A rule that errors never clears it. */
export function route(rules: ReviewRules, facts: CallFacts): Route {
  // A rule that errors is taken to match: it may be the one that asks for a second approver.
  const { rule, failed } = firstHit(rules.routing, facts);
  const { queue, skills, priority, approvers } = rule ?? defaultPlacement(rules);
  const passes: Route = {
    queue,
    skills,
    priority,
    approvers,
    sampleRate: rule?.sampleRate ?? 0,
    review: false,
    rule: rule?.name ?? null,
    clearedBy: null,
    failedRule: null,
    why: null,
  };
  const waits = (why: string): Route => ({ ...passes, review: true, why });
  const erred = (name: string): Route => ({
    ...waits(`The rule “${name}” could not be evaluated, so a person decides.`),
    failedRule: name,
  });

  if (rule && failed) return erred(rule.name);
  if (rule?.hold) return waits(`The rule “${rule.name}” holds it for review.`);
  const risk = riskOf(rules, facts);
  if (!risk) return passes;
  const eligible = firstHit(rules.eligibility, facts);
  if (!eligible.rule) return waits(risk);
  return eligible.failed ? erred(eligible.rule.name) : { ...passes, clearedBy: eligible.rule.name };
}
