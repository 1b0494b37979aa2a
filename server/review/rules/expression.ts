import { Environment, type ParseResult } from '@marcbachmann/cel-js';
import { LRUCache } from 'lru-cache';
import type { Capability } from '../../domain/capability';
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

const cel = new Environment({
  homogeneousAggregateLiterals: false,
  limits: { maxAstNodes: 1000, maxDepth: 50 },
});
for (const [name, [type]] of Object.entries(RULE_VARIABLES)) cel.registerVariable(name, type);

const programs = new LRUCache<string, ParseResult>({ max: 2000, memoMethod: (source) => cel.parse(source) });

/** Why an expression cannot serve as a rule, or null when it can. */
export function expressionProblem(source: string): string | null {
  const { valid, type, error } = cel.check(source);
  if (!valid) return error?.summary ?? 'it cannot be read';
  return type === 'bool' || type === 'dyn' ? null : `it gives a ${type}, not true or false`;
}

/** Anything but a plain true or false is an error. Its message is dropped, as it may quote arguments. */
export function evaluate(
  source: string,
  { principal, capability, args, confidence }: CallFacts,
): boolean | 'error' {
  const { kind, roles, teamId, attributes } = principal;
  try {
    const value: unknown = programs.memo(source)({
      tier: BigInt(capability.tier),
      skill: capability.key,
      agent: capability.agentName,
      args: args ?? {},
      // Unknown confidence is neither low enough to hold a call nor high enough to clear one.
      confidence: confidence ?? NaN,
      requester: { kind, roles, teamId, attributes },
    } satisfies Record<keyof typeof RULE_VARIABLES, unknown>);
    return typeof value === 'boolean' ? value : 'error';
  } catch {
    return 'error';
  }
}
