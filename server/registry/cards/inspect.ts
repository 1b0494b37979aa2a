import { z } from 'zod';
import { demand, type Caller } from '../../access/caller';
import { cardSchema } from '../../a2a/card';
import { adviceOn } from './advice';
import type { CardSource } from '../inputs';
import { endpointOf } from './obtain';
import { findSame, prepareCard } from './register';
import { similarSchema, similarSkills } from '../read/similar';

/** Each costs a search, so a very long card gets them for its first skills only. */
const SKILLS_COMPARED = 25;

export const inspectionSchema = z.object({
  card: cardSchema,
  cardUrl: z.string().nullable(),
  warnings: z.array(z.string()),
  /** The agent that registering this card would update. */
  existingId: z.string().nullable(),
  notes: z.array(
    z.object({ skillId: z.string(), advice: z.array(z.string()), similar: z.array(similarSchema) }),
  ),
});

/** What registering a card would do. It changes nothing. */
export async function inspectCard(
  caller: Caller,
  source: CardSource,
): Promise<z.infer<typeof inspectionSchema>> {
  demand(caller, 'agents.manage');
  const { named, teamId, obtained } = await prepareCard(caller, source);
  const existing =
    named ?? (await findSame(caller.platform.db, teamId, obtained, endpointOf(obtained, source.endpoint)));
  const notes = [];
  for (const [index, skill] of obtained.card.skills.entries()) {
    const similar = index < SKILLS_COMPARED ? await similarSkills(caller, skill.id, skill, existing?.id) : [];
    notes.push({ skillId: skill.id, advice: adviceOn(skill), similar });
  }
  return { ...obtained, existingId: existing?.id ?? null, notes };
}
