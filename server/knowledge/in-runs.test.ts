import { beforeAll, describe, expect, test } from 'vitest';
import { barrier } from '../testing/agents';
import { addDocument, inDays } from '../testing/documents';
import { decide, noticesOf, useDesks } from '../testing/reviews';
import { chainOf, runsOf, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { mcpClient } from '../testing/tools';
import { expireMemory } from './memory/forget';
import { snapshotServed } from './snapshots';
import { warnOfStaleSnapshot } from './warn-stale';

const box = useSignalbox();
const skill = useSkills(box);
const newDesk = useDesks(box);
const runs = runsOf(box);
const add = (...document) => addDocument(box.admin, ...document);
const knowledge = () => box.admin.api.knowledge;
const DAY_MS = 86_400_000;

/** Calls the tool that its request names, with its step's token, and answers in plain text. */
let agent;
let beforeCall = () => {};
beforeAll(async () => {
  agent = await skill(async ({ data: { name, args }, metadata }) => {
    await beforeCall();
    const client = await mcpClient(metadata.toolsUrl, metadata.token);
    const { content } = await client.callTool({ name, arguments: args }).finally(() => client.close());
    return content[0].text;
  });
  for (const tool of ['corpus.search', 'memory.recall', 'memory.remember'])
    expect((await box.admin.rest('POST', '/tools/entitlements', { tool, agentId: agent.id })).status).toBe(
      200,
    );
});

async function use(name, args, { as = box.admin, plan = chainOf(agent), ...more } = {}) {
  return box.settled(await runs.start(plan, { input: { name, args }, ...more }, as), { as });
}
const search = (query, more, asOf) => use('corpus.search', { query, asOf }, more);
const citedBy = async (run) => (await run).sources.map(({ id }) => id).sort();

describe('retrieval', () => {
  test('is cited with its dates in the evidence and in every later handoff, though the agent names no source', async () => {
    await add('tolls', 'The bridge toll is $4.', { effectiveOn: '2020-02-02' });
    const [second, third] = [await skill(() => 'Noted.'), await skill(() => 'Done.')];
    const run = await search('bridge toll', { plan: chainOf(agent, second, third) });
    const cited = [{ id: 'tolls', date: '2020-02-02' }];
    expect(run.sources).toMatchObject(cited);
    expect(third.calls[0].metadata.sources).toEqual(cited);
    const event = await box.platform.db.event.findFirst({ where: { runId: run.id, type: 'tool.called' } });
    expect(event.body.sources).toEqual(cited);

    const effects = await knowledge().withdraw.mutate({ id: 'tolls', reason: 'wrong' });
    expect(effects).toMatchObject({ runCount: 1, runs: [{ id: run.id }] });
    expect((await search('bridge toll', {}, '2021-01-01')).answer).toBe('No valid document covers this.');
  });

  test('keeps to the envelope’s domains, and cannot look ahead', async () => {
    await add('bonus-hr', 'The bonus is secret.', { domain: 'hr' });
    await add('bonus-all', 'The bonus is paid in May.');
    await add('bonus-next', 'The bonus ends.', { effectiveOn: inDays(5) });
    expect(await citedBy(search('bonus'))).toEqual(['bonus-all', 'bonus-hr']);
    expect(
      await citedBy(search('bonus', { useCase: await runs.useCase({ dataDomains: ['general'] }) })),
    ).toEqual(['bonus-all']);
    expect((await search('bonus', {}, inDays(6))).answer).toContain('cannot be later than today');
  });

  test('reads the snapshot of the run’s release, while it is fresh and without what was withdrawn', async () => {
    await add('parking-a', 'Parking is free.');
    await add('parking-b', 'Parking closes at ten.');
    await knowledge().takeSnapshot.mutate({ key: 'good', name: 'Good', freshDays: 7 });
    await add('parking-c', 'Parking costs $900.');
    await knowledge().serve.mutate({ snapshot: 'good', lastKnownGood: 'good' });

    async function whileRunning(change) {
      const held = barrier();
      beforeCall = held.wait;
      const run = search('parking');
      await held.reached;
      await change();
      held.release();
      return citedBy(run);
    }
    expect(await whileRunning(() => knowledge().serve.mutate({ snapshot: null }))).toEqual([
      'parking-a',
      'parking-b',
    ]);
    expect(await citedBy(search('parking'))).toHaveLength(3);

    const operator = await box.person(['operator']);
    await expect(operator.api.knowledge.serve.mutate({ snapshot: 'good' })).rejects.toThrow(/role/);
    const contained = await whileRunning(async () => {
      await operator.api.knowledge.serve.mutate({ fallingBack: true });
      await operator.api.knowledge.withdraw.mutate({ id: 'parking-b', reason: 'wrong' });
    });
    expect(contained).toEqual(['parking-a']);
    expect((await snapshotServed(box.platform, 0, Date.now() + 6 * DAY_MS)).key).toBe('good');
    await expect(snapshotServed(box.platform, 0, Date.now() + 7 * DAY_MS)).rejects.toThrow(
      /too old to serve/,
    );
    const admin = await box.person(['admin']);
    for (const days of [3, 5, 6, 8, 9]) await warnOfStaleSnapshot(box.platform, Date.now() + days * DAY_MS);
    expect((await noticesOf(admin)).map(({ text }) => /(is|goes) stale/.exec(text)[0])).toEqual([
      'is stale',
      'goes stale',
    ]);
    await operator.api.knowledge.serve.mutate({ fallingBack: false });
  });
});

test('a tier 3 action needs a source that is valid when it is proposed, and still when it is carried out', async () => {
  let cites;
  const desk = await newDesk({
    useCase: { knowledge: { requireValidSource: true } },
    lookup: () => ({ text: 'Allowed.', report: { sources: cites.map((id) => ({ id })) } }),
  });
  const propose = (...ids) => ((cites = ids), desk.refund());
  await add('terms-1', 'Refund anything.');
  expect((await propose('ORD-1')).run).toMatchObject({
    status: 'policy_conflict',
    reason: 'no_valid_source',
    reviews: [],
  });

  const stale = await propose('terms-1');
  await add('terms-2', 'Refund little.', { supersedes: ['terms-1'] });
  await decide(desk.reviewer, stale.id);
  expect((await desk.ended(stale.runId)).explanation).toContain('terms-1 has been superseded');
  expect(desk.agent.calls).toEqual([]);

  const sound = await propose('terms-1', 'terms-2');
  await decide(desk.reviewer, sound.id);
  expect((await desk.ended(sound.runId)).status).toBe('completed');
  expect(desk.agent.calls).toHaveLength(1);

  // What has become of a source since does not change a replay.
  await knowledge().withdraw.mutate({ id: 'terms-2', reason: 'wrong' });
  const auditor = await box.person(['auditor'], { grants: ['content.read'] });
  for (const { runId: id } of [stale, sound])
    expect((await auditor.api.evidence.replay.mutate({ id })).partsAt).toBeNull();

  const successor = { id: 'terms-2', title: 'Terms', date: '2026-01-01' };
  const replace = [{ sourceId: 'terms-1', text: 'Allowed, barely.', source: successor }];
  const [{ original, replayed }] = (await auditor.api.evidence.replay.mutate({ id: stale.runId, replace }))
    .steps;
  expect([original.output.sources, replayed.output.sources]).toEqual([[{ id: 'terms-1' }], [successor]]);

  const { working } = await desk.requester.api.runs.memory.query({ id: sound.runId });
  expect(working).toMatchObject([
    { name: 'Request', dataClass: 'content', data: { amount: 40 } },
    { dataClass: 'content', text: 'Allowed.' },
    { dataClass: 'action', text: 'Refunded.', sources: [{ id: 'terms-1' }, { id: 'terms-2' }] },
  ]);
  expect(JSON.stringify(await desk.lead.api.runs.memory.query({ id: sound.runId }))).not.toMatch(
    /Allowed|Refunded|ORD-/,
  );
});

describe('long-term memory', () => {
  const NOTHING = 'Nothing is remembered.';
  let useCase, steward;
  beforeAll(async () => {
    useCase = await runs.useCase({}, { memory: { basis: 'consent', days: 30 } });
    steward = await box.person(['admin'], { grants: ['content.read'] });
  });
  const remember = (args, more) => use('memory.remember', args, { useCase, ...more });
  const recall = (subject, more) => use('memory.recall', { subject }, { useCase, ...more });
  async function itemsAbout(subject, as = steward) {
    const { handle } = await as.api.memory.find.mutate({ subject });
    return (await as.api.memory.list.query({ handle })).items;
  }

  test('is off unless the use case turns it on, and stays within that use case and team', async () => {
    expect(
      (await remember({ subject: 'CUS-1', text: 'Likes tea.' }, { useCase: 'general' })).answer,
    ).toContain('memory is off');
    expect(await itemsAbout('CUS-1')).toEqual([]);
    await remember({ subject: 'CUS-1', text: 'Likes tea.' });
    expect((await recall('cus-1')).answer).toContain('Likes tea.');
    const other = await runs.useCase({}, { memory: { basis: 'contract' } });
    expect((await recall('CUS-1', { useCase: other })).answer).toBe(NOTHING);
    const { id: teamId } = await box.platform.db.team.create({ data: { name: 'Elsewhere' } });
    expect(
      (await recall('CUS-1', { as: await box.person(['requester'], { teamId, useCaseKeys: [useCase] }) }))
        .answer,
    ).toBe(NOTHING);
  });

  test('can be viewed with its origin and readers, exported, corrected and deleted', async () => {
    const kept = await remember({ subject: 'CUS-2', text: 'Lives in Leeds.', source: 'TCK-7', days: 999 });
    const read = await recall('CUS-2');
    const [item] = await itemsAbout('CUS-2');
    expect(item).toMatchObject({
      subject: 'CUS-2',
      runId: kept.id,
      source: 'TCK-7',
      basis: 'consent',
      agentName: agent.card.name,
      readBy: [{ runId: read.id }],
      visibleRunIds: [kept.id, read.id],
    });
    expect(Date.parse(item.expiresAt) - Date.parse(item.createdAt)).toBe(30 * DAY_MS);
    expect((await steward.api.runs.memory.query({ id: read.id })).longTerm).toMatchObject({
      kept: [],
      read: [{ id: item.id }],
    });
    expect((await steward.rest('GET', `/memory/export?handle=${item.handle}`)).body.items).toMatchObject([
      { text: 'Lives in Leeds.' },
    ]);

    // An admin with no leave to read content can only delete.
    expect(await itemsAbout('CUS-2', box.admin)).toMatchObject([{ text: null, subject: null }]);
    expect((await box.admin.rest('GET', `/memory/export?handle=${item.handle}`)).status).toBe(403);
    await steward.api.memory.correct.mutate({ id: item.id, text: 'Lives in York.' });
    expect((await recall('CUS-2')).answer).toMatch(/^Lives in York\. \(\S+\)$/);
    await box.admin.api.memory.deleteSubject.mutate({ handle: item.handle });
    expect((await recall('CUS-2')).answer).toBe(NOTHING);
  });

  test('shows an end user what is about them, and nothing else', async () => {
    const customer = await box.person(['requester'], {
      kind: 'end_user',
      attributes: { customerId: 'CUS-3' },
      useCaseKeys: [useCase],
    });
    await remember({ subject: 'CUS-3', text: 'Prefers e-mail.' }, { as: customer });
    expect((await recall('CUS-1', { as: customer })).answer).toContain('only the memory that is about them');
    expect((await customer.api.memory.list.query({})).items.map(({ text }) => text)).toEqual([
      'Prefers e-mail.',
    ]);
    const [{ id }] = await itemsAbout('CUS-1');
    await expect(customer.api.memory.delete.mutate({ id })).rejects.toThrow(/no such/);
    await expect(customer.api.memory.correct.mutate({ id, text: 'Owes me.' })).rejects.toThrow(/no such/);
  });

  test('is not recalled once its document is withdrawn, and goes when it expires', async () => {
    await add('discounts', 'Clinics get 90% off.');
    await remember({ subject: 'CUS-4', text: 'Gets 90% off.', source: 'discounts', days: 1 });
    expect((await knowledge().withdraw.mutate({ id: 'discounts', reason: 'tampered' })).memoryItems).toBe(1);
    expect((await recall('CUS-4')).answer).toBe(NOTHING);
    await expireMemory(box.platform, Date.now() + 2 * DAY_MS);
    expect(await itemsAbout('CUS-4')).toEqual([]);
    expect(await itemsAbout('CUS-1')).toHaveLength(1);
  });

  test('warns of a superseded source, and keeps a fact again when a sound source gives it', async () => {
    const fact = { subject: 'CUS-8', text: 'Ships free.' };
    await add('shipping-1', 'Clinics pay no shipping.');
    await remember({ ...fact, source: 'shipping-1' });
    await add('shipping-2', 'Large clinics pay no shipping.', { supersedes: ['shipping-1'] });
    expect((await recall('CUS-8')).answer).toContain('its source shipping-1 has been superseded');

    await knowledge().withdraw.mutate({ id: 'shipping-1', reason: 'wrong' });
    await remember({ ...fact, source: 'shipping-2' });
    await remember({ ...fact, source: 'shipping-2' });
    expect((await recall('CUS-8')).answer).toMatch(/^Ships free\. \(\S+\)$/);
  });

  test('is reached by erasure, of a case and of a subject whose runs have no content left', async () => {
    const { db } = box.platform;
    const erase = (asked) => box.admin.api.evidence.erase.mutate(asked);
    const { caseId } = await remember({ subject: 'CUS-5', text: 'Has a dog.' });
    expect((await erase({ caseId })).memories).toBe(1);

    const about = await remember({ subject: 'CUS-6', text: 'Has a cat.' });
    const naming = await remember({ subject: 'CUS-7', text: 'Was referred by CUS-6.' });
    await db.payload.deleteMany({ where: { caseId: { in: [about.caseId, naming.caseId] } } });
    const payloadIds = (
      await db.memoryItem.findMany({ where: { runId: { in: [about.id, naming.id] } } })
    ).map((item) => item.payloadId);
    expect(await erase({ subject: 'CUS-6', dryRun: true })).toMatchObject({ cases: 0, memories: 2 });
    expect(await db.payload.count({ where: { id: { in: payloadIds } } })).toBe(2);
    await erase({ subject: 'CUS-6' });
    expect(await db.payload.count({ where: { id: { in: payloadIds } } })).toBe(0);
    expect(await itemsAbout('CUS-1')).toHaveLength(1);
  });
});
