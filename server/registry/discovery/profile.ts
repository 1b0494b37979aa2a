import type { Capability } from '../../domain/capability';
import type { Space } from '../../search/space';
import { spaced } from '../../search/terms';
import { lengthOf, unit, weightedSum, type Vector } from '../../search/vector';

const MAX_EXAMPLES = 8;
/** The card counts as much as this many requests. */
export const CARD_WEIGHT = 3;
/** How much of a lead a skill gets for serving requests that differ widely. */
const BREADTH = 0.3;
/** The length of a mean of requests that differ as much as usual. */
const USUAL_AGREEMENT = 0.68;

/** What a card says of a skill, part by part. Embedded as one text, a name would pull its description astray. */
export function cardParts(skill: Capability): [weight: number, text: string][] {
  const examples = skill.examples.slice(0, MAX_EXAMPLES);
  const parts: [number, string][] = [
    [1, skill.description],
    [0.6, spaced(skill.name)],
    [0.4, skill.tags.join(', ')],
    [0.25, skill.agentDescription === skill.description ? '' : skill.agentDescription],
    ...examples.map((example): [number, string] => [1.5 / (examples.length + 1), example]),
  ];
  const said = parts.filter(([, text]) => text.trim());
  return said.length > 0 ? said : [[1, skill.key]];
}

export async function cardVector(space: Space, skill: Capability): Promise<Vector> {
  const parts = cardParts(skill);
  const vectors = await space.embed(parts.map(([, text]) => text));
  return unit(
    weightedSum(vectors.map((vector, index) => [parts[index]?.[0] ?? 0, space.particular(vector)])),
  );
}

/** The middle of a skill's card and the requests that it served. */
export async function learnedVector(space: Space, skill: Capability, requests: string[]): Promise<Vector> {
  const each = 1 / (CARD_WEIGHT + requests.length);
  const middle = weightedSum([
    [CARD_WEIGHT * each, await cardVector(space, skill)],
    ...(await space.embed(requests)).map((vector): [number, Vector] => [each, vector]),
  ]);
  // Requests that differ lie far from their own middle, and a broad skill would lose them all to narrow ones.
  const reach = (USUAL_AGREEMENT / lengthOf(middle)) ** BREADTH;
  return weightedSum([[reach, unit(middle)]]);
}
