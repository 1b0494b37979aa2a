import { stemmer } from 'stemmer';
import type { Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import { AUXILIARIES, LANGUAGES, synonymsOf, wordSet } from '../text/english';
import type { Token } from '../text/tokens';
import { choose } from './choose';
import { isNoun } from './coverage';
import type { Part, Setting } from './part';
import { isSpecific } from './reading';

const [SUMMARIZE, TRANSLATE] = [stemmer('summarize'), stemmer('translate')];
const MANNER = wordSet(
  'short brief one two three line liner lines sentence sentences word words version answer reply',
);

const means = (term: string, verb: string): boolean => term === verb || synonymsOf(verb).includes(term);
const says = (token: Token | undefined, verb: string): boolean =>
  token?.terms.some((term) => means(term, verb)) ?? false;
const does = ({ verbs, nameTerms }: Profile, verb: string): boolean =>
  [...verbs, ...nameTerms].some((term) => means(term, verb));

/** "In French" and "a French summary" ask for a translation; "a French restaurant" does not. */
function isTargetLanguage(tokens: Token[], index: number): boolean {
  const [before, token, after] = [tokens[index - 1], tokens[index], tokens[index + 1]];
  if (!LANGUAGES.has(token?.lower ?? '')) return false;
  if (says(after, SUMMARIZE) || says(after, TRANSLATE) || MANNER.has(after?.lower ?? '')) return true;
  return (['in', 'into', 'to'].includes(before?.lower ?? '') && !isNoun(after)) || after?.lower === 'for';
}

/** The words by which a clause asks for a summary, and then those by which it asks for a translation. */
function treatmentsIn({ tokens }: Clause, isFirst: boolean): [verb: string, words: Token[]][] {
  // After the first clause, "the summary" is one that was asked for already.
  const summary = tokens.filter(
    (token, index) => says(token, SUMMARIZE) && (isFirst || tokens[index - 1]?.lower !== 'the'),
  );
  const translation = tokens.filter(
    (token, index) =>
      (says(token, TRANSLATE) && (isFirst || tokens[index - 1]?.lower !== 'the')) ||
      isTargetLanguage(tokens, index),
  );
  return [
    [SUMMARIZE, summary],
    [TRANSLATE, translation],
  ];
}

function commandTo(verb: string, words: Token[], { clause }: Part): Part {
  const [first] = words as [Token];
  const token: Token = { ...first, lower: verb, terms: [verb], proper: false, role: 'verb' };
  const material = clause.tokens.filter(
    (one) => one.kind === 'quote' || (words.includes(one) && LANGUAGES.has(one.lower)),
  );
  const tokens = [token, ...material];
  return {
    clause: { ...clause, tokens, mood: 'command', verb: token, follows: true, refersBack: true },
    matches: new Map(),
  };
}

/** "A French summary of the forecast" is three things to do: get the forecast, summarize it and translate that. */
export function unfold(part: Part, isFirst: boolean, setting: Setting): Part[] {
  const { clause } = part;
  const asked = treatmentsIn(clause, isFirst).filter(
    ([verb, words]) => words.length > 0 && setting.profiles.some((profile) => does(profile, verb)),
  );
  const describes = clause.mood === 'statement' && clause.tokens.some(({ lower }) => AUXILIARIES.has(lower));
  if (describes || asked.length === 0) return [part];
  const used = asked.flatMap(([, words]) => words);
  const commanded = clause.verb !== undefined && used.includes(clause.verb);
  const tokens = clause.tokens.filter((token) => !used.includes(token) && !MANNER.has(token.lower));
  const subject: Part = {
    clause: commanded
      ? { ...clause, tokens, mood: 'question', verb: undefined }
      : { ...clause, tokens, mood: clause.mood === 'statement' ? 'wish' : clause.mood },
    matches: part.matches,
  };
  // A skill that is named for the subject and for the treatment, such as "Summarize a contract", does both at once.
  const [own] = choose(part, [], setting)?.readings ?? [];
  const speaks = own?.profile.inputs.some(
    ({ words }) => words.includes('language') || words.includes('lang'),
  );
  const whole =
    own && asked.every(([verb]) => does(own.profile, verb) || (verb === TRANSLATE && speaks && !commanded));
  const specific = tokens.filter(isSpecific);
  if (whole && specific.some((token) => own.explains.has(token))) return [part];

  const commands = asked.map(([verb, words]) => commandTo(verb, words, part));
  const profiles = setting.profiles.filter((profile) => !asked.some(([verb]) => does(profile, verb)));
  const quotes = tokens.some(({ kind }) => kind === 'quote');
  const fetched = specific.length > 0 && !(commanded && (quotes || !isFirst));
  if (fetched && choose(subject, [], { ...setting, profiles })) return [subject, ...commands];
  if (commanded && asked.length === 1) return [part];
  const isMaterial = commanded || quotes || tokens.some(({ lower }) => lower === 'say');
  return isMaterial || specific.length === 0 ? commands : [part];
}
