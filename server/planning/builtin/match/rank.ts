import { CLAIM, makesChange, type Profile } from '../cards/profile';
import { areKin } from '../cards/supply';
import type { Clause } from '../text/clauses';
import { CHANGES, LIGHT_VERBS, isFault } from '../text/english';
import type { Token } from '../text/tokens';
import { commands } from './commands';
import { isPassage } from './coverage';
import { mayServe } from './intent';
import { isAboutOne, readWithLookup } from './keys';
import type { Part, Setting } from './part';
import { gainOf, isSpecific, read, type Reading } from './reading';

/** What the rest of the request, and search, add to a skill's own reading of a clause. */
const WORTH = { background: 0.3, action: 1.5, command: 0.6, sameVerb: 0.2, kin: 0.6, meant: 0.3 };

/** A skill that books is a poor answer to a request to find, even when its owner calls it harmless. */
export function oversteps({ profile, explains }: Reading, { tokens }: Clause): boolean {
  const said = tokens.some(
    (token) => explains.has(token) && token.terms.some((term) => CHANGES.has(term) || LIGHT_VERBS.has(term)),
  );
  const commanded = tokens.some(
    ({ role, terms }) => role === 'verb' && terms.some((term) => profile.verbs.includes(term)),
  );
  return CHANGES.has(profile.verbs[0] ?? '') ? !said : !profile.action && makesChange(profile) && !commanded;
}

/** Whether a skill has no use for an id or a passage that it is handed. */
function ignores({ profile, explains }: Reading, handed: Token[]): boolean {
  return !profile.plainText && handed.length > 0 && !handed.some((token) => explains.get(token) === 1);
}

/** Whether a skill goes with one that was chosen for another clause. */
export function hasKin(profile: Profile, { tokens }: Clause, { company }: Setting): boolean {
  return [...(company ?? [])].some(
    ([start, chosen]) => start !== tokens[0]?.start && chosen.some((other) => areKin(profile, other)),
  );
}

/** The skills that may serve a clause, the likeliest first. */
export function rank({ clause, matches, meant }: Part, background: Token[], setting: Setting): Reading[] {
  const { profiles, rarity } = setting;
  const readings = profiles
    .filter((profile) => mayServe(clause, profile))
    .map((profile) => readWithLookup(profile, clause.tokens, setting))
    .filter(({ explains, profile }) => explains.size > 0 || profile === meant);
  // A request's first subject or verb says most about it, so a skill that passes over one that others know falls behind.
  const lead = clause.tokens.find(
    (token, index) =>
      token.kind === 'word' &&
      !token.proper &&
      (isSpecific(token) || clause.tokens[index - 1]?.lower === 'what') &&
      readings.some(({ explains }) => (explains.get(token) ?? 0) >= CLAIM.description),
  );
  const handed = clause.tokens.filter(
    (token) => isPassage(token) || (token.kind === 'code' && setting.named.includes(token)),
  );
  // Someone who asks how to do a thing, with nothing wrong, wants instructions rather than a check of that thing.
  const howTo = setting.everything.some(({ terms }) => terms.some(isFault))
    ? undefined
    : clause.tokens.find(
        (token) =>
          token.terms[0] === 'guid' &&
          readings.some(({ explains }) => explains.get(token) === CLAIM.headline),
      );
  return readings
    .map((reading) => {
      const { profile, lacksKey } = reading;
      const { verb } = clause;
      const support =
        (matches.get(profile) ?? 0) +
        WORTH.background * Math.min(3, gainOf(read(profile, background, rarity), background, rarity)) +
        (profile.action ? WORTH.action : WORTH.command) * Number(commands(clause, reading)) +
        WORTH.sameVerb *
          Number(verb !== undefined && isSpecific(verb) && verb.terms[0] === profile.verbs[0]) +
        WORTH.kin * Number(hasKin(profile, clause, setting)) +
        WORTH.meant * Number(profile === meant);
      const doubt =
        (oversteps(reading, clause) ? 0.7 : 1) *
        (lacksKey && !profile.action ? (isAboutOne(reading, setting) ? 1.5 : 0.55) : 1) *
        (ignores(reading, handed) ? (handed.some(isPassage) ? 0.5 : 0.7) : 1) *
        (howTo && reading.explains.get(howTo) !== CLAIM.headline ? 0.6 : 1) *
        (lead && !reading.explains.has(lead) ? 0.75 : 1);
      return { ...reading, score: Math.max(0, reading.score + support) * doubt };
    })
    .sort((a, b) => b.score - a.score);
}
