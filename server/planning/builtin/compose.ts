import type { DateTime } from 'luxon';
import type { Capability } from '../../domain/capability';
import type { Limits } from '../../domain/envelope';
import { quoteOf } from '../../domain/money';
import type { Plan, RunRequest } from '../../domain/plan';
import type { Principal } from '../../domain/principal';
import { assemble } from './steps/assemble';
import { lexiconOf, profileOf, type Profile } from './cards/profile';
import { rarityAmong } from './match/reading';
import type { Part } from './match/choose';
import { chooseGoals, insist, relayedIn } from './match/goals';
import { namedThings } from './values/named';
import { clausesOf } from './text/clauses';
import { earlierIn } from './text/earlier';
import { respell } from './text/spelling';
import { tokenize } from './text/tokens';

/** All that a plan depends on. */
export interface Brief {
  request: RunRequest;
  principal: Principal;
  limits: Limits;
  /** The skills on offer to the requester, by family. */
  families: Map<string, Capability[]>;
  search(text: string): Promise<{ capability: Capability; match: number }[]>;
  /** Whether search goes by meaning as well as by words. */
  byMeaning: boolean;
  now: DateTime;
}

/** Up to this many families are all read for every request. Past it, search says which ones to read. */
const SMALL_REGISTRY = 150;
/** Past either, the rest of a request is not read for things to do, and the answer says so. */
const MOST_CLAUSES = 24;
const MOST_TOKENS = 800;

/** The match at which an embedding model's first choice is taken although few words agree. */
const SURE_MATCH = 0.7;

/** The cheapest member stands for its family, so that the plan's least cost is known. */
function profileOfFamily(members: Capability[]): Profile {
  return profileOf(
    members.reduce((one, other) => (quoteOf(other.priceMicros) < quoteOf(one.priceMicros) ? other : one)),
  );
}

export async function composePlan(brief: Brief): Promise<Plan | null> {
  const { request, principal, limits, families, search, byMeaning, now } = brief;
  const { input } = request;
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
    for (const { capability, match } of await search(clause.text)) {
      const profile = take(capability.family);
      if (profile) matches.set(profile, Math.max(match, matches.get(profile) ?? 0));
    }
    const [[first, match] = [undefined, 0]] = [...matches].sort((a, b) => b[1] - a[1]);
    parts.push({ clause, matches, meant: byMeaning && match >= SURE_MATCH ? first : undefined });
  }

  const profiles = [...atHand.values()];
  const named = namedThings(profiles, everything);
  // A request that names something of its own has moved on from what the case was about.
  const earlier = earlierIn(named.length === 0 ? request.summary : undefined, now);
  const setting = {
    profiles,
    everything,
    named,
    recalled: earlier.tokens,
    attributes: principal.attributes,
    rarity: rarityAmong(profiles),
  };
  const fitting = chooseGoals(parts, setting);
  const goals = fitting.goals.length === 0 && request.agentId ? insist(parts, setting) : fitting;
  if (goals.goals.length === 0) {
    const quoted = relayedIn(clauses);
    if (quoted === undefined) return null;
    // Whoever is quoted is not the requester, and cannot ask for a change.
    const reading = [...families].filter(([, members]) => !profileOfFamily(members).action);
    return composePlan({ ...brief, request: { ...request, text: quoted }, families: new Map(reading) });
  }
  const helpers = profiles.filter(
    ({ capability }) =>
      capability.tier === 1 &&
      capability.dataDomains.every((domain) => limits.dataDomains?.includes(domain) ?? true),
  );
  const bench = { drafts: [], helpers, input, principal, everything, earlier };
  const steps = assemble(text, goals, bench, { costMicros: limits.costLimitMicros, steps: limits.stepLimit });
  const firstUnread = clauses[MOST_CLAUSES]?.tokens[0] ?? tokens[MOST_TOKENS];
  const unread = firstUnread
    ? [
        `${text
          .slice(firstUnread.start)
          .match(/^.{0,60}/su)?.[0]
          .trim()}…`,
      ]
    : [];
  return {
    source: 'builtin',
    steps,
    uncovered: [...goals.uncovered.map((clause) => clause.text), ...unread],
  };
}
