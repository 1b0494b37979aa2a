import type { DateTime } from 'luxon';
import type { Capability } from '../../domain/capability';
import type { Limits } from '../../domain/envelope';
import type { Plan, RunRequest } from '../../domain/plan';
import type { Principal } from '../../domain/principal';
import { chooseGoals, insist, relayedIn } from './match/choose-goals';
import { withoutReserved } from './match/reservations';
import { assemble } from './steps/assemble';
import { rarityAmong } from './match/reading';
import { profileOfFamily, readRequest } from './read-request';

/** All that a plan depends on. */
export interface Brief {
  request: RunRequest;
  principal: Principal;
  limits: Limits;
  /** The skills on offer to the requester, by family. */
  families: Map<string, Capability[]>;
  search(text: string): Promise<{ capability: Capability; match: number; wordsMatch: number }[]>;
  /** Whether search goes by meaning as well as by words. */
  byMeaning: boolean;
  now: DateTime;
}

export async function composePlan(brief: Brief): Promise<Plan | null> {
  const { request, principal, limits, families } = brief;
  const { input } = request;
  const { text, parts, everything, named, earlier, profiles, unread } = await readRequest(brief);
  const setting = {
    profiles,
    everything,
    named,
    recalled: earlier.tokens,
    attributes: principal.attributes,
    rarity: rarityAmong(profiles),
  };
  const clauses = parts.map(({ clause }) => clause);
  const fitting = withoutReserved(clauses, chooseGoals(parts, setting));
  const goals = fitting.goals.length === 0 && request.agentId ? insist(parts, setting) : fitting;
  if (goals.goals.length === 0) {
    const quoted = relayedIn(clauses);
    if (quoted === undefined) return null;
    // Whoever is quoted is not the requester, and cannot ask for a change.
    const reading = [...families].filter(([, members]) => !profileOfFamily(members).action);
    return composePlan({ ...brief, request: { ...request, text: quoted }, families: new Map(reading) });
  }
  const helpers = profiles.filter(
    ({ capability }) =>
      capability.tier === 1 &&
      capability.dataDomains.every((domain) => limits.dataDomains?.includes(domain) ?? true),
  );
  const assembly = { drafts: [], helpers, input, principal, everything, earlier };
  const steps = assemble(text, goals, assembly, {
    costMicros: limits.costLimitMicros,
    steps: limits.stepLimit,
  });
  return {
    source: 'builtin',
    steps,
    uncovered: [...goals.uncovered.map((clause) => clause.text), ...unread],
  };
}
