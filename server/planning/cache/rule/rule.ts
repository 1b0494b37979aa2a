import { setImmediate } from 'node:timers/promises';
import { barOf, calibrationOf, type Calibration, type Trial } from './bar';
import { likeness, weigh, type Point, type Weighed } from './likeness';
import { createSketches, sketchOfTerms, sketchOfVector } from './sketch';
import { NEIGHBOURS, vote, type Example, type Neighbour } from './vote';

export interface Verdict {
  /** The label with the most support; null when that is "none", or nothing is cached. */
  label: string | null;
  score: number;
  /** The score clears the bar. */
  sure: boolean;
  /** Each label's support, strongest first. */
  support: [label: string | null, support: number][];
}

/** Decides which cached plan, if any, a request is for. docs/plan-cache.md has the method. */
export interface Rule {
  /** Replaces the examples that have a key. */
  set(key: string, examples: Example[]): void;
  /** Examples whose key `admits` turns down take no part. */
  judge(point: Point, admits?: (key: string) => boolean): Verdict;
  /** Tells the rule of a score from real traffic, from which it learns how much of that is new to it. */
  observe(score: number): void;
  /** Whether enough has changed since the last calibration to call for another. */
  isStale(): boolean;
  /** Tries the examples against each other. It yields as it goes, and nothing is sure before the first. */
  calibrate(signal?: AbortSignal): Promise<void>;
  examplesOf(label: string): readonly Example[];
  size(): number;
  bar(): number;
}

/** How many requests are measured exactly, of those whose sketches are nearest. */
const SHORTLIST = 160;
const MOST_TRIALS = 3000;
const RECENT = 2000;
const SLICE_MS = 4;
/** The bar follows traffic after this many requests. */
const OBSERVED_BETWEEN_BARS = 100;

/** What takes away from a plan's support: that of the runner-up, a rare form, and each foreign word. */
const AGAINST = { rival: 0.35, form: 0.05, foreign: 0.022 };
const MOST_FOREIGN = 3;
/** A word is in use once this many cached requests have it. */
const IN_USE = 3;

function tally(counts: Map<number, number>, features: number[], by: number): void {
  for (const feature of features) {
    const count = (counts.get(feature) ?? 0) + by;
    if (count > 0) counts.set(feature, count);
    else counts.delete(feature);
  }
}

const sketchOf = ({ vector, terms }: Point): Int32Array =>
  vector ? sketchOfVector(vector) : sketchOfTerms(terms);

export function createRule(unrelated = 0): Rule {
  const sketches = createSketches<Example>();
  const byKey = new Map<string, Example[]>();
  const holders = new Map<number, number>();
  const recent: number[] = [];
  let weights = new WeakMap<Point, Weighed<Example>>();
  let calibration: Calibration | undefined;
  let bar = Infinity;
  let [changes, observed] = [0, 0];

  const size = (): number => sketches.items().length;
  const examplesOf = (label: string): Example[] =>
    (byKey.get(label) ?? []).filter((example) => example.label === label);

  function weighed(example: Example): Weighed<Example> {
    const known = weights.get(example) ?? weigh(example, holders, size());
    weights.set(example, known);
    return known;
  }

  function neighboursOf(point: Point, admits: (example: Example) => boolean): Neighbour[] {
    const asked = weigh(point, holders, size());
    return sketches
      .nearest(sketchOf(point), SHORTLIST, admits)
      .map(weighed)
      .map((example) => ({ example, likeness: likeness(asked, example, unrelated) }))
      .sort((a, b) => b.likeness - a.likeness);
  }

  function decide(point: Point, neighbours: Neighbour[]): Omit<Verdict, 'sure'> {
    const support = vote(neighbours.slice(0, NEIGHBOURS), unrelated);
    const [[label, first] = [null, 0], [, second] = [null, 0]] = support;
    if (label === null) return { label, score: 0, support };
    const own = examplesOf(label).filter((example) => example !== point);
    const alike = own.filter(({ form }) => form === point.form).length;
    // A word that other plans' requests use, and none of this one's, points away from it.
    const foreign = point.terms.filter(
      (term) =>
        (holders.get(term) ?? 0) - Number('label' in point) >= IN_USE &&
        !own.some(({ terms }) => terms.includes(term)),
    );
    const score =
      first -
      AGAINST.rival * Math.max(0, second) +
      AGAINST.form * Math.log((alike + 0.5) / (own.length + 0.5)) -
      AGAINST.foreign * Math.min(foreign.length, MOST_FOREIGN);
    return { label, score, support };
  }

  function tryOut(example: Example): Trial {
    const others = neighboursOf(example, (other) => other !== example);
    const { label, score } = decide(example, others);
    const strangers = others.filter((other) => other.example.point.label !== example.label);
    return { score, right: label === example.label, strangerScore: decide(example, strangers).score };
  }

  return {
    size,
    examplesOf,
    bar: () => bar,
    isStale: () => changes > size() / 20,
    set(key, examples) {
      const before = byKey.get(key) ?? [];
      for (const example of before) {
        sketches.delete(example);
        tally(holders, example.features, -1);
      }
      for (const example of examples) {
        sketches.add(example, sketchOf(example));
        tally(holders, example.features, 1);
      }
      weights = new WeakMap();
      changes += Math.max(1, Math.abs(examples.length - before.length));
      if (examples.length > 0) byKey.set(key, examples);
      else byKey.delete(key);
    },
    judge(point, admits = () => true) {
      const verdict = decide(
        point,
        neighboursOf(point, ({ key }) => admits(key)),
      );
      return { sure: verdict.label !== null && verdict.score >= bar, ...verdict };
    },
    observe(score) {
      recent[observed % RECENT] = score;
      observed += 1;
      if (calibration && observed % OBSERVED_BETWEEN_BARS === 0) bar = barOf(calibration, recent);
    },
    async calibrate(signal) {
      changes = 0;
      const labelled = sketches.items().filter(({ label }) => label !== null);
      const stride = Math.max(1, labelled.length / MOST_TRIALS);
      const made: Trial[] = [];
      for (let at = 0, rested = performance.now(); at < labelled.length; at += stride) {
        made.push(tryOut(labelled[Math.floor(at)] as Example));
        if (performance.now() - rested < SLICE_MS) continue;
        await setImmediate();
        if (signal?.aborted) return;
        rested = performance.now();
      }
      calibration = calibrationOf(made);
      bar = barOf(calibration, recent);
    },
  };
}
