import { randomUUID } from 'node:crypto';
import { afterAll } from 'vitest';
import { registerTestAgent } from './agents';

/** Returns a function that registers a one-skill agent with a skill id of its own, as `agent.skill`. */
export function useSkills(box) {
  const agents = [];
  afterAll(() => Promise.all(agents.map((agent) => agent.stop())));
  return async (
    handler,
    { input = undefined, output = undefined, skill = `skill-${randomUUID()}`, ...settings } = {},
  ) => {
    const options = { name: `Agent ${agents.length + 1}`, skills: [{ id: skill, input, output }], handler };
    const agent = Object.assign(await registerTestAgent(box.admin.rest, options, settings), { skill });
    agents.push(agent);
    return agent;
  };
}

/** A workflow whose steps s1, s2, … call these agents one after another. */
export function chainOf(...agents) {
  return {
    steps: agents.map(({ skill }, index) => ({
      id: `s${index + 1}`,
      capability: skill,
      after: index ? [`s${index}`] : [],
    })),
  };
}

/** A workflow whose steps call these agents side by side. */
export function fanOf(...agents) {
  return { steps: agents.map(({ skill }, index) => ({ id: `s${index + 1}`, capability: skill })) };
}

export const ENDED = /^(?!queued|planning|running|waiting)/;
