import { z } from 'zod';
import { demand, type Caller } from '../../../access/caller';
import { command } from '../../../access/command';
import { Refusal, notFound } from '../../../domain/errors';
import { can } from '../../../domain/roles';
import { latestRelease, readConfiguration, saveConfiguration } from '../../../policy/configuration';
import { PROCEDURES, procedureBodySchema, procedureKeyOf } from '../../../policy/procedures';
import { managedAgent } from '../../../registry/ownership';

export const procedureSchema = z.strictObject({ capabilityId: z.uuid(), ...procedureBodySchema.shape });

export const skillProcedureSchema = z.object({
  skill: z.string().describe('Its id on the card'),
  ...procedureBodySchema.shape,
});

/** For whoever reads rollbacks, and for the agent's owners. */
export async function listProcedures(
  caller: Caller,
  agentId: string,
): Promise<z.infer<typeof skillProcedureSchema>[]> {
  const {
    platform: { db },
    principal,
  } = caller;
  if (!can(principal, 'releases.read')) {
    demand(caller, 'agents.manage');
    await managedAgent(db, principal, agentId);
  }
  const prefix = procedureKeyOf({ agentId, key: '' });
  return [...(await readConfiguration(db, PROCEDURES, await latestRelease(db))).values()]
    .filter(({ key }) => key.startsWith(prefix))
    .map(({ key, body }) => ({ skill: key.slice(prefix.length), text: body.text }));
}

/** An owner writes it beforehand, or an operator during a rollback. */
export function saveProcedure(
  caller: Caller,
  { capabilityId, text }: z.infer<typeof procedureSchema>,
): Promise<{ key: string; version: number }> {
  const asOwner = !can(caller.principal, 'releases.manage');
  return command(caller, asOwner ? 'agents.manage' : 'releases.manage', async (tx) => {
    const skill = await tx.db.capability.findUnique({ where: { id: capabilityId } });
    if (!skill) throw notFound('skill');
    if (asOwner) await managedAgent(tx.db, caller.principal, skill.agentId);
    if (skill.kind === 'tool')
      throw new Refusal('invalid', 'A tool’s procedure is changed on the tool’s own page.');
    return saveConfiguration(tx, PROCEDURES, {
      key: procedureKeyOf(skill),
      body: { text },
      authorId: caller.principal.id,
    });
  });
}
