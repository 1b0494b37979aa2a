import { demand, type Caller } from '../../access/caller';
import { onBehalfOf } from '../../access/end-users';
import { Refusal } from '../../domain/errors';
import type { RunRequest } from '../../domain/plan';
import { newRunId } from '../../domain/run-id';
import { joinBacklog } from '../../platform/backlog';
import { isDelegate, startChild } from '../children';
import { createRun, earlierRun } from './create';
import { checkIdempotencyKey, type NewRun } from './request';
import { askedOf, frameOf, type StartOptions, type Terms } from './terms';

/** Starts a run under the caller's use case. */
export async function submit(caller: Caller, request: RunRequest, terms: Terms): Promise<{ id: string }> {
  const { platform, principal } = caller;
  const { origin = 'request', idempotencyKey, after } = terms;
  const { envelope, release, priorityMode, priority } = await frameOf(caller, request, terms);
  const order = {
    id: newRunId(caller),
    request,
    release,
    origin,
    idempotencyKey,
    cause: after?.cause,
    envelope: terms.restored ? { restored: true, ...envelope } : envelope,
    priorityMode,
    priority,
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
  const requester = await onBehalfOf(caller, asked.onBehalfOf);
  const { request, terms } = await askedOf(requester, asked, options);
  return submit(requester, request, terms);
}
