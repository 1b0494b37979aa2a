import type { JsonObject } from '../../../domain/json';
import type { Principal } from '../../../domain/principal';
import type { Profile } from '../cards/profile';
import type { Slot } from '../cards/slots';
import type { Draft } from './draft';
import type { Mention } from '../values/mentions';
import type { Clause } from '../text/clauses';
import type { Earlier } from '../text/earlier';
import type { Token } from '../text/tokens';

/** What stays the same while a plan is put together. */
export interface Assembly {
  drafts: Draft[];
  /** Skills that may be added unasked: they only read, and the envelope allows them. */
  helpers: Profile[];
  input: JsonObject;
  principal: Principal;
  everything: Token[];
  /** Empty but in a follow-up that names nothing itself. */
  earlier: Earlier;
}

/** What one step is for. */
export interface Purpose {
  clause: Clause;
  instruction: string;
  /** Its own words first, then those of the background. */
  own: Token[];
  background: Token[];
  /** Steps that serve the same clause. */
  partners: Draft[];
  /** Fields whose value is settled, when one clause names several records. */
  fixed?: Map<Slot, Mention>;
}
