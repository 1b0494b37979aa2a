import { z } from 'zod';
import type { CardSkill } from '../../a2a/card';
import { demand, type Caller } from '../../access/caller';
import { visibleAgents } from '../../access/visibility';
import type { Capability } from '../../domain/capability';
import { notFound } from '../../domain/errors';
import { termsOf } from '../../search/terms';
import { findCapabilities } from '../discovery/find';
import { interchangeable, sameContract } from '../family';
import { termsIn } from '../skill-terms';

/** The share of the terser skill's words that the other must have too, for the two to be called alike. */
const ALIKE = 0.6;
/** Fewer words than this say too little, and count as this many. */
const FEWEST_WORDS = 4;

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

export async function getSimilarSkills(
  caller: Caller,
  id: string,
  capabilityId: string,
): Promise<z.infer<typeof similarSchema>[]> {
  demand(caller, 'agents.read');
  const row = await caller.platform.db.capability.findFirst({
    where: { id: capabilityId, agent: { id, ...visibleAgents(caller.principal) } },
  });
  if (!row) throw notFound('skill');
  return similarSkills(caller, row.key, { ...row, ...termsIn(row) }, id);
}
