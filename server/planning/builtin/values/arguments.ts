import { CLAIM, type Profile } from '../cards/profile';
import type { Slot } from '../cards/slots';
import { isDayInDoubt } from './days';
import { isRuledOut } from './labels';
import { mentionsOf, type Mention } from './mentions';
import { REPLACES } from '../text/english';
import type { Token } from '../text/tokens';

export type Arguments = Map<Slot, Mention[]>;

/** Fields that recognise their values go first, so that "1042" is an order before it can be an amount. */
function precedence({ kind, pattern, values, required }: Slot): number {
  if (pattern || kind === 'choice') return 0;
  if (values.length > 0 || kind === 'identifier') return 1;
  return (required ? 2 : 4) + Number(kind === 'prose');
}

/** The new value is not "low" in "change the priority from low to high", nor $5 in "change the price by $5". */
function newValuesAmong({ action, verbs }: Profile, slot: Slot, all: Mention[], tokens: Token[]): Mention[] {
  if (!action || slot.kind === 'identifier' || !verbs.some((verb) => REPLACES.has(verb))) return all;
  const leadOf = (mention: Mention): string | undefined =>
    tokens[tokens.indexOf(mention.tokens[0] as Token) - 1]?.lower;
  const isReplaced = tokens.some(({ lower }) => lower === 'to');
  const takesDifference = slot.words.some((word) => /^(?:by|change|delta|difference)$/.test(word));
  const isDifference = (mention: Mention): boolean =>
    leadOf(mention) === 'by' && typeof mention.value === 'number' && !takesDifference;
  return all.filter((mention) => !(isReplaced && leadOf(mention) === 'from') && !isDifference(mention));
}

/** What some tokens give for each input of a skill. A token fills one field, but a period gives both of its ends. */
export function argumentsIn(profile: Profile, tokens: Token[]): Arguments {
  const found: Arguments = new Map();
  const taken = new Set<Token>();
  const isCardWord = (token: Token): boolean =>
    token.terms.every((term) => (profile.vocabulary.get(term) ?? 0) >= CLAIM.description);

  const slots = profile.inputs.toSorted((a, b) => precedence(a) - precedence(b));
  for (const slot of slots.filter((one) => !isDayInDoubt(profile, one, tokens))) {
    const rivals = slots.filter(
      (other) => other !== slot && other.kind === slot.kind && (other.required || !slot.required),
    );
    // Blanked rather than removed, so that the words either side of a taken value do not become neighbours.
    const free = tokens.map((token): Token => (taken.has(token) ? { ...token, ...BLANK } : token));
    const all = mentionsOf(slot, free, { alone: rivals.length === 0, isCardWord }).filter(
      ({ tokens: [first] }) =>
        slot.kind === 'choice' || !isRuledOut(slot, free, free.indexOf(first as Token)),
    );
    // Like fields share values out in order, as "from Oslo to Rome" does between origin and destination.
    const shares =
      !slot.list &&
      rivals.some((other) => other.pattern === slot.pattern && other.values.join() === slot.values.join());
    const mentions = shares
      ? all.slice(0, 1)
      : rivals.length === 0
        ? newValuesAmong(profile, slot, all, free)
        : all;
    if (mentions.length > 0) found.set(slot, mentions);
    if (slot.kind !== 'date')
      for (const token of mentions.flatMap((mention) => mention.tokens)) taken.add(token);
  }
  return found;
}

/** The tokens that a contract recognises for certain. */
export function recognisedIn(args: Arguments): Token[] {
  return [...args.values()].flat().flatMap(({ certain, tokens }) => (certain ? tokens : []));
}

const BLANK: Partial<Token> = {
  kind: 'mark',
  text: ',',
  lower: ',',
  terms: [],
  proper: false,
  amount: undefined,
  period: undefined,
};
