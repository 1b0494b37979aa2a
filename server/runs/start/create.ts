import { v7 as uuidv7 } from 'uuid';
import type { Caller } from '../../access/caller';
import type { Envelope } from '../../domain/envelope';
import { Refusal } from '../../domain/errors';
import { actorOf, runStream, type Actor, type EventRef } from '../../domain/event';
import { runHint } from '../../domain/live';
import { requestSchema, type RunRequest } from '../../domain/plan';
import { createdAtOf } from '../../domain/run-id';
import type { Reason } from '../../domain/run-status';
import type { PriorityMode } from '../../domain/use-case';
import { append } from '../../evidence/append';
import { canonicalJson } from '../../evidence/digest';
import { readPayload, sealPayload } from '../../evidence/payloads';
import { dispatchHold } from '../../platform/dispatch-hold';
import { admitter } from './admit';
import { rememberRequester } from '../context';
import { handOver } from '../hand-over';
import { actedBeforeRestore } from '../lost-calls';
import { initialState } from '../machine/state';
import { traceNewRun } from '../observe';

/** A run as every channel hands it in. */
export interface RunOrder {
  /** From `newRunId`. */
  id: string;
  request: RunRequest;
  envelope: Envelope;
  release: number;
  priorityMode: PriorityMode;
  priority: number;
  origin: string;
  idempotencyKey: string | undefined;
  /** The event that led to it, in another run. */
  cause?: EventRef;
  child?: { parentId: string; depth: number; actor: Actor; halt: Reason | undefined };
}

/** The run that a repeated key stands for. A key that is reused for other work is a mistake to report. */
export async function earlierRun(
  { platform, principal }: Caller,
  idempotencyKey: string,
  request: RunRequest,
): Promise<{ id: string } | null> {
  const run = await platform.db.run.findUnique({
    where: { principalId_idempotencyKey: { principalId: principal.id, idempotencyKey } },
    select: { id: true, requestId: true },
  });
  const first = run && (await readPayload(platform.db, platform.keys, run.requestId, requestSchema));
  if (first && canonicalJson(first) !== canonicalJson(request)) {
    throw new Refusal('conflict', 'This Idempotency-Key was already used for a different request.');
  }
  return run && { id: run.id };
}

/** Stores a run and queues it. The id that comes back is an earlier run's when the key was used before. */
export async function createRun(caller: Caller, order: RunOrder): Promise<{ id: string }> {
  const { platform, principal, clockOffsetMs = 0 } = caller;
  const { id, request, release, priorityMode, priority, origin, idempotencyKey, cause, child } = order;
  const repeats =
    idempotencyKey &&
    dispatchHold(platform).mayHaveLostCalls &&
    (await actedBeforeRestore(platform.db, idempotencyKey));
  const envelope = repeats ? { ...order.envelope, restored: true } : order.envelope;
  const { caseId, useCaseKey } = envelope;
  const { teamId } = principal;
  const createdAt = createdAtOf(id);
  const scope = { retention: 'content' as const, caseId, runId: id, subjects: [principal.id] };
  const sealed = sealPayload(platform.keys, request, scope, createdAt);
  const event = append(
    { stream: runStream(id), seq: 0, hash: null },
    {
      type: 'run.created',
      runId: id,
      release,
      data: { origin, useCaseKey, teamId, envelope, parentId: child?.parentId },
      payloads: { request: sealed.ref },
      parents: cause && [cause],
    },
    child?.actor ?? actorOf(principal),
    createdAt,
  );
  const state = {
    trace: traceNewRun(platform, id, useCaseKey),
    halt: child?.halt && { reason: child.halt },
    ...initialState(id, envelope, createdAt.getTime()),
  };
  const row = {
    id,
    caseId,
    teamId,
    principalId: principal.id,
    releaseId: release,
    useCaseKey,
    origin,
    idempotencyKey,
    priorityMode,
    priority,
    requestId: sealed.ref.id,
    jobId: uuidv7(),
    headHash: event.hash,
    parentId: child?.parentId ?? null,
    depth: child?.depth ?? 0,
    state,
    clockOffsetMs,
    createdAt,
  };
  await rememberRequester(caller);
  const place = handOver(platform).findPlace();
  let admitted = false;
  try {
    admitted = await admitter(platform)({ row, event, request: sealed.row, handedOver: place !== null });
  } finally {
    const { ciphertext } = sealed.row;
    place?.(admitted ? { version: 0, dry: false, hasMail: false, ciphertext, ...row } : null);
  }
  if (admitted) platform.bus.publish('run_changed', runHint(row));
  return (!admitted && idempotencyKey && (await earlierRun(caller, idempotencyKey, request))) || { id };
}
