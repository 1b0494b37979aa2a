import type { Goals } from './goal';

const TAKING_BACK =
  /\b(?:never ?mind|(?:scratch|forget|ignore|disregard) (?:it|that)|(?:wait|actually|no)[, ]{1,2}(?:don['’]?t|do not))(?= ?(?:[.,!]|$))/gi;

export const takesBack = (text: string): boolean => text.search(TAKING_BACK) >= 0;

/** A change that the request goes on to take back is not made: "Refund it. Actually, never mind." */
export function withoutTakenBack(text: string, found: Goals): Goals {
  const at = [...text.matchAll(TAKING_BACK)].at(-1)?.index ?? -1;
  const undone = found.goals.filter(
    ({ clause, profiles }) => profiles.some(({ action }) => action) && (clause.tokens[0]?.start ?? 0) < at,
  );
  return {
    ...found,
    goals: found.goals.filter((goal) => !undone.includes(goal)),
    uncovered: [...undone.map(({ clause }) => clause), ...found.uncovered],
  };
}
