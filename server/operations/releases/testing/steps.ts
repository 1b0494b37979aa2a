import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { startAgent } from '../../../testing/agents';
import { startToolServer } from '../../../testing/tools';
import { carryOnEvaluating } from '../gate/evaluate';

export function stepsOf(box) {
  const api = () => box.admin.api.releases;
  const status = () => api().status.query();
  const open = (more = {}) => api().open.mutate({ name: 'Next', ...more });
  const releaseOf = async (id) => (await box.platform.db.run.findUniqueOrThrow({ where: { id } })).releaseId;
  const digestOf = async (id) => (await api().manifest.query({ id })).digest;
  const saveUseCase = (key, more) => box.admin.api.policy.saveUseCase.mutate({ key, name: key, ...more });
  async function gate(asked = {}, as = box.admin) {
    await as.api.releases.evaluate.mutate(asked);
    let candidate;
    await expect
      .poll(async () => {
        await carryOnEvaluating(box.platform, 1000);
        return ({ candidate } = await status()).candidate.gateProblem;
      })
      .not.toBe('The evaluation has not finished.');
    return candidate;
  }

  /** Registers another version of an agent, at an address of its own. */
  async function nextVersion(agent, handler, { version = '2.0.0', skills = [{ id: agent.skill }] } = {}) {
    const next = await startAgent({ name: agent.card.name, version, skills, handler });
    onTestFinished(() => next.stop());
    const { body } = await box.admin.rest('POST', '/agents', { cardUrl: next.cardUrl, agentId: agent.id });
    expect(body.id, body.message).toBe(agent.id);
    return next;
  }
  const pin = ({ id }, version, kind = 'agent') => api().pin.mutate({ kind, id, version });

  async function toolServer(tools) {
    const [server, key] = [await startToolServer(tools), `t${randomUUID().slice(0, 8)}`];
    onTestFinished(() => server.stop());
    const { body } = await box.admin.rest('POST', '/tools/servers', { key, url: server.url });
    return { ...server, key, id: body.id };
  }

  return { api, status, open, releaseOf, digestOf, saveUseCase, gate, nextVersion, pin, toolServer };
}
