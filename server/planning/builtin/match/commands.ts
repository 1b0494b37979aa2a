import { CLAIM, type Action } from '../cards/profile';
import type { Clause } from '../text/clauses';
import { LIGHT_VERBS, isGeneral, synonymsOf } from '../text/english';
import type { Token } from '../text/tokens';
import { isNoun } from './coverage';
import { askingFor } from './intent';
import { actsOnAnother } from './other-things';
import { isSpecific, type Reading } from './reading';

/** "Create a ticket" has the skill's own verb and thing, whatever follows. "Create a concert ticket" has not. */
function ordersProduct({ tokens, verb }: Clause, word: Token, { verbs, products }: Action): boolean {
  if (!word.terms.some((term) => products.has(term))) return false;
  const hasVerb = verb !== word && verb?.terms.some((term) => verbs.has(term));
  return hasVerb === true && !isNoun(tokens[tokens.indexOf(word) - 1]);
}

/** Whether a clause commands the very thing that a skill does. Its other words are then material, known or not. */
export function commands(clause: Clause, reading: Reading): boolean {
  const { profile, explains } = reading;
  const claimed = (token: Token): boolean => (explains.get(token) ?? 0) >= CLAIM.example;
  if (profile.action) {
    const word = askingFor(clause, profile.action);
    if (actsOnAnother(clause, reading)) return false;
    if (word && ordersProduct(clause, word, profile.action)) return true;
    const objects = clause.tokens.filter(
      (token) => token !== word && (token.kind === 'number' || isSpecific(token)),
    );
    const bare = word?.terms.some((term) => LIGHT_VERBS.has(term) || isGeneral(term)) ?? true;
    // "Book it" and "book a room" are for the skill that books rooms; "book a flight" is not.
    return objects.some(claimed) || (!bare && !objects.some((token) => isNoun(token) && !token.proper));
  }
  const { verb } = clause;
  if (!verb || !claimed(verb)) return false;
  if (!isSpecific(verb) || verb.terms.some((term) => LIGHT_VERBS.has(term))) {
    // "Write" and "search" say enough only to a skill that is named for nothing more, or that is handed earlier work.
    const unqualified = profile.nameTerms.every(
      (term) => isGeneral(term) || term.startsWith(verb.terms[0] ?? ''),
    );
    return (
      profile.plainText &&
      verb.terms.some((term) => profile.verbs.includes(term)) &&
      (unqualified || clause.follows || clause.refersBack)
    );
  }
  const names = [...profile.verbs, ...profile.nameTerms];
  const leads = verb.terms.some((term) => [term, ...synonymsOf(term)].some((one) => names.includes(one)));
  return profile.plainText || (leads && profile.inputs.some(({ kind }) => kind === 'prose'));
}
