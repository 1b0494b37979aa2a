import { z } from 'zod';
import { refundSchema } from '../review/shop';
import { restOf, type Installation } from '../support/installation';
import type { Fixtures } from './fixtures';

export const BALANCE_USD = 0.01;
export const SOURCE = 'refund-policy';

export interface Office {
  agentId: string;
  upstreamId: string;
  toolIds: Record<string, string>;
}

export const SEARCH = {
  id: 'policy',
  capability: 'corpus.search',
  inputs: { query: { from: 'value', value: 'refund policy' } },
  onFailure: 'proceed',
};

/** Reads the policy, drafts a letter and checks a balance; and then calls the tool `last`. */
export function planOf(last: string): object {
  const reads = [
    SEARCH,
    { id: 'draft', capability: 'draft', after: ['policy'], maxAttempts: 1 },
    { id: 'balance', capability: 'ledger.balance', after: ['policy'] },
  ];
  return { steps: [...reads, { id: 'last', capability: last, after: ['draft', 'balance'] }] };
}

/** Registers the fixtures. Everything but `ledger.purge` is open to the admin's team. */
export async function furnish(installation: Installation, { urls }: Fixtures): Promise<Office> {
  const rest = restOf(installation);
  const { db } = installation.platform;
  const { teamId } = installation.admin.principal;
  const contract = {
    input: z.toJSONSchema(refundSchema),
    output: z.toJSONSchema(z.object({ letter: z.string() })),
  };
  const skills = { draft: { riskTier: 1, idempotent: true, contract } };
  const { id: agentId } = await rest('POST', '/agents', { cardUrl: urls.card, costUsd: 0, skills });
  const { id: upstreamId } = await rest('POST', '/models/upstreams', {
    name: 'Provider',
    baseUrl: urls.model,
    key: 'any',
  });
  const prices = ['latest', 'dated'].map((model) => ({ model, input: 0, output: 0 }));
  await rest('PATCH', `/models/upstreams/${upstreamId}`, { prices });
  await rest('PUT', '/models/routes/writing', {
    targets: [{ upstreamId, model: 'latest' }],
    maxOutputTokens: 100,
  });
  const text = 'The refund policy: any order may be refunded within 30 days.';
  await rest('POST', '/knowledge/documents', { documents: [{ id: SOURCE, name: 'Refund policy', text }] });

  await rest('POST', '/tools/servers', { key: 'ledger', name: 'Ledger', url: urls.tools });
  const reads = { riskTier: 1, idempotent: true, costUsd: BALANCE_USD };
  const terms = {
    balance: reads,
    purge: reads,
    pay: { riskTier: 3, costUsd: 0, reconciliation: 'Look in the ledger.' },
  };
  const toolIds: Office['toolIds'] = {};
  for (const [name, accepted] of Object.entries(terms)) {
    const { id, offeredDigest } = await db.tool.findUniqueOrThrow({ where: { key: `ledger.${name}` } });
    await rest('POST', `/tools/${id}/accept`, { digest: offeredDigest, ...accepted });
    toolIds[name] = id;
  }
  for (const tool of ['ledger.balance', 'ledger.pay', 'corpus.search'])
    await rest('POST', '/tools/entitlements', { tool, teamId });
  return { agentId, upstreamId, toolIds };
}
