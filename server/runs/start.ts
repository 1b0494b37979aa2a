import { v7 as uuidv7 } from 'uuid';
import { demand, type Caller } from '../access/caller';
import { narrow, type Limits } from '../domain/envelope';
import { Refusal } from '../domain/errors';
import type { EventRef } from '../domain/event';
import { toMicros } from '../domain/money';
import type { RunRequest } from '../domain/plan';
import { ADMISSION_PRIORITIES } from '../domain/use-case';
import { joinBacklog } from '../platform/backlog';
import { pickUseCase } from '../policy/use-cases';
import { isDelegate, startChild } from './children';
import { createRun, earlierRun } from './create';
import { followUp } from './follow-up';
import { checkIdempotencyKey, requestOf, type NewRun } from './request';

export interface StartOptions {
  origin?: string;
  idempotencyKey?: string;
}

/** What a request may say of how it is run, and the run that it carries on from. */
export interface Terms extends StartOptions {
  useCase?: string;
  limits: Partial<Limits>;
  after?: { caseId: string; cause: EventRef };
}

/** Starts a run under the caller's use case, which `limits` can only narrow. */
export async function submit(caller: Caller, request: RunRequest, terms: Terms): Promise<{ id: string }> {
  demand(caller, 'runs.start');
  const { platform, principal } = caller;
  const { origin = 'request', idempotencyKey, after } = terms;
  const { key: useCaseKey, body: useCase, release } = await pickUseCase(caller, terms.useCase);
  const caseId = after?.caseId ?? uuidv7();
  const order = {
    id: uuidv7(),
    request,
    release,
    origin,
    idempotencyKey,
    cause: after?.cause,
    envelope: { principalId: principal.id, caseId, useCaseKey, ...narrow(useCase.limits, terms.limits) },
    priorityMode: useCase.priorityMode,
    // Each level leaves room above it for runs that are being resumed.
    priority: 2 * ADMISSION_PRIORITIES.indexOf(useCase.admission),
  };
  const run =
    (await joinBacklog(platform, principal.teamId, () => createRun(caller, order))) ??
    (idempotencyKey && (await earlierRun(caller, idempotencyKey, request)));
  if (run) return run;
  throw new Refusal(
    'rate_limited',
    `${platform.config.maxBacklog} runs are waiting for a worker. Try again shortly.`,
  );
}

export async function startRun(
  caller: Caller,
  asked: NewRun,
  options: StartOptions = {},
): Promise<{ id: string }> {
  demand(caller, 'runs.start');
  checkIdempotencyKey(options.idempotencyKey);
  if (isDelegate(caller)) return startChild(caller, asked, options.idempotencyKey);
  const limits = asked.budgetUsd === undefined ? {} : { costLimitMicros: toMicros(asked.budgetUsd) };
  const terms = { origin: asked.agentId ? 'trial' : 'request', ...options, useCase: asked.useCase, limits };
  if (!asked.follows) return submit(caller, requestOf(asked), terms);
  const { request, useCase, after } = await followUp(caller, asked.follows, requestOf(asked));
  return submit(caller, request, { ...terms, useCase: asked.useCase ?? useCase, after });
}
