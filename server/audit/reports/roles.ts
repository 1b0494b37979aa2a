import { z } from 'zod';
import type { EventBody } from '../../domain/event';
import { boundsOf } from '../population';
import { directoryOf, readEvent } from '../story/record';
import type { Cell, Report } from './table';

const PAGE = 200;
const TYPES = ['person.created', 'person.changed', 'key.created', 'key.revoked'];

const standingSchema = z.object({
  roles: z.array(z.string()).default([]),
  grants: z.array(z.string()).default([]),
  disabled: z.boolean().default(false),
  expiresAt: z.string().nullish(),
  teamId: z.string().optional(),
  otherTeamIds: z.array(z.string()).default([]),
});

export interface Tenure {
  role: string;
  from: string;
  /** Null while it lasts. */
  until: string | null;
  givenBy: string;
  takenBy: string | null;
}

/** From one principal's events, in order: each unbroken stretch for which it held a role or a grant. */
export function tenuresOf(events: Pick<EventBody, 'at' | 'actor' | 'data'>[]): Tenure[] {
  const tenures: Tenure[] = [];
  for (const { at, actor, data } of events) {
    const { roles, grants, disabled, expiresAt = null } = standingSchema.parse(data);
    const held = new Set(disabled || (expiresAt && expiresAt <= at) ? [] : [...roles, ...grants]);
    for (const tenure of tenures.filter(({ until, takenBy }) => !takenBy && (until === null || until > at))) {
      Object.assign(
        tenure,
        held.delete(tenure.role) ? { until: expiresAt } : { until: at, takenBy: actor.id },
      );
    }
    for (const role of held)
      tenures.push({ role, from: at, until: expiresAt, givenBy: actor.id, takenBy: null });
  }
  return tenures;
}

/** Who had which role when, from the events alone. */
export const ROLES: Report = {
  headings: ['Who', 'Account', 'Role or grant', 'From (UTC)', 'Until (UTC)', 'Given by', 'Taken by'],
  async *rows({ platform, principal }, filter) {
    const { db } = platform;
    const { from, to, teamIds } = boundsOf(principal, filter);
    const accounts = await db.principal.findMany({
      where: { kind: { in: ['person', 'key'] } },
      select: { id: true, name: true, email: true },
      orderBy: [{ kind: 'asc' }, { name: 'asc' }],
    });
    while (accounts.length > 0) {
      const page = accounts.splice(0, PAGE);
      const rows = await db.event.findMany({
        where: { stream: { in: page.map(({ id }) => `principal:${id}`) }, type: { in: TYPES } },
        orderBy: { seq: 'asc' },
      });
      const events = rows.map(({ body }) => readEvent(body));
      const { person } = await directoryOf(platform, events);
      yield page.flatMap(({ id, name, email }): Cell[][] => {
        const own = events.filter(({ stream }) => stream === `principal:${id}`);
        const teams = own
          .map(({ data }) => standingSchema.parse(data))
          .flatMap((was) => [was.teamId, ...was.otherTeamIds]);
        if (teamIds && !teamIds.some((teamId) => teams.includes(teamId))) return [];
        return tenuresOf(own)
          .filter((tenure) => (!to || tenure.from < to) && (!from || !tenure.until || tenure.until > from))
          .map((tenure) => [
            ...[name, email ?? 'API key', tenure.role, tenure.from, tenure.until],
            ...[person(tenure.givenBy), tenure.takenBy && person(tenure.takenBy)],
          ]);
      });
    }
  },
};
