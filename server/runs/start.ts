import { v7 as uuidv7 } from 'uuid';
import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { narrow, type Limits } from '../domain/envelope';
import { Refusal } from '../domain/errors';
import { actorOf, runStream, type EventRef } from '../domain/event';
import { jsonObjectSchema } from '../domain/json';
import { runHint } from '../domain/live';
import { toMicros, usdSchema } from '../domain/money';
import { MAX_REQUEST_LENGTH, requestSchema, workflowSchema, type RunRequest } from '../domain/plan';
import { append } from '../evidence/append';
import { canonicalJson } from '../evidence/digest';
import { readPayload, sealPayload } from '../evidence/payloads';
import { orderSteps } from '../planning/order';
import { pickUseCase } from '../policy/use-cases';
import { admitter } from './admit';
import { initialState } from './machine/state';

export const newRunSchema = z.strictObject({
  request: z.string().trim().min(1, 'must not be empty').max(MAX_REQUEST_LENGTH),
  input: jsonObjectSchema.optional(),
  useCase: z.string().max(64).optional(),
  budgetUsd: usdSchema.optional(),
  plan: workflowSchema.optional(),
  /** Tries one agent: no other may serve the run, and it stays out of adoption figures. */
  agentId: z.uuid().optional(),
});

export interface StartOptions {
  origin?: 'request' | 'trial' | 'example';
  idempotencyKey?: string;
  /** For a run that carries on another's work: its case, and the event that asked for this one. */
  follows?: { caseId: string; cause: EventRef; limits: Limits };
}

/** The run that a repeated key stands for. A key that is reused for other work is a mistake to report. */
async function earlierRun(
  { platform, principal }: Caller,
  idempotencyKey: string,
  request: RunRequest,
): Promise<string> {
  const run = await platform.db.run.findUniqueOrThrow({
    where: { principalId_idempotencyKey: { principalId: principal.id, idempotencyKey } },
    select: { id: true, requestId: true },
  });
  const first = await readPayload(platform.db, platform.keys, run.requestId, requestSchema);
  if (first && canonicalJson(first) !== canonicalJson(request)) {
    throw new Refusal('conflict', 'This Idempotency-Key was already used for a different request.');
  }
  return run.id;
}

export async function startRun(
  caller: Caller,
  asked: z.infer<typeof newRunSchema>,
  { origin = asked.agentId ? 'trial' : 'request', idempotencyKey, follows }: StartOptions = {},
): Promise<{ id: string }> {
  demand(caller, 'runs.start');
  if (idempotencyKey !== undefined && !/^[ -~]{1,255}$/.test(idempotencyKey)) {
    throw new Refusal('invalid', 'Idempotency-Key must be 1 to 255 printable ASCII characters.');
  }
  const order = asked.plan && orderSteps(asked.plan.steps);
  if (typeof order === 'string') throw new Refusal('invalid', order);

  const { platform, principal, clockOffsetMs = 0 } = caller;
  const { key: useCaseKey, body: useCase, release } = await pickUseCase(caller, asked.useCase);
  const [id, caseId] = [uuidv7(), follows?.caseId ?? uuidv7()];
  const createdAt = new Date(Date.now() - clockOffsetMs);
  const budget = asked.budgetUsd === undefined ? {} : { costLimitMicros: toMicros(asked.budgetUsd) };
  const limits = narrow(useCase.limits, follows?.limits ?? budget);
  const envelope = { ...limits, principalId: principal.id, caseId, useCaseKey };

  const request = {
    text: asked.request,
    input: asked.input ?? {},
    workflow: asked.plan,
    agentId: asked.agentId,
  };
  const scope = { retention: 'content' as const, caseId, runId: id, subjects: [principal.id] };
  const sealed = sealPayload(platform.keys, request, scope, createdAt);
  const { teamId } = principal;
  const event = append(
    { stream: runStream(id), seq: 0, hash: null },
    {
      type: 'run.created',
      runId: id,
      release,
      data: { origin, useCaseKey, teamId, envelope },
      payloads: { request: sealed.ref },
      parents: follows && [follows.cause],
    },
    actorOf(principal),
    createdAt,
  );
  const row = {
    ...{
      id,
      caseId,
      teamId,
      principalId: principal.id,
      releaseId: release,
      useCaseKey,
      origin,
      idempotencyKey,
    },
    ...{
      priorityMode: useCase.priorityMode,
      requestId: sealed.ref.id,
      jobId: uuidv7(),
      headHash: event.hash,
    },
    ...{ state: initialState(id, envelope, createdAt.getTime()), clockOffsetMs, createdAt },
  };
  if (!(await admitter(platform)({ row, event, request: sealed.row })) && idempotencyKey) {
    return { id: await earlierRun(caller, idempotencyKey, request) };
  }
  platform.bus.publish('run_changed', runHint(row));
  return { id };
}
