import { createHash, randomUUID } from 'node:crypto';
import { parse } from 'csv-parse/sync';
import { beforeEach, describe, expect, test } from 'vitest';
import { signIn } from '../access/local/sign-in';
import { startRun } from '../runs/start/start';
import { download, verify } from '../testing/evidence';
import { restClient } from '../testing/rest';
import { REJECT, decide, useDesks } from '../testing/reviews';
import { ENDED, chainOf, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { tenuresOf } from './reports/roles';

const box = useSignalbox();
const newDesk = useDesks(box);
const skill = useSkills(box);
const DAY = 86_400_000;
const ago = (days) => new Date(Date.now() - days * DAY).toISOString();
const SOURCE = { id: 'policy/refunds', date: '2026-01-01' };
let desk, other, auditor, runs;

const found = async (filter, as = auditor) =>
  (await as.api.evidence.search.query(filter)).items.map(({ id }) => id);

// Setting up polls, which only a test may do.
beforeEach(async () => {
  if (desk) return;
  const eligibility = [{ name: 'Small refunds', when: 'args.amount <= 5' }];
  desk = await newDesk({
    lookup: () => ({ text: 'Allowed.', report: { sources: [SOURCE] } }),
    rules: { eligibility },
  });
  other = await newDesk();
  auditor = await box.person(['auditor']);
  const reading = await skill(() => 'Found it.', { costUsd: 0.03 });
  async function read(at, days) {
    const caller = { ...at.requester.caller, clockOffsetMs: days * DAY };
    const plan = { steps: chainOf(reading).steps.map((step) => ({ ...step, inputs: {} })) };
    const { id } = await startRun(caller, { request: 'Look it up', plan });
    await box.settled(id, { status: ENDED });
    return id;
  }
  const [approved, rejected, cleared] = [
    await desk.refund(),
    await desk.refund(),
    await desk.refund({ amount: 5 }),
  ];
  await decide(desk.reviewer, approved.id);
  await decide(desk.lead, rejected.id, REJECT);
  for (const { runId } of [approved, rejected, cleared]) await desk.ended(runId);
  runs = { approved: approved.runId, rejected: rejected.runId, cleared: cleared.runId };
  Object.assign(runs, {
    old: await read(desk, 20),
    older: await read(desk, 25),
    theirs: await read(other, 20),
  });
});

test('each filter finds its runs, on the screen and in the bundle alike', async () => {
  const { approved, rejected, cleared, old, older, theirs } = runs;
  const { versionId } = await box.platform.db.capability.findFirst({ where: { agentId: desk.agent.id } });
  const CASES = [
    [{ from: ago(22), to: ago(10) }, [old, theirs]],
    [{ teamId: other.teamId }, [theirs]],
    [{ useCase: desk.key, tier: '1' }, [old, older]],
    [{ tier: '3' }, [approved, rejected, cleared]],
    [{ agentId: desk.agent.id }, [approved, cleared]],
    [{ versionId }, [approved, cleared]],
    [{ capability: desk.agent.skill }, [approved, cleared]],
    [{ source: SOURCE.id }, [approved, rejected, cleared]],
    [{ reviewerId: desk.lead.id }, [rejected]],
    [{ status: 'refused' }, [rejected]],
  ];
  for (const [filter, ids] of CASES) {
    expect((await found(filter)).sort(), JSON.stringify(filter)).toEqual(ids.toSorted());
    const bundle = await download(auditor, `/evidence/bundle?${new URLSearchParams(filter)}`);
    expect(
      parse(bundle.files['runs.csv'], { bom: true, from: 2 })
        .map(([id]) => id)
        .sort(),
    ).toEqual(ids.toSorted());
    expect((await verify(box, bundle.zip)).said).toBe('');
  }
});

test('a list that follows an index of calls or tags has the same runs in the same order, page by page', async () => {
  const { approved, rejected, cleared, old, older, theirs } = runs;
  const { agentId } = await box.platform.db.call.findFirst({ where: { runId: old } });
  const newestFirst = await found({});
  const { search, count } = auditor.api.evidence;
  const { list } = auditor.api.runs;

  const CASES = [
    [search, { agentId }, [old, older, theirs]],
    [search, { agentId, from: ago(22), to: ago(10) }, [old, theirs]],
    [search, { agentId, to: ago(22) }, [older]],
    [search, { tier: '3' }, [approved, rejected, cleared]],
    [list, { agentId, from: ago(22) }, [old, theirs]],
    [list, { minUsd: 0.03, to: ago(10) }, [old, older, theirs]],
    [list, { minUsd: 0.031, to: ago(10) }, []],
    [list, { minUsd: 0.01, maxUsd: 0.03, to: ago(22) }, [older]],
  ];
  for (const [procedure, filter, ids] of CASES) {
    let page = await procedure.query({ ...filter, limit: 1 });
    expect(page.total, JSON.stringify(filter)).toEqual({ count: ids.length, more: false });
    const seen = [...page.items];
    while (page.nextCursor) {
      page = await procedure.query({ ...filter, limit: 1, cursor: page.nextCursor });
      seen.push(...page.items);
    }
    expect(seen.map(({ id }) => id)).toEqual(newestFirst.filter((id) => ids.includes(id)));
  }
  expect(await count.query({ agentId })).toEqual({ count: 3 });
});

test('anyone with the population can repeat a sample', async () => {
  const rank = (id) => createHash('sha256').update(`Q1 audit:${id}`).digest('hex');
  const expected = (await found({})).sort((a, b) => rank(a).localeCompare(rank(b))).slice(0, 3);
  expect((await found({ sample: 3, seed: 'Q1 audit' })).sort()).toEqual(expected.sort());
  const { manifest } = await download(auditor, '/evidence/bundle?sample=3&seed=Q1+audit');
  expect(manifest).toMatchObject({
    filter: { sample: 3, seed: 'Q1 audit' },
    period: null,
    counts: { runs: 3 },
  });
  expect((await auditor.rest('GET', '/evidence/search?sample=3')).body.message).toContain('needs a seed');
});

describe('a limited auditor', () => {
  const limit = (as, changes) => box.admin.api.access.changePerson.mutate({ id: as.id, ...changes });

  test('sees one period and team, by session or by key, and nothing installation-wide', async () => {
    const guest = await box.person(['auditor'], { grants: ['content.read'] });
    const auditScope = { from: ago(22), to: ago(10), teamIds: [desk.teamId] };
    await limit(guest, { auditScope });
    const { secret } = await guest.api.access.createKey.mutate({ name: 'k', roles: ['auditor'] });

    for (const rest of [guest.rest, restClient(box.url, { authorization: `Bearer ${secret}` })]) {
      for (const path of ['/runs', '/evidence/search', `/evidence/search?from=${ago(99)}`])
        expect((await rest('GET', path)).body.items.map(({ id }) => id)).toEqual([runs.old]);
      expect((await rest('GET', `/evidence/search?teamId=${other.teamId}`)).body.items).toEqual([]);
      for (const part of ['', '/evidence', '/story', '/trace', '/explanation'])
        expect((await rest('GET', `/runs/${runs.approved}${part}`)).status).toBe(404);
      for (const path of [
        '/evidence/activity',
        '/feedback/export',
        '/evidence/holds',
        '/evidence/bundle?administration=true',
      ])
        expect((await rest('GET', path)).status).toBe(403);
      expect((await rest('GET', '/evidence/reports/tier-3')).body.rows).toEqual([]);
    }
    const { zip } = await download(guest, '/evidence/bundle');
    expect(await verify(box, zip)).toMatchObject({
      verdict: 'whole',
      summary: { runs: 1, period: auditScope },
    });
  });

  test('expires, with their keys', async () => {
    const guest = await box.person(['auditor']);
    const { secret } = await guest.api.access.createKey.mutate({ name: 'k', roles: ['auditor'] });
    await limit(guest, { expiresAt: ago(0.001) });
    for (const rest of [guest.rest, restClient(box.url, { authorization: `Bearer ${secret}` })])
      expect((await rest('GET', '/evidence/search')).status).toBe(401);
    await expect(limit(desk.lead, { expiresAt: ago(-1) })).rejects.toThrow('one role is auditor');
  });
});

describe('standing reports', () => {
  const csv = async (name, teamId) =>
    parse((await auditor.rest('GET', `/evidence/reports/${name}/csv?teamId=${teamId}`)).body, {
      bom: true,
      columns: true,
    });

  test('name the approver or the rule of every tier 3 action, and count each reviewer’s decisions', async () => {
    const sent = await csv('tier-3', desk.teamId);
    const [newer, older] = sent.map((row) => Object.entries(row)[0]);
    expect([newer[0], newer[1] > older[1]]).toEqual(['Run started (UTC)', true]);
    expect(sent).toMatchObject([
      { Run: runs.cleared, Authority: 'Cleared by the rule “Small refunds”', Outcome: 'Done' },
      { Run: runs.approved, Authority: 'Approved by reviewer', Outcome: 'Done' },
    ]);
    expect(await csv('oversight', desk.teamId)).toMatchObject([
      { Reviewer: 'Everyone', Decisions: '2', 'On time': '2' },
      { Reviewer: 'lead', Rejected: '1' },
      { Reviewer: 'reviewer', Approved: '1' },
    ]);
  });

  test('say who had which role when', async () => {
    const { id: teamId } = await box.admin.api.access.createTeam.mutate({ name: randomUUID() });
    const person = { name: '=Zoë', email: 'zoe@example.com', password: 'a long enough password', teamId };
    const { id } = await box.admin.api.access.createPerson.mutate({ ...person, roles: ['reviewer', 'lead'] });
    await box.admin.api.access.changePerson.mutate({ id, roles: ['reviewer'] });
    expect(await csv('roles', teamId)).toMatchObject([
      { Who: "'=Zoë", 'Role or grant': 'reviewer', 'Until (UTC)': '' },
      { 'Role or grant': 'lead', 'Until (UTC)': expect.stringMatching(/Z$/) },
    ]);
  });

  test('a role ends when its account expires, and begins anew when that is lifted', () => {
    const event = (at, expiresAt) => ({ at, actor: { id: 'a' }, data: { roles: ['auditor'], expiresAt } });
    expect(tenuresOf([event('1', '2'), event('3', null)])).toMatchObject([
      { from: '1', until: '2' },
      { from: '3', until: null },
    ]);
  });
});

test('sign-ins, denials, reads and exports are events, once each, and reading one’s own run is not', async () => {
  const reader = await box.person(['auditor'], {
    name: 'Reader',
    grants: ['content.read'],
    email: 'reader@example.com',
  });
  const from = new Date(Date.now() + 1).toISOString();
  await expect.poll(() => new Date().toISOString() > from).toBe(true);
  await expect(signIn(box.platform, 'reader@example.com', 'wrong')).rejects.toThrow();
  for (let again = 0; again < 2; again++) {
    await reader.api.runs.get.query({ id: runs.approved });
    await desk.requester.api.runs.get.query({ id: runs.approved });
    await reader.rest('POST', '/evidence/holds', { name: 'x' });
  }
  await download(reader, `/runs/${runs.approved}/evidence`);
  const { items } = await auditor.api.evidence.activity.query({ from });
  const caused = items.filter(({ actorName }) => actorName !== 'Signalbox');
  expect(caused.reverse()).toMatchObject([
    { type: 'person.sign_in_failed', about: 'Reader', names: { [reader.id]: 'Reader' } },
    {
      type: 'content.read',
      actorName: 'Reader',
      data: { runIds: [runs.approved] },
      names: { [runs.approved]: expect.stringMatching(/^requester’s run of \d{4}-.* UTC$/) },
    },
    { type: 'access.denied', actorName: 'Reader', data: { operation: 'evidence.placeHold' } },
    {
      type: 'evidence.exported',
      actorName: 'Reader',
      data: { content: false, filter: { runId: runs.approved } },
    },
  ]);
});

test('the walk back leads from an effect through approval, policy, proposal, handoff and source to the request', async () => {
  const pathsOf = async (id) => {
    const { nodes } = await auditor.api.evidence.trace.query({ id });
    const paths = (node) =>
      node.after.length === 0
        ? [node.kind]
        : node.after.flatMap((before) =>
            paths(nodes.find((one) => one.id === before)).map((path) => `${node.kind} ${path}`),
          );
    return paths(nodes.at(-1));
  };
  expect(await pathsOf(runs.approved)).toEqual(
    expect.arrayContaining([
      'effect call approval policy proposal handoff source',
      'effect call approval policy proposal handoff plan request',
    ]),
  );
  expect(await pathsOf(runs.cleared)).toContain('effect call policy handoff source');
});
