import type { Clause } from '../text/clauses';
import { CHANGES } from '../text/english';
import { choose } from './choose';
import { isNoun } from './coverage';
import { goalOf, type Goal } from './goal';
import { changeAsked } from './intent';
import type { Part, Setting } from './part';

/** The statements that some skill fits, the best fit first. */
export function reportsIn(told: Part[], parts: Part[], setting: Setting): Goal[] {
  const reports = told.flatMap((part) => {
    const others = parts.flatMap((other) => (other === part ? [] : other.clause.tokens));
    const choice = part.clause.forbids ? null : choose(part, others, setting);
    return choice ? [{ goal: goalOf(part.clause, choice), score: choice.score }] : [];
  });
  return reports.sort((a, b) => b.score - a.score).map(({ goal }) => goal);
}

/** Whether a clause that nothing fits goes on about the report before it, rather than raising something new. */
export function followsUp(clause: Clause): boolean {
  return !changeAsked(clause) && (clause.refersBack || clause.mood === 'wish' || !clause.tokens.some(isNoun));
}

export function setsCondition({ tokens }: Clause): boolean {
  const at = tokens.findIndex(({ lower }) => lower === 'if');
  return (
    at >= 0 &&
    at < 2 &&
    tokens.some(
      ({ terms }, index) =>
        CHANGES.has(terms[0] ?? '') && ['it', 'them'].includes(tokens[index + 1]?.lower ?? ''),
    )
  );
}

export function hintsAtPayment({ tokens, forbids }: Clause): boolean {
  const changes = tokens.some(
    ({ terms, lower }) =>
      !lower.endsWith('ed') && terms.some((term) => CHANGES.has(term) && term !== 'order'),
  );
  return changes && !forbids && tokens.some(({ kind }) => kind === 'money');
}
