import { DateTime } from 'luxon';
import { limitsSchema } from '../domain/envelope';

export function skill(key, name, description, more = {}) {
  return {
    ...{ id: key, key, family: key, name, description, tags: [], examples: [] },
    ...{ agentId: key, agentName: name, agentDescription: '', inputSchema: null, outputSchema: null },
    ...{ bindings: {}, tier: 1, priceMicros: 1000, dataDomains: [], ...more },
  };
}

export const contract = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
});

/** All that a planner needs, with no database. Unless `search` is given, it finds nothing. */
export function briefFor(
  skills,
  text,
  { input = {}, limits = {}, agentId = undefined, attributes = {}, summary = undefined, ...more } = {},
) {
  return {
    request: { text, input, agentId, summary },
    principal: { attributes },
    limits: limitsSchema.parse(limits),
    families: new Map(skills.map((one) => [one.family, [one]])),
    search: async () => [],
    byMeaning: false,
    now: DateTime.utc(2026, 5, 20),
    ...more,
  };
}
