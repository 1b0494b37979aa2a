import type { Platform } from '../../../server/platform/platform';
import type { ExampleAgent } from '../agents/agent';
import { AGENTS } from '../agents/roster';
import type { Company } from '../company';
import { adminOf, staffTeamIds } from './people';
import { withPublicApi } from './public-api';

interface Registered {
  agentId: string;
  endpoint: string;
}

/** Where Signalbox believes that each example instance is, by its key. */
export async function registeredInstances(platform: Platform): Promise<Map<string, Registered>> {
  const rows = await platform.db.instance.findMany({
    where: {
      endpoint: { startsWith: 'http://127.0.0.1:' },
      version: { agent: { name: { in: AGENTS.map(({ name }) => name) } } },
    },
    select: { endpoint: true, version: { select: { agentId: true } } },
    orderBy: { id: 'asc' },
  });
  return new Map(
    rows.map(({ endpoint, version }) => [new URL(endpoint).pathname.slice(1), { endpoint, ...version }]),
  );
}

/** By slug, the data that an agent reaches. */
const DATA_DOMAINS: Record<string, string[]> = {
  'customer-lookup': ['customers'],
  'invoice-generator': ['billing', 'customers'],
  'payment-status': ['billing'],
  'revenue-calculator': ['billing'],
  'ticket-search': ['tickets'],
  'order-lookup': ['orders'],
  'order-management': ['billing', 'orders'],
  'shipment-status': ['orders'],
};

function termsOf(agent: ExampleAgent, teams: Map<string, string>): object {
  return {
    acceptClaims: true,
    dataDomains: DATA_DOMAINS[agent.slug],
    teamId: teams.get(agent.team),
    permittedTeamIds: agent.openToCustomers ? [] : staffTeamIds(teams),
    skills: Object.fromEntries(agent.skills.map(({ id, bindings }) => [id, { bindings }])),
  };
}

/**
 * Registers the agents that are not registered yet, as any team would. If another program has taken their
 * port since the last start, it gives Signalbox their new addresses.
 */
export async function registerAgents(
  platform: Platform,
  { host, memory, teams, signIns }: Company,
): Promise<void> {
  const known = await registeredInstances(platform);
  const formerPort = memory.value.agentPort;
  const registrations = AGENTS.flatMap((agent) => {
    const [first, ...others] = host.instances.filter((instance) => instance.agent === agent);
    const registered = known.get(first?.key ?? '');
    if (!first || (registered ? registered.endpoint === first.url : agent.unregistered)) return [];
    const place = { cardUrl: first.cardUrl, instances: others.map(({ url }) => url) };
    return { ...place, ...(registered ? { agentId: registered.agentId } : termsOf(agent, teams)) };
  });
  if (registrations.length > 0) {
    const admin = await adminOf(platform, { signIns });
    await withPublicApi(admin, async (rest) => {
      for (const registration of registrations) await rest('POST', '/agents', registration);
    });
  }
  if (formerPort === host.port) return;
  const stale = host.instances.flatMap(({ key, url }) => {
    const endpoint = known.get(key)?.endpoint;
    return endpoint && endpoint !== url ? [endpoint] : [];
  });
  await platform.db.instance.deleteMany({ where: { endpoint: { in: stale } } });
  memory.change((remembered) => (remembered.agentPort = host.port));
}
