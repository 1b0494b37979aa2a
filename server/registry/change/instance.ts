import { z } from 'zod';
import type { Caller } from '../../access/caller';
import { command } from '../../access/command';
import { cardSchema } from '../../a2a/card';
import { notFound, Refusal } from '../../domain/errors';
import { changeAgent } from './agent';
import { moveBreaker } from '../health/watch';
import { addressSchema } from '../inputs';
import { agentStream, lockAgent, spokenForAgents } from '../ownership';
import { addInstances } from '../cards/save-version';

export const newInstanceSchema = z.strictObject({
  id: z.uuid(),
  versionId: z.uuid(),
  endpoint: addressSchema,
  serverless: z.boolean().optional(),
});

export function addInstance(
  caller: Caller,
  { id, versionId, endpoint, serverless }: z.infer<typeof newInstanceSchema>,
): Promise<{ id: string }> {
  return changeAgent(caller, id, async (tx) => {
    const version = await tx.db.agentVersion.findFirst({ where: { id: versionId, agentId: id } });
    if (!version) throw notFound('version');
    const card = cardSchema.parse(version.card);
    const [instanceId] = await addInstances(tx, versionId, {
      card,
      cardUrl: null,
      endpoints: [endpoint],
      serverless,
    });
    return { type: 'instance.added', data: { versionId, instanceId } };
  });
}

/** For an owner, or for an instance that is shutting down and has the key that announced it. */
export function removeInstance(caller: Caller, id: string, instanceId: string): Promise<{ id: string }> {
  return command(caller, 'agents.announce', async (tx) => {
    await lockAgent(tx, id);
    const agent = { id, ...spokenForAgents(caller.principal) };
    const instance = await tx.db.instance.findFirst({ where: { id: instanceId, version: { agent } } });
    if (!instance) throw notFound('instance');
    const { versionId } = instance;
    if ((await tx.db.instance.count({ where: { versionId } })) === 1)
      throw new Refusal(
        'conflict',
        'This is the version’s only instance. Add another first, or retire the version.',
      );
    await tx.db.instance.delete({ where: { id: instanceId } });
    const event = await tx.record(agentStream(id), {
      type: 'instance.removed',
      data: { versionId, instanceId },
    });
    return { result: { id }, event };
  });
}

/** Skips the wait for probes. The instance must still pass its trial. */
export function readmitInstance(caller: Caller, id: string, instanceId: string): Promise<{ id: string }> {
  return changeAgent(caller, id, async (tx) => {
    const instance = await tx.db.instance.findFirst({ where: { id: instanceId, version: { agentId: id } } });
    if (!instance) throw notFound('instance');
    if (instance.state !== 'open') throw new Refusal('conflict', 'Its breaker is not open.');
    return moveBreaker(tx, instanceId, 'open', 'trial', 'readmitted');
  });
}
