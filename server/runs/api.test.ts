import { createHash } from 'node:crypto';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { chainOf, runsOf, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';

const box = useSignalbox();
const skill = useSkills(box);
const { start, run, ended } = runsOf(box);

describe('starting', () => {
  test('one Idempotency-Key makes one run, however the calls race', async () => {
    const agent = await skill(() => 'once');
    const post = (request) =>
      box.admin.rest('POST', '/runs', { request, plan: chainOf(agent) }, { 'idempotency-key': 'k1' });
    const ids = new Set(
      (await Promise.all(Array.from({ length: 10 }, () => post('Same')))).map(({ body }) => body.id),
    );
    expect(ids.size).toBe(1);
    await ended([...ids][0]);
    expect(agent.calls).toHaveLength(1);
    expect((await post('Different')).status).toBe(409);
  });

  test.each([
    [{ request: ' ' }, /request: must not be empty/],
    [{ request: 'x'.repeat(20_001) }, /request/],
    [{ budgetUsd: -1 }, /budgetUsd/],
    [{ budget: 1 }, /budget/],
    [{ useCase: 'absent' }, /not a use case/],
    [{ plan: { steps: [{ id: 'a', capability: 'x', after: ['a'] }] } }, /cycle/],
    [{ plan: { steps: [{ id: 'a', capability: 'x', after: ['b'] }] } }, /not in the plan/],
    [{ plan: { steps: [0, 1].map(() => ({ id: 'a', capability: 'x' })) } }, /Two steps/],
  ])('bad input %# is refused with its cause', async (body, message) => {
    const reply = await box.admin.rest('POST', '/runs', { request: 'Go', ...body });
    expect(reply).toMatchObject({
      status: 400,
      body: { code: 'BAD_REQUEST', message: expect.stringMatching(message) },
    });
  });
});

describe('reading', () => {
  test('others see a run only by role, and its words only by grant', async () => {
    const as = await box.person(['requester']);
    const id = await start(chainOf(await skill(() => 'private answer')), { request: 'private request' }, as);
    await ended(id, as);
    const seenBy = async (person) =>
      JSON.stringify([
        ...[await person.rest('GET', `/runs/${id}`), await person.rest('GET', `/runs/${id}/explanation`)],
        await person.rest('GET', '/runs?limit=1'),
      ]);
    expect(await seenBy(await box.person(['requester']))).not.toContain(id);
    const auditor = await seenBy(await box.person(['auditor']));
    expect(auditor).toContain(id);
    expect(auditor).not.toContain('private');
    expect(await seenBy(await box.person(['auditor'], { grants: ['content.read'] }))).toContain(
      'private answer',
    );
  });

  test('pages of the list neither lose nor repeat a run', async () => {
    const agent = await skill(() => 'done');
    const ids = await Promise.all(Array.from({ length: 7 }, () => start(chainOf(agent))));
    await Promise.all(ids.map((id) => ended(id)));
    const seen = [];
    let cursor;
    do {
      const page = await box.admin.api.runs.list.query({ agentId: agent.id, limit: 3, cursor });
      if (!cursor) expect(page.total).toEqual({ count: 7, more: false });
      seen.push(...page.items.map(({ id }) => id));
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    expect(seen.sort()).toEqual(ids.sort());
  });

  test('the log gives each choice, cost and latency', async () => {
    const { id } = await run(chainOf(await skill(() => 'done', { costUsd: 0.25 })));
    await box.admin.api.runs.markWrong.mutate({ id });
    const { log, steps } = await box.admin.api.runs.explain.query({ id });
    expect(log.map(({ text }) => text).join('\n')).toMatch(
      /budget of \$1\.00.*\n.*1 step.*\nSent .* only agent.*\n.* answered in .*s\. Cost \$0\.25, \$0\.75 left\.\nAnswered.*\n.*marked the answer wrong/,
    );
    expect(steps).toMatchObject([
      { result: { text: 'done' }, leftUsd: 0.75, spans: [{ kind: 'call', outcome: 'succeeded' }] },
    ]);
  });

  test('the export holds an unbroken chain, and neither it nor the database holds content', async () => {
    const { id } = await run(chainOf(await skill(() => 'zebra answer')), { request: 'zebra request' });
    const auditor = await box.person(['auditor']);
    const files = unzipSync((await auditor.rest('GET', `/runs/${id}/evidence`)).body);
    const lines = strFromU8(files['events.jsonl']).trimEnd().split('\n');
    const hashes = lines.map((line) => createHash('sha256').update(line).digest('hex'));
    expect(lines.map((line) => JSON.parse(line).prev)).toEqual([null, ...hashes.slice(0, -1)]);
    expect(JSON.parse(strFromU8(files['manifest.json']))).toMatchObject({
      counts: { runs: 1, events: 5 },
    });

    const { pool } = box.platform;
    const tables = await pool.query(
      `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'pgboss')`,
    );
    for (const { name } of tables.rows) {
      const found = await pool.query(`SELECT 1 FROM ${name} t WHERE t::text ~ $1`, [
        `zebra|${Buffer.from('zebra').toString('hex')}`,
      ]);
      expect(found.rows, name).toEqual([]);
    }
    await expect(pool.query('DELETE FROM "Event"')).rejects.toThrow(/never changed/);
  });
});
