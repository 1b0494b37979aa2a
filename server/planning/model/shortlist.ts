import { profileOf, type Profile } from '../builtin/cards/profile';
import { isChecker, isWriter } from '../builtin/cards/finishers';
import { supplyOf } from '../builtin/cards/supply';
import type { Brief } from '../builtin/compose';
import { askingFor, mayMeanAction } from '../builtin/match/intent';
import { reservationOf } from '../builtin/match/reservations';
import { readRequest, type RequestAsRead } from '../builtin/read-request';
import type { Clause } from '../builtin/text/clauses';
import { FIT } from '../../registry/discovery/find';

/** Of the skills shown for a sub-task, the first are search's best, and the rest supply or finish those. */
const SKILLS_A_SUB_TASK = { found: 6, most: 10 };
/** A longer request is cut into this many runs of clauses. */
const MOST_SUB_TASKS = 8;

/** A skill that a model may use. */
export interface Offer {
  /** What the model calls it: its id, numbered when unlike skills share one. */
  handle: string;
  profile: Profile;
  /** Search's best match, where it fits. */
  match?: number;
  /** For a skill that changes things, the clauses that ask for the change. */
  askedBy: Clause[];
}

export interface Shortlist extends RequestAsRead {
  offers: Map<string, Offer>;
}

export function offersOf(chosen: Omit<Offer, 'handle'>[]): Map<string, Offer> {
  const offers = new Map<string, Offer>();
  for (const offer of chosen) {
    const { key } = offer.profile.capability;
    let handle = key;
    for (let count = 2; offers.has(handle); count += 1) handle = `${key}#${count}`;
    offers.set(handle, { ...offer, handle });
  }
  return offers;
}

/** The few skills that bear on each part of a request. Its size does not depend on that of the registry. */
export async function shortlistFor(brief: Brief): Promise<Shortlist> {
  const read = await readRequest(brief);
  const { parts, profiles, earlier } = read;
  const clauses = parts.map(({ clause }) => clause);
  const matchOf = (profile: Profile, among = parts): number =>
    Math.max(0, ...among.map(({ matches }) => matches.get(profile) ?? 0));
  const askersOf = (profile: Profile): Clause[] =>
    parts.flatMap(({ clause, meant }) => {
      const { action } = profile;
      const asks =
        action && (askingFor(clause, action) || (meant === profile && mayMeanAction(clause, action)));
      return asks && !reservationOf(clause, clauses, profile) ? clause : [];
    });
  // What the request does not ask for is not on offer, so no card can talk a model into it.
  const open = profiles.filter((profile) => {
    if (profile.action) return askersOf(profile).length > 0;
    return profile.capability.tier === 1 || profile.verbs.length > 0 || matchOf(profile) >= FIT;
  });
  const helpers = open.filter(({ capability }) => capability.tier === 1);
  const finishers = [helpers.find(isWriter) ?? [], helpers.find(isChecker) ?? []].flat();
  const before = earlier.text ? await brief.search(earlier.text) : [];
  const recalled = open.filter((profile) =>
    before.some(({ capability, match }) => match >= FIT && profileOf(capability) === profile),
  );

  const chosen = new Set<Profile>();
  const size = Math.ceil(parts.length / MOST_SUB_TASKS);
  for (let start = 0; start < parts.length; start += size) {
    const own = parts.slice(start, start + size);
    const asked = (profile: Profile): number =>
      Number(own.some(({ clause }) => askersOf(profile).includes(clause)));
    const ranked = open
      .map((profile) => ({
        profile,
        merit: matchOf(profile, own) + asked(profile) + (recalled.includes(profile) ? FIT : 0),
      }))
      .sort((a, b) => b.merit - a.merit);
    const found = ranked
      .slice(0, SKILLS_A_SUB_TASK.found)
      .flatMap(({ profile, merit }) => (merit ? profile : []));
    const suppliers = found.flatMap(({ inputs }) =>
      inputs
        .filter(({ required, kind }) => required && kind !== 'prose')
        .flatMap(
          (slot) =>
            ranked.find(({ profile }) => helpers.includes(profile) && supplyOf(profile, slot))?.profile ?? [],
        ),
    );
    const wanted = new Set([...found, ...finishers, ...suppliers, ...ranked.map(({ profile }) => profile)]);
    for (const profile of [...wanted].slice(0, SKILLS_A_SUB_TASK.most)) chosen.add(profile);
  }
  const offers = offersOf(
    [...chosen].map((profile) => ({
      profile,
      askedBy: askersOf(profile),
      match: matchOf(profile) >= FIT ? matchOf(profile) : undefined,
    })),
  );
  return { ...read, offers };
}
