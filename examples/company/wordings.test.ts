import { readFileSync } from 'node:fs';
import { DateTime } from 'luxon';
import { beforeAll, expect, test, vi } from 'vitest';
import { inputFor } from '../../server/calls/arguments';
import { limitsSchema } from '../../server/domain/envelope';
import { planRequest } from '../../server/planning/builtin/plan';
import { unindexed } from '../../server/registry/discovery/indexer';
import { registryView } from '../../server/registry/view';
import { embedderStatus } from '../../server/search/embedder';
import { TEST_KEY } from '../../server/testing/rest';
import { AGENTS } from './agents/roster';
import { recordsOn } from './data/records';
import { useCompany } from './testing/company';

// Text search alone, unless TEST_EMBEDDING_MODEL names a model to try the same wordings with.
const model = process.env.TEST_EMBEDDING_MODEL;
const demo = useCompany(model ? { SIGNALBOX_EMBEDDING_MODEL: model } : {});
beforeAll(async () => {
  // With no step there is no step token, so the agents search the corpus with a key.
  const { rest, caller } = demo.box.admin;
  await rest('POST', '/tools/entitlements', { tool: 'corpus.search', teamId: caller.principal.teamId });
  if (!model) return;
  await vi.waitUntil(() => embedderStatus(demo.box.platform).state === 'ready', { timeout: 60_000 });
  await vi.waitUntil(async () => (await unindexed(demo.box.platform)) === 0, { timeout: 60_000 });
  await vi.waitUntil(
    async () => (await demo.box.admin.api.knowledge.overview.query()).unembedded === 0,
    60_000,
  );
});

const skills = AGENTS.flatMap((agent) => agent.skills);
const wordings = readFileSync(new URL('wordings.txt', import.meta.url), 'utf8')
  .split('\n')
  .filter((line) => line && !line.startsWith('#'))
  .map((line) => line.split(' => '));

/** Plans a request for real, then calls the agents' logic directly: hundreds of runs would take a minute. */
async function outcomeOf(text) {
  const { platform, principal } = demo.as('requester').caller;
  const request = { text, input: {} };
  const { plan } = await planRequest(platform, principal, request, limitsSchema.parse({}));
  if (!plan) return 'NONE';

  const { byFamily } = await registryView(platform);
  const ledger = { value: { refunds: [], invoices: [] }, change: (edit) => edit(ledger.value) };
  const results = new Map();
  for (const step of plan.steps) {
    const earlier = new Map(step.after.map((id) => [id, results.get(id)]));
    const { input, missing } = inputFor(byFamily.get(step.family)[0], {
      step,
      request,
      principal,
      earlier,
      lacking: [],
      supplied: {},
    });
    if (missing.length > 0) return `ASK ${missing.map(({ name }) => name).join(' ')}`;
    const skill = skills.find(({ id }) => id === step.capability);
    try {
      results.set(
        step.id,
        await skill.answer(skill.input.parse(input.data), {
          grant: { token: TEST_KEY, toolsUrl: `${demo.box.url}/mcp` },
          text: input.text,
          records: recordsOn(DateTime.utc()),
          ledger,
        }),
      );
    } catch (error) {
      return `ERR ${error.message}`;
    }
  }
  const answering = plan.steps.filter((step) => !step.checks);
  const last = answering.filter(({ id }) => !answering.some(({ after }) => after.includes(id)));
  return [
    ...last.map(({ id }) => results.get(id).text),
    ...plan.uncovered.map((part) => `UNCOVERED ${part}`),
  ].join('\n');
}

test.each(wordings)('%s', async (request, expected) => {
  const outcome = await outcomeOf(request);
  expect(outcome).toMatch(new RegExp(expected, 's'));
  expect(outcome.includes('UNCOVERED')).toBe(expected.includes('UNCOVERED'));
});
