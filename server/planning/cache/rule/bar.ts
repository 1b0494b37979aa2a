/** How one cached request fares when the cache is asked for it again. */
export interface Trial {
  /** With the request itself taken out. */
  score: number;
  right: boolean;
  /** With all the requests of its plan taken out, so that whatever is served is wrong. */
  strangerScore: number;
}

/** Trials say nothing of requests that are unlike all the cached ones, so the bar never falls below this. */
const FLOOR = 0.39;
/** What the floor gains as traffic goes from the usual share of new requests to nothing but new ones. */
const FLOOR_RISE = 0.3;
/** The share of served requests that may be one cached plan mistaken for another. */
const MOST_CONFUSED = 0.01;
/**
 * Strangers served for each right answer. It is looser, since a stranger in a trial is the hardest kind:
 * as near to the cached requests as they are to each other.
 */
const MOST_STRANGERS = 0.025;
/** The share of requests that no cached plan is for, until traffic says otherwise. */
const USUAL_NOVELTY = 0.2;
/** The estimate from traffic is rough, so it is never trusted more than half. */
const MOST_TRUST = 0.5;
const IMAGINED_TRAFFIC = 50;

type Served = Record<'right' | 'wrong' | 'strangers', number>;
type Mark = { score: number; kind: keyof Served };

/** Trials, arranged so that a bar can be set from them again and again. */
export interface Calibration {
  /** Highest first. */
  marks: Mark[];
  /** A score that most cached requests reach, with the shares of them and of strangers that do. */
  usual: { score: number; known: number; strangers: number };
}

const shareFrom = (scores: number[], bar: number): number =>
  scores.filter((score) => score >= bar).length / (scores.length || 1);

export function calibrationOf(trials: Trial[]): Calibration {
  const known = trials.map(({ score }) => score).sort((a, b) => a - b);
  const strangers = trials.map(({ strangerScore }) => strangerScore);
  const score = known[Math.floor(known.length / 4)] ?? 0;
  return {
    marks: trials
      .flatMap(({ score, right, strangerScore }): Mark[] => [
        { score, kind: right ? 'right' : 'wrong' },
        { score: strangerScore, kind: 'strangers' },
      ])
      .filter((mark) => mark.score >= FLOOR)
      .sort((a, b) => b.score - a.score),
    usual: { score, known: shareFrom(known, score), strangers: shareFrom(strangers, score) },
  };
}

/** Traffic is a mix of known requests and strangers, so the fewer reach a usual score, the more are new. */
function noveltyOf({ usual }: Calibration, recent: number[]): number {
  const seen = (usual.known - shareFrom(recent, usual.score)) / Math.max(0.1, usual.known - usual.strangers);
  const trust = (MOST_TRUST * recent.length) / (recent.length + IMAGINED_TRAFFIC);
  return trust * Math.min(1, Math.max(0, seen)) + (1 - trust) * USUAL_NOVELTY;
}

/** The lowest bar at which what would be served is acceptable. */
function lowest(marks: Mark[], acceptable: (served: Served) => boolean): number {
  const served = { right: 0, wrong: 0, strangers: 0 };
  let bar = Infinity;
  for (const { score, kind } of marks) {
    served[kind] += 1;
    if (acceptable(served)) bar = score;
  }
  return acceptable(served) ? FLOOR : bar;
}

/** The score from which a plan is served, given the scores of recent requests. No label of theirs is needed. */
export function barOf(calibration: Calibration, recent: number[]): number {
  const { marks } = calibration;
  const novelty = noveltyOf(calibration, recent);
  return Math.max(
    FLOOR + FLOOR_RISE * Math.max(0, novelty - USUAL_NOVELTY),
    // A count of a few mistakes is luck as much as fact, so half a standard deviation is added to it.
    lowest(marks, ({ right, wrong }) => wrong + Math.sqrt(wrong) / 2 <= MOST_CONFUSED * (right + wrong)),
    lowest(marks, ({ right, strangers }) => novelty * strangers <= MOST_STRANGERS * (1 - novelty) * right),
  );
}
