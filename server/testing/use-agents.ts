import { randomUUID } from 'node:crypto';
import { afterAll } from 'vitest';
import { registerTestAgent, startAgent } from './agents';

/** `start` and `register` for one test file. Each agent gets a skill id of its own, and is stopped at the end. */
export function useAgents(box) {
  const agents = [];
  afterAll(() => Promise.all(agents.map((agent) => agent.stop())));
  const make = async (begin, { skill = `skill-${randomUUID()}`, ...options } = {}) => {
    const agent = await begin({ name: `Agent of ${skill}`, skills: [{ id: skill }], ...options });
    agents.push(agent);
    return Object.assign(agent, { skill: agent.card.skills[0].id });
  };
  return {
    start: (options) => make(startAgent, options),
    register: (options, settings) => make((all) => registerTestAgent(box.admin.rest, all, settings), options),
    /** Runs one step of a skill, and resolves with the run once it has settled. */
    async run(capability, more = {}) {
      const plan = { steps: [{ id: 'only', capability }] };
      return box.settled((await box.admin.api.runs.start.mutate({ request: 'Hello', plan, ...more })).id);
    },
    detail: (id) => box.admin.api.agents.get.query({ id }),
  };
}
