import { z } from 'zod';
import type { Caller } from '../access/caller';
import { command, type CommandTx } from '../access/command';
import { loadPrincipal } from '../access/principals';
import { Refusal } from '../domain/errors';
import { fieldsOf } from '../domain/fields';
import type { JsonObject } from '../domain/json';
import { toMicros } from '../domain/money';
import { preconditionProblem } from '../domain/preconditions';
import {
  definitionSchema,
  lacksReconciliation,
  termsSchema,
  type Definition,
  type Terms,
} from '../domain/tool';
import { canonicalJson, sha256 } from '../evidence/digest';
import { asJson } from '../platform/database';
import type { Tx } from '../platform/transaction';
import { definitionProblem, descriptionOf, titleOf } from './definition';
import { repin } from './entitle';
import { demandManager, lockTool, mayManage, toolStream, type ToolRow } from './ownership';

/** A field that is left out stays as it is. */
const termsChangeSchema = z
  .strictObject({
    riskTier: termsSchema.shape.riskTier.unwrap(),
    idempotent: termsSchema.shape.idempotent.unwrap(),
    dataDomains: termsSchema.shape.dataDomains.unwrap(),
    sideEffects: termsSchema.shape.sideEffects.unwrap(),
    reconciliation: termsSchema.shape.reconciliation.unwrap(),
    preconditions: termsSchema.shape.preconditions.unwrap(),
    bindings: termsSchema.shape.bindings.unwrap(),
    costUsd: termsSchema.shape.costUsd.unwrap(),
    timeoutMs: termsSchema.shape.timeoutMs.unwrap(),
    discoverable: termsSchema.shape.discoverable.unwrap(),
  })
  .partial();

export const offerSchema = z.strictObject({
  id: z.uuid(),
  digest: z.string().max(64).describe('Of the held definition that was looked at'),
});
export const acceptanceSchema = offerSchema.extend({
  ...termsChangeSchema.shape,
  migrate: z.boolean().default(false).describe('Also moves everyone who is entitled to the new version'),
});
export const toolChangeSchema = termsChangeSchema.extend({ id: z.uuid(), ownerId: z.uuid().optional() });

function termsFor(tool: ToolRow, definition: Definition, changes: Partial<Terms>): Terms {
  const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  const terms = termsSchema.parse({ ...termsSchema.parse(tool.terms ?? {}), ...given });
  for (const { name, when } of terms.preconditions) {
    const problem = preconditionProblem(when);
    if (problem) throw new Refusal('invalid', `The precondition “${name}” cannot be used: ${problem}.`);
  }
  const fields = fieldsOf(definition.inputSchema);
  const unknown = Object.keys(terms.bindings).find((bound) => !fields.some(({ name }) => name === bound));
  if (unknown) throw new Refusal('invalid', `The tool has no argument called ${unknown} to bind.`);
  if (tool.entitlements.length > 0 && lacksReconciliation(terms))
    throw new Refusal(
      'invalid',
      `The tool is in use, so at tier ${terms.riskTier} it needs a reconciliation procedure.`,
    );
  return terms;
}

/** The terms that a skill has too are kept where a skill's are. */
function columnsOf({
  riskTier,
  idempotent,
  bindings,
  costUsd,
  timeoutMs,
}: Terms): { tier: number; priceMicros: number | null } & Pick<
  Terms,
  'idempotent' | 'bindings' | 'timeoutMs'
> {
  return {
    tier: riskTier,
    idempotent,
    bindings,
    timeoutMs,
    priceMicros: costUsd === null ? null : toMicros(costUsd),
  };
}

async function storeTerms(tx: Tx, toolId: string, terms: Terms): Promise<JsonObject> {
  await tx.db.tool.update({ where: { id: toolId }, data: { terms: asJson(terms) } });
  await tx.db.capability.updateMany({ where: { family: toolId }, data: columnsOf(terms) });
  const { riskTier, idempotent, dataDomains, costUsd } = terms;
  return { riskTier, idempotent, dataDomains, costUsd, termsDigest: sha256(canonicalJson(terms)) };
}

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

export function changeTool(
  caller: Caller,
  { id, ownerId, ...changes }: z.infer<typeof toolChangeSchema>,
): Promise<{ id: string }> {
  return command(caller, 'tools.manage', async (tx) => {
    const tool = await lockTool(tx, caller.principal, { id });
    demandManager(caller.principal, tool.server);
    const [current] = tool.versions;
    if (!current) throw new Refusal('conflict', 'Accept the tool first.');
    if (ownerId && ownerId !== tool.ownerId) {
      const owner = await loadPrincipal(tx.db, ownerId);
      if (!owner || !mayManage(owner, tool.server))
        throw new Refusal(
          'invalid',
          'The owner must be an admin, or have the owner role in the server’s team.',
        );
      await tx.db.tool.update({ where: { id }, data: { ownerId } });
    }
    const terms = termsFor(tool, definitionSchema.parse(current.definition), changes);
    const data = { key: tool.key, ownerId, ...(await storeTerms(tx, id, terms)) };
    return { result: { id }, event: await tx.record(toolStream(id), { type: 'tool.updated', data }) };
  });
}
