import { v5 as uuidv5 } from 'uuid';
import type { Capability } from '../domain/capability';
import type { Candidate } from '../domain/choice';
import type { Field } from '../domain/fields';
import { gate, widened, wideningFor } from '../domain/gate';
import type { JsonObject } from '../domain/json';
import { quoteOf } from '../domain/money';
import type { PlanStep } from '../domain/plan';
import {
  lowestConfidence,
  stepInputSchema,
  type Question,
  type StepInput,
  type StepResult,
} from '../domain/result';
import type { Reason } from '../domain/run-status';
import { callDigest } from '../evidence/call-digest';
import { pickInstance } from '../registry/pick-instance';
import { approvalStands } from '../review/authority';
import { routeCall } from '../review/routing';
import { inputFor } from './arguments';
import type { Action, Approval, Preparation, RemoteTask } from './call';
import { chooseAgent, type Allowance } from './choose';
import type { RunContext } from './context';
import { gateFacts } from './eligible';

/** A step whose turn has come. */
export interface ReadyStep extends Allowance {
  step: PlanStep;
  earlier: Map<string, StepResult>;
  /** How many questions its agent has asked. */
  turn: number;
  avoid: string[];
  remainingMs: number;
  /** What the requester has replied to a question of Signalbox's own. */
  supplied: JsonObject;
  /** What the requester has replied to a question of the agent's. */
  continuation?: { capabilityId: string; instanceId: string; task?: RemoteTask; reply: StepInput };
  approved?: { action: Action; approval: Approval };
}

interface Intent {
  capability: Capability;
  input: StepInput;
  candidates: Candidate[];
}

function refuse(run: RunContext, reason: Reason, message?: string): Preparation {
  return { next: 'refuse', reason, detail: message ? run.content.put(message) : undefined };
}

function questionFor(capability: Capability, missing: Field[]): Question {
  const labels = new Intl.ListFormat('en').format(missing.map(({ label }) => `“${label}”`));
  return {
    text: `“${capability.name}” needs ${labels} to go on.`,
    schema: {
      type: 'object',
      $defs: capability.inputSchema?.$defs,
      properties: Object.fromEntries(missing.map(({ name, schema }) => [name, schema])),
      required: missing.map(({ name }) => name),
    },
  };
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
    return capability ? { capability, input: tied.input, candidates: [] } : refuse(run, 'unknown_capability');
  }
  const choice = await chooseAgent(run, step, ready, ready.avoid);
  if ('verdict' in choice) return refuse(run, choice.reason, choice.message);
  const { input, missing } = inputFor(choice.capability, { ...run, ...ready });
  if (missing.length === 0) return { ...choice, input };
  const fromEarlier = missing.some(({ name }) => ['step', 'text'].includes(step.inputs[name]?.from ?? ''));
  if (fromEarlier) return refuse(run, 'input_missing');
  return { next: 'ask', question: run.content.put(questionFor(choice.capability, missing)) };
}

function actionOf(run: RunContext, { capability, input }: Intent, approved: Action | undefined): Action {
  const ref = approved?.input ?? run.content.put(input, capability.tier === 1 ? 'content' : 'action');
  return {
    capabilityId: capability.id,
    agentId: capability.agentId,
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
  const { approved, continuation } = ready;
  if (run.dry) return refuse(run, 'dry_run');
  if (ready.remainingMs <= 0) return refuse(run, 'deadline');
  if (approved && approved.approval.validUntil < run.now) return refuse(run, 'approval_expired');
  if (approved && !(await approvalStands(run.platform, approved.approval.reviewId))) {
    return refuse(run, 'approval_void');
  }
  const intent = await intentOf(run, ready);
  if ('next' in intent) return intent;

  const { capability, input, candidates } = intent;
  const action = actionOf(run, intent, approved?.action);
  const routing = await routeCall(run.platform, {
    release: run.release,
    useCaseKey: run.envelope.useCaseKey,
    principal: run.principal,
    capability,
    args: input.data,
    confidence: lowestConfidence([...ready.earlier.values()]),
    random: Math.random,
  });
  const call = { args: input.data, digest: action.digest, approvedDigest: approved?.action.digest, routing };
  const facts = { ...gateFacts(run, capability, ready.remainingMicros), call };
  const verdict = gate(action.widening ? widened(facts, action.widening) : facts);
  if (verdict.verdict === 'review') return { next: 'review', action, candidates, rule: routing.rule };
  if (verdict.verdict === 'refuse') {
    const widening = approved ? null : wideningFor(facts);
    if (widening) return { next: 'review', action: { ...action, widening }, candidates, rule: routing.rule };
    return refuse(run, verdict.reason, verdict.message);
  }

  const instanceId = continuation?.instanceId ?? pickInstance(run.registry, capability, ready.avoid)?.id;
  if (!instanceId) return refuse(run, 'agent_unreachable');
  const instances = run.registry.instances.get(capability.versionId) ?? [];
  return {
    next: 'send',
    call: {
      ...action,
      key: uuidv5(`${ready.step.id} ${ready.turn}`, run.runId),
      instanceId,
      alone:
        candidates.length < 2 && instances.every(({ id }) => id === instanceId || ready.avoid.includes(id)),
      timeoutMs: Math.min(capability.timeoutMs, ready.remainingMs),
      cutShort: ready.remainingMs < capability.timeoutMs,
      sample: routing.sample && !approved,
      continues: continuation?.task,
    },
    candidates,
    rule: routing.rule,
    clearedBy: approved ? null : routing.clearedBy,
  };
}
