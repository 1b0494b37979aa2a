import { CLAIM, claimOn, type Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import { isGeneral } from '../text/english';
import { definitePhrases } from '../text/phrases';
import type { Token } from '../text/tokens';
import { isSpecific } from './reading';

function isResultOf(phrase: Token[], profile: Profile): boolean {
  const names = [...profile.nameTerms, ...profile.outputs.flatMap(({ label }) => label)];
  const terms = phrase.flatMap((token) => token.terms).filter((term) => !isGeneral(term) && term !== 'id');
  return (
    terms.some((term) => names.includes(term)) &&
    terms.every((term) => names.includes(term) || claimOn(profile, term) >= CLAIM.description)
  );
}

/**
 * The clause without the words that only point to earlier work. In "…then encrypt the invoice", the invoice is
 * what is handed on, and says nothing of which skill is wanted. Null when it has none, or nothing else.
 */
export function withoutHandedOn(clause: Clause, earlier: Profile[]): Clause | null {
  const pointing = definitePhrases(clause)
    .filter((phrase) => earlier.some((profile) => isResultOf(phrase, profile)))
    .flat();
  const tokens = clause.tokens.map((token) => (pointing.includes(token) ? { ...token, terms: [] } : token));
  const asksMore = tokens.some((token) => token.kind === 'word' && !token.proper && isSpecific(token));
  return pointing.length > 0 && asksMore ? { ...clause, tokens, refersBack: true } : null;
}
