import { CLAIM, type Profile } from '../cards/profile';
import { supplyOf } from '../cards/supply';
import { AUXILIARIES, synonymsOf, wordSet } from '../text/english';
import type { Token } from '../text/tokens';
import { argumentsIn, recognisedIn } from '../values/arguments';
import { finds } from './intent';
import type { Setting } from './part';
import { read, type Reading } from './reading';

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
  const looksUp = (other: Profile): boolean =>
    !other.action &&
    needed.every((slot) => supplyOf(other, slot)) &&
    [...argumentsIn(other, everything)].some(([slot, [mention]]) => slot.kind === 'name' && mention?.certain);
  return (needed.length > 0 && profiles.find(looksUp)) || 'missing';
}

/** A skill's reading of a clause, with credit for the values that its lookup would take. */
export function readWithLookup(profile: Profile, tokens: Token[], setting: Setting): Reading {
  const reading = read(profile, tokens, setting.rarity);
  const key = reading.explains.size > 0 ? keyOf(profile, setting) : 'given';
  if (key === 'given') return reading;
  if (key === 'missing') return { ...reading, lacksKey: true };
  const values = recognisedIn(argumentsIn(key, tokens)).filter((token) => !reading.explains.has(token));
  for (const token of values) reading.explains.set(token, 1);
  return { ...reading, score: reading.score + Math.min(1, values.length) };
}

const IN_GENERAL = wordSet('should if guid polici rule');
const OWNERS = wordSet('my their his her');

/**
 * Whether the request asks after one record of the kind that a skill is for, as in "trace their parcel", and for
 * no rule. To ask which one is then better than to answer from an article about such things in general.
 */
export function isAboutOne({ profile }: Reading, { everything }: Setting): boolean {
  const isSubject = (at: number): boolean => at === 1 && AUXILIARIES.has(everything[2]?.lower ?? '');
  const isOne = ({ terms }: Token, at: number): boolean =>
    (OWNERS.has(everything[at - 1]?.lower ?? '') || isSubject(at)) &&
    terms.some((term) => profile.vocabulary.get(term) === CLAIM.headline);
  const asksAfter = (token: Token): boolean =>
    finds(token) ||
    token.terms.some((term) =>
      [term, ...synonymsOf(term)].some((one) => one === 'where' || profile.verbs.includes(one)),
    );
  const isRule = ({ lower, terms }: Token): boolean => IN_GENERAL.has(terms[0] ?? lower);
  return everything.some(isOne) && everything.some(asksAfter) && !everything.some(isRule);
}
