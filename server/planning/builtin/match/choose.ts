import { isWriter } from '../cards/finishers';
import { CLAIM, onlyFilters } from '../cards/profile';
import type { Clause } from '../text/clauses';
import { AUXILIARIES, TRANSFORMS, wordSet } from '../text/english';
import type { Token } from '../text/tokens';
import { argumentsIn, recognisedIn } from '../values/arguments';
import { complete } from './combine';
import { commands } from './commands';
import { coverageOf, isOpenEnded } from './coverage';
import { countsRecords, searchesTexts } from './intent';
import { isAboutOne } from './keys';
import type { Part, Setting } from './part';
import { hasKin, oversteps, rank } from './rank';
import { isSpecific, type Reading } from './reading';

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
/** Search's match below which shared words are taken for chance, and from which unknown words are taken for values. */
const MATCH = { chance: 0.3, firm: 0.55 };

/** A skill that takes only filters, and is given none, would list everything and ignore the rest of the clause. */
function isUnfiltered({ profile, args }: Reading): boolean {
  const given = [...args].some(([{ values }, [mention]]) => values.length === 0 || mention?.certain);
  return !given && onlyFilters(profile);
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

function leastCoverage(readings: Reading[], clause: Clause, setting: Setting): number {
  const { refersBack, tokens } = clause;
  const [{ lacksKey, named, profile, args }] = readings as [Reading];
  const hasAntecedent = setting.everything[0] !== tokens[0] || setting.recalled.length > 0;
  // A skill that works on a text needs one to be handed over, or at least to be asked by name.
  if (
    args.size === 0 &&
    named < 1 &&
    !profile.plainText &&
    TRANSFORMS.has(profile.verbs[0] ?? '') &&
    !(refersBack && hasAntecedent)
  )
    return tokens.some(isSpecific) ? LEAST_COVERAGE.unfiltered : Infinity;
  // To ask how a thing is done is not to ask about one record.
  if (lacksKey && tokens.some(({ terms }) => terms[0] === 'guid')) return Infinity;
  if (lacksKey)
    return isAboutOne(readings[0] as Reading, setting) ? LEAST_COVERAGE.usual : LEAST_COVERAGE.withNoKey;
  if (
    readings.every(isUnfiltered) &&
    !(refersBack && hasAntecedent) &&
    !hasKin(profile, clause, setting) &&
    (named < 1 || profile.nameTerms.length < 2)
  )
    return LEAST_COVERAGE.unfiltered;
  if (named === 1 && profile.nameTerms.length > 1) return LEAST_COVERAGE.namedInFull;
  // A search has something to say about nearly any words, so one shared word in two is too little.
  return searchesTexts(profile) ? LEAST_COVERAGE.search : LEAST_COVERAGE.usual;
}

/** A skill that only filters a list, and has no use for the id or the amount in a clause, answers another question. */
function dropsValue(
  { tokens, mood }: Clause,
  background: Token[],
  readings: Reading[],
  { named }: Setting,
): boolean {
  // A question that names nothing of its own is about the record that has just been told of.
  const leans = mood === 'question' && !tokens.some((token) => named.includes(token));
  const told = leans ? background.filter(({ kind }) => kind === 'code') : [];
  const values = [...tokens, ...told].filter(
    (token) => token.kind === 'money' || (token.kind === 'code' && named.includes(token)),
  );
  return (
    readings.every(({ profile }) => onlyFilters(profile)) &&
    values.length > 0 &&
    !values.some((token) =>
      readings.some(
        ({ profile, explains }) =>
          explains.has(token) || recognisedIn(argumentsIn(profile, [token])).length > 0,
      ),
    )
  );
}

/** Whether a skill only happens to share words with a clause: it does what nobody asked, or means something else. */
function isChance(reading: Reading, { clause, matches, byWords }: Part): boolean {
  const { profile, named, args } = reading;
  if (profile.action || profile.plainText) return false;
  // Tags are the words that an owner expects, so they count even where a model of meaning does not follow.
  const vouched =
    named >= 0.5 || recognisedIn(args).length > 0 || clause.refersBack || profile.capability.tags.length > 0;
  const far = byWords !== undefined && (matches.get(profile) ?? 0) < MATCH.chance;
  return (far && !vouched) || (named < 1 && oversteps(reading, clause));
}

/** Words that a card lacks may be the very values that its skill takes, when search agrees that it is the one. */
function takesTheRest({ profile, explains, lacksKey }: Reading, { clause, matches, meant }: Part): boolean {
  if (profile.action || profile.plainText || lacksKey || !isOpenEnded(profile)) return false;
  const knowsSubject = [...explains].some(
    ([token, claim]) => token !== clause.verb && token.terms.length > 0 && claim >= CLAIM.description,
  );
  return profile === meant || (knowsSubject && (matches.get(profile) ?? 0) >= MATCH.firm);
}

function takesDates({ profile: { plainText, inputs } }: Reading): boolean {
  return (
    plainText || inputs.some(({ kind, words }) => kind === 'date' || words.some((word) => PERIODS.has(word)))
  );
}
const PERIODS = wordSet('period year quarter month week day question sql');

const BEFORE_A_TOPIC = wordSet('about asking asks asked regarding explaining whose');

/** Where the word before a message's topic stands. "For" is one only before a record, as it also names the reader. */
function topicMarkIn(tokens: Token[]): number {
  const marked = tokens.findLastIndex(({ lower }) => BEFORE_A_TOPIC.has(lower));
  const record = tokens.findLastIndex(({ kind }) => kind === 'code');
  return marked >= 0 ? marked : tokens.findLastIndex(({ lower }, at) => lower === 'for' && at < record);
}

/** In "write a reply about X", the writer needs the findings of whatever answers X. */
function chooseTopic(
  part: Part,
  { profile, args }: Reading,
  background: Token[],
  setting: Setting,
): Choice | null {
  const { tokens, refersBack, follows } = part.clause;
  // So does the skill in "analyze the tone of the latest reviews", when it is handed no text.
  const lacksText =
    !refersBack &&
    !follows &&
    TRANSFORMS.has(profile.verbs[0] ?? '') &&
    args.size === 0 &&
    profile.inputs.some(({ required, kind }) => required && kind === 'prose');
  const start = isWriter(profile)
    ? topicMarkIn(tokens)
    : tokens.findIndex(({ lower }) => lacksText && lower === 'of');
  const clause: Clause = {
    ...part.clause,
    tokens: part.clause.tokens.slice(start + 1),
    mood: 'question',
    verb: undefined,
  };
  const profiles = setting.profiles.filter((other) => !isWriter(other) && other !== profile);
  return start < 0 ? null : choose({ clause, matches: part.matches }, background, { ...setting, profiles });
}

/** The first of the leading readings that accounts for enough of the clause. */
function firstToFit(ranked: Reading[], part: Part, background: Token[], setting: Setting): Choice | null {
  const { clause } = part;
  const bar = CONTENDERS.share * (ranked[0]?.score ?? 0);
  for (const first of ranked.slice(0, CONTENDERS.count).filter(({ score }) => score >= bar)) {
    const topic = chooseTopic(part, first, background, setting);
    if (topic) return { ...topic, readings: [first, ...topic.readings] };
    const readings = complete(clause, first, ranked, setting.rarity);
    if (dropsValue(clause, background, readings, setting) || isChance(first, part)) continue;
    if (countsRecords(clause) && !readings.some(takesDates)) continue;
    const coverage = coverageOf(clause, readings, ranked);
    const { score, profile } = first;
    if (commands(clause, first)) return { readings, score, coverage: Math.max(coverage, 0.7) };
    if (readings.every(isUnfiltered) && !clause.refersBack && saysMore(clause, readings, ranked)) continue;
    if (takesTheRest(first, part))
      return { readings, score, coverage: Math.max(coverage, LEAST_COVERAGE.usual) };
    if (!profile.action && coverage >= leastCoverage(readings, clause, setting))
      return { readings, score, coverage };
  }
  return null;
}

/**
 * Meaning may stand in for shared words, but never for the words that ask for a change. Nor does it overrule
 * them: where a shared word has been found wanting, it is what raised the match.
 */
function byMeaningAlone(ranked: Reading[], { meant, matches }: Part): Choice | null {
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

/** The skills that fit a part of a request, or null when none does. */
export function choose(part: Part, background: Token[], setting: Setting): Choice | null {
  const { clause, byWords } = part;
  const ranked = rank(part, background, setting);
  const choice = firstToFit(ranked, part, background, setting) ?? byMeaningAlone(ranked, part);
  if (choice || !byWords) return choice;
  // Meaning favours the skill that is named for the topic. When that one cannot serve, the lead that meaning
  // gave it must not shut out those that words alone would have tried.
  return firstToFit(rank({ clause, matches: byWords }, background, setting), part, background, setting);
}
