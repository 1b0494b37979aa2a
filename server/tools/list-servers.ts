import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { transportSchema } from '../domain/tool';
import { ensureDeclared } from './declared';
import { mayManage, visibleServers } from './ownership';

export const serverSummarySchema = z.object({
  id: z.string(),
  key: z.string(),
  name: z.string(),
  teamName: z.string(),
  transport: transportSchema,
  /** Shown to those who manage it: an address can hold a secret. */
  url: z.string().nullable(),
  credentialKind: z.string().nullable(),
  listedAt: z.string(),
  error: z.string().nullable(),
  tools: z.int(),
  mayManage: z.boolean(),
});

export async function listServers(caller: Caller): Promise<z.infer<typeof serverSummarySchema>[]> {
  demand(caller, 'tools.read');
  const { platform, principal } = caller;
  await ensureDeclared(platform);
  const servers = await platform.db.toolServer.findMany({
    where: visibleServers(principal),
    include: {
      agent: { include: { team: true, credentials: { select: { kind: true } } } },
      _count: { select: { tools: { where: { offeredDigest: { not: null } } } } },
    },
    orderBy: { key: 'asc' },
  });
  return servers.map((server) => ({
    id: server.id,
    key: server.key,
    name: server.agent.name,
    teamName: server.agent.team.name,
    transport: transportSchema.parse(server.transport),
    url: mayManage(principal, server) ? server.url : null,
    credentialKind: server.agent.credentials[0]?.kind ?? null,
    listedAt: server.listedAt.toISOString(),
    error: server.listError,
    tools: server._count.tools,
    mayManage: mayManage(principal, server),
  }));
}
