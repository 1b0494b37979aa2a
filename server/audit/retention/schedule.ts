import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { retentionSchema } from '../../domain/evidence/retention';
import { configurationAt, currentRelease } from '../../policy/configuration';
import { USE_CASES } from '../../policy/use-cases';

export const scheduleRowSchema = z.object({ key: z.string(), name: z.string(), retention: retentionSchema });

/** What each use case keeps, why and for how long. */
export async function retentionSchedule(caller: Caller): Promise<z.infer<typeof scheduleRowSchema>[]> {
  demand(caller, 'evidence.export');
  const useCases = await configurationAt(caller.platform, USE_CASES, await currentRelease(caller.platform));
  return [...useCases.values()].map(({ key, body: { name, retention } }) => ({ key, name, retention }));
}
