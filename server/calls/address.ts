import { NIL } from 'uuid';
import { pickInstance } from '../registry/pick-instance';
import { reputationView } from '../registry/reputation/view';
import type { Action, Call } from './call';
import { callKey } from './call-key';
import type { RunContext } from './context';
import { needsAllowance } from './metering';
import type { Intent, ReadyStep } from './ready-step';

/** A call is slow once it has taken this many times its skill's mean. */
const SLOW_FACTOR = 3;
const SOONEST_HEDGE_MS = 50;

/** An even share of what no step's price will need. */
function allowanceOf(ready: ReadyStep, action: Action): Call['allowance'] {
  const spare = Math.max(0, ready.remainingMicros - ready.laterMicros - action.reservedMicros);
  const share = (amount: number): number => Math.max(0, Math.floor(amount / ready.stepsLeft));
  return { micros: share(spare), tokens: share(ready.remainingTokens) };
}

async function hedgeAfter(run: RunContext, action: Action, timeoutMs: number): Promise<number> {
  const { meanLatencyMs } = (await reputationView(run.platform))(action.capabilityId);
  return Math.round(
    Math.min(Math.max((meanLatencyMs ?? Infinity) * SLOW_FACTOR, SOONEST_HEDGE_MS), timeoutMs / 4),
  );
}

/** Gives an allowed action its instance, its time and its allowance. Null when no instance can take it. */
export async function addressCall(
  run: RunContext,
  ready: ReadyStep,
  { capability, replaceable }: Intent,
  action: Action,
): Promise<Omit<Call, 'sample'> | null> {
  const { step, continuation, avoid, remainingMs } = ready;
  // A tool's server is its one instance.
  const instanceId = capability.tool
    ? capability.agentId
    : (continuation?.instanceId ?? (run.dry ? NIL : pickInstance(run.registry, capability, avoid)?.id));
  if (!instanceId) return null;
  const instances = continuation ? [] : (run.registry.instances.get(capability.versionId) ?? []);
  const alone =
    !replaceable &&
    instances.every(({ id, state }) => id === instanceId || avoid.includes(id) || state === 'open');
  const timeoutMs = Math.min(capability.timeoutMs, step.timeoutMs ?? Infinity);
  const hedged = run.envelope.hedging && !alone && action.tier === 1 && action.idempotent;
  const spends =
    !capability.tool &&
    (capability.delegates ||
      run.registry.entitled.has(capability.agentId) ||
      (await needsAllowance(run.platform)));
  return {
    key: callKey(run.runId, step.id, ready.turn),
    attempt: ready.attempt,
    instanceId,
    alone,
    timeoutMs: Math.min(timeoutMs, remainingMs),
    cutShort: remainingMs < timeoutMs,
    allowance: spends ? allowanceOf(ready, action) : undefined,
    hedgeAfterMs: hedged ? await hedgeAfter(run, action, timeoutMs) : undefined,
    continues: continuation?.task,
    sources: ready.sources,
    ...action,
  };
}
