import { z } from 'zod';
import { acceptTool, acceptanceSchema, declineTool, offerSchema } from '../../tools/accept';
import { changeTool, toolChangeSchema } from '../../tools/change';
import { ensureDeclared } from '../../tools/declared';
import { entitle, migrate, newEntitlementSchema, revoke } from '../../tools/entitle';
import { inventoryQuerySchema, inventorySchema, readInventory } from '../../tools/inventory/read';
import { listServers, serverSummarySchema } from '../../tools/list-servers';
import { getTool, listTools, toolDetailSchema, toolSummarySchema } from '../../tools/read';
import {
  changeServer,
  connectServer,
  newServerSchema,
  refreshServer,
  removeServer,
  serverChangeSchema,
} from '../../tools/servers';
import { byId, listOf, procedure, rest, router } from '../trpc';

const versioned = byId.extend({ version: z.int() });

export const toolsRouter = router({
  servers: procedure
    .meta(rest('GET', '/tools/servers', 'List MCP servers'))
    .input(z.void())
    .output(listOf(serverSummarySchema))
    .query(async ({ ctx }) => ({ items: await listServers(ctx.caller) })),
  connect: procedure
    .meta(
      rest('POST', '/tools/servers', 'Connect an MCP server. Its tools are held until they are accepted.'),
    )
    .input(newServerSchema)
    .output(byId.extend({ held: z.int() }))
    .mutation(({ ctx, input }) => connectServer(ctx.caller, input)),
  changeServer: procedure
    .meta(rest('PATCH', '/tools/servers/{id}', 'Change a server’s name, address or credential'))
    .input(serverChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => changeServer(ctx.caller, input)),
  refresh: procedure
    .meta(rest('POST', '/tools/servers/{id}/refresh', 'List a server’s tools now'))
    .input(byId)
    .output(z.object({ error: z.string().nullable() }))
    .mutation(({ ctx, input }) => refreshServer(ctx.caller, input.id)),
  removeServer: procedure
    .meta(rest('DELETE', '/tools/servers/{id}', 'Remove a server and end the entitlements to its tools'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => removeServer(ctx.caller, input.id)),

  entitle: procedure
    .meta(rest('POST', '/tools/entitlements', 'Entitle an agent or a team to a tool’s current version'))
    .input(newEntitlementSchema)
    .output(versioned)
    .mutation(async ({ ctx, input }) => {
      await ensureDeclared(ctx.platform);
      return entitle(ctx.caller, input);
    }),
  migrate: procedure
    .meta(rest('POST', '/tools/entitlements/{id}/migrate', 'Move an entitlement to the current version'))
    .input(byId)
    .output(versioned)
    .mutation(({ ctx, input }) => migrate(ctx.caller, input.id)),
  revoke: procedure
    .meta(rest('DELETE', '/tools/entitlements/{id}', 'End an entitlement'))
    .input(byId)
    .output(byId)
    .mutation(({ ctx, input }) => revoke(ctx.caller, input.id)),

  inventory: procedure
    .meta(rest('GET', '/inventory', 'Every action that an agent or a plan can take, now or at a past moment'))
    .input(inventoryQuerySchema)
    .output(inventorySchema)
    .query(({ ctx, input }) => readInventory(ctx.caller, input)),

  list: procedure
    .meta(rest('GET', '/tools', 'List tools, with who is pinned to which version'))
    .input(z.void())
    .output(listOf(toolSummarySchema))
    .query(async ({ ctx }) => ({ items: await listTools(ctx.caller) })),
  get: procedure
    .meta(rest('GET', '/tools/{id}', 'One tool, with its versions and any held change'))
    .input(z.object({ id: z.uuid() }))
    .output(toolDetailSchema)
    .query(({ ctx, input }) => getTool(ctx.caller, input.id)),
  accept: procedure
    .meta(rest('POST', '/tools/{id}/accept', 'Accept a held definition as the next version'))
    .input(acceptanceSchema)
    .output(versioned)
    .mutation(({ ctx, input }) => acceptTool(ctx.caller, input)),
  decline: procedure
    .meta(rest('POST', '/tools/{id}/decline', 'Turn a held definition down'))
    .input(offerSchema)
    .output(byId)
    .mutation(({ ctx, input }) => declineTool(ctx.caller, input)),
  change: procedure
    .meta(rest('PATCH', '/tools/{id}', 'Change a tool’s tier, other terms or owner'))
    .input(toolChangeSchema)
    .output(byId)
    .mutation(({ ctx, input }) => changeTool(ctx.caller, input)),
});
