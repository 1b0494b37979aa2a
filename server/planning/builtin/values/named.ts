import type { Profile } from '../cards/profile';
import type { Token } from '../text/tokens';
import { argumentsIn, recognisedIn, type Arguments } from './arguments';

/** The tokens that name one record or party for certain: an id, or a name that a contract lists. */
export function namedIn(args: Arguments): Token[] {
  return recognisedIn(new Map([...args].filter(([{ kind }]) => kind === 'identifier' || kind === 'name')));
}

/** The things that a text names, as far as any of these skills can tell, in the order of the text. */
export function namedThings(profiles: Profile[], tokens: Token[]): Token[] {
  const named = new Set(profiles.flatMap((profile) => namedIn(argumentsIn(profile, tokens))));
  return tokens.filter((token) => named.has(token));
}
