import { once } from 'node:events';
import { saveBudget, budgetInputSchema } from '../../server/budget/save-budget';
import { addUpstream } from '../../server/models/setup/save-upstream';
import { install } from '../support/installation';

/** The whole product with its default guardrails, under a budget and a rate limit, until it is told to stop. */
export async function host(baseUrl: string): Promise<void> {
  const { admin, url, key, remove } = await install();
  await addUpstream(admin, { baseUrl, key: 'upstream-key', kind: 'openai', models: [] });
  for (const budget of [
    { scope: 'team', targetId: admin.principal.teamId, period: 'month', limitUsd: 100_000 },
    { scope: 'use_case', targetId: 'general', period: 'minute', limitCalls: 10_000_000 },
  ])
    await saveBudget(admin, budgetInputSchema.parse(budget));
  console.log(`${url} ${key}`);
  await once(process, 'SIGTERM');
  await remove();
}
