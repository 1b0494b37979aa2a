import { LRUCache } from 'lru-cache';
import type { Model } from './model';
import { dot, meanOf, unit, weightedSum, type Vector } from './vector';

/** A model, with what makes its similarities comparable with any other's. */
export interface Space {
  id: string;
  /** Unit vectors. */
  embed(texts: string[]): Promise<Vector[]>;
  /** The vector less what every description has in common, so that what is particular to it counts. */
  particular(vector: Vector): Vector;
  /** Rescales an inner product: 0 is usual for unrelated texts, and 1 for a request and the skill it asks for. */
  closeness(product: number): number;
}

/** What any agent might say of itself. */
const COMMONPLACE = [
  'An agent that helps you.',
  'A tool for finding information.',
  'Search, explore and get recommendations.',
  'Create and manage your content.',
  'Get the latest data and insights.',
  'Answers questions.',
  'An online service for your needs.',
  'Provides details about any topic.',
];
const COMMONPLACE_WEIGHT = 0.6;

/** A request and the skill that it asks for, on subjects that have nothing in common. */
const YARDSTICKS = [
  ['Will I need an umbrella tomorrow?', 'Gives the weather forecast for a place.'],
  ['How do you say good morning in Italian?', 'Translates text between languages.'],
  ['What can I cook with leeks and eggs?', 'Suggests recipes from ingredients.'],
  ['Get me a seat on a plane to Lisbon', 'Searches and books flights.'],
  ['My Python script crashes on start', 'Finds and fixes bugs in source code.'],
  ['How are my shares doing?', 'Reports stock prices and portfolio returns.'],
] as const;

/** More than any model reads, and a bound on the cost of tokenising. */
const MAX_LENGTH = 2000;
const REMEMBERED = 5000;
/** The keys are requests, so they are not kept for long. */
const REMEMBERED_MS = 10 * 60_000;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

function remembering(model: Model): Space['embed'] {
  const cache = new LRUCache<string, Vector>({ max: REMEMBERED, ttl: REMEMBERED_MS, ttlAutopurge: true });
  return async (texts) => {
    const keys = texts.map((text) => text.slice(0, MAX_LENGTH).replace(/\p{Surrogate}/gu, ''));
    const vectors = new Map(keys.map((key) => [key, cache.get(key)]));
    const missing = [...vectors.keys()].filter((key) => !vectors.get(key));
    for (const [index, vector] of (await model.embed(missing)).map(unit).entries()) {
      vectors.set(missing[index] ?? '', vector);
      cache.set(missing[index] ?? '', vector);
    }
    return keys.flatMap((key) => vectors.get(key) ?? []);
  };
}

/** Models differ widely in what they call similar, so each is measured on the same few sentences. */
export async function measureSpace(model: Model): Promise<Space> {
  const embed = remembering(model);
  const commonplace = meanOf(await embed(COMMONPLACE));
  const particular = (vector: Vector): Vector =>
    unit(
      weightedSum([
        [1, vector],
        [-COMMONPLACE_WEIGHT, commonplace],
      ]),
    );
  const requests = await embed(YARDSTICKS.map(([request]) => request));
  const skills = (await embed(YARDSTICKS.map(([, skill]) => skill))).map(particular);
  const products = requests.map((request) => skills.map((skill) => dot(request, skill)));
  const related = mean(products.flatMap((row, at) => row.filter((_, index) => index === at)));
  const unrelated = mean(products.flatMap((row, at) => row.filter((_, index) => index !== at)));
  if (!(related > unrelated)) throw new Error('it does not tell related texts from unrelated ones');
  return {
    id: `${model.id}:${commonplace.length}`,
    embed,
    particular,
    closeness: (product) => (product - unrelated) / (related - unrelated),
  };
}
