import { createHmac, hkdfSync, timingSafeEqual } from 'node:crypto';
import type { Endpoint, Outgoing } from '../a2a/wire';
import { Refusal } from '../domain/errors';
import { perPlatform, publicUrl, type Platform } from '../platform/platform';
import { wakeRun } from '../platform/run-inbox';
import { transaction } from '../platform/transaction';

export const PUSH_PATH = '/api/push';

const keyOf = perPlatform(({ keys }) =>
  Buffer.from(hkdfSync('sha256', keys.encryption, '', 'push token', 32)),
);
const tokenFor = (platform: Platform, callKey: string): string =>
  createHmac('sha256', keyOf(platform)).update(callKey).digest('base64url');

/** Where an agent may push news of a call. With no public address, only an agent on this machine could. */
export function pushFor(platform: Platform, endpoint: Endpoint, callKey: string): Outgoing['push'] {
  if (!endpoint.push) return undefined;
  const url = `${publicUrl(platform)}${PUSH_PATH}/${callKey}`;
  const reachable = platform.config.publicUrl || new URL(endpoint.url).hostname === new URL(url).hostname;
  return reachable ? { url, token: tokenFor(platform, callKey) } : undefined;
}

/** A push only wakes the run, which then asks the agent. So a forged body could change nothing. */
export async function receivePush(platform: Platform, callKey: string, token: string): Promise<void> {
  const [given, expected] = [Buffer.from(token), Buffer.from(tokenFor(platform, callKey))];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) {
    throw new Refusal('unauthenticated', 'The push token is not that of this call.');
  }
  await transaction(platform, async (tx) => {
    const call = await tx.db.call.findFirst({ where: { key: callKey, outcome: 'sent' } });
    if (!call) return;
    const actor = { id: call.agentId, kind: 'agent', roles: [] };
    await wakeRun(tx, call.runId, { type: 'pushed', stepId: call.stepId, actor });
  });
}
