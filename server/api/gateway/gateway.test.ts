import { describe, expect, test } from 'vitest';
import { asking, newTenant, openAi, sendJson } from '../../testing/models';
import { TEST_KEY } from '../../testing/rest';
import { useSignalbox } from '../../testing/signalbox';
import { anthropicTests } from './testing/anthropic';
import { TOOLS, gatewayOf } from './testing/fixtures';
import { guardrailTests } from './testing/guardrails';
import { routeTests } from './testing/routes';

const box = useSignalbox();
const { model, route, events, facts, create } = gatewayOf(box);

describe('the official client', () => {
  test('gets a reply, with unknown fields passed both ways, and the call leaves evidence', async () => {
    const upstream = await model(() => 'Hi there');
    const key = await route([upstream]);
    const headers = { 'x-signalbox-template': 'greeting@3' };
    const reply = await openAi(box.url).chat.completions.create(asking(key, 'A private word', { top_k: 5 }), {
      headers,
    });

    expect(reply).toMatchObject({ choices: [{ message: { content: 'Hi there' } }], vendor_field: 7 });
    expect(upstream.requests).toMatchObject([
      {
        url: '/v1/chat/completions',
        headers: { authorization: 'Bearer upstream-key' },
        body: { model: 'mock', top_k: 5, max_tokens: 4096 },
      },
    ]);
    const [event] = await events(key);
    expect(event.data).toMatchObject({
      ...{
        model: 'mock',
        modelVersion: 'mock-2027',
        routeVersion: 1,
        template: 'greeting@3',
        outcome: 'succeeded',
      },
      ...{ spentBy: 'background', basis: 'metered', meteredMicros: 120, tokens: 30 },
    });
    expect(JSON.stringify(event)).not.toMatch(/private word|Hi there/);
    expect(event.payloads).toEqual({});
  });

  test('streams text and parallel tool calls, and gets usage only when it asks', async () => {
    const calls = [
      ['send', { to: 'Ana' }],
      ['send', { to: 'Bo' }],
    ];
    const key = await route([await model(() => ({ text: 'Sending both now. 🙂', calls }))]);
    const stream = (more) =>
      openAi(box.url)
        .chat.completions.stream(asking(key, 'Go', { tools: TOOLS, ...more }))
        .finalChatCompletion();

    const reply = await stream({});
    expect(reply.choices[0].message.content).toBe('Sending both now. 🙂');
    expect(reply.choices[0].message.tool_calls.map((call) => call.function.parsed_arguments)).toEqual([
      { to: 'Ana' },
      { to: 'Bo' },
    ]);
    expect(reply.usage).toBeUndefined();
    expect((await stream({ stream_options: { include_usage: true } })).usage.total_tokens).toBe(30);
    expect(await facts(key)).toMatchObject([{ meteredMicros: 120 }, { meteredMicros: 120 }]);
  });

  test('embeds and lists routes', async () => {
    const vector = Buffer.from(new Float32Array([0.5, -1]).buffer).toString('base64');
    const upstream = await model((_body, response) =>
      sendJson(response, { data: [{ embedding: vector }], usage: { prompt_tokens: 7 } }),
    );
    const key = await route([upstream], { kind: 'embedding' });
    const client = openAi(box.url);
    expect(
      (await client.embeddings.create({ model: key, input: ['Ask ana@example.com'] })).data[0].embedding,
    ).toEqual([0.5, -1]);
    expect(upstream.requests[0].body.input).toEqual(['Ask [EMAIL_1]']);
    expect(await facts(key)).toMatchObject([{ meteredMicros: 7, tokens: 7 }]);
    expect((await client.models.list()).data.map(({ id }) => id)).toContain(key);
    expect((await client.models.retrieve(key)).id).toBe(key);
  });

  test('is told what is wrong, and nothing is sent', async () => {
    const upstream = await model(() => 'Hi');
    const key = await route([upstream]);
    const requester = (await box.admin.rest('POST', '/keys', { name: 'Plain' })).body.secret;
    await expect(openAi(box.url, 'wrong').models.list()).rejects.toMatchObject({ status: 401 });
    await expect(openAi(box.url, 'sbs_e30.forged').models.list()).rejects.toMatchObject({ status: 401 });
    await expect(openAi(box.url, requester).models.list()).rejects.toMatchObject({ status: 403 });
    await expect(create('gpt-0')).rejects.toMatchObject({
      status: 404,
      message: expect.stringContaining(key),
    });
    await expect(create(key, 'Hi', { messages: [] })).rejects.toMatchObject({ status: 400 });
    await expect(create(key, 'Hi', { n_predict: 9999 })).rejects.toThrow(/n_predict: .*cannot be reserved/);
    await expect(create(key, 'x'.repeat(11e6))).rejects.toMatchObject({ status: 413 });
    for (const body of ['{', '['.repeat(5000) + ']'.repeat(5000)]) {
      const reply = await fetch(`${box.url}/v1/chat/completions`, {
        method: 'POST',
        headers: { authorization: `Bearer ${TEST_KEY}` },
        body,
      });
      expect(reply.status).toBe(400);
    }
    expect(upstream.requests).toEqual([]);
  });

  test('is stopped by a stop switch and by revoking its key', async () => {
    const key = await route([await model(() => 'Hi')]);
    const { client, useCaseKey, team } = await newTenant(box);
    await client.chat.completions.create(asking(key));
    await box.admin.api.policy.setStop.mutate({ scope: 'use_case', targetId: useCaseKey, reason: 'Drill' });
    await expect(client.chat.completions.create(asking(key))).rejects.toMatchObject({ code: 'stopped' });
    const { id } = await box.platform.db.principal.findFirst({ where: { teamId: team.id } });
    await box.admin.rest('DELETE', `/keys/${id}`);
    await expect(client.models.list()).rejects.toMatchObject({ status: 401 });
  });
});

describe('routes', () => routeTests(box));
describe('guardrails', () => guardrailTests(box));
describe('Anthropic', () => anthropicTests(box));
