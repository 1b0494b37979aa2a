import { CLAIM, type Action, type Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import { CHANGES, HANDS_OVER, LIGHT_VERBS, PAYS, isGeneral, synonymsOf } from '../text/english';
import { objectOf } from '../text/roles';
import type { Token } from '../text/tokens';
import { isNoun } from './coverage';
import { askingFor } from './intent';
import { isSpecific, type Reading } from './reading';

/** Whether a verb's object says which skill is meant. A skill with no contract reads the request for itself. */
function mustNameItsThing({ nameTerms, verbs, inputs, plainText }: Profile, verb: string): boolean {
  if (plainText || nameTerms.every((term) => verbs.includes(term) || isGeneral(term))) return false;
  if (HANDS_OVER.has(verb) && inputs.some(({ kind }) => kind === 'prose' || kind === 'string')) return false;
  return (CHANGES.has(verb) || LIGHT_VERBS.has(verb)) && !PAYS.has(verb);
}

/** "Prepare a quote for Acme for $5" has the verb and the values of a skill that makes invoices, and is not for it. */
export function actsOnAnother(clause: Clause, { profile, explains }: Reading): boolean {
  const { verb } = clause;
  if (!verb || !profile.action || askingFor(clause, profile.action) !== verb) return false;
  if (!mustNameItsThing(profile, verb.terms[0] ?? '')) return false;
  const object = objectOf(clause.tokens, verb);
  // In "the invoice summary", the last noun is the thing.
  const telling = object.filter(({ kind }, at) => kind === 'code' || at === object.length - 1);
  return telling.length > 0 && !telling.some((token) => explains.has(token));
}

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
