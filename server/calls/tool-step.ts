import type { Reply } from '../a2a/wire';
import type { Capability } from '../domain/capability';
import { stepInputSchema } from '../domain/result';
import { sendTool } from '../tools/send';

import type { RunContext } from './context';
import type { Attempt } from './exchange';

/** Sends the call of a step whose capability is a tool. */
export async function sendToolStep(
  run: RunContext,
  capability: Capability,
  { stepId, flight: { call }, signal }: Attempt,
): Promise<Reply> {
  const { platform, principal, envelope, release, runId, now } = run;
  const { data } = await run.content.get(call.input, stepInputSchema);
  const agentId = envelope.callerAgentIds?.at(-1) ?? null;
  const context = {
    platform,
    principal,
    envelope,
    release,
    runId,
    stepId,
    now,
    signal,
    agentId,
    callKey: call.key,
  };
  return sendTool(context, run.registry, capability, data ?? {});
}
