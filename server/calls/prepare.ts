import { gate, widened, wideningFor } from '../domain/gate';
import { quoteOf } from '../domain/money';
import { stepInputSchema } from '../domain/result';
import type { Reason } from '../domain/run-status';
import { callDigest, contractDigest } from '../evidence/call-digest';
import { sourceProblem } from '../knowledge/sources';
import { approvalStands } from '../review/people/authority';
import { routeCall } from '../review/rules/route-call';
import { addressCall } from './address';
import { inputFor } from './arguments';
import { mayRepeatBlindly, type Action, type Preparation } from './call';
import { chooseAgent } from './choose';
import type { RunContext } from './context';
import { gateFacts } from './eligible';
import { lookedUpFor } from './lookups';
import { questionFor } from './question';
import type { Intent, ReadyStep } from './ready-step';

const FIRST_DEFERRAL_MS = 500;
const LONGEST_DEFERRAL_MS = 10_000;

/** Spread at random, so that the steps held back together do not return together. */
function defer({ deferrals }: ReadyStep, why: 'agent_busy' | 'rate_limited'): Preparation {
  const ms = Math.min(FIRST_DEFERRAL_MS * 2 ** deferrals, LONGEST_DEFERRAL_MS) * (0.5 + Math.random());
  return { next: 'defer', why, ms: Math.round(ms) };
}

function refuse(run: RunContext, reason: Reason, message?: string): Preparation {
  return { next: 'refuse', reason, detail: message ? run.content.put(message) : undefined };
}

/** An approval or an open task ties the step to one agent. Otherwise it is chosen now. */
async function intentOf(run: RunContext, ready: ReadyStep): Promise<Intent | Preparation> {
  const { step, approved, continuation } = ready;
  const tied = approved
    ? { ...approved.action, input: await run.content.get(approved.action.input, stepInputSchema) }
    : continuation && { ...continuation, input: continuation.reply };
  if (tied) {
    const { family } = run.registry.byId.get(tied.capabilityId) ?? step;
    const capability = run.registry.byFamily.get(family)?.find(({ id }) => id === tied.capabilityId);
    return capability
      ? { capability, input: tied.input, candidates: [], replaceable: false }
      : refuse(run, 'unknown_capability');
  }
  const choice = await chooseAgent(run, step, ready, ready.avoid);
  if ('verdict' in choice) return refuse(run, choice.reason, choice.message);
  const { capability, candidates, replaceable } = choice;
  const { earlier, lacking, supplied } = ready;
  const { request, principal } = run;
  const { input, missing } = inputFor(capability, { step, request, principal, earlier, lacking, supplied });
  if (missing.length === 0) return { capability, candidates, replaceable, input };
  const fromEarlier = missing.some(({ name }) => ['step', 'text'].includes(step.inputs[name]?.from ?? ''));
  if (fromEarlier) return refuse(run, 'input_missing');
  return { next: 'ask', question: run.content.put(questionFor(choice.capability, missing)) };
}

function actionOf(run: RunContext, { capability, input }: Intent, approved: Action | undefined): Action {
  const ref = approved?.input ?? run.content.put(input, capability.tier === 1 ? 'content' : 'action');
  return {
    capabilityId: capability.id,
    agentId: capability.agentId,
    version: capability.version,
    contract: contractDigest(capability),
    tier: capability.tier,
    idempotent: capability.idempotent,
    input: ref,
    digest: callDigest(capability, ref.digest),
    reservedMicros: quoteOf(capability.priceMicros),
    priced: capability.priceMicros !== null,
    widening: approved?.widening,
  };
}

/** The first half of the call path: choose, build the input, and ask the gate. It sends nothing. */
export async function prepareCall(run: RunContext, ready: ReadyStep): Promise<Preparation> {
  const { approved } = ready;
  if (ready.remainingMs <= 0) return refuse(run, 'deadline');
  if (approved && approved.approval.validUntil < run.now) return refuse(run, 'approval_expired');
  if (approved && !run.dry && !(await approvalStands(run.platform, approved.approval.reviewId))) {
    return refuse(run, 'approval_void');
  }
  const intent = await intentOf(run, ready);
  if ('next' in intent) return intent;

  const { capability, input, candidates } = intent;
  // Asked before a person is, and again once they have approved.
  const unsourced = capability.tier === 3 && (await sourceProblem(run, ready.sources));
  if (unsourced) return refuse(run, 'no_valid_source', unsourced);
  const action = actionOf(run, intent, approved?.action);
  if (ready.suspect && !mayRepeatBlindly(action)) return { next: 'doubt', action };
  const routing = await routeCall(run.platform, {
    release: run.release,
    useCaseKey: run.envelope.useCaseKey,
    principal: run.principal,
    capability,
    args: input.data,
    confidence: ready.confidence,
    random: Math.random,
  });
  const lookedUp = capability.lookups && lookedUpFor(capability, ready);
  const call = {
    lookedUp,
    args: input.data,
    digest: action.digest,
    approvedDigest: approved?.action.digest,
    routing,
  };
  const facts = { call, ...gateFacts(run, capability, ready.remainingMicros) };
  const verdict = gate(action.widening ? widened(facts, action.widening) : facts);
  if (verdict.verdict === 'review') return { next: 'review', action, candidates, rule: routing.rule };
  if (verdict.verdict === 'refuse') {
    const widening = approved ? null : wideningFor(facts);
    if (widening) return { next: 'review', action: { ...action, widening }, candidates, rule: routing.rule };
    return refuse(run, verdict.reason, verdict.message);
  }

  const addressed = await addressCall(run, ready, intent, action);
  if (!addressed) return refuse(run, 'agent_unreachable');
  if (!run.permits.hasRoom(action.agentId)) return defer(ready, 'agent_busy');
  const refusal = await run.permits.take(run, { stepId: ready.step.id, ...addressed });
  if (refusal?.reason === 'rate_limited') return defer(ready, refusal.reason);
  if (refusal) return refuse(run, refusal.reason, refusal.message);
  return {
    next: 'send',
    call: { sample: routing.sample && !approved, ...addressed },
    candidates,
    rule: routing.rule,
    clearedBy: approved ? null : routing.clearedBy,
  };
}
