import type { Micros } from '../domain/money';

export interface Option {
  priceMicros: Micros;
  /** Above 0. A plan is as good as the product of its steps' merits. */
  merit: number;
}

/** Past this many ways of spending, every other one is dropped, which bounds the work on a long plan. */
const MOST_WAYS = 256;

interface Way {
  micros: Micros;
  worth: number;
  /** Of `micros`, what goes to the first step. */
  firstMicros: Micros;
}

/** The ways that no cheaper one matches, the cheapest first. */
function worthwhile(ways: Way[]): Way[] {
  const kept: Way[] = [];
  for (const way of ways.sort((a, b) => a.micros - b.micros || b.worth - a.worth))
    if (way.worth > (kept.at(-1)?.worth ?? -Infinity)) kept.push(way);
  return kept.length > MOST_WAYS ? kept.filter((_, place) => place % 2 === 0) : kept;
}

/**
 * Picks one option for each step, the best plan that the budget covers, and returns what the steps after the
 * first then cost. Undefined when the budget covers no plan.
 */
export function setAside(steps: Option[][], budget: Micros): Micros | undefined {
  let ways: Way[] = [{ micros: 0, worth: 0, firstMicros: 0 }];
  for (const [place, options] of steps.entries()) {
    const longer = ways.flatMap(({ micros, worth, firstMicros }) =>
      options.map(({ priceMicros, merit }) => ({
        micros: micros + priceMicros,
        worth: worth + Math.log(Math.max(merit, Number.MIN_VALUE)),
        firstMicros: place === 0 ? priceMicros : firstMicros,
      })),
    );
    ways = worthwhile(longer.filter(({ micros }) => micros <= budget));
  }
  const best = ways.at(-1);
  return best && best.micros - best.firstMicros;
}
