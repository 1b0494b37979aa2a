import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { useDesks } from '../testing/reviews';
import { sampleOf } from '../testing/sample';
import { useSignalbox } from '../testing/signalbox';
import { DOWNLOADS } from './downloads';
import { appRouter } from './router';

// Every procedure and download is found by walking the router, so a new one cannot be forgotten.

const PUBLIC = ['access.setup'];

/** All that the weakest role may call. Anything else must be forbidden to it. */
const OPEN_TO_REQUESTERS = Object.entries({
  access: ['me', 'changePassword', 'teams', 'keys', 'createKey', 'revokeKey'],
  policy: ['useCases', 'useCaseNames'],
  discovery: ['search', 'status', 'examples', 'reputation'],
  agents: ['list', 'get', 'history', 'similar'],
  runs: [
    'start',
    'preview',
    'list',
    'get',
    'explain',
    'memory',
    'reply',
    'cancel',
    'pause',
    'resume',
    'rerun',
    'markWrong',
    'tail',
  ],
  workflows: ['list'],
  memory: ['list', 'correct', 'delete', 'deleteSubject'],
  reviews: ['reply'],
  evidence: ['progress'],
  restore: ['dispatch'],
  notices: ['list', 'markRead', 'preferences', 'savePreferences'],
  insights: ['catalog', 'agentUsage'],
})
  .flatMap(([router, names]) => names.map((name) => `${router}.${name}`))
  .concat('/runs/{id}/files/{index}', '/runs/{id}/evidence', '/evidence/key', '/evidence/verifier');

/** Inputs that a schema alone does not describe. */
const INPUTS = {
  'access.createPerson': { email: 'someone@example.com' },
  'releases.startCanary': { share: 0.1 },
  'releases.saveThresholds': { falseAlarmRate: 0.05 },
  'evidence.erase': { subject: 'someone' },
  'memory.deleteSubject': { handle: '0'.repeat(43) },
  '/memory/export': { handle: '0'.repeat(43) },
  '/costs/export': { by: 'team' },
  '/operations/export': { table: 'agents' },
  '/adoption/export': { table: 'agents' },
  '/oversight/export': { table: 'reviewers' },
};

const box = useSignalbox();
const newDesk = useDesks(box);
const SECRET = 'marmalade';

/** A team with a private agent, a run that waits for review, and a key. */
async function teamWithSecrets() {
  const desk = await newDesk();
  await desk.saveQueue({ teamIds: [desk.teamId] });
  const agentId = desk.agent.id;
  await box.platform.db.agent.update({
    where: { id: agentId },
    data: { teamId: desk.teamId, permittedTeamIds: [desk.teamId], description: SECRET },
  });
  const { runId, id: reviewId } = await desk.refund({ text: `Refund the ${SECRET}` });
  const { id: keyId } = await desk.requester.api.access.createKey.mutate({
    name: SECRET,
    roles: ['requester'],
  });
  return { runId, reviewId, agentId, versionId: desk.agent.versionId, keyId, personId: desk.requester.id };
}

const CALLS = [
  ...Object.entries(appRouter._def.procedures).map(([name, { _def }]) => ({
    name,
    async send(headers, id) {
      const schema =
        _def.inputs[0] && z.toJSONSchema(_def.inputs[0], { io: 'input', unrepresentable: 'any' });
      const sample = schema && sampleOf(schema, id);
      const input = JSON.stringify(sample && { ...sample, ...INPUTS[name] });
      const url = `${box.url}/api/trpc/${name}`;
      if (_def.type === 'query')
        return fetch(input ? `${url}?input=${encodeURIComponent(input)}` : url, { headers });
      return fetch(url, {
        method: 'POST',
        headers: { ...headers, 'content-type': 'application/json' },
        body: input,
      });
    },
  })),
  ...DOWNLOADS.map(({ path }) => ({
    name: path,
    send(headers, id) {
      const query = new URLSearchParams(INPUTS[path]);
      return fetch(
        `${box.url}/api/v1${path
          .replace('{id}', id)
          .replace('{name}', 'roles')
          .replace(/\{\w+\}/g, '0')}?${query}`,
        {
          headers,
        },
      );
    },
  })),
];

function walk(headers, id = randomUUID()) {
  return Promise.all(
    CALLS.map(async ({ name, send }) => {
      const response = await send(headers, id);
      return { name, status: response.status, text: await response.text() };
    }),
  );
}

test('nothing answers a caller who is not signed in', async () => {
  const answered = (await walk({})).filter(({ status }) => status !== 401);
  expect(answered.map(({ name }) => name)).toEqual(PUBLIC);
  for (const path of ['/api/live', '/api/a2a']) expect((await fetch(box.url + path)).status).toBe(401);
});

test('a requester is forbidden all but a known list', async () => {
  const { headers } = await box.person(['requester']);
  const open = (await walk(headers)).filter(({ status }) => status !== 403);
  expect(open.filter(({ status }) => status >= 500)).toEqual([]);
  expect(open.map(({ name }) => name).sort()).toEqual([...PUBLIC, ...OPEN_TO_REQUESTERS].sort());
});

test('another team can neither see nor change a team’s run, review, agent or key', async () => {
  const { db } = box.platform;
  const victim = await teamWithSecrets();
  const { id: teamId } = await db.team.create({ data: { name: 'Outsiders' } });
  const outsider = await box.person(['owner', 'lead', 'reviewer'], { teamId });
  const ids = Object.values(victim);
  const traces = () =>
    db.event.count({
      where: { OR: [{ runId: victim.runId }, ...ids.map((id) => ({ stream: { endsWith: id } }))] },
    });
  const before = await traces();
  for (const id of ids) {
    const told = [SECRET, ...ids.filter((other) => other !== id && other !== victim.personId)];
    const replies = await walk(outsider.headers, id);
    expect(
      replies.filter(({ status, text }) => status >= 500 || told.some((secret) => text.includes(secret))),
    ).toEqual([]);
  }
  expect(await traces()).toBe(before);
});
