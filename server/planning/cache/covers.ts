import { claimOn, type Profile } from '../builtin/cards/profile';
import { actsOnAnother } from '../builtin/match/other-things';
import { changeAsked, mayServe } from '../builtin/match/intent';
import { isSpecific, read } from '../builtin/match/reading';
import { isReserved } from '../builtin/match/reservations';
import type { Clause } from '../builtin/text/clauses';
import { LANGUAGES, NEGATIONS, isFault, isGeneral, wordSet } from '../builtin/text/english';
import type { Token } from '../builtin/text/tokens';
import { argumentsIn } from '../builtin/values/arguments';
import type { Asked, Part } from './fill';
import { hashOf, type Wording } from './rule/wording';

// Likeness is a matter of degree, and a short "not" or "and also…" barely moves it. These checks are not.

const JOINTS = wordSet('and plus also then with & , ; : - — –');
const VALUES: Token['kind'][] = ['code', 'money', 'email', 'url', 'date'];

/** Why a template that is close to a request must not be served for it. */
export type Misfit = 'action_not_asked' | 'extra_part';

export interface Known {
  /** The requests that the template has worked for. */
  examples: readonly Wording[];
  /** The terms for which the requester's skills are named and tagged. */
  subjects: ReadonlySet<string>;
}

const asksFor = (clause: Clause, profile: Profile): boolean =>
  mayServe(clause, profile) &&
  !actsOnAnother(
    clause,
    read(profile, clause.tokens, () => 1),
  );

function asksForEachChange(
  parts: Part[],
  { clauses, tokens }: Asked,
  wording: Wording,
  known: Known,
): boolean {
  const changing = parts.filter(({ profile }) => profile.capability.tier > 1);
  if (changing.length === 0) return true;
  return (
    !tokens.some(({ lower }) => NEGATIONS.has(lower)) &&
    !changing.some(({ profile }) => isReserved(clauses, profile)) &&
    known.examples.some(({ form }) => form === wording.form) &&
    changing.every(({ profile }) => !profile.action || clauses.some((clause) => asksFor(clause, profile)))
  );
}

/** A clause, cut wherever something more could have been joined on. */
function stretchesOf(clause: Clause): { clause: Clause; tokens: Token[] }[] {
  const stretches: Token[][] = [[]];
  for (const token of clause.tokens) {
    if (JOINTS.has(token.lower)) stretches.push([]);
    else stretches.at(-1)?.push(token);
  }
  return stretches.map((tokens) => ({ clause, tokens }));
}

function hasExtraPart(parts: Part[], { clauses, tokens }: Asked, wording: Wording, known: Known): boolean {
  const profiles = parts.map(({ profile }) => profile);
  const seen = new Set(known.examples.flatMap(({ terms }) => terms));
  const values = new Set(
    profiles.flatMap((profile) =>
      [...argumentsIn(profile, tokens).values()].flat().flatMap((mention) => mention.tokens),
    ),
  );
  const isNewTerm = (term: string): boolean =>
    !seen.has(hashOf(term)) && profiles.every((profile) => claimOn(profile, term) === 0);
  const isNew = (token: Token): boolean =>
    token.kind === 'word' && !values.has(token) && token.terms.length > 0 && token.terms.every(isNewTerm);
  const isUnusedValue = (token: Token): boolean => VALUES.includes(token.kind) && !values.has(token);

  if (!known.examples.some(({ asks }) => asks === wording.asks)) return true;
  if (clauses.some((one) => changeAsked(one) && !profiles.some((profile) => mayServe(one, profile))))
    return true;
  const namesAnother = (token: Token): boolean =>
    LANGUAGES.has(token.lower) || token.terms.some((term) => known.subjects.has(term) && !isGeneral(term));
  if (tokens.some((token) => isNew(token) && namesAnother(token))) return true;
  // A step that reads the request's words passes a time or an error code on, but can do nothing with money.
  const readsWords = parts.some(
    ({ profile, asked, after }) =>
      (asked || after.length === 0) &&
      (profile.plainText || profile.inputs.some(({ kind }) => kind === 'prose')),
  );
  if (tokens.some((token) => isUnusedValue(token) && (!readsWords || token.kind === 'money'))) return true;

  const stretches = clauses
    .flatMap(stretchesOf)
    .filter(
      (stretch) => stretch.tokens.some(({ terms }) => terms.length > 0) || stretch.tokens.some(isUnusedValue),
    );
  if (stretches.length < 2) return false;
  return stretches.some(({ clause, tokens: own }) => {
    const fresh = own.filter(isNew);
    if (clause.mood !== 'statement') return fresh.length > 0 || own.some(isUnusedValue);
    // Background may say anything, unless it reports a second trouble.
    return fresh.some(isSpecific) && own.some(({ terms }) => terms.some(isFault));
  });
}

/** Null when the template does all that the request asks, and changes nothing that it does not ask for. */
export function misfitOf(parts: Part[], asked: Asked, wording: Wording, known: Known): Misfit | null {
  const forbids = asked.clauses.some((clause) => clause.forbids);
  if (forbids || !asksForEachChange(parts, asked, wording, known)) return 'action_not_asked';
  return hasExtraPart(parts, asked, wording, known) ? 'extra_part' : null;
}
