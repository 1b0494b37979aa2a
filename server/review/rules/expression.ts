import type { Capability } from '../../domain/capability';
import { conditionsOver } from '../../domain/expression';
import type { JsonObject } from '../../domain/json';
import type { Principal } from '../../domain/principal';
import { RULE_VARIABLES } from '../../domain/review-rules';

export interface CallFacts {
  principal: Pick<Principal, 'kind' | 'roles' | 'teamId' | 'attributes'>;
  capability: Pick<Capability, 'tier' | 'key' | 'agentName'>;
  args: JsonObject | null;
  /** The lowest confidence of the steps that the call rests on. */
  confidence: number | null;
}

const conditions = conditionsOver(RULE_VARIABLES);

/** Why an expression cannot serve as a rule, or null when it can. */
export const expressionProblem = (source: string): string | null => conditions.problem(source);

export function evaluate(
  source: string,
  { principal, capability, args, confidence }: CallFacts,
): boolean | 'error' {
  const { kind, roles, teamId, attributes } = principal;
  return conditions.evaluate(source, {
    tier: BigInt(capability.tier),
    skill: capability.key,
    agent: capability.agentName,
    args: args ?? {},
    // Unknown confidence is neither low enough to hold a call nor high enough to clear one.
    confidence: confidence ?? NaN,
    requester: { kind, roles, teamId, attributes },
  } satisfies Record<keyof typeof RULE_VARIABLES, unknown>);
}

/** False only when no call of the capability can match, whatever its arguments and whoever asks. */
export function mayMatch(source: string, { tier, key, agentName }: CallFacts['capability']): boolean {
  return conditions.evaluate(source, { tier: BigInt(tier), skill: key, agent: agentName }) !== false;
}
