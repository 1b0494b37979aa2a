import { z } from 'zod';
import type { Terms } from '../../../server/domain/tool';
import type { Platform } from '../../../server/platform/platform';
import type { Company } from '../company';
import { adminOf } from '../install/people';
import { withPublicApi } from '../install/public-api';
import { registeredInstances } from '../install/register';

const KEY = 'warehouse';
// No planner may choose these tools, so the example requests are planned from agents' skills alone.
const COMMON = { dataDomains: ['stock'], costUsd: 0, discoverable: false };

/** `low_stock` is not here, so it stays held. */
const TOOLS: Record<string, { terms: Partial<Terms>; agents: string[]; teams: string[] }> = {
  stock_level: {
    terms: { riskTier: 1, idempotent: true },
    agents: ['comparison-builder'],
    teams: ['Support', 'Logistics'],
  },
  reserve_stock: {
    terms: {
      riskTier: 2,
      sideEffects: 'The units can no longer be sold to anyone else.',
      reconciliation:
        'Compare the stock level with the day’s reservations, and release one that was made twice.',
    },
    agents: ['order-management'],
    teams: ['Logistics'],
  },
  write_off_stock: {
    terms: {
      riskTier: 3,
      sideEffects: 'The units leave the books, and their cost is posted as a loss.',
      reconciliation:
        'Look for the entry in the day’s stock journal. Finance reverses one that was posted twice.',
      preconditions: [{ name: 'At most 20 units at a time', when: 'args.quantity <= 20' }],
    },
    agents: ['order-management'],
    teams: ['Support'],
  },
};

const listSchema = z.object({
  items: z.array(z.object({ id: z.string(), key: z.string(), heldDigest: z.string().nullable() })),
});

/** Connects the warehouse as any team would, or gives Signalbox its new address if the port has changed. */
export async function installTools(platform: Platform, company: Company): Promise<void> {
  const { host, teams, signIns } = company;
  const url = `http://127.0.0.1:${host.port}/${KEY}`;
  const known = await platform.db.toolServer.findUnique({ where: { key: KEY } });
  if (known && (known.removedAt || known.url === url)) return;
  const agents = await registeredInstances(platform);
  await withPublicApi(await adminOf(platform, company), async (rest) => {
    if (known) return void (await rest('PATCH', `/tools/servers/${known.id}`, { url }));
    host.warehouse.upToDate = false;
    const server = await rest('POST', '/tools/servers', {
      key: KEY,
      name: 'Warehouse',
      url,
      teamId: teams.get('Logistics'),
    });
    for (const { id, key: tool, heldDigest: digest } of listSchema.parse(await rest('GET', '/tools')).items) {
      const wanted = TOOLS[tool.replace(`${KEY}.`, '')];
      if (!wanted) continue;
      await rest('POST', `/tools/${id}/accept`, { digest, ...COMMON, ...wanted.terms });
      await rest('PATCH', `/tools/${id}`, {
        ownerId: signIns.find((account) => account.key === 'owner')?.id,
      });
      for (const slug of wanted.agents)
        await rest('POST', '/tools/entitlements', { tool, agentId: agents.get(slug)?.agentId });
      for (const name of wanted.teams)
        await rest('POST', '/tools/entitlements', { tool, teamId: teams.get(name) });
    }
    host.warehouse.upToDate = true;
    await rest('POST', `/tools/servers/${z.object({ id: z.string() }).parse(server).id}/refresh`);
  });
}
