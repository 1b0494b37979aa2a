import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command, type CommandTx } from '../../access/command';
import { loadPrincipal } from '../../access/principals';
import { demandTeams } from '../../access/teams';
import { versionStatusSchema } from '../../domain/agent-health';
import { notFound, Refusal } from '../../domain/errors';
import { can } from '../../domain/roles';
import type { EventDraft } from '../../evidence/append';
import { Prisma, type Agent } from '../../platform/generated/client';
import { audienceSchema } from '../inputs';
import { actingTeam, agentStream, lockManagedAgent } from '../ownership';

/** An owner's change to one agent: checked, locked and recorded on the agent's stream. */
export function changeAgent(
  caller: Caller,
  id: string,
  change: (tx: CommandTx, agent: Agent) => Promise<EventDraft>,
): Promise<{ id: string }> {
  return command(caller, 'agents.manage', async (tx) => {
    const draft = await change(tx, await lockManagedAgent(tx, caller, id));
    return { result: { id }, event: await tx.record(agentStream(id), draft) };
  });
}

export const agentUpdateSchema = z.strictObject({
  id: z.uuid(),
  ...audienceSchema.shape,
  teamId: z.uuid().optional(),
  ownerId: z.uuid().optional(),
});

export function updateAgent(
  caller: Caller,
  { id, ...changes }: z.infer<typeof agentUpdateSchema>,
): Promise<{ id: string }> {
  return changeAgent(caller, id, async (tx, agent) => {
    const teamId = await actingTeam(tx.db, caller.principal, changes.teamId ?? agent.teamId);
    await demandTeams(tx.db, changes.permittedTeamIds);
    if (changes.ownerId && changes.ownerId !== agent.ownerId) {
      const owner = await loadPrincipal(tx.db, changes.ownerId);
      if (
        !owner ||
        !(can(owner, 'agents.manage_all') || (can(owner, 'agents.manage') && owner.teamIds.includes(teamId)))
      )
        throw new Refusal(
          'invalid',
          'The owner must be an admin, or have the owner role in the agent’s team.',
        );
    }
    // A registration key belongs to one team.
    const announcerId = teamId === agent.teamId ? undefined : null;
    await tx.db.agent.update({ where: { id }, data: { ...changes, announcerId } });
    return { type: 'agent.updated', data: changes };
  });
}

export const versionChangeSchema = z.strictObject({
  id: z.uuid(),
  versionId: z.uuid().optional().describe('Leave it out for every version that is not retired'),
  status: versionStatusSchema,
});

export function setVersionStatus(
  caller: Caller,
  { id, versionId, status }: z.infer<typeof versionChangeSchema>,
): Promise<{ id: string }> {
  return changeAgent(caller, id, async (tx) => {
    const changed = await tx.db.agentVersion.updateManyAndReturn({
      where: { agentId: id, ...(versionId ? { id: versionId } : { status: { not: 'retired' } }) },
      data: { status, ...(status === 'retired' && { pending: Prisma.DbNull }) },
      select: { id: true },
    });
    if (versionId && changed.length === 0) throw notFound('version');
    if (
      status === 'active' &&
      !(await tx.db.capability.count({ where: { agentId: id, versionId, withdrawn: false } }))
    )
      throw new Refusal(
        'conflict',
        'Another version has taken over its endpoint. Register its card again to bring it back.',
      );
    return { type: 'agent.status_changed', data: { versionIds: changed.map((row) => row.id), status } };
  });
}
