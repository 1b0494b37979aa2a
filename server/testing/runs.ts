import { randomUUID } from 'node:crypto';
import { afterAll, expect } from 'vitest';
import { registerTestAgent } from './agents';

/** Returns a function that registers a one-skill agent with a skill id of its own, as `agent.skill`. */
export function useSkills(box) {
  const agents = [];
  afterAll(() => Promise.all(agents.map((agent) => agent.stop())));
  return async (
    handler,
    {
      input = undefined,
      output = undefined,
      agent: more = {},
      skill = `skill-${randomUUID()}`,
      ...settings
    } = {},
  ) => {
    const options = {
      name: `Agent ${agents.length + 1}`,
      skills: [{ id: skill, input, output }],
      handler,
      ...more,
    };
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

/** Starts and awaits runs, by default as the bootstrap key. */
export function runsOf(box) {
  async function start(plan, more = {}, as = box.admin) {
    const { status, body } = await as.rest('POST', '/runs', { request: 'Do the work', plan, ...more });
    expect(status, body.message).toBe(200);
    return body.id;
  }
  return {
    start,
    run: async (plan, more = {}) => box.settled(await start(plan, more)),
    ended: (id, as = box.admin) => box.settled(id, { status: ENDED, as }),
    read: (id) => box.admin.api.runs.get.query({ id }),
    logOf: async (id) =>
      (await box.admin.api.runs.explain.query({ id })).log.map(({ text }) => text).join('\n'),
    async useCase(limits, more = {}) {
      const key = `case-${randomUUID()}`;
      await box.admin.api.policy.saveUseCase.mutate({ key, name: key, limits, ...more });
      return key;
    },
  };
}

export const statuses = ({ steps }) => steps.map((step) => step.status);
export const object = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
