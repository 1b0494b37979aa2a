import { isWriter } from '../cards/finishers';
import type { Profile } from '../cards/profile';
import { areKin, feeds, suppliesKey, passesList } from '../cards/supply';
import type { Clause } from '../text/clauses';
import { synonymsOf } from '../text/english';
import type { Token } from '../text/tokens';
import { recognisedIn } from '../values/arguments';
import { gainOf, isSpecific, type Rarity, type Reading } from './reading';

const MOST_SKILLS_A_CLAUSE = 4;

/** Whether a card has this word and the next one side by side. */
function inPair(token: Token, { tokens }: Clause, { pairs }: Profile): boolean {
  return pairs.has(`${token.terms[0]} ${tokens[tokens.indexOf(token) + 1]?.terms[0]}`);
}

/** Whether "and" stands right between this word and one that is already served: "offers and reviews". */
function isListed(token: Token, { tokens }: Clause, served: (token: Token) => number): boolean {
  const telling = tokens.filter((one) => one.terms.length > 0 || one.lower === 'and');
  const at = telling.indexOf(token);
  return [-1, 1].some(
    (side) => telling[at + side]?.lower === 'and' && served(telling[at + 2 * side] ?? token) === 1,
  );
}

/** The items of a list, as in "the details, reviews and offers of X", each as far as the next preposition. */
function itemsListedIn({ tokens }: Clause): Token[][] {
  const items: Token[][] = [[]];
  for (const token of tokens) {
    if (token.lower === 'and' || token.lower === ',') items.push([]);
    else items.at(-1)?.push(token);
  }
  return items;
}

/** Whether a skill is named for an item of a list that a related skill leaves over. */
function takesItem(chosen: Reading[], { profile }: Reading, clause: Clause): boolean {
  const shared = (term: string): boolean => chosen.some((other) => other.profile.nameTerms.includes(term));
  const names = (item: Token[], terms: string[]): boolean =>
    item.some(
      (token) =>
        token !== clause.verb &&
        token.terms.some(
          (term) => terms.includes(term) || synonymsOf(term).some((other) => terms.includes(other)),
        ),
    );
  const own = profile.nameTerms.filter(
    (term) =>
      !shared(term) && !profile.verbs.includes(term) && !['id', 'name', 'info', 'list'].includes(term),
  );
  const theirs = chosen
    .flatMap((other) => other.profile.nameTerms)
    .filter((term) => !profile.nameTerms.includes(term));
  const items = itemsListedIn(clause);
  return (
    chosen.some((other) => areKin(profile, other.profile)) &&
    (items.some((item) => names(item, theirs)) ||
      (items.length > 1 && chosen.some((other) => suppliesKey(other.profile, profile)))) &&
    items.some((item) => names(item, own) && !names(item, theirs))
  );
}

/** What another skill would add to those chosen; 0 unless their contracts join up or the clause lists two things. */
function gainBeside(chosen: Reading[], reading: Reading, clause: Clause, rarity: Rarity): number {
  const { profile, explains, args, lacksKey } = reading;
  if (chosen.includes(reading) || profile.action || isWriter(profile) || lacksKey) return 0;
  if (takesItem(chosen, reading, clause)) return 1 + 0.3 * reading.score;
  const served = (token: Token): number => Math.max(...chosen.map((other) => other.explains.get(token) ?? 0));
  const phrase = (token: Token): boolean =>
    inPair(token, clause, profile) && !chosen.some((other) => inPair(token, clause, other.profile));
  const [recognised, held] = [recognisedIn(args), chosen.flatMap((other) => recognisedIn(other.args))];
  const values = recognised.filter((token) => !held.includes(token) && (served(token) < 0.7 || token.proper));
  const words = clause.tokens.filter(
    (token) =>
      isSpecific(token) &&
      explains.get(token) === 1 &&
      !recognised.includes(token) &&
      served(token) < (phrase(token) ? 1 : 0.5),
  );
  const joins = chosen.some(
    (other) =>
      isWriter(other.profile) || passesList(other.profile, profile) || passesList(profile, other.profile),
  );
  if (
    values.length + words.length === 0 ||
    !(joins || words.some((token) => isListed(token, clause, served)))
  )
    return 0;
  return gainOf(reading, [...values, ...words], rarity) + 0.3 * reading.score + Number(reading.owns);
}

/** Adds skills for what the first leaves unexplained. */
export function complete(clause: Clause, first: Reading, ranked: Reading[], rarity: Rarity): Reading[] {
  const chosen = [first];
  while (chosen.length < MOST_SKILLS_A_CLAUSE) {
    const offers = ranked.map((reading) => ({ reading, gain: gainBeside(chosen, reading, clause, rarity) }));
    const [next] = offers.sort((a, b) => b.gain - a.gain);
    if (!next?.gain) break;
    chosen.push(next.reading);
  }
  return chosen;
}

/** What a clause names first is what it asks for; the rest narrows it down, and so runs before. */
export function inWorkingOrder({ tokens }: Clause, readings: Reading[]): Profile[] {
  const place = ({ profile }: Reading): number => {
    const at = tokens.findIndex(
      (token) => isSpecific(token) && token.terms.some((term) => profile.vocabulary.get(term) === 1),
    );
    return isWriter(profile) || profile.action ? -1 : at < 0 ? tokens.length : at;
  };
  const waiting = readings.toSorted((a, b) => place(b) - place(a)).map(({ profile }) => profile);
  const ordered: Profile[] = [];
  while (waiting.length > 0) {
    const free = waiting.findIndex(
      (one) => !waiting.some((other) => feeds(other, one) && !feeds(one, other)),
    );
    ordered.push(...waiting.splice(Math.max(0, free), 1));
  }
  return ordered;
}
