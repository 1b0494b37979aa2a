import { z } from 'zod';
import type { Caller } from '../access/caller';
import { command, type CommandTx, type Recorded } from '../access/command';
import { demandTeams } from '../access/teams';
import { visibleAgents } from '../access/visibility';
import { Refusal, notFound } from '../domain/errors';
import { plainText } from '../domain/json';
import type { Principal } from '../domain/principal';
import { lacksReconciliation, termsSchema } from '../domain/tool';
import type { Entitlement, ToolVersion } from '../platform/generated/client';
import { demandManager, lockTool, mayManage, ownHolderIds, toolStream, type ToolRow } from './ownership';

export const newEntitlementSchema = z.strictObject({
  tool: plainText(200).describe('The id that plans name, such as files.read_text_file'),
  agentId: z.uuid().optional().describe('An agent, which calls it through the MCP endpoint'),
  teamId: z.uuid().optional().describe('A team, whose plans may use it and whose API keys may call it'),
});

/** The version to pin: the newest that was accepted, provided that the server still offers it. */
function callableVersion(tool: ToolRow): ToolVersion {
  const [current] = tool.versions;
  if (!tool.offeredDigest) throw new Refusal('conflict', 'Its server no longer offers this tool.');
  if (current?.digest !== tool.offeredDigest)
    throw new Refusal('conflict', 'The tool’s definition is held. An owner must accept it first.');
  return current;
}

const factsOf = ({ key }: ToolRow, { id, holderKind, holderId }: Entitlement): object => ({
  key,
  holderKind,
  holderId,
  entitlementId: id,
});

export async function repin(
  tx: CommandTx,
  tool: ToolRow,
  entitlement: Entitlement,
  { id: versionId, number }: Pick<ToolVersion, 'id' | 'number'>,
): Promise<Recorded> {
  await tx.db.entitlement.update({ where: { id: entitlement.id }, data: { versionId } });
  return tx.record(toolStream(tool.id), {
    type: 'tool.migrated',
    data: { version: number, ...factsOf(tool, entitlement) },
  });
}

/** Pins the holder to the current version. For one who is entitled already, that is a migration. */
export function entitle(
  caller: Caller,
  { tool: key, agentId, teamId }: z.infer<typeof newEntitlementSchema>,
): Promise<{ id: string; version: number }> {
  const { principal } = caller;
  return command(caller, 'tools.manage', async (tx) => {
    const holderId = agentId ?? teamId;
    if (!holderId || (agentId && teamId)) throw new Refusal('invalid', 'Give either an agentId or a teamId.');
    const tool = await lockTool(tx, principal, { key });
    demandManager(principal, tool.server);
    const version = callableVersion(tool);
    const terms = termsSchema.parse(tool.terms);
    if (lacksReconciliation(terms)) {
      throw new Refusal(
        'conflict',
        `A tier ${terms.riskTier} tool needs a reconciliation procedure on record before anyone is entitled to it.`,
      );
    }
    if (teamId) await demandTeams(tx.db, [teamId]);
    else if (!(await tx.db.agent.count({ where: { id: agentId, ...visibleAgents(principal) } })))
      throw notFound('agent');

    const held = tool.entitlements.find((entitlement) => entitlement.holderId === holderId);
    if (held)
      return {
        result: { id: held.id, version: version.number },
        event: await repin(tx, tool, held, version),
      };
    const entitlement = await tx.db.entitlement.create({
      data: {
        holderId,
        toolId: tool.id,
        versionId: version.id,
        holderKind: agentId ? 'agent' : 'team',
        grantedById: principal.id,
        grantedAt: tx.now,
      },
    });
    const data = { version: version.number, ...factsOf(tool, entitlement) };
    return {
      result: { id: entitlement.id, version: version.number },
      event: await tx.record(toolStream(tool.id), { type: 'tool.entitled', data }),
    };
  });
}

/** An entitlement is the tool's owners' to change, and also its holder's, who knows when it is ready. */
async function lockEntitlement(
  tx: CommandTx,
  principal: Principal,
  id: string,
): Promise<[ToolRow, Entitlement]> {
  const found = await tx.db.entitlement.findUnique({ where: { id } });
  const tool = found && (await lockTool(tx, principal, { id: found.toolId }).catch(() => null));
  const entitlement = tool?.entitlements.find((one) => one.id === id);
  if (!tool || !entitlement) throw notFound('entitlement');
  if (
    !mayManage(principal, tool.server) &&
    !(await ownHolderIds(tx.db, principal)).includes(entitlement.holderId)
  )
    throw notFound('entitlement');
  return [tool, entitlement];
}

export function migrate(caller: Caller, id: string): Promise<{ id: string; version: number }> {
  return command(caller, 'tools.manage', async (tx) => {
    const [tool, entitlement] = await lockEntitlement(tx, caller.principal, id);
    const version = callableVersion(tool);
    return { result: { id, version: version.number }, event: await repin(tx, tool, entitlement, version) };
  });
}

export function revoke(caller: Caller, id: string): Promise<{ id: string }> {
  return command(caller, 'tools.manage', async (tx) => {
    const [tool, entitlement] = await lockEntitlement(tx, caller.principal, id);
    await tx.db.entitlement.delete({ where: { id } });
    const data = { ...factsOf(tool, entitlement) };
    return { result: { id }, event: await tx.record(toolStream(tool.id), { type: 'tool.revoked', data }) };
  });
}
