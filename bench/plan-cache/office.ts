import { setTimeout } from 'node:timers/promises';
import { hasEnded, runStatusSchema } from '../../server/domain/run-status';

import { cacheCaughtUp } from '../../server/testing/plan-cache';
import { restOf, type Installation } from '../support/installation';
import { indexed, installForSearch } from '../support/search';
import { PRICE, startStandIns } from './stand-ins';
import type { Request } from './traffic';

/** Requests that arrive together, and so cannot learn from each other. */
const TOGETHER = 20;

export interface Office extends Installation {
  model: string;
  /** Runs the requests. Resolves with how many were not given just the calls that they need. */
  serve(requests: Request[]): Promise<number>;
}

/** An installation with one agent, and a planning model that is always right. */
export async function openOffice(cache: 'on' | 'off'): Promise<Office> {
  const installation = await installForSearch({ SIGNALBOX_PLAN_CACHE: cache });
  const { platform } = installation;
  const rest = restOf(installation);
  const { origin, known, called, close } = await startStandIns();
  const baseUrl = `${origin}/v1`;
  const { id: upstreamId } = await rest('POST', '/models/upstreams', { name: 'Fixed', baseUrl, key: 'none' });
  await rest('PATCH', `/models/upstreams/${upstreamId}`, { prices: [{ model: 'fixed', ...PRICE }] });
  await rest('PUT', '/models/routes/reasoning', { targets: [{ upstreamId, model: 'fixed' }] });

  await rest('POST', '/agents', { cardUrl: `${origin}/card`, riskTier: 1, idempotent: true, costUsd: 0 });
  await indexed(platform);

  async function run(request: Request): Promise<void> {
    known.set(request.accountId, request);
    const { id } = await rest('POST', '/runs', { request: request.text });
    do await setTimeout(100);
    while (!hasEnded(runStatusSchema.parse((await rest('GET', `/runs/${id}`)).status)));
  }
  return {
    ...installation,
    async serve(requests) {
      for (let at = 0; at < requests.length; at += TOGETHER) {
        await Promise.all(requests.slice(at, at + TOGETHER).map(run));
        await cacheCaughtUp(platform);
      }
      return requests.filter(
        ({ accountId, skills }) => `${called.get(accountId)?.sort()}` !== `${skills.toSorted()}`,
      ).length;
    },
    async remove() {
      await installation.remove();
      close();
    },
  };
}
