import { z } from 'zod';
import { demand, type Caller } from '../../../access/caller';
import { command } from '../../../access/command';
import type { Capability } from '../../../domain/capability';
import { Refusal, notFound } from '../../../domain/errors';
import { plainText } from '../../../domain/json';
import { can } from '../../../domain/roles';
import type { Db } from '../../../platform/database';
import {
  latestRelease,
  readConfiguration,
  saveConfiguration,
  type ConfigurationKind,
} from '../../../policy/configuration';
import { managedAgent } from '../../../registry/ownership';

const bodySchema = z.object({ text: plainText(4000).min(1) });
export const procedureSchema = z.strictObject({ capabilityId: z.uuid(), ...bodySchema.shape });

/** A tool's procedure is among its terms. A card has no place for one, so a skill's is kept here. */
const PROCEDURES: ConfigurationKind<z.infer<typeof bodySchema>> = {
  name: 'reconciliation',
  schema: bodySchema,
  builtIn: {},
};

/** It holds for every version of the agent. */
const keyOf = ({ agentId, key }: Pick<Capability, 'agentId' | 'key'>): string => `${agentId}/${key}`;

export async function readProcedures(db: Db): Promise<(capability: Capability) => string | null> {
  const written = await readConfiguration(db, PROCEDURES, await latestRelease(db));
  return (capability) =>
    capability.tool?.reconciliation || (written.get(keyOf(capability))?.body.text ?? null);
}

export const skillProcedureSchema = z.object({
  skill: z.string().describe('Its id on the card'),
  ...bodySchema.shape,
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
  const prefix = keyOf({ agentId, key: '' });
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
      key: keyOf(skill),
      body: { text },
      authorId: caller.principal.id,
    });
  });
}
