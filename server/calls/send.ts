import { setTimeout as sleep } from 'node:timers/promises';
import { getTask, sendMessage } from '../a2a/client';
import { WireError, type Endpoint, type Reply } from '../a2a/wire';
import { stepInputSchema } from '../domain/result';
import { authorizeEndpoint } from '../registry/credentials';
import type { Call, CallResult, RemoteTask } from './call';
import type { RunContext } from './context';
import { resultOfError, resultOfReply, taskOf } from './read-reply';

const FIRST_POLL_MS = 10;
const SLOWEST_POLL_MS = 1000;
const POLL_FAILURES_ALLOWED = 8;

export interface Flight {
  call: Call;
  /** Set after a takeover: the call was sent, so only ask how it went. */
  task: RemoteTask | undefined;
  /** Aborting it ends the call early. */
  controller: AbortController;
  /** Told as soon as the agent names the task, so that it can be committed. */
  onAccepted: (task: RemoteTask) => void;
}

async function awaitTask(
  run: RunContext,
  endpoint: Endpoint,
  id: string,
  signal: AbortSignal,
): Promise<Reply> {
  let failures = 0;
  for (let delay = FIRST_POLL_MS; ; delay = Math.min(delay * 2, SLOWEST_POLL_MS)) {
    await sleep(delay, null, { signal }).catch(() => {
      throw new WireError('agent_timeout', 'The task was still under way when time ran out.', true);
    });
    try {
      const reply = await getTask(run.platform, endpoint, id, signal);
      if (reply.state !== 'working') return reply;
      failures = 0;
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      // Whatever became of this question, the call itself was sent.
      if (++failures > POLL_FAILURES_ALLOWED) throw new WireError(error.code, error.message, true);
    }
  }
}

async function exchange(run: RunContext, { call, task, controller, onAccepted }: Flight): Promise<Reply> {
  const capability = run.registry.byId.get(call.capabilityId);
  const instance = run.registry.instances
    .get(capability?.versionId ?? '')
    ?.find(({ id }) => id === call.instanceId);
  if (!capability || !instance) throw new WireError('agent_unreachable', 'The instance was removed.', false);
  const endpoint = await authorizeEndpoint(run.platform, instance);
  if (task) return awaitTask(run, endpoint, task.id, controller.signal);

  const outgoing = {
    ...(await run.content.get(call.input, stepInputSchema)),
    messageId: call.key,
    skillId: capability.key,
    taskId: call.continues?.id,
    contextId: call.continues?.contextId,
    // What cannot be sent twice must leave a task to ask about.
    blocking: call.idempotent,
  };
  const reply = await sendMessage(run.platform, endpoint, outgoing, controller.signal);
  if (reply.state !== 'working') return reply;
  const accepted = taskOf(reply);
  if (!accepted) throw new WireError('bad_reply', 'The agent began a task without a usable id.', true);
  onAccepted(accepted);
  return awaitTask(run, endpoint, accepted.id, controller.signal);
}

/** The second half of the call path: send what has been recorded, validate the reply and settle. */
export async function sendCall(run: RunContext, flight: Flight): Promise<CallResult> {
  const { call, controller, task } = flight;
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const timer = setTimeout(
    () => controller.abort(call.cutShort ? 'deadline' : 'agent_timeout'),
    call.timeoutMs,
  );
  try {
    const reply = await exchange(run, flight);
    return resultOfReply(run, call, reply, elapsed());
  } catch (error) {
    if (!(error instanceof WireError)) throw error;
    return resultOfError(run, call, error, {
      sent: error.sent || task !== undefined,
      abortedFor: controller.signal.reason,
      latencyMs: elapsed(),
    });
  } finally {
    clearTimeout(timer);
  }
}
