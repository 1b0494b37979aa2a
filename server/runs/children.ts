import { setTimeout as sleep } from 'node:timers/promises';
import type { Caller } from '../access/caller';
import { loadPrincipal } from '../access/principals';
import { limitOf } from '../budget/allowance';
import { charge, reserve } from '../budget/ledger';
import type { RunContext } from '../calls/context';
import { allowanceIdOf, readStepToken, type StepToken } from '../calls/step-token';
import { narrow } from '../domain/envelope';
import { Refusal } from '../domain/errors';
import { actorOf, runStream } from '../domain/event';
import { toMicros } from '../domain/money';
import { SYSTEM } from '../domain/principal';
import { newRunId } from '../domain/run-id';
import type { Platform } from '../platform/platform';
import { wakeRun } from '../platform/run-inbox';
import { transaction } from '../platform/transaction';
import { registryView } from '../registry/view';
import { createRun } from './start/create';
import { runStateSchema, type RunState } from './machine/state';
import { requestOf, type NewRun } from './start/request';

/** With no budget named, a child takes this share of its step's allowance, so that a few can run at once. */
const DEFAULT_SHARE = 1 / 3;
const ENDING_MS = 5000;

/** An agent that acts for a run's requester, with the token of the step that it is serving. */
export interface Delegate extends Caller {
  step: StepToken;
}

export const isDelegate = (caller: Caller): caller is Delegate => 'step' in caller;

export const holdIdOf = (childId: string): string => `child:${childId}`;
/** A child's key names its call, so that the call's children can be found, and keys of other calls never collide. */
const keyPrefixOf = ({ key, attempt }: Pick<StepToken, 'key' | 'attempt'>): string =>
  `child ${key} ${attempt} `;

export async function delegateOf(platform: Platform, token: string): Promise<Delegate> {
  const step = await readStepToken(platform, token);
  const principal = step && (await loadPrincipal(platform.db, step.principalId));
  if (!step || !principal)
    throw new Refusal('unauthenticated', 'The step token is unknown, or its step is over.');
  return { platform, principal, step, parentRunId: step.runId };
}

async function demandDelegation({ platform, step: { key, attempt } }: Delegate): Promise<void> {
  const call = await platform.db.call.findUniqueOrThrow({ where: { key_attempt: { key, attempt } } });
  if (!(await registryView(platform)).byId.get(call.capabilityId)?.delegates) {
    throw new Refusal('forbidden', 'This skill may not start child runs. Its owner can allow that.');
  }
}

/** Starts a run inside the envelope of the caller's run, on money set aside from its step's allowance. */
export async function startChild(
  caller: Delegate,
  asked: NewRun,
  idempotencyKey: string | undefined,
): Promise<{ id: string }> {
  const { platform, step } = caller;
  if (asked.useCase ?? asked.follows ?? asked.onBehalfOf ?? asked.preview)
    throw new Refusal('invalid', 'A child run has the requester, the use case and the case of its parent.');
  const request = requestOf(asked);
  await demandDelegation(caller);
  const parent = await platform.db.run.findUniqueOrThrow({ where: { id: step.runId } });
  const { envelope } = runStateSchema.parse(parent.state);
  const id = newRunId(caller);
  const actor = { id: step.agentId, kind: 'agent', roles: [] };
  const cause = { stream: runStream(step.runId), seq: step.sentSeq };
  const deadlineMs = Math.max(1, step.expiresAt - Date.now());
  const mostUnits =
    asked.budgetUsd === undefined
      ? Math.floor(step.allowanceMicros * DEFAULT_SHARE)
      : toMicros(asked.budgetUsd);
  const hold = await reserve(platform, {
    id: holdIdOf(id),
    micros: 0,
    leaseMs: deadlineMs,
    tokens: Math.max(1, Math.floor(step.allowanceTokens * DEFAULT_SHARE)),
    record: {
      actor,
      draft: { type: 'child.charged_as_held', runId: step.runId, data: { childId: id }, parents: [cause] },
    },
    units: { unitMicros: 1, unitTokens: 0, leastUnits: 0, mostUnits },
    limits: [
      limitOf({ id: allowanceIdOf(step), micros: step.allowanceMicros, tokens: step.allowanceTokens }),
    ],
  });
  if (hold.is === 'short')
    throw new Refusal('rate_limited', 'The step’s allowance is held or spent. Wait for a child run to end.');

  const depth = parent.depth + 1;
  const limits = narrow(envelope, {
    costLimitMicros: hold.micros,
    tokenLimit: hold.tokens,
    deadlineMs,
    widenable: [],
  });
  const run = await createRun(caller, {
    id,
    request,
    release: parent.releaseId,
    origin: parent.origin,
    priorityMode: step.priorityMode,
    // Its parent holds a worker until it ends.
    priority: parent.priority + 1,
    envelope: { ...envelope, ...limits, callerAgentIds: [...(envelope.callerAgentIds ?? []), step.agentId] },
    idempotencyKey: keyPrefixOf(step) + (idempotencyKey ?? id),
    cause,
    child: {
      parentId: parent.id,
      depth,
      actor,
      halt: depth > envelope.depthLimit ? 'depth_limit' : undefined,
    },
  }).catch(async (error: unknown) => {
    await charge(platform, { id: holdIdOf(id), micros: 0, tokens: 0 });
    throw error;
  });
  if (run.id !== id) await charge(platform, { id: holdIdOf(id), micros: 0, tokens: 0 });
  return run;
}

/** Replaces a child's hold with what it spent. Doing so twice changes nothing. */
export function chargeParent(
  platform: Platform,
  { runId, spentMicros, tokens = 0, fallback }: RunState,
): Promise<void> {
  return charge(platform, { id: holdIdOf(runId), micros: spentMicros, tokens, fallback });
}

/**
 * Once a call is over, nobody is waiting for the runs that it started. They get a moment to end, so that
 * the step is charged what they spent. One that takes longer is charged at its hold.
 */
export async function endChildren(
  { platform, runId, envelope }: RunContext,
  call: Pick<StepToken, 'key' | 'attempt'>,
): Promise<void> {
  const where = {
    caseId: envelope.caseId,
    parentId: runId,
    endedAt: null,
    idempotencyKey: { startsWith: keyPrefixOf(call) },
  };
  const children = await platform.db.run.findMany({ where, select: { id: true } });
  if (children.length === 0) return;
  for (const { id } of children)
    await transaction(platform, (tx) => wakeRun(tx, id, { type: 'cancel', actor: actorOf(SYSTEM) }));
  const deadline = Date.now() + ENDING_MS;
  while (Date.now() < deadline && (await platform.db.run.count({ where })) > 0) await sleep(50);
}
