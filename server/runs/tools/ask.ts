import { callToolDirectly, type ToolOutcome } from '../../calls/tool-call';
import { entitledTools, refuseTool, type ToolCaller } from '../../calls/tool-caller';
import type { Capability } from '../../domain/capability';
import { takenBy } from '../../domain/contract';
import { gate } from '../../domain/gate';
import { MAX_NESTING, isDeeperThan, type JsonObject } from '../../domain/json';
import { activeStops } from '../../policy/stop-switches';
import { registryAt } from '../../registry/pinned';
import { routeCall } from '../../review/rules/route-call';
import { outcomeOfRun, type Pending } from './outcome';
import { earlierToolRun, startToolRun, type ToolAction } from './tool-run';

export interface ToolAsk {
  key: string;
  args: JsonObject;
  /** Asks that share one are one action. */
  idempotencyKey?: string;
  /** Ends the wait for a run, and never the run. */
  hungUp: AbortSignal;
}

export type Answered = (ToolOutcome | Pending) & {
  runId?: string;
  /** Whether asking again gives this call's result, and does not make another call. */
  repeatable?: boolean;
};

/** Bound arguments that were left out are filled in. One that names another's record is the gate's to refuse. */
function withBindings({ principal }: ToolCaller, { bindings }: Capability, args: JsonObject): JsonObject {
  const bound = Object.entries(bindings).map(
    ([name, attribute]) => [name, principal.attributes[attribute]] as const,
  );
  return { ...Object.fromEntries(bound.filter(([, value]) => value !== undefined)), ...args };
}

/** One call at the tool gateway. Null means that no such tool exists for the caller. */
export async function askTool(caller: ToolCaller, ask: ToolAsk): Promise<Answered | null> {
  const { platform, principal, envelope, release, step } = caller;
  const [registry, stops] = await Promise.all([registryAt(platform, release), activeStops(platform)]);
  const capability = entitledTools(caller, registry).get(ask.key);
  if (!capability) {
    await refuseTool(caller, undefined, { reason: 'not_permitted', message: '' });
    return null;
  }
  if (isDeeperThan(ask.args, MAX_NESTING))
    return refuseTool(caller, capability, {
      reason: 'invalid_arguments',
      message: `The arguments nest more than ${MAX_NESTING} deep.`,
    });

  const asked = withBindings(caller, capability, ask.args);
  const args = takenBy(capability, asked);
  const { useCaseKey } = envelope;
  const routing = await routeCall(platform, {
    release,
    useCaseKey,
    principal,
    capability,
    args,
    confidence: null,
    random: Math.random,
  });
  const remainingMicros = step?.allowanceMicros ?? envelope.costLimitMicros;
  const verdict = gate({
    envelope,
    principal,
    capability,
    stops,
    remainingMicros,
    call: { args: asked, digest: '', routing },
  });
  const { tier, idempotent } = capability;
  const direct = tier === 1 && idempotent && !routing.review && !routing.sample;
  if (direct && verdict.verdict === 'allow')
    return callToolDirectly(caller, registry, { capability, args, rule: routing.rule });

  // A tier 2 call that needs no person may well be meant twice. Anything that waits, or is tier 3, is not.
  const action: ToolAction = {
    capability,
    args,
    idempotencyKey: ask.idempotencyKey,
    once: tier === 3 || routing.review,
  };
  // What was done stays done: its result is given even if the call would be refused now.
  const earlier = await earlierToolRun(caller, action);
  const answerOf = async (runId: string): Promise<Answered> => ({
    repeatable: earlier.nextKey !== undefined,
    ...(await outcomeOfRun(caller, runId, ask.hungUp)),
  });
  if (earlier.id) return answerOf(earlier.id);
  if (verdict.verdict === 'refuse') return refuseTool(caller, capability, verdict);
  const started = await startToolRun(caller, action, earlier.nextKey, verdict.verdict === 'review');
  return 'is' in started ? started : answerOf(started.id);
}
