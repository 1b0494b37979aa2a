import type { Capability } from '../../domain/capability';
import { quoteOf } from '../../domain/money';
import { lexiconOf, profileOf, type Profile } from './cards/profile';
import type { Brief } from './compose';
import type { Part } from './match/part';
import { clausesOf } from './text/clauses';
import { earlierIn, type Earlier } from './text/earlier';
import { respell } from './text/spelling';
import { tokenize, type Token } from './text/tokens';
import { namedThings } from './values/named';

/** Up to this many families are all read for every request. Past it, search says which ones to read. */
const SMALL_REGISTRY = 150;
/** Past either, the rest of a request is not read for things to do, and the answer says so. */
const MOST_CLAUSES = 24;
const MOST_TOKENS = 800;

/** The match at which an embedding model's first choice is taken although few words agree. */
const SURE_MATCH = 0.7;

/** A request cut into its parts, and the skills that bear on it. */
export interface RequestAsRead {
  text: string;
  parts: Part[];
  everything: Token[];
  /** The tokens that name a record or a party. */
  named: Token[];
  earlier: Earlier;
  /** One for each family. */
  profiles: Profile[];
  /** The first words of what was too long to read. */
  unread: string[];
}

/** The cheapest member stands for its family, so that the plan's least cost is known. */
export function profileOfFamily(members: Capability[]): Profile {
  return profileOf(
    members.reduce((one, other) => (quoteOf(other.priceMicros) < quoteOf(one.priceMicros) ? other : one)),
  );
}

export async function readRequest({
  request,
  families,
  search,
  byMeaning,
  now,
}: Brief): Promise<RequestAsRead> {
  // A request that is all one quotation was only pasted with its marks.
  const text = request.text.replace(/^["“]([^"“”]+)["”]$/, '$1');
  const tokens = tokenize(text, now);
  const atHand = new Map<string, Profile>();
  function take(family: string): Profile | undefined {
    const members = families.get(family);
    if (members && !atHand.has(family)) atHand.set(family, profileOfFamily(members));
    return atHand.get(family);
  }

  if (families.size <= SMALL_REGISTRY) for (const family of families.keys()) take(family);
  else for (const { capability } of await search(text)) take(capability.family);
  const everything = respell(tokens.slice(0, MOST_TOKENS), lexiconOf([...atHand.values()]));
  const verbs = new Set([...atHand.values()].flatMap((profile) => profile.verbs));
  const clauses = clausesOf(text, everything, (term) => verbs.has(term));

  const parts: Part[] = [];
  for (const clause of clauses.slice(0, MOST_CLAUSES)) {
    const matches = new Map<Profile, number>();
    const byWords = byMeaning ? new Map<Profile, number>() : undefined;
    for (const { capability, match, wordsMatch } of await search(clause.text)) {
      const profile = take(capability.family);
      if (!profile) continue;
      matches.set(profile, Math.max(match, matches.get(profile) ?? 0));
      byWords?.set(profile, Math.max(wordsMatch, byWords.get(profile) ?? 0));
    }
    const [[first, match] = [undefined, 0]] = [...matches].sort((a, b) => b[1] - a[1]);
    parts.push({ clause, matches, byWords, meant: byMeaning && match >= SURE_MATCH ? first : undefined });
  }

  const profiles = [...atHand.values()];
  const named = namedThings(profiles, everything);
  // A request that names something of its own has moved on from what the case was about.
  const earlier = earlierIn(named.length === 0 ? request.summary : undefined, now);
  const firstUnread = clauses[MOST_CLAUSES]?.tokens[0] ?? tokens[MOST_TOKENS];
  const opening = firstUnread && /^.{0,60}/su.exec(text.slice(firstUnread.start))?.[0].trim();
  return { text, parts, everything, named, earlier, profiles, unread: opening ? [`${opening}…`] : [] };
}
