import type { Endpoint, Outgoing } from '../a2a/wire';
import { Refusal } from '../domain/errors';
import { macOf, sameSecret } from '../platform/crypto/mac';
import { publicUrl, type Platform } from '../platform/platform';
import { wakeRun } from '../platform/run-inbox';
import { transaction } from '../platform/transaction';

export const PUSH_PATH = '/api/push';

const tokenFor = ({ keys }: Platform, callKey: string): string => macOf(keys, 'push token', callKey);

/** Where an agent may push news of a call. With no public address, only an agent on this machine could. */
export function pushFor(platform: Platform, endpoint: Endpoint, callKey: string): Outgoing['push'] {
  if (!endpoint.push) return undefined;
  const url = `${publicUrl(platform)}${PUSH_PATH}/${callKey}`;
  const reachable = platform.config.publicUrl || new URL(endpoint.url).hostname === new URL(url).hostname;
  return reachable ? { url, token: tokenFor(platform, callKey) } : undefined;
}

/** A push only wakes the run, which then asks the agent. So a forged body could change nothing. */
export async function receivePush(platform: Platform, callKey: string, token: string): Promise<void> {
  if (!sameSecret(token, tokenFor(platform, callKey))) {
    throw new Refusal('unauthenticated', 'The push token is not that of this call.');
  }
  await transaction(platform, async (tx) => {
    const call = await tx.db.call.findFirst({ where: { key: callKey, outcome: 'sent' } });
    if (!call) return;
    const actor = { id: call.agentId, kind: 'agent', roles: [] };
    await wakeRun(tx, call.runId, { type: 'pushed', stepId: call.stepId, actor });
  });
}
