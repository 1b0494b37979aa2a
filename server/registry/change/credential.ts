import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { Refusal, notFound } from '../../domain/errors';
import { changeAgent } from './agent';
import { storeCredential } from '../credentials';
import { credentialSchema } from '../inputs';

export const credentialChangeSchema = z.strictObject({ id: z.uuid(), credential: credentialSchema });

export function setCredential(
  caller: Caller,
  { id, credential }: z.infer<typeof credentialChangeSchema>,
): Promise<{ id: string }> {
  return changeAgent(caller, id, async (tx) => {
    const addresses = credential.origin
      ? [credential.origin]
      : (
          await tx.db.instance.findMany({ where: { version: { agentId: id, status: { not: 'retired' } } } })
        ).map(({ endpoint }) => endpoint);
    const [origin, ...others] = new Set(addresses.map((address) => new URL(address).origin));
    if (!origin || others.length > 0) throw new Refusal('invalid', 'Say which origin the credential is for.');
    const credentialId = await storeCredential(tx, id, origin, credential);
    return { type: 'agent.credential_set', data: { credentialId, kind: credential.kind } };
  });
}

export function removeCredential(caller: Caller, id: string, credentialId: string): Promise<{ id: string }> {
  return changeAgent(caller, id, async (tx) => {
    const { count } = await tx.db.credential.deleteMany({ where: { id: credentialId, agentId: id } });
    if (count === 0) throw notFound('credential');
    return { type: 'agent.credential_removed', data: { credentialId } };
  });
}
