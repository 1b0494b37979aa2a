import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { can } from '../../domain/roles';
import { embedderStatus } from '../../search/embedder';
import { registryView } from '../view';

export const searchStatusSchema = z.object({
  /** In every state but "ready", search runs on text alone. */
  state: z.enum(['ready', 'loading', 'failed', 'off']),
  /** These three are for those who run the installation, as they name its folders, hosts and size. */
  model: z.string().nullable(),
  reason: z.string().nullable(),
  index: z.object({ done: z.number(), total: z.number() }).nullable(),
});

export async function searchStatus(caller: Caller): Promise<z.infer<typeof searchStatusSchema>> {
  demand(caller, 'agents.read');
  const { platform, principal } = caller;
  const status = embedderStatus(platform);
  const bare = { state: status.state, model: null, reason: null, index: null };
  if (status.state === 'off' || !can(principal, 'stops.manage')) return bare;
  if (status.state !== 'ready')
    return { ...bare, model: status.name, reason: status.state === 'failed' ? status.reason : null };
  const total = (await registryView(platform)).listed.size;
  const done = await platform.db.vector.count({ where: { model: status.space.id, learned: false } });
  return { ...bare, model: status.name, index: { done: Math.min(done, total), total } };
}
