import { mayUse, type Capability } from './capability';
import { violationOf } from './contract';
import { widen, type Envelope, type Widening } from './envelope';
import type { JsonObject } from './json';
import { formatUsd, quoteOf, toUsd, type Micros } from './money';
import { unmetPrecondition } from './preconditions';
import type { Principal } from './principal';
import type { Reason } from './run-status';
import { isStopped, stopOn, type Stop } from './stop-switch';

export interface GateFacts {
  envelope: Envelope;
  principal: Principal;
  capability: Capability;
  stops: readonly Stop[];
  /** The cost limit less what is spent and held. */
  remainingMicros: Micros;
  /** Absent while planning, when the arguments are not known yet. */
  call?: {
    args: JsonObject | null;
    /** What the skill's required lookups returned. Only a call that will never be sent may leave it out. */
    lookedUp?: JsonObject;
    /** Covers the capability, its version and the exact input. */
    digest: string;
    /** The digest that a person approved, if one did. */
    approvedDigest?: string;
    /** What the use case's rules say: that a person must look, or which named rule clears tier 3. */
    routing?: { review: boolean; clearedBy: string | null };
  };
}

export interface GateRefusal {
  verdict: 'refuse';
  reason: Reason;
  message: string;
}
export type Verdict = { verdict: 'allow' } | { verdict: 'review' } | GateRefusal;

const refuse = (reason: Reason, message: string): GateRefusal => ({ verdict: 'refuse', reason, message });

/** Judges one call. The validator, a reviewer's edit and dispatch all ask here. */
export function gate(facts: GateFacts): Verdict {
  const refusal = authorityRefusal(facts) ?? envelopeRefusal(facts) ?? argumentRefusal(facts);
  if (refusal) return refusal;
  const { call, capability } = facts;
  if (call && call.approvedDigest === call.digest) return { verdict: 'allow' };
  const needsPerson = call?.routing?.review || (capability.tier === 3 && !call?.routing?.clearedBy);
  return { verdict: needsPerson ? 'review' : 'allow' };
}

/** The same facts under a raised limit. */
export function widened(facts: GateFacts, widening: Widening): GateFacts {
  const envelope = widen(facts.envelope, widening);
  const extra = envelope.costLimitMicros - facts.envelope.costLimitMicros;
  return { ...facts, envelope, remainingMicros: facts.remainingMicros + extra };
}

/** For a refused call: the one limit that a person may raise to let it through, if there is one. */
export function wideningFor(facts: GateFacts): Widening | null {
  const { envelope, capability, remainingMicros } = facts;
  const needed = {
    tierCeiling: capability.tier,
    costLimitMicros: envelope.costLimitMicros - remainingMicros + quoteOf(capability.priceMicros),
  };
  return (
    envelope.widenable
      .map((limit) => ({ limit, from: envelope[limit], to: needed[limit] }))
      .find(
        (widening) => widening.to > widening.from && gate(widened(facts, widening)).verdict !== 'refuse',
      ) ?? null
  );
}

export const changedUpstream = ({ name, version }: Capability): string =>
  `“${name}” is pinned to version ${version}, which its server no longer offers.`;

function authorityRefusal({ principal, capability, stops, envelope }: GateFacts): GateRefusal | null {
  const askingAgentId = envelope.callerAgentIds?.at(-1);
  // The message names nothing: what a principal may not use does not exist for them.
  if (!mayUse(principal, capability, askingAgentId))
    return refuse('not_permitted', 'The requester may not use this skill.');
  if (envelope.callerAgentIds?.includes(capability.agentId)) {
    return refuse('loop', `“${capability.name}” belongs to an agent that this run is working for.`);
  }
  // Stopping an agent also stops what it has asked of tools and of other agents.
  const askerStopped = envelope.callerAgentIds?.some((id) => stopOn(stops, 'agent', id));
  if (askerStopped || isStopped(stops, capability, envelope.useCaseKey)) {
    return refuse('stopped', `“${capability.name}” is stopped until an operator lifts the switch.`);
  }
  if (capability.tool?.changed) return refuse('tool_changed', changedUpstream(capability));
  return null;
}

function envelopeRefusal({ envelope, capability, remainingMicros }: GateFacts): GateRefusal | null {
  const { name, tier, dataDomains, priceMicros } = capability;
  if (tier > envelope.tierCeiling) {
    return refuse(
      'tier_ceiling',
      `“${name}” is tier ${tier}; this run may go up to tier ${envelope.tierCeiling}.`,
    );
  }
  const outside = dataDomains.find((domain) => envelope.dataDomains?.includes(domain) === false);
  if (outside) return refuse('data_domain', `“${name}” reaches ${outside} data, which this run may not.`);
  if (quoteOf(priceMicros) > remainingMicros) {
    const [needed, left] = [quoteOf(priceMicros), Math.max(0, remainingMicros)].map((m) =>
      formatUsd(toUsd(m)),
    );
    return refuse('over_budget', `“${name}” needs ${needed}, and ${left} of the run’s budget is left.`);
  }
  return null;
}

/** While planning, only whether the requester could own any record at all. */
function ownsRecords({ principal, capability, call }: GateFacts): boolean {
  for (const [argument, attribute] of Object.entries(capability.bindings)) {
    const own = principal.attributes[attribute];
    // Staff without the attribute act for anyone; an end user without it acts for nobody.
    if (own === undefined ? principal.kind === 'end_user' : call && call.args?.[argument] !== own)
      return false;
  }
  if (!capability.lookups || !call?.lookedUp) return true;
  const { args, lookedUp } = call;
  return Object.keys(capability.lookups).every(
    (name) => lookedUp[name] !== undefined && JSON.stringify(lookedUp[name]) === JSON.stringify(args?.[name]),
  );
}

function argumentRefusal(facts: GateFacts): GateRefusal | null {
  const { principal, capability, call, envelope } = facts;
  if (!ownsRecords(facts))
    return refuse('not_permitted', `“${capability.name}” may only be used on the requester’s own records.`);
  if (!call) return null;
  const violation = violationOf(capability.inputSchema, call.args ?? {});
  if (violation) return refuse('invalid_arguments', `“${capability.name}” cannot take this: ${violation}.`);
  const unmet = capability.tool && unmetPrecondition(capability.tool, call.args ?? {}, principal, envelope);
  return unmet
    ? refuse('precondition', `“${capability.name}” has a precondition that is not met: ${unmet}`)
    : null;
}
