import type { Envelope } from './envelope';
import { conditionsOver } from './expression';
import type { JsonObject } from './json';
import type { Principal } from './principal';
import { PRECONDITION_VARIABLES, type ToolFacts } from './tool';

const conditions = conditionsOver(PRECONDITION_VARIABLES);

export const preconditionProblem = (source: string): string | null => conditions.problem(source);

/** The name of the first precondition that a call does not meet. One that cannot be evaluated is not met. */
export function unmetPrecondition(
  { preconditions }: ToolFacts,
  args: JsonObject,
  { kind, roles, teamId, attributes }: Principal,
  { caseId, useCaseKey }: Envelope,
): string | undefined {
  const values = {
    args,
    requester: { kind, roles, teamId, attributes },
    envelope: { caseId, useCase: useCaseKey },
  };
  return preconditions.find(({ when }) => conditions.evaluate(when, values) !== true)?.name;
}
