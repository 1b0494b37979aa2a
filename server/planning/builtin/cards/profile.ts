import { stemmer } from 'stemmer';
import type { Capability } from '../../../domain/capability';
import { spaced } from '../../../search/terms';
import { CHANGES, DETERMINERS, LIGHT_VERBS, isGeneral, isVerb, onlyReads, synonymsOf } from '../text/english';
import type { Lexicon } from '../text/spelling';
import { atFaceValue, termsIn, tokenize, type Token } from '../text/tokens';
import { slotsOf, type Slot } from './slots';

/** All that the planner reads from one skill's card. */
export interface Profile {
  capability: Capability;
  /** How firmly the card claims each term, from 0 to 1. */
  vocabulary: Map<string, number>;
  /** Terms that the card uses side by side, joined by a space. */
  pairs: Set<string>;
  nameTerms: string[];
  /** Its longer words as spelt, and those of its listed values, by which to mend a slip of the fingers. */
  spellings: { words: string[]; names: string[] };
  /** The terms of each example. */
  examples: Set<string>[];
  /** The verbs that its name, id and description lead with. */
  verbs: string[];
  /** For a skill that changes things: the terms by which a request can ask for that change. */
  action: Action | null;
  inputs: Slot[];
  outputs: Slot[];
  /** It has no input contract, and reads its instruction. */
  plainText: boolean;
}

export interface Action {
  verbs: Set<string>;
  /** What it makes, when its verb is as bare as "create". */
  products: Set<string>;
}

export const CLAIM = { headline: 1, description: 0.8, example: 0.6, aside: 0.45 };

/** The first word, when it is a verb or stands where one would. */
function leadingVerb([first, second]: Token[]): string[] {
  const [term] = first?.terms ?? [];
  return term && (isVerb(term) || DETERMINERS.has(second?.lower ?? '')) ? [term] : [];
}

function withSynonyms(terms: string[]): Set<string> {
  return new Set(terms.flatMap((term) => [term, ...synonymsOf(term)]));
}

/**
 * A skill that nobody has classified counts as tier 3 even when it only reports the weather. Such a skill
 * is found like any other, and the gate still holds it for review.
 */
function actionOf({ tier, tags }: Capability, verbs: string[], nameTerms: string[]): Action | null {
  const [verb] = verbs;
  if (tier === 1 || (verb && onlyReads(verb))) return null;
  const doing =
    verbs.length > 0
      ? verbs.filter((other) => !onlyReads(other))
      : nameTerms.filter((term) => CHANGES.has(term));
  if (doing.length === 0) return null;
  const objects = nameTerms.filter((term) => !doing.includes(term));
  const tagged = tags.flatMap(termsIn).filter((term) => CHANGES.has(term) && !objects.includes(term));
  const bare = doing.every((term) => LIGHT_VERBS.has(term));
  return { verbs: withSynonyms([...doing, ...tagged]), products: withSynonyms(bare ? objects : []) };
}

function wordsIn(texts: (string | number)[]): string[] {
  return [
    ...new Set(
      texts
        .join(' ')
        .toLowerCase()
        .match(/[a-z]{5,}/g),
    ),
  ];
}

function readCard(capability: Capability): Profile {
  const { key, name, description, tags, tier, examples, agentName, agentDescription } = capability;
  const [inputs, outputs] = [slotsOf(capability.inputSchema), slotsOf(capability.outputSchema)];
  const vocabulary = new Map<string, number>();
  const pairs = new Set<string>();
  function claim(terms: string[], strength: number): void {
    terms.forEach((term, index) => {
      vocabulary.set(term, Math.max(strength, vocabulary.get(term) ?? 0));
      if (index > 0 && strength > CLAIM.aside) pairs.add(`${terms[index - 1]} ${term}`);
    });
  }

  const [named, id, described] = [name, key]
    .map((text) => spaced(text).replace(/[.-]/g, ' '))
    .concat(description)
    .map((text, index) => tokenize(text).map(index < 2 ? atFaceValue : (token) => token));
  const termsOf = (tokens: Token[] = []): string[] => tokens.flatMap((token) => token.terms);
  const exampleTerms = examples.map((example) =>
    termsOf(tokenize(example).filter((token) => token.kind === 'word')),
  );
  for (const terms of [termsOf(named), termsOf(id), ...tags.map(termsIn)]) claim(terms, CLAIM.headline);
  // "Returns the balance" is not about returns.
  const gives = /^returns?$/.test(described?.[0]?.lower ?? '') && !termsOf(named).includes('return');
  claim(termsOf(described?.slice(gives ? 1 : 0)), CLAIM.description);
  for (const terms of exampleTerms) claim(terms, CLAIM.example);
  claim(termsIn(`${agentName}. ${agentDescription}`), CLAIM.aside);
  for (const slot of [...inputs, ...outputs]) claim([...slot.label, ...slot.hints], CLAIM.aside);

  // "Record audio: Records audio from…"
  const [lead] = named?.[0]?.terms ?? [];
  const echoed = lead && described?.[0]?.terms[0] === lead && described[1]?.lower === named?.[1]?.lower;
  // A card that gives its id as its name leads with a namespace, and "text.count" sends no text.
  const namespaced =
    name === key &&
    key.includes('.') &&
    (tier === 1 || leadingVerb(described ?? []).some((verb) => onlyReads(verb) && !LIGHT_VERBS.has(verb)));
  const verbs = [
    ...new Set(
      [namespaced ? [] : named, gives ? [] : described, tokenize(spaced(key.split('.').at(-1) ?? ''))]
        .flatMap((tokens = []) => leadingVerb(tokens))
        .concat(echoed && tier === 1 ? lead : []),
    ),
  ];
  const nameTerms = [...new Set(termsOf(named))];
  return {
    capability,
    vocabulary,
    pairs,
    nameTerms,
    verbs,
    inputs,
    outputs,
    spellings: {
      words: wordsIn([spaced(name), description, ...tags, ...examples]),
      names: wordsIn(inputs.flatMap(({ values }) => values)),
    },
    examples: exampleTerms.map((terms) => new Set(terms)),
    action: actionOf(capability, verbs, nameTerms),
    plainText: !capability.inputSchema?.properties,
  };
}

const profiles = new WeakMap<Capability, Profile>();

export function profileOf(capability: Capability): Profile {
  const profile = profiles.get(capability) ?? readCard(capability);
  profiles.set(capability, profile);
  return profile;
}

/** Whether every input only narrows a list, so that the skill drops any condition that it has no field for. */
export function onlyFilters({ inputs }: Profile): boolean {
  return (
    inputs.length > 0 && inputs.every(({ required, key, kind }) => !required && !key && kind !== 'prose')
  );
}

/** True also of a skill that books or buys although its owner calls it harmless. */
export function makesChange({ action, verbs }: Profile): boolean {
  return (
    action !== null || verbs.some((verb) => !onlyReads(verb) && !LIGHT_VERBS.has(verb) && !isGeneral(verb))
  );
}

export function lexiconOf(cards: Profile[]): Lexicon {
  const names = cards.flatMap(({ spellings }) => spellings.names);
  const nameTerms = new Set(names.map((name) => stemmer(name)));
  return {
    knows: (term) => nameTerms.has(term) || cards.some(({ vocabulary }) => vocabulary.has(term)),
    titles: new Set(cards.flatMap(({ nameTerms }) => nameTerms)),
    words: [...new Set(cards.flatMap(({ spellings }) => spellings.words))],
    names: [...new Set(names)],
  };
}

/** How firmly a card claims a term, in that word or in another for the same thing. */
export function claimOn({ vocabulary }: Profile, term: string): number {
  return Math.max(
    vocabulary.get(term) ?? 0,
    ...synonymsOf(term).map((other) => 0.8 * (vocabulary.get(other) ?? 0)),
  );
}
