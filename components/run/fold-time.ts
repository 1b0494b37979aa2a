export interface Interval {
  from: number;
  to: number;
}

export interface TimeAxis {
  /** Where an instant falls, from 0 to 1. */
  place(at: number): number;
  /** The instant that falls at a place. */
  instantAt(place: number): number;
  /** The idle stretches that are drawn shorter than they were. */
  folds: Interval[];
}

const SHORTEST_FOLD_MS = 2000;
/** A fold's width, as a share of all the time that is not folded. */
const FOLD_SHARE = 0.2;

/** An axis on which an hour's wait for a reviewer does not squeeze the calls down to nothing. */
export function foldTime(whole: Interval, busy: Interval[]): TimeAxis {
  const gaps: Interval[] = [];
  let reached = whole.from;
  for (const { from, to } of [
    ...busy.toSorted((a, b) => a.from - b.from),
    { from: whole.to, to: whole.to },
  ]) {
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  const lengthOf = (intervals: Interval[]): number =>
    intervals.reduce((sum, { from, to }) => sum + to - from, 0);
  const long = gaps.filter(({ from, to }) => to - from >= SHORTEST_FOLD_MS);
  const foldWidth = Math.max(1, (lengthOf([whole]) - lengthOf(long)) * FOLD_SHARE);
  const folds = long.filter(({ from, to }) => to - from > foldWidth);

  function distance(at: number): number {
    const saved = folds.reduce((sum, { from, to }) => {
      const inside = Math.min(Math.max(at - from, 0), to - from);
      return sum + inside * (1 - foldWidth / (to - from));
    }, 0);
    return at - whole.from - saved;
  }
  const total = distance(whole.to) || 1;
  function instantAt(place: number): number {
    // Each fold that has begun puts back its share of the time that it saved.
    return folds.reduce(
      (at, { from, to }) => {
        const inside = Math.min(Math.max(place * total - distance(from), 0), foldWidth);
        return at + (inside / foldWidth) * (to - from - foldWidth);
      },
      whole.from + place * total,
    );
  }
  return { folds, instantAt, place: (at) => Math.min(1, Math.max(0, distance(at) / total)) };
}
