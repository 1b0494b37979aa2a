import type { NearMiss } from '../../../domain/plan';
import type { Found } from '../../../registry/discovery/find';
import { profileOf, type Profile } from '../cards/profile';
import { mayServe } from './intent';
import { RESERVATIONS, reservationOf } from './reservations';
import { clausesOf, type Clause } from '../text/clauses';
import { tokenize } from '../text/tokens';

const MOST_NEAR_MISSES = 3;

function whyNot(profile: Profile, clauses: Clause[]): string {
  const asks = clauses.filter(({ mood }) => mood !== 'statement');
  const served = (asks.length > 0 ? asks : clauses).find((clause) => mayServe(clause, profile));
  const reservation = served && profile.action && reservationOf(served, clauses, profile);
  if (reservation) return RESERVATIONS[reservation];
  if (served) return 'Its card covers too little of the request.';
  return profile.action
    ? 'It makes a change that the request does not ask for.'
    : 'The request asks for a change that this skill does not make.';
}

/** The skills that came closest, one from each family, and why each was not used. */
export function nearMisses(text: string, found: Found[]): NearMiss[] {
  const clauses = clausesOf(text, tokenize(text), () => false);
  return found
    .filter(
      ({ capability }, index) =>
        found.findIndex((other) => other.capability.family === capability.family) === index,
    )
    .slice(0, MOST_NEAR_MISSES)
    .map(({ capability, score }) => ({
      capabilityId: capability.id,
      agentId: capability.agentId,
      agentName: capability.agentName,
      skillName: capability.name,
      isTool: capability.tool && true,
      score,
      why: whyNot(profileOf(capability), clauses),
    }));
}
