import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { outsideOf } from '../audit/integrity/outside';
import { checkFolderShared } from '../audit/integrity/shared-folder';
import { dispatchHold } from '../platform/dispatch-hold';
import { barrier } from '../testing/agents';
import { asking, openAi, routeTo, startModel } from '../testing/models';
import { restClient } from '../testing/rest';
import { decide, useDesks } from '../testing/reviews';
import { chainOf, runsOf, useSkills } from '../testing/runs';
import { useSignalbox } from '../testing/signalbox';
import { READS, admitTool, mcpClient, startToolServer } from '../testing/tools';

const TOKEN = 'a-token-for-metrics-that-is-long-enough';
const MARKER = 'wombatmarker';

const spans = [];
const collector = createServer(async (request, response) => {
  const { resourceSpans } = JSON.parse(await text(request));
  spans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)));
  response.end('{}');
});
await once(collector.listen(0, '127.0.0.1'), 'listening');
vi.stubEnv('OTEL_BSP_SCHEDULE_DELAY', '20');
afterAll(() => {
  vi.unstubAllEnvs();
  collector.close();
});

const box = useSignalbox({
  SIGNALBOX_METRICS_TOKEN: TOKEN,
  OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
});
const [skill, newDesk] = [useSkills(box), useDesks(box)];
const { start, run, ended } = runsOf(box);

const scrapeWith = (token) => fetch(`${box.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });

/** Resolves with a function that sums the series of a name whose labels hold each of some texts. */
async function scrape() {
  const lines = (await (await scrapeWith(TOKEN)).text()).split('\n');
  return (name, ...labels) => {
    const found = lines.filter(
      (line) => line.split(/[{ ]/)[0] === name && labels.every((one) => line.includes(one)),
    );
    return found.length > 0
      ? found.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0)
      : undefined;
  };
}

/** A caller's own span. `paths` lists each span of its trace by the names that lead to it. */
function newTrace(flags = '01') {
  const [traceId, spanId] = [randomUUID().replaceAll('-', ''), 'c'.repeat(16)];
  const own = () => spans.filter((span) => span.traceId === traceId);
  const pathTo = (span) =>
    !span
      ? '?'
      : span.parentSpanId === spanId
        ? span.name
        : `${pathTo(own().find((one) => one.spanId === span.parentSpanId))} > ${span.name}`;
  const traceparent = `00-${traceId}-${spanId}-${flags}`;
  return {
    own,
    traceId,
    paths: () => own().map(pathTo),
    headerOf: (name) => `00-${traceId}-${own().find((span) => span.name === name).spanId}-01`,
    as: ({ headers }) => ({ rest: restClient(box.url, { ...headers, traceparent }) }),
  };
}
const DRIVE = 'POST /api/v1/runs > start run > drive run';

test('metrics need the token, or an operator', async () => {
  expect((await scrapeWith(`${TOKEN}x`)).status).toBe(401);
  expect((await fetch(`${box.url}/metrics`, await box.person(['owner', 'lead', 'auditor']))).status).toBe(
    403,
  );
  expect((await fetch(`${box.url}/metrics`, await box.person(['operator']))).status).toBe(200);
  expect((await restClient(box.url, { authorization: `Bearer ${TOKEN}` })('GET', '/runs')).status).toBe(401);
});

test('runs, calls and spend are counted, and a long task is open until it ends', async () => {
  const { release, wait } = barrier();
  const slow = await skill(() => ({ working: wait }), { costUsd: 0.25, agent: { name: 'Slow "one"' } });
  const broken = await skill(() => Promise.reject(new Error(MARKER)));
  const ofSlow = `agent="Slow \\"one\\"",agent_id="${slow.id}"`;
  const ids = [await start(chainOf(slow)), await start(chainOf(slow))];
  await expect.poll(async () => (await scrape())('signalbox_open_calls', ofSlow)).toBe(2);
  expect((await scrape())('signalbox_unfinished_runs', 'running')).toBe(2);
  release();
  await Promise.all(ids.map((id) => ended(id)));
  const { status, reason } = await run(chainOf(broken));

  await expect
    .poll(async () => (await scrape())('signalbox_runs_total', `state="${status}",reason="${reason}"`))
    .toBe(1);
  const sum = await scrape();
  expect(sum('signalbox_open_calls')).toBeUndefined();
  expect(sum('signalbox_runs_total', 'state="completed"')).toBe(2);
  expect(sum('signalbox_calls_total', ofSlow, 'succeeded')).toBe(2);
  expect(sum('signalbox_calls_total', broken.id, 'agent_error')).toBe(broken.calls.length);
  expect(sum('signalbox_call_duration_seconds_count', ofSlow)).toBe(2);
  expect(sum('signalbox_call_cost_usd_total', ofSlow)).toBe(0.5);
  expect(sum('signalbox_run_cost_usd_total')).toBeGreaterThanOrEqual(0.5);
  expect(sum('signalbox_http_requests_total', 'route="/api/v1/runs",method="POST",status="200"')).toBe(3);
  expect(sum('process_resident_memory_bytes')).toBeGreaterThan(0);
  await expect.poll(async () => (await scrape())('signalbox_seal_lag_seconds')).toBe(0);
});

test('only the oldest live process reports the installation’s gauges', async () => {
  const { db } = box.platform;
  const id = '00000000-0000-7000-8000-000000000000';
  const other = { id, host: 'another', pid: 1, version: '1', heldRuns: 0, busy: 0, startedAt: new Date() };
  onTestFinished(() => db.process.deleteMany({ where: { id } }));
  await db.process.create({ data: { ...other, seenAt: new Date(Date.now() + 3600_000) } });
  const sum = await scrape();
  expect([sum('signalbox_backlog_runs'), sum('signalbox_worker_slots')]).toEqual([undefined, 128]);
  await db.process.update({ where: { id }, data: { seenAt: new Date(0) } });
  expect((await scrape())('signalbox_backlog_runs')).toBe(0);
});

test('a process that writes its journal to another folder is noticed', async () => {
  const { platform } = box;
  const [id, startedAt, seenAt] = [randomUUID(), new Date(0), new Date(Date.now() + 3600_000)];
  onTestFinished(() => platform.db.process.deleteMany({ where: { id } }));
  await platform.db.process.create({
    data: { id, startedAt, seenAt, host: 'another', pid: 1, version: '1', heldRuns: 0, busy: 0 },
  });
  const shared = async () => {
    await checkFolderShared(platform);
    return (await scrape())('signalbox_checkpoint_folder_shared');
  };
  // The other has had no time yet to see this one.
  expect(await shared()).toBe(1);
  await platform.db.process.updateMany({ data: { startedAt } });
  expect(await shared()).toBe(0);
  writeFileSync(`${outsideOf(platform).folder}/processes/another-1`, '');
  expect(await shared()).toBe(1);
});

test('without its database a process still gives its own metrics', async () => {
  const failing = vi.spyOn(box.platform.db, '$queryRaw').mockRejectedValue(new Error('Down'));
  const quiet = vi.spyOn(box.platform.log, 'error').mockImplementation(() => {});
  const sum = await scrape().finally(() => failing.mockRestore());
  expect([sum('signalbox_database_up'), sum('signalbox_worker_slots')]).toEqual([0, 128]);
  quiet.mockRestore();
});

test('a process whose database went back in time asks to be restarted', async () => {
  expect((await fetch(`${box.url}/api/health/live`)).status).toBe(200);
  dispatchHold(box.platform).rewound = true;
  onTestFinished(() => void (dispatchHold(box.platform).rewound = false));
  expect((await fetch(`${box.url}/api/health/live`)).status).toBe(503);
});

test('a trace goes on after a review, which is counted while it waits', async () => {
  const [desk, trace] = [await newDesk({ agent: { agent: { name: 'Refunds' } } }), newTrace()];
  const input = { orderId: MARKER, amount: 40 };
  const id = await start(chainOf(desk.agent), { input, useCase: desk.key }, trace.as(desk.requester));
  const { reviews } = await box.settled(id, { as: desk.requester });
  const sum = await scrape();
  expect([sum('signalbox_reviews_open', desk.key), sum('signalbox_reviews_overdue', desk.key)]).toEqual([
    1, 0,
  ]);
  await expect.poll(trace.paths).toContain(DRIVE);
  await decide(desk.reviewer, reviews[0].id);

  await expect.poll(trace.paths).toContain(`${DRIVE} > invoke_agent Refunds`);
  expect(trace.paths().filter((path) => path === DRIVE)).toHaveLength(2);
  expect(desk.agent.calls[0].headers.traceparent).toBe(trace.headerOf('invoke_agent Refunds'));
});

test('a trace reaches an agent’s models, tools and child runs though it passes no header on', async () => {
  const model = await startModel(box.admin.rest, () => MARKER);
  const route = await routeTo(box.admin.rest, [model]);
  const tools = await startToolServer({ find: {} });
  onTestFinished(tools.stop);
  await box.admin.rest('POST', '/tools/servers', { key: 'stock', url: tools.url });
  const helper = await skill(() => Promise.reject(new Error(MARKER)), { agent: { name: 'Helper' } });
  async function work({ metadata: { token, toolsUrl } }) {
    await openAi(box.url, token).chat.completions.create(asking(route, MARKER));
    await (await mcpClient(toolsUrl, token)).callTool({ name: 'stock.find', arguments: { what: MARKER } });
    const rest = restClient(box.url, { authorization: `Bearer ${token}` });
    const { body } = await rest('POST', '/runs', { request: MARKER, plan: chainOf(helper) });
    await rest('GET', `/runs/${body.id}?waitSeconds=30`);
    return MARKER;
  }
  const lead = await skill(work, { delegates: true, agent: { name: 'Lead' } });
  await admitTool(box.admin.rest, 'stock.find', READS, { agentId: lead.id });
  const trace = newTrace();
  const plan = { steps: [{ id: MARKER, capability: lead.skill }] };
  expect(await ended(await start(plan, { request: MARKER }, trace.as(box.admin)))).toMatchObject({
    answer: MARKER,
  });

  const agent = `${DRIVE} > invoke_agent Lead`;
  await expect
    .poll(trace.paths)
    .toEqual(
      expect.arrayContaining([
        `${agent} > POST /v1/chat/completions > chat mock`,
        `${agent} > POST /mcp > execute_tool stock.find`,
        `${agent} > ${DRIVE} > invoke_agent Helper`,
      ]),
    );
  expect(model.requests[0].headers.traceparent).toBe(trace.headerOf('chat mock'));
  expect(tools.calls[0].meta.traceparent).toBe(trace.headerOf('execute_tool stock.find'));
  expect(trace.own().find(({ name }) => name === 'invoke_agent Helper').status).toEqual({ code: 2 });
  expect(JSON.stringify(spans)).not.toMatch(new RegExp(`${MARKER}|sbs_`));

  const sum = await scrape();
  expect(sum('signalbox_model_tokens_total', route, 'input')).toBe(20);
  expect(sum('signalbox_model_cost_usd_total', route)).toBe(0.00012);
  expect(sum('signalbox_tool_calls_total', 'tool="stock.find",outcome="succeeded"')).toBe(1);
});

test('a trace that its caller did not sample is passed on and not exported', async () => {
  const [agent, unsampled, sampled] = [await skill(() => 'Done'), newTrace('00'), newTrace()];
  for (const trace of [unsampled, sampled]) await ended(await start(chainOf(agent), {}, trace.as(box.admin)));
  await expect.poll(sampled.paths).toContain(DRIVE);
  expect(unsampled.own()).toEqual([]);
  expect(agent.calls[0].headers.traceparent).toMatch(new RegExp(`^00-${unsampled.traceId}-\\w{16}-00$`));
});
