import { LRUCache } from 'lru-cache';
import type { WorkflowFile } from '../../domain/workflow';
import { perPlatform, type Platform } from '../../platform/platform';
import { currentSpace } from '../../search/embedder';
import type { Space } from '../../search/space';
import type { Profile } from '../builtin/cards/profile';
import type { Point } from '../cache/rule/likeness';
import { pointOf, unrelatedIn } from '../cache/rule/point';
import { createRule, type Verdict } from '../cache/rule/rule';
import { MAX_CACHED_LENGTH } from '../cache/rule/wording';
import { UNLIKE, fitOf } from './fit';

/**
 * The cache sets its bar by trying its requests against each other, and a few examples are too few for that.
 * Support grows with their number, a neighbouring task's too, so the bar grows with it.
 */
const BAR = { first: 0.35, rise: 0.11, most: 0.6 };
/** A restatement needs far less, and nothing where the examples are too few for a vote to mean much. */
const RESTATED = { bar: 0.25, fromExamples: 3 };
/** With less support than this, a workflow is not worth naming as the nearest. */
const LEAST_SUPPORT = 0.05;

export interface Candidate {
  key: string;
  body: WorkflowFile;
}

export type Match<C> = { fits: true; workflow: C } | { fits: false; why: string; nearest?: C };

/** Gives the point of a text. An example's is worth keeping, and a request's is content. */
export interface Reader {
  unrelated: number;
  example(text: string): Promise<Point>;
  request(text: string): Promise<Point>;
}

const keptBy = perPlatform(() => new LRUCache<string, Point>({ max: 10_000 }));
const unrelatedBy = new WeakMap<Space, number>();

async function readerIn(platform: Platform, space: Space | null): Promise<Reader> {
  const kept = keptBy(platform);
  if (space && !unrelatedBy.has(space)) unrelatedBy.set(space, await unrelatedIn(space));
  return {
    unrelated: (space && unrelatedBy.get(space)) ?? 0,
    request: (text) => pointOf(space, text),
    async example(text) {
      const name = `${space?.id} ${text}`;
      const point = kept.get(name) ?? (await pointOf(space, text));
      kept.set(name, point);
      return point;
    },
  };
}

async function voteOn(reader: Reader, candidates: Candidate[], text: string): Promise<Verdict> {
  const rule = createRule(reader.unrelated);
  for (const { key, body } of candidates) {
    const points = await Promise.all(body.examples.map((example) => reader.example(example)));
    rule.set(
      key,
      points.map((point) => ({ key, label: key, ...point })),
    );
  }
  return rule.judge(await reader.request(text));
}

/** The examples vote as the plan cache's requests do. A false match does the wrong work, so every doubt is a miss. */
export async function matchWith<C extends Candidate>(
  reader: Reader,
  workflows: C[],
  profilesOf: (workflow: WorkflowFile) => Profile[],
  text: string,
): Promise<Match<C>> {
  const candidates = workflows.filter(({ body }) => body.examples.length > 0);
  if (candidates.length === 0)
    return { fits: false, why: 'The workflow has no examples, so it runs only when it is named.' };
  if (text.length > MAX_CACHED_LENGTH)
    return { fits: false, why: 'The request is too long to be matched to a workflow.' };

  const { score, support } = await voteOn(reader, candidates, text);
  const [nearest, ...rivals] = support.flatMap(([label, strength]) =>
    strength < LEAST_SUPPORT ? [] : candidates.filter(({ key }) => key === label),
  );
  if (!nearest) return UNLIKE;
  const fit = fitOf(nearest.body, profilesOf(nearest.body), text);
  if (!fit.fits) return { nearest, ...fit };
  const restates = ({ body }: C): boolean => {
    const other = fitOf(body, profilesOf(body), text);
    return other.fits && other.restates;
  };
  if (rivals.some(restates)) return { nearest, ...UNLIKE };
  const count = nearest.body.examples.length;
  const sure = fit.restates
    ? count < RESTATED.fromExamples || score >= RESTATED.bar
    : score >= Math.min(BAR.most, BAR.first + BAR.rise * Math.log(count));
  return sure ? { fits: true, workflow: nearest } : { nearest, ...UNLIKE };
}

/** By meaning and words, or by words alone while the embedding model is away. */
export async function matchWorkflow<C extends Candidate>(
  platform: Platform,
  workflows: C[],
  profilesOf: (workflow: WorkflowFile) => Profile[],
  text: string,
): Promise<Match<C>> {
  const within = async (space: Space | null): Promise<Match<C>> =>
    matchWith(await readerIn(platform, space), workflows, profilesOf, text);
  const space = currentSpace(platform);
  return space ? within(space).catch(() => within(null)) : within(null);
}
