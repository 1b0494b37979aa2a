import { z } from 'zod';
import type { Caller } from '../access/caller';
import { command, type CommandTx } from '../access/command';
import { Refusal } from '../domain/errors';
import type { JsonObject } from '../domain/json';
import { definitionSchema, type Terms } from '../domain/tool';
import { asJson } from '../platform/database';
import type { Tx } from '../platform/transaction';
import { definitionProblem, descriptionOf, titleOf } from './definition';
import { repin } from './entitle';
import { demandManager, lockTool, toolStream, type ToolRow } from './ownership';
import { columnsOf, storeTerms, termsChangeSchema, termsFor } from './terms';

export const offerSchema = z.strictObject({
  id: z.uuid(),
  digest: z.string().max(64).describe('Of the held definition that was looked at'),
});
export const acceptanceSchema = offerSchema.extend({
  ...termsChangeSchema.shape,
  migrate: z.boolean().default(false).describe('Also moves everyone who is entitled to the new version'),
});

/** Makes what the server offers the tool's next version. Returns it, and what its event should say. */
export async function storeVersion(
  tx: Tx,
  tool: ToolRow & { offeredDigest: string },
  changes: Partial<Terms>,
  acceptedById: string,
): Promise<{ id: string; number: number; data: JsonObject }> {
  const { id: toolId, serverId: agentId, key, offeredDigest: digest } = tool;
  const definition = definitionSchema.parse(tool.offered);
  const problem = definitionProblem(definition);
  if (problem) throw new Refusal('invalid', `${problem}.`);
  const terms = termsFor(tool, definition, changes);
  const number = (tool.versions[0]?.number ?? 0) + 1;
  // A capability takes its version from its agent's, so the tools of a server that share a number share that row.
  const place = { agentId, version: String(number) };
  const { id: versionId } = await tx.db.agentVersion.upsert({
    where: { agentId_version: place },
    create: { ...place, card: {}, warnings: [], createdAt: tx.now },
    update: {},
  });
  const { id } = await tx.db.capability.create({
    data: {
      key,
      agentId,
      versionId,
      kind: 'tool',
      family: toolId,
      name: titleOf(tool.name, definition),
      description: descriptionOf(definition),
      tags: [],
      examples: [],
      inputSchema: asJson(definition.inputSchema),
      outputSchema: definition.outputSchema && asJson(definition.outputSchema),
      classified: true,
      ...columnsOf(terms),
    },
  });
  await tx.db.toolVersion.create({
    data: { id, toolId, number, digest, acceptedById, definition: asJson(definition), acceptedAt: tx.now },
  });
  return {
    id,
    number,
    data: { key, digest, capabilityId: id, version: number, ...(await storeTerms(tx, toolId, terms)) },
  };
}

async function lockOffer(
  tx: CommandTx,
  { principal }: Caller,
  { id, digest }: z.infer<typeof offerSchema>,
): Promise<ToolRow & { offeredDigest: string }> {
  const tool = await lockTool(tx, principal, { id });
  demandManager(principal, tool.server);
  if (tool.offeredDigest !== digest)
    throw new Refusal('conflict', 'The server has changed the tool again. Look at what it offers now.');
  if (tool.versions[0]?.digest === digest)
    throw new Refusal('conflict', 'That definition is already accepted.');
  return { ...tool, offeredDigest: digest };
}

export function acceptTool(
  caller: Caller,
  { id, digest, migrate, ...changes }: z.infer<typeof acceptanceSchema>,
): Promise<{ id: string; version: number }> {
  return command(caller, 'tools.manage', async (tx) => {
    const tool = await lockOffer(tx, caller, { id, digest });
    const version = await storeVersion(tx, tool, changes, caller.principal.id);
    const event = await tx.record(toolStream(id), { type: 'tool.accepted', data: version.data });
    for (const entitlement of migrate ? tool.entitlements : []) await repin(tx, tool, entitlement, version);
    return { result: { id, version: version.number }, event };
  });
}

/** Stops asking about this definition. Calls stay refused for as long as the server offers it. */
export function declineTool(caller: Caller, offer: z.infer<typeof offerSchema>): Promise<{ id: string }> {
  return command(caller, 'tools.manage', async (tx) => {
    const { id, key, offeredDigest: digest } = await lockOffer(tx, caller, offer);
    await tx.db.tool.update({ where: { id }, data: { declinedDigest: digest } });
    return {
      result: { id },
      event: await tx.record(toolStream(id), { type: 'tool.declined', data: { key, digest } }),
    };
  });
}
