import { isWriter } from '../cards/finishers';
import { CLAIM, type Profile } from '../cards/profile';
import { supplyOf } from '../cards/supply';
import type { Clause } from '../text/clauses';
import { AUXILIARIES, CHANGES, LIGHT_VERBS, TRANSFORMS, isFault, wordSet } from '../text/english';
import type { Token } from '../text/tokens';
import { argumentsIn, recognisedIn } from '../values/arguments';
import { complete } from './combine';
import { commands, coverageOf, isPassage } from './coverage';
import { countsRecords, mayServe, searchesTexts } from './intent';
import { gainOf, isSpecific, read, type Rarity, type Reading } from './reading';

/** One part of a request, with the skills that a search found for it. */
export interface Part {
  clause: Clause;
  /** Search's own match for each skill, from 0 to 1. */
  matches: Map<Profile, number>;
  /** The skill that an embedding model puts first, when it is sure of it. */
  meant?: Profile;
}

export interface Setting {
  profiles: Profile[];
  rarity: Rarity;
  /** The tokens of the whole request. */
  everything: Token[];
  /** Those that name a record or a party. */
  named: Token[];
  /** In a follow-up that names none, the tokens of the request before. */
  recalled: Token[];
  /** The requester's, which fix some arguments. */
  attributes: Record<string, string>;
}

/** The skills that serve one clause, the best first. */
export interface Choice {
  readings: Reading[];
  coverage: number;
  score: number;
}

/** The least share of a clause that its skills must account for. */
const LEAST_COVERAGE = { usual: 0.5, search: 0.55, namedInFull: 0.3, withNoKey: 0.7, unfiltered: 0.8 };
/** How many of the best readings may lead before a clause is given up, and how close to the best they must be. */
const CONTENDERS = { count: 4, share: 0.65 };

/**
 * For a skill that works on one record: whether the request identifies it, gives a name that another skill
 * can look it up by, or does neither.
 */
function keyOf(
  profile: Profile,
  { everything: said, recalled, profiles, attributes }: Setting,
): 'given' | 'missing' | Profile {
  const everything = [...said, ...recalled];
  const { inputs, capability } = profile;
  const takesOnlyKeys = inputs.every(({ pattern, list }) => pattern && !list);
  const needed = inputs.filter(({ required, pattern }) => required && pattern);
  const keys = needed.length === 0 && takesOnlyKeys ? inputs : needed;
  if (keys.length === 0) return 'given';
  const args = argumentsIn(profile, everything);
  if (keys.some((slot) => args.has(slot) || attributes[capability.bindings[slot.name] ?? ''])) return 'given';
  const finds = (other: Profile): boolean =>
    !other.action &&
    needed.every((slot) => supplyOf(other, slot)) &&
    [...argumentsIn(other, everything)].some(([slot, [mention]]) => slot.kind === 'name' && mention?.certain);
  return (needed.length > 0 && profiles.find(finds)) || 'missing';
}

/** A skill's reading of a clause, with credit for the values that its lookup would take. */
function readWithLookup(profile: Profile, tokens: Token[], setting: Setting): Reading {
  const reading = read(profile, tokens, setting.rarity);
  const key = reading.explains.size > 0 ? keyOf(profile, setting) : 'given';
  if (key === 'given') return reading;
  if (key === 'missing') return { ...reading, lacksKey: true };
  const values = recognisedIn(argumentsIn(key, tokens)).filter((token) => !reading.explains.has(token));
  for (const token of values) reading.explains.set(token, 1);
  return { ...reading, score: reading.score + Math.min(1, values.length) };
}

/** A skill that books is a poor answer to a request to find, even when its owner calls it harmless. */
function oversteps({ profile, explains }: Reading, { tokens }: Clause): boolean {
  const said = tokens.some(
    (token) => explains.has(token) && token.terms.some((term) => CHANGES.has(term) || LIGHT_VERBS.has(term)),
  );
  return CHANGES.has(profile.verbs[0] ?? '') && !said;
}

/** Whether a skill has no use for an id or a passage that it is handed. */
function ignores({ profile, explains }: Reading, handed: Token[]): boolean {
  return !profile.plainText && handed.length > 0 && !handed.some((token) => explains.get(token) === 1);
}

function rank({ clause, matches, meant }: Part, background: Token[], setting: Setting): Reading[] {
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
      const around = Math.min(3, gainOf(read(profile, background, rarity), background, rarity));
      const asked = commands(clause, reading) ? (profile.action ? 1.5 : 0.6) : 0;
      const doubt =
        (oversteps(reading, clause) ? 0.7 : 1) *
        (lacksKey && !profile.action ? 0.55 : 1) *
        (ignores(reading, handed) ? (handed.some(isPassage) ? 0.5 : 0.7) : 1) *
        (howTo && reading.explains.get(howTo) !== CLAIM.headline ? 0.6 : 1) *
        (lead && !reading.explains.has(lead) ? 0.75 : 1);
      return {
        ...reading,
        score: (reading.score + 0.3 * around + (matches.get(profile) ?? 0) + asked) * doubt,
      };
    })
    .sort((a, b) => b.score - a.score);
}

/** A skill that takes only filters, and is given none, would list everything and ignore the rest of the clause. */
function isUnfiltered({ profile: { inputs }, args }: Reading): boolean {
  const given = [...args].some(([{ values }, [mention]]) => values.length === 0 || mention?.certain);
  return !given && inputs.length > 0 && inputs.every(({ required, kind }) => !required && kind !== 'prose');
}

/** Whether a clause tells of something, or has a word that another skill makes more of. A full list would answer neither. */
function saysMore({ tokens, mood }: Clause, readings: Reading[], rivals: Reading[]): boolean {
  const best = (some: Reading[], token: Token): number =>
    Math.max(...some.map(({ explains }) => explains.get(token) ?? 0));
  if (mood === 'statement' && tokens.some(({ lower }) => AUXILIARIES.has(lower))) return true;
  return tokens.some(
    (token) =>
      /..est$/.test(token.lower) && best(readings, token) === 0 && best(rivals, token) >= CLAIM.description,
  );
}

function leastCoverage(readings: Reading[], { refersBack, tokens }: Clause, setting: Setting): number {
  const [{ lacksKey, named, profile, args }] = readings as [Reading];
  // A skill that works on a text needs one to be handed over, or at least to be asked by name.
  if (args.size === 0 && named < 1 && !profile.plainText && TRANSFORMS.has(profile.verbs[0] ?? ''))
    return tokens.some(isSpecific) ? LEAST_COVERAGE.unfiltered : Infinity;
  const hasAntecedent = setting.everything[0] !== tokens[0] || setting.recalled.length > 0;
  if (lacksKey) return LEAST_COVERAGE.withNoKey;
  if (
    readings.every(isUnfiltered) &&
    !(refersBack && hasAntecedent) &&
    (named < 1 || profile.nameTerms.length < 2)
  )
    return LEAST_COVERAGE.unfiltered;
  if (named === 1 && profile.nameTerms.length > 1) return LEAST_COVERAGE.namedInFull;
  // A search has something to say about nearly any words, so one shared word in two is too little.
  return searchesTexts(profile) ? LEAST_COVERAGE.search : LEAST_COVERAGE.usual;
}

function takesDates({ profile: { plainText, inputs } }: Reading): boolean {
  return (
    plainText || inputs.some(({ kind, words }) => kind === 'date' || words.some((word) => PERIODS.has(word)))
  );
}
const PERIODS = wordSet('period year quarter month week day question sql');

const BEFORE_A_TOPIC = wordSet('about asking asks asked regarding explaining whose');

/** In "write a reply about X", the writer needs the findings of whatever answers X. */
function chooseTopic(part: Part, background: Token[], setting: Setting): Choice | null {
  const start = part.clause.tokens.findLastIndex(({ lower }) => BEFORE_A_TOPIC.has(lower));
  const clause: Clause = {
    ...part.clause,
    tokens: part.clause.tokens.slice(start + 1),
    mood: 'question',
    verb: undefined,
  };
  const profiles = setting.profiles.filter((profile) => !isWriter(profile));
  return start < 0 ? null : choose({ clause, matches: part.matches }, background, { ...setting, profiles });
}

/** The skills that fit a part of a request, or null when none does. */
export function choose(part: Part, background: Token[], setting: Setting): Choice | null {
  const { clause, meant, matches } = part;
  const ranked = rank(part, background, setting);
  const bar = CONTENDERS.share * (ranked[0]?.score ?? 0);
  for (const first of ranked.slice(0, CONTENDERS.count).filter(({ score }) => score >= bar)) {
    const topic = isWriter(first.profile) && chooseTopic(part, background, setting);
    if (topic) return { ...topic, readings: [first, ...topic.readings] };
    const readings = complete(clause, first, ranked, setting.rarity);
    if (countsRecords(clause) && !readings.some(takesDates)) continue;
    const coverage = coverageOf(clause, readings, ranked);
    const { score, profile } = first;
    if (commands(clause, first)) return { readings, score, coverage: Math.max(coverage, 0.7) };
    if (readings.every(isUnfiltered) && !clause.refersBack && saysMore(clause, readings, ranked)) continue;
    if (!profile.action && coverage >= leastCoverage(readings, clause, setting))
      return { readings, score, coverage };
  }
  // Meaning may stand in for shared words, but never for the words that ask for a change.
  // Nor does it overrule them: where a shared word was found wanting above, it is what raised the match.
  const reading = ranked.find(
    ({ profile, lacksKey, explains }) =>
      profile === meant &&
      !profile.action &&
      !lacksKey &&
      [...explains.values()].every((claim) => claim < CLAIM.description),
  );
  return reading
    ? { readings: [reading], score: reading.score, coverage: matches.get(reading.profile) ?? 0 }
    : null;
}
