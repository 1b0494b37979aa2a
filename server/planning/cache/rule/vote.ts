import { likeness, type Point, type Weighed } from './likeness';

/** A past request. */
export interface Example extends Point {
  /** The plan that it is kept under. */
  key: string;
  /** The key, or null when the request is one that its plan must not be served for. */
  label: string | null;
}

export interface Neighbour {
  example: Weighed<Example>;
  likeness: number;
}

export const NEIGHBOURS = 40;
/** Above 1, so that a near neighbour counts for more than two at half the likeness. */
const SHARPNESS = 1.25;
/** How far any one example is doubted. A lone neighbour can never give full support. */
const DOUBT = 0.5;

/** Gaussian elimination, in place. The matrix is symmetric with a heavy diagonal, so it needs no pivots. */
function solve(rows: Float64Array[], right: Float64Array): Float64Array {
  const size = right.length;
  for (const [at, pivot] of rows.entries()) {
    for (let below = at + 1; below < size; below += 1) {
      const row = rows[below] as Float64Array;
      const factor = (pivot[below] as number) / (pivot[at] as number);
      for (let column = below; column < size; column += 1)
        row[column] = (row[column] as number) - factor * (pivot[column] as number);
      right[below] = (right[below] as number) - factor * (right[at] as number);
    }
  }
  for (let at = size - 1; at >= 0; at -= 1) {
    const row = rows[at] as Float64Array;
    let rest = right[at] as number;
    for (let column = at + 1; column < size; column += 1)
      rest -= (row[column] as number) * (right[column] as number);
    right[at] = rest / (row[at] as number);
  }
  return right;
}

/**
 * The neighbours' support for each label, strongest first: about 1 in the midst of its examples, and 0 far
 * from them. It is kernel ridge regression, so neighbours that say the same thing share one vote between
 * them, and what two plans' requests have in common counts for neither.
 */
export function vote(neighbours: Neighbour[], unrelated: number): [label: string | null, support: number][] {
  const rows = neighbours.map(({ example }, at) => {
    const row = new Float64Array(neighbours.length);
    row[at] = 1 + DOUBT;
    for (let column = at + 1; column < row.length; column += 1)
      row[column] = likeness(example, (neighbours[column] as Neighbour).example, unrelated) ** SHARPNESS;
    return row;
  });
  const shares = solve(
    rows,
    Float64Array.from(neighbours, (neighbour) => neighbour.likeness ** SHARPNESS),
  );
  const support = new Map<string | null, number>();
  for (const [at, { example }] of neighbours.entries())
    support.set(example.point.label, (support.get(example.point.label) ?? 0) + (shares[at] ?? 0));
  return [...support].sort((a, b) => b[1] - a[1]);
}
