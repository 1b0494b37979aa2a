import { v7 as uuidv7 } from 'uuid';
import { demand, type Caller } from '../../access/caller';
import { narrow, type Envelope, type Limits } from '../../domain/envelope';
import { Refusal } from '../../domain/errors';
import { toMicros } from '../../domain/money';
import type { RunRequest } from '../../domain/plan';
import type { PriorityMode } from '../../domain/priority-mode';
import { demandDeclared } from '../../planning/workflows/declared';
import { paceOf } from '../../policy/mode';
import { place } from '../../policy/rollout';
import { pickUseCase } from '../../policy/use-cases';
import { caseOfKey } from './case-key';
import { followUp, type After } from './follow-up';
import { openPreview } from './preview-token';
import { requestOf, type NewRun } from './request';

export interface StartOptions {
  origin?: string;
  idempotencyKey?: string;
}

/** What a request may say of how it is run, and the run that it carries on from. */
export interface Terms extends StartOptions {
  useCase?: string;
  limits: Partial<Limits>;
  /** It sends a recorded call again, which was part of a plan that the use case allowed. */
  replaying?: boolean;
  after?: After;
  /** Tries a release that need not be live. */
  release?: number;
  /** It repeats a run from before a restore, which someone may have repeated already. */
  restored?: true;
}

/** Tells what is asked from how it is to be run. */
export async function askedOf(
  caller: Caller,
  asked: NewRun,
  options: StartOptions,
): Promise<{ request: RunRequest; terms: Terms }> {
  const earlier = asked.follows ? await followUp(caller, asked.follows, requestOf(asked)) : undefined;
  if (earlier && asked.caseKey && (await caseOfKey(caller, asked.caseKey)) !== earlier.after.caseId)
    throw new Refusal('invalid', 'The run in `follows` is not in the case that `caseKey` names.');
  const request = earlier?.request ?? requestOf(asked);
  const terms = {
    origin: asked.agentId ? 'trial' : 'request',
    ...options,
    useCase: asked.useCase ?? earlier?.useCase,
    limits: asked.budgetUsd === undefined ? {} : { costLimitMicros: toMicros(asked.budgetUsd) },
    after: earlier?.after,
  };
  if (!asked.preview) return { request, terms };
  const { key } = await pickUseCase(caller, terms.useCase);
  return { request: { ...request, previewed: openPreview(caller, key, request, asked.preview) }, terms };
}

export interface Frame {
  envelope: Envelope;
  release: number;
  priorityMode: PriorityMode;
  priority: number;
}

/** What the caller's use case sets for a run that is asked for now. `terms.limits` can only narrow it. */
export async function frameOf(caller: Caller, request: RunRequest, terms: Terms): Promise<Frame> {
  demand(caller, 'runs.start');
  const picked = await pickUseCase(caller, terms.useCase, (rollout, key) => {
    if (terms.release !== undefined) return { release: terms.release };
    // A trial says nothing of real use, and a previewed plan was made under the live release.
    const drawn = terms.origin !== 'trial' && (terms.after || !request.previewed);
    return drawn ? place(rollout, key, terms.after?.placed) : { release: rollout.live };
  });
  const { key: useCaseKey, body: useCase, release, canaryId } = picked;
  const limits = narrow(useCase.limits, terms.limits);
  if (terms.replaying) limits.workflowsOnly = false;
  await demandDeclared(caller, request, { useCaseKey, release, limits });
  const {
    priorityMode,
    priority,
    deferredUntil: batch,
  } = paceOf(useCase, Date.now() - (caller.clockOffsetMs ?? 0));
  // Someone is watching a trial.
  const deferredUntil = terms.origin === 'trial' ? undefined : batch;
  const caseId =
    terms.after?.caseId ?? (request.caseKey ? await caseOfKey(caller, request.caseKey) : uuidv7());
  const envelope = {
    principalId: caller.principal.id,
    caseId,
    useCaseKey,
    deferredUntil,
    canaryId,
    ...limits,
  };
  return { envelope, release, priorityMode, priority };
}
