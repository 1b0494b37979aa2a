import type { Profile } from '../cards/profile';
import type { Clause } from '../text/clauses';
import type { Token } from '../text/tokens';
import type { Rarity } from './reading';

/** One part of a request, with the skills that a search found for it. */
export interface Part {
  clause: Clause;
  /** Search's own match for each skill, from 0 to 1. */
  matches: Map<Profile, number>;
  /** The skill that an embedding model puts first, when it is sure of it. */
  meant?: Profile;
  /** The matches by words alone, when `matches` go by meaning as well. */
  byWords?: Map<Profile, number>;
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
  /** The skills that a first reading chose, by the start of their clause. */
  company?: Map<number, Profile[]>;
}
