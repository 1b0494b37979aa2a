import { mayUse, type Capability } from '../domain/capability';
import { gate, wideningFor, type GateFacts, type GateRefusal } from '../domain/gate';
import type { Micros } from '../domain/money';
import type { RunContext } from './context';

export function gateFacts(run: RunContext, capability: Capability, remainingMicros: Micros): GateFacts {
  return { envelope: run.envelope, principal: run.principal, stops: run.stops, capability, remainingMicros };
}

/** Those of the capabilities that exist for this run. */
export function offered(run: RunContext, capabilities: readonly Capability[] = []): Capability[] {
  const { agentId } = run.request;
  return capabilities.filter(
    (capability) =>
      mayUse(run.principal, capability, run.envelope.callerAgentIds?.at(-1)) &&
      (!agentId || capability.agentId === agentId),
  );
}

/** The members of a family that the gate lets through; failing that, those that a person could let through. */
export function eligible(
  run: RunContext,
  step: { family: string; capability: string },
  remainingMicros: Micros,
  family = run.registry.byFamily.get(step.family),
): Capability[] | GateRefusal {
  const judged = offered(run, family).map((capability) => {
    const facts = gateFacts(run, capability, remainingMicros);
    return { facts, verdict: gate(facts) };
  });
  const allowed = judged.filter(({ verdict }) => verdict.verdict !== 'refuse');
  const usable = allowed.length > 0 ? allowed : judged.filter(({ facts }) => wideningFor(facts));
  if (usable.length > 0) return usable.map(({ facts }) => facts.capability);
  const first = judged[0]?.verdict;
  return first?.verdict === 'refuse' ? first : unavailable(run, step.capability);
}

/** Tells a skill whose agents are down from one that does not exist for this run. */
function unavailable(run: RunContext, key: string): GateRefusal {
  const { listed, standing } = run.registry;
  const down = [...listed.values()].filter(
    (one) => one.key === key && standing.get(one.versionId)?.health === 'open',
  );
  const names = [...new Set(offered(run, down).map(({ agentName }) => agentName))];
  if (names.length === 0) return unknownCapability(key);
  const message = `“${key}” is offered by ${names.join(', ')}, but the breaker is open after repeated failures.`;
  return { ...unknownCapability(key), message };
}

export function unknownCapability(key: string): GateRefusal {
  return { verdict: 'refuse', reason: 'unknown_capability', message: `No available agent offers “${key}”.` };
}
