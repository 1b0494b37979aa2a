import { v7 as uuidv7 } from 'uuid';
import { limitOf } from '../../budget/allowance';
import { describeShortfall } from '../../budget/in-force';
import { charge, reserve } from '../../budget/ledger';
import { allowanceIdOf, isStepOpen, type StepToken } from '../../calls/step-token';
import {
  recordAsk,
  refuseTool,
  stepIsOver,
  toolDraft,
  type ToolCaller,
  type ToolRefusal,
} from '../../calls/tool-caller';
import type { Capability } from '../../domain/capability';
import { DAY_MS } from '../../domain/durations';
import { Refusal } from '../../domain/errors';
import { eventBodySchema, runStream } from '../../domain/event';
import type { JsonObject } from '../../domain/json';
import { quoteOf } from '../../domain/money';
import { MAX_REQUEST_LENGTH, requestSchema, workflowSchema, type RunRequest } from '../../domain/plan';
import { newRunId } from '../../domain/run-id';
import type { Reason } from '../../domain/run-status';
import { canonicalJson } from '../../evidence/digest';
import { readPayload } from '../../evidence/payloads';
import { joinBacklog } from '../../platform/backlog';
import { macOf } from '../../platform/crypto/mac';
import { holdIdOf } from '../children';
import { createRun, type RunOrder } from '../start/create';

const TOOL_STEP = 'call';
/** Outside a run there is no case to tell a repeat from a new action, so a result stands for this long. */
const STANDS_MS = DAY_MS;

/** The gate gives these again for as long as they hold. After that, the action can be proposed afresh. */
const HELD_BACK: Reason[] = ['stopped', 'tool_changed', 'not_permitted', 'unknown_capability'];

export interface ToolAction {
  capability: Capability;
  args: JsonObject;
  idempotencyKey: string | undefined;
  /** Whether asking again with the same arguments means the same action. */
  once: boolean;
}

/**
 * The run that already stands for this action, or else the key for a new one. The key names the tool and not
 * its version, so that a migration cannot make an action happen twice. It is keyed, as arguments can be guessed.
 */
export async function earlierToolRun(
  { platform, principal, payer, step }: ToolCaller,
  { capability, args, idempotencyKey, once }: ToolAction,
): Promise<{ id?: string; nextKey: string | undefined }> {
  if (!once && !idempotencyKey) return { nextKey: undefined };
  const action = canonicalJson([
    step?.caseId ?? null,
    payer.agentId,
    capability.family,
    args,
    idempotencyKey ?? null,
  ]);
  const name = macOf(platform.keys, 'tool action', action);
  for (let turn = 1; ; turn++) {
    const nextKey = `tool ${name} ${turn}`;
    const run = await platform.db.run.findUnique({
      where: { principalId_idempotencyKey: { principalId: principal.id, idempotencyKey: nextKey } },
      select: { id: true, endedAt: true, reason: true, calls: { select: { outcome: true } } },
    });
    const lapsed = !step && !idempotencyKey && run?.endedAt && Date.now() - run.endedAt.getTime() > STANDS_MS;
    const heldBack =
      HELD_BACK.some((reason) => reason === run?.reason) &&
      run?.calls.every(({ outcome }) => outcome === 'failed');
    if (!lapsed && !heldBack) return { id: run?.id, nextKey };
  }
}

/** What the run that an agent works for adds: its place, its request for the reviewer, and what it has read. */
async function withinParent(
  { platform: { db, keys }, payer }: ToolCaller,
  step: StepToken,
): Promise<Pick<RunOrder, 'priority' | 'cause' | 'child'> & Pick<RunRequest, 'text' | 'sources'>> {
  const parent = await db.run.findUniqueOrThrow({ where: { id: step.runId } });
  const events = await db.event.findMany({
    where: { runId: parent.id, type: { in: ['call.returned', 'tool.called'] } },
  });
  const sources = events.flatMap(({ body }) => eventBodySchema.parse(body).sources);
  return {
    text: (await readPayload(db, keys, parent.requestId, requestSchema))?.text ?? '',
    sources: [...new Map(sources.map((source) => [source.id, source])).values()],
    priority: parent.priority + 1,
    cause: { stream: runStream(parent.id), seq: step.sentSeq },
    // A tool calls nobody, so the limit on nesting does not apply to it.
    child: { parentId: parent.id, depth: parent.depth + 1, actor: payer.actor, halt: undefined },
  };
}

/** Sets the price aside from the step's allowance. If the step ends first, it is charged as held. */
async function holdPrice(
  caller: ToolCaller,
  step: StepToken,
  id: string,
  capability: Capability,
): Promise<ToolRefusal | null> {
  const { actor, run } = caller.payer;
  const hold = await reserve(caller.platform, {
    id: holdIdOf(id),
    micros: quoteOf(capability.priceMicros),
    tokens: 1,
    leaseMs: Math.max(1, step.expiresAt - Date.now()),
    limits: [
      limitOf({ id: allowanceIdOf(step), micros: step.allowanceMicros, tokens: step.allowanceTokens }),
    ],
    record: {
      actor,
      draft: {
        type: 'child.charged_as_held',
        runId: step.runId,
        data: { childId: id },
        parents: run?.parents,
      },
    },
  });
  if (hold.is === 'held') return null;
  return refuseTool(caller, capability, {
    reason: 'over_budget',
    message: `The step’s allowance ${describeShortfall(hold)}.`,
  });
}

/**
 * Makes a call a run of one step, so that it has a run's journal, review and recovery. It outlives the step
 * that asked for it. Of asks that race under one key, one makes the run and all get its id.
 */
export async function startToolRun(
  caller: ToolCaller,
  { capability, args }: ToolAction,
  idempotencyKey: string | undefined,
  waits: boolean,
): Promise<{ id: string } | ToolRefusal> {
  const { platform, principal, payer, step, release, priorityMode } = caller;
  if (step && !(await isStepOpen(platform, step))) throw stepIsOver();
  const id = newRunId(caller);
  const {
    text: served,
    sources,
    ...place
  } = step ? await withinParent(caller, step) : { text: '', sources: undefined, priority: 2 };
  const asker = payer.agentId
    ? (await platform.db.agent.findUniqueOrThrow({ where: { id: payer.agentId } })).name
    : principal.name;
  const inputs = Object.fromEntries(
    Object.entries(args).map(([name, value]) => [name, { from: 'value', value }]),
  );
  const request: RunRequest = {
    text: `${asker} calls the tool “${capability.name}”${served ? `, working on: ${served}` : '.'}`.slice(
      0,
      MAX_REQUEST_LENGTH,
    ),
    input: {},
    sources,
    agentId: capability.agentId,
    workflow: workflowSchema.parse({
      steps: [{ id: TOOL_STEP, capability: capability.key, instruction: '', inputs }],
    }),
  };
  const price = quoteOf(capability.priceMicros);
  const refusal = step && price > 0 && (await holdPrice(caller, step, id, capability));
  if (refusal) return refusal;

  const caseId = step?.caseId ?? uuidv7();
  // An entitlement is what allows a tool, whatever plans its use case takes.
  const envelope = {
    ...caller.envelope,
    caseId,
    costLimitMicros: price,
    widenable: [],
    workflowsOnly: false,
  };
  const order = { id, request, envelope, release, priorityMode, idempotencyKey, origin: 'tool', ...place };
  const create = (): Promise<{ id: string }> => createRun(caller, order);
  let run: { id: string } | null = null;
  try {
    run = await (step ? create() : joinBacklog(platform, principal.teamId, create));
  } catch (error) {
    // The winner of a race may have been described in other words.
    if (!(error instanceof Refusal) || !idempotencyKey) throw error;
    run = await platform.db.run.findUniqueOrThrow({
      where: { principalId_idempotencyKey: { principalId: principal.id, idempotencyKey } },
    });
  } finally {
    if (step && price > 0 && run?.id !== id)
      await charge(platform, { id: holdIdOf(id), micros: 0, tokens: 0 });
  }
  if (!run)
    return refuseTool(caller, capability, {
      reason: 'rate_limited',
      message: 'Too many runs are waiting for a worker. Try again shortly.',
    });
  if (step && run.id === id)
    await recordAsk(caller, toolDraft(caller, 'tool.asked', capability, { childId: id, waits }));
  return { id: run.id };
}
