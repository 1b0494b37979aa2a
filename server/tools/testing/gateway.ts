import { expect, test } from 'vitest';
import { OWN_TOOLS } from '../../api/mcp/own-tools';
import { plainCallIn } from '../../api/mcp/plain-call';
import { object, runsOf } from '../../testing/runs';
import { READS, WRITES, mcpClient, said, statusOf, textOf } from '../../testing/tools';
import { PAYMENT, ledger, text } from './fixtures';

export function gatewayTests(box, setUp) {
  const runs = runsOf(box);

  test('serves both protocol revisions, and an unentitled tool is as unknown as one that is not there', async () => {
    const { key, secret, server, admit, listed } = await setUp({ server: { token: 'sesame' } });
    await admit('balance', READS);
    await admit('purge', WRITES, null);
    for (const mode of ['auto', 'legacy']) {
      const client = await mcpClient(`${box.url}/mcp`, secret, mode);
      expect(await listed(client)).toEqual(expect.arrayContaining(['balance']));
      expect(await listed(client)).toHaveLength(1 + OWN_TOOLS.length);
      const result = await client.callTool({ name: `${key}.balance`, arguments: { account: 'A-1' } });
      expect(result).toMatchObject({
        content: [{ text: 'A-1 holds 12.' }],
        structuredContent: { balance: 12 },
      });
      for (const name of [`${key}.purge`, `${key}.absent`])
        await expect(client.callTool({ name })).rejects.toThrow(`Unknown tool: ${name}`);
    }
    const plain = await mcpClient(`${box.url}/mcp?names=plain`, secret);
    expect(await listed(plain)).toContain(`${key}__balance`);
    expect(statusOf(await plain.callTool({ name: `${key}__balance`, arguments: { account: 'A-1' } }))).toBe(
      'done',
    );
    expect(server.calls.map(({ name }) => name)).toEqual(['balance', 'balance', 'balance']);
    await expect(mcpClient(`${box.url}/mcp`, undefined)).rejects.toThrow();
    await expect(mcpClient(`${box.url}/mcp`, 'wrong')).rejects.toThrow();
  });

  test('answers a plain call exactly as the SDK would, and leaves it the malformed ones', async () => {
    const { key, secret, server, admit } = await setUp();
    await admit('balance', READS);
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    async function post(tool, args, { headers = {}, meta = _meta } = {}) {
      const params = { name: `${key}.${tool}`, arguments: args, _meta: meta };
      const body = { jsonrpc: '2.0', id: 7, method: 'tools/call', params };
      const sent = {
        authorization: `Bearer ${secret}`,
        'content-type': 'application/json',
        'mcp-protocol-version': '2026-07-28',
        'mcp-method': body.method,
        'mcp-name': params.name,
        ...headers,
      };
      const reply = await fetch(`${box.url}/mcp`, {
        method: 'POST',
        headers: sent,
        body: JSON.stringify(body),
      });
      return { plain: Boolean(plainCallIn(sent, body)), status: reply.status, body: await reply.json() };
    }
    const good = { account: 'A-1' };
    for (const spoilt of [{ headers: { 'mcp-name': 'other' } }, { meta: {} }])
      expect(await post('balance', good, spoilt)).toMatchObject({ plain: false, status: 400 });
    expect(server.calls).toEqual([]);

    const headers = { 'content-type': 'application/json; charset=utf-8' };
    for (const [tool, args] of [
      ['balance', good],
      ['balance', {}],
      ['absent', {}],
    ]) {
      const [own, sdk] = [await post(tool, args), await post(tool, args, { headers })];
      expect([own.plain, sdk.plain]).toEqual([true, false]);
      expect([own.status, own.body]).toEqual([sdk.status, sdk.body]);
    }
    expect(server.calls).toHaveLength(2);
  });

  test('puts each call of an agent through the gate, in the envelope of its run', async () => {
    const limits = { tierCeiling: 2, dataDomains: ['ledger'], costLimitMicros: 50_000 };
    const tools = { ...ledger(), salary: {}, dear: {} };
    const {
      server,
      serverId,
      admit,
      agent: newAgent,
      listed,
    } = await setUp({ tools, desk: { useCase: { limits } } });
    const agent = await newAgent();
    const holder = { agentId: agent.id };
    const preconditions = [{ name: 'Only A accounts.', when: 'args.account.startsWith("A-")' }];
    const balance = await admit('balance', { ...READS, dataDomains: ['ledger'], preconditions }, holder);
    await admit('pay', WRITES, holder);
    await admit('salary', { ...READS, dataDomains: ['people'] }, holder);
    await admit('dear', { ...READS, costUsd: 0.015 }, holder);
    await admit('purge', READS);
    const step = await agent.step();
    const outcome = async (...call) => statusOf(await step.call(...call));

    expect(await listed(step.client)).toEqual(['balance', 'dear', 'pay', 'salary']);
    await expect(step.call('purge')).rejects.toThrow(/Unknown tool/);
    expect(await outcome('pay', PAYMENT)).toBe('tier_ceiling');
    expect(await outcome('salary')).toBe('data_domain');
    expect(await outcome('balance', { account: 7 })).toBe('invalid_arguments');
    expect(await outcome('balance', { account: 'B-1' })).toBe('precondition');
    for (const [scope, targetId] of [
      ['tool', balance.id],
      ['agent', serverId],
      ['agent', agent.id],
    ]) {
      const { id } = await box.admin.api.policy.setStop.mutate({ scope, targetId, reason: 'Test' });
      expect(await outcome('balance', { account: 'A-1' })).toBe('stopped');
      await box.admin.api.policy.liftStop.mutate({ id });
    }
    expect(server.calls).toEqual([]);

    const raced = await Promise.all([1, 2, 3, 4, 5].map(() => outcome('dear')));
    const paid = raced.filter((status) => status === 'done').length;
    expect(raced).toContain('over_budget');
    expect(paid).toBeGreaterThan(0);
    expect(await outcome('balance', { account: 'A-1' })).toBe('done');
    const run = await step.finish();
    const own = (await box.platform.db.call.findFirstOrThrow({ where: { runId: run.id } })).costMicros;
    expect(Math.round(run.spentUsd * 1e6) - Number(own)).toBe(paid * 15_000);
    expect(run.spentUsd).toBeLessThanOrEqual(0.05);
    expect(await step.call('balance', { account: 'A-1' }).then(textOf, String)).toMatch(/step is over/);

    const log = await runs.logOf(run.id);
    expect(log).toMatch(
      /called the tool “Balance” \(Ledger, version 1\)\. It answered in \d+ ms\. It cited LEDGER-7 \(2026-03-01\)/,
    );
    expect(log).toMatch(/was refused the tool “Pay”.*riskier/);
    expect(log).toMatch(/was refused a tool that it is not entitled to/);
    const trace = await box.admin.api.evidence.trace.query({ id: run.id });
    expect(trace.nodes.map(({ title }) => title)).toEqual(expect.arrayContaining(['Balance', 'LEDGER-7']));
  });

  test('passes on a tool’s error, and refuses a result that breaks its schema or comes late', async () => {
    const tools = {
      fails: { run: () => said('No such account.', { isError: true }) },
      lies: {
        outputSchema: object({ total: { type: 'number' } }),
        run: () => said('', { structuredContent: { total: 'lots' } }),
      },
      slow: { run: () => new Promise(() => {}) },
      blank: { run: () => said('') },
    };
    const { admit, call } = await setUp({ tools });
    for (const name of Object.keys(tools))
      await admit(name, { ...READS, timeoutMs: name === 'slow' ? 100 : 60_000 });
    expect(await call('fails')).toMatchObject({ isError: true, content: [{ text: 'No such account.' }] });
    expect([await call('lies'), await call('slow'), await call('blank')].map(statusOf)).toEqual([
      'contract_violation',
      'agent_timeout',
      'done',
    ]);
  });

  test('drops an argument that a schema does not name, unless the schema takes more', async () => {
    const named = object({ id: text });
    const open = { inputSchema: { ...named, additionalProperties: text } };
    const { server, admit, call } = await setUp({
      tools: { closed: { inputSchema: named }, open, update: open },
    });
    const args = { id: '7', colour: 'red' };
    for (const [name, terms] of Object.entries({
      closed: READS,
      open: READS,
      update: { ...WRITES, riskTier: 2 },
    })) {
      await admit(name, terms);
      await call(name, args);
    }
    expect(server.calls.map((made) => made.args)).toEqual([{ id: '7' }, args, args]);
  });

  test('carries on when an older server forgets its sessions', async () => {
    const { server, admit, call } = await setUp({ server: { sessions: true } });
    await admit('pay', { ...WRITES, riskTier: 2 });
    for (let round = 0; round < 2; round++) {
      expect(textOf(await call('pay', PAYMENT))).toBe('Paid 5.');
      server.forget();
    }
    expect(server.calls).toHaveLength(2);
  });

  test('serves an agent with its own key, by its own entitlements', async () => {
    const { key, desk, admit, listed } = await setUp();
    await admit('pay', WRITES, { agentId: desk.agent.id });
    await admit('balance', READS, { teamId: box.admin.caller.principal.teamId });
    const { secret } = await box.admin.api.models.createKey.mutate({ agentId: desk.agent.id });
    const client = await mcpClient(`${box.url}/mcp`, secret);
    expect(await listed(client)).toEqual(['pay']);
    expect(statusOf(await client.callTool({ name: `${key}.pay`, arguments: PAYMENT }))).toBe('pending');
  });
}
