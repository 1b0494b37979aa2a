import { z } from 'zod';
import { issueKey } from '../../access/api-keys';
import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { principalStream } from '../../access/principals';
import { Refusal } from '../../domain/errors';
import { plainText } from '../../domain/json';
import { can } from '../../domain/roles';
import { actingTeam } from '../ownership';

export const registrationKeySchema = z.strictObject({
  name: plainText(100).min(1),
  teamId: z.uuid().optional(),
});

/** A key that can do nothing but announce agents for one team and send their heartbeats. */
export function createRegistrationKey(
  caller: Caller,
  input: z.infer<typeof registrationKeySchema>,
): Promise<{ id: string; secret: string }> {
  const maker = caller.principal;
  return command(caller, 'agents.manage', async (tx) => {
    if (maker.kind !== 'person' && !can(maker, 'access.manage'))
      throw new Refusal('forbidden', 'A key cannot make another key.');
    const teamId = await actingTeam(tx.db, maker, input.teamId);
    const holder = { name: input.name, roles: [], grants: ['agents.announce'], teamId };
    const key = await issueKey(tx, maker, holder, null);
    const data = { roles: [], grants: holder.grants, teamId };
    return { result: key, event: await tx.record(principalStream(key.id), { type: 'key.created', data }) };
  });
}
