import { setTimeout as sleep } from 'node:timers/promises';
import { cancelTask, getTask, sendMessage } from '../a2a/client';
import { WireError, type Endpoint, type Reply } from '../a2a/wire';
import { stepInputSchema } from '../domain/result';
import { together } from '../platform/together';
import { authorizeEndpoint } from '../registry/credentials';
import type { Call, Flight, RemoteTask } from './call';
import type { RunContext } from './context';
import { identityToken } from './identity/token';
import { stepGrant } from './metering';
import { pushFor } from './push';
import { taskOf } from './read-reply';
import { sendToolStep } from './tool-step';

const FIRST_POLL_MS = 10;
/** A task that takes longer is left to a timer, so that it holds no worker. */
const WATCH_MS = 2000;
const CANCEL_MS = 5000;

/** One call, as it is being made. */
export interface Attempt {
  stepId: string;
  flight: Flight;
  signal: AbortSignal;
  /** Given each word of a task that is still under way. */
  onWorking: (reply: Reply) => void;
}

function endpointOf(
  run: RunContext,
  { capabilityId, instanceId }: Pick<Call, 'capabilityId' | 'instanceId'>,
): Promise<Endpoint> {
  const versionId = run.registry.byId.get(capabilityId)?.versionId ?? '';
  const instance = run.registry.instances.get(versionId)?.find(({ id }) => id === instanceId);
  if (!instance) throw new WireError('agent_unreachable', 'The instance was removed.', false);
  return authorizeEndpoint(run.platform, instance);
}

/** Null means that the task is still under way, or that the agent cannot be asked just now. */
export async function askAfter(
  run: RunContext,
  { flight, signal, onWorking }: Attempt,
  task: RemoteTask,
): Promise<Reply | null> {
  try {
    const reply = await getTask(run.platform, await endpointOf(run, flight.call), task.id, signal);
    if (reply.state !== 'working') return reply;
    onWorking(reply);
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    // An agent that answers with an error has lost the task. Whatever became of the question, the call was sent.
    const lost =
      error.code === 'agent_error' || error.code === 'invalid_arguments' || error.code === 'bad_reply';
    if (signal.aborted || lost) throw new WireError(lost ? 'agent_error' : error.code, error.message, true);
  }
  return null;
}

/** Sends the call and follows a task for a short while. Null means that it is still under way. */
export async function sendAndWatch(run: RunContext, attempt: Attempt): Promise<Reply | null> {
  const { stepId, flight, signal, onWorking } = attempt;
  const { call } = flight;
  const capability = run.registry.byId.get(call.capabilityId);
  if (capability?.tool) return sendToolStep(run, capability, attempt);
  const endpoint = await endpointOf(run, call);
  // Under pressure, what only reads or drafts is given the smallest models.
  const priorityMode = run.pressed && call.tier === 1 ? 'fast_cheap' : run.priorityMode;
  const grant =
    call.allowance &&
    (await stepGrant(
      { ...run, priorityMode },
      {
        ...call,
        stepId,
        sentSeq: flight.seq,
        allowanceMicros: call.allowance.micros,
        allowanceTokens: call.allowance.tokens,
      },
    ));
  const outgoing = {
    messageId: call.key,
    skillId: capability?.key ?? '',
    taskId: call.continues?.id,
    contextId: call.continues?.contextId,
    // What cannot be sent twice must leave a task to ask about, and an agent that pushes need not be waited on.
    blocking: call.idempotent && !endpoint.push,
    metadata: capability?.identityToken
      ? { ...grant, identityToken: await identityToken(run, call, endpoint.url, capability.dataDomains) }
      : (grant ?? undefined),
    sources: call.sources,
    push: pushFor(run.platform, endpoint, call.key),
    onProgress: onWorking,
    ...(await run.content.get(call.input, stepInputSchema)),
  };
  const first = await sendMessage(run.platform, endpoint, outgoing, signal);
  await together();
  if (first.state !== 'working') return first;
  const task = taskOf(first);
  if (!task) throw new WireError('bad_reply', 'The agent began a task without a usable id.', true);
  onWorking(first);

  for (let delay = FIRST_POLL_MS; delay < WATCH_MS / 2; delay *= 2) {
    await sleep(delay, null, { signal }).catch(() => {});
    const reply = await askAfter(run, attempt, task);
    if (reply) return reply;
  }
  return null;
}

/** Tells an agent that a task is no longer wanted. It may not listen, so nothing depends on this. */
export function passOnCancel(
  run: RunContext,
  call: Pick<Call, 'capabilityId' | 'instanceId'>,
  task: RemoteTask,
): void {
  Promise.resolve()
    .then(() => endpointOf(run, call))
    .then((endpoint) => cancelTask(run.platform, endpoint, task.id, AbortSignal.timeout(CANCEL_MS)))
    .catch(() => run.platform.log.debug({ runId: run.runId }, 'An agent did not cancel its task'));
}
