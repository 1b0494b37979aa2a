import type { Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import type { Choice } from './choose';
import { inWorkingOrder } from './combine';

/** Skills that serve one part of a request between them. */
export interface Goal {
  clause: Clause;
  /** Later clauses that only add to it. */
  additions: Clause[];
  /** In the order that they work: the last one answers. */
  profiles: Profile[];
  coverage: number;
}

export interface Goals {
  goals: Goal[];
  /** Clauses that ask for nothing of their own. */
  background: Clause[];
  uncovered: Clause[];
}

export function goalOf(clause: Clause, { readings, coverage }: Choice): Goal {
  return { clause, additions: [], profiles: inWorkingOrder(clause, readings), coverage };
}
