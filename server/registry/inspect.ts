import { z } from 'zod';
import { demand, type Caller } from '../access/caller';
import { cardSchema, type CardSkill } from '../a2a/card';
import type { Capability } from '../domain/capability';
import { termsOf } from '../search/terms';
import { adviceOn } from './advice';
import { findCapabilities } from './discovery/find';
import { interchangeable, sameContract } from './family';
import type { CardSource } from './inputs';
import { endpointOf } from './obtain-card';
import { findSame, prepareCard } from './register';

/** The share of the terser skill's words that the other must have too, for the two to be called alike. */
const ALIKE = 0.6;
/** Fewer words than this say too little, and count as this many. */
const FEWEST_WORDS = 4;
/** Each costs a search, so a very long card gets them for its first skills only. */
const SKILLS_COMPARED = 25;

export const similarSchema = z.object({
  capabilityId: z.string(),
  agentId: z.string(),
  agentName: z.string(),
  name: z.string(),
  description: z.string(),
  /** Whether the two would share traffic as they stand, and whether an owner could link them. */
  interchangeable: z.boolean(),
  linkable: z.boolean(),
});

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

type Described = Pick<CardSkill, 'name' | 'description' | 'inputSchema' | 'outputSchema'>;

function likeness(a: Described, b: Described): number {
  const wordsOf = ({ name, description }: Described): Set<string> =>
    new Set(termsOf(`${name} ${description}`));
  const [first, second] = [wordsOf(a), wordsOf(b)];
  return (
    [...first].filter((word) => second.has(word)).length /
    Math.max(FEWEST_WORDS, Math.min(first.size, second.size))
  );
}

/** Other agents' skills that the caller may use and that seem to do the same thing. */
export async function similarSkills(
  { platform, principal }: Caller,
  key: string,
  skill: Described,
  agentId: string | undefined,
): Promise<z.infer<typeof similarSchema>[]> {
  const text = `${skill.name}. ${skill.description}`.slice(0, 1000);
  const { items } = await findCapabilities(platform, principal, { text, limit: 10 });
  const joins = (other: Capability): boolean => other.key === key && interchangeable(skill, other);
  return items
    .map(({ capability }) => capability)
    .filter((other) => other.agentId !== agentId && (joins(other) || likeness(skill, other) >= ALIKE))
    .slice(0, 3)
    .map((other) => ({
      capabilityId: other.id,
      agentId: other.agentId,
      agentName: other.agentName,
      name: other.name,
      description: other.description,
      interchangeable: joins(other),
      linkable: sameContract(skill, other),
    }));
}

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
