import type { Space } from '../../../search/space';
import { dot } from '../../../search/vector';
import { quantise, type Point } from './likeness';
import { wordingOf } from './wording';

const UNRELATED = [
  'Will I need an umbrella tomorrow?',
  'How do you say good morning in Italian?',
  'Get me a seat on a plane to Lisbon',
  'My Python script crashes on start',
  'How are my shares doing?',
  'Please water the plants on the third floor.',
];

/** The cosine that a model gives to requests with nothing in common. Some give 0, and some 0.7. */
export async function unrelatedIn(space: Space | null): Promise<number> {
  if (!space) return 0;
  const vectors = await space.embed(UNRELATED);
  const cosines = vectors.flatMap((vector, at) => vectors.slice(0, at).map((other) => dot(vector, other)));
  return cosines.reduce((sum, cosine) => sum + cosine) / cosines.length;
}

export async function pointOf(space: Space | null, text: string): Promise<Point> {
  // The model has a thread of its own, so the words are read meanwhile.
  const embedding = space?.embed([text]);
  const wording = wordingOf(text);
  const [vector] = (await embedding) ?? [];
  return { vector: vector ? quantise(vector) : null, ...wording };
}
