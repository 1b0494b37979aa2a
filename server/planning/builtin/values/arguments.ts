import { CLAIM, type Profile } from '../cards/profile';
import type { Slot } from '../cards/slots';
import { isRuledOut } from './labels';
import { mentionsOf, type Mention } from './mentions';
import type { Token } from '../text/tokens';

export type Arguments = Map<Slot, Mention[]>;

/** Fields that recognise their values go first, so that "1042" is an order before it can be an amount. */
function precedence({ kind, pattern, values, required }: Slot): number {
  if (pattern || kind === 'choice') return 0;
  if (values.length > 0 || kind === 'identifier') return 1;
  return (required ? 2 : 4) + Number(kind === 'prose');
}

/** What some tokens give for each input of a skill. A token fills one field, but a period gives both of its ends. */
export function argumentsIn(profile: Profile, tokens: Token[]): Arguments {
  const found: Arguments = new Map();
  const taken = new Set<Token>();
  const isCardWord = (token: Token): boolean =>
    token.terms.every((term) => (profile.vocabulary.get(term) ?? 0) >= CLAIM.description);

  const slots = profile.inputs.toSorted((a, b) => precedence(a) - precedence(b));
  for (const slot of slots) {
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
    const mentions = shares ? all.slice(0, 1) : all;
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
