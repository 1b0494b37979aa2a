import { expect, test } from 'vitest';
import { complete } from '../../../models/complete';
import { asking, chunkOf, newTenant, openAi, sendEvent, sendJson } from '../../../testing/models';
import { FORMAT, down, gatewayOf, lastText, parameters } from './fixtures';

export function routeTests(box) {
  const { model, route, facts, create } = gatewayOf(box);

  test('fail over, mark the reply, and rest a model that keeps failing', async () => {
    const first = await model(down);
    const key = await route([first, await model(() => 'Second')]);
    const { data, response } = await create(key).withResponse();
    expect(data).toMatchObject({
      choices: [{ message: { content: 'Second' } }],
      signalbox: { fallback: true },
    });
    expect(response.headers.get('x-signalbox-fallback')).toBe('true');
    expect(await facts(key)).toMatchObject([
      { outcome: 'upstream_error', meteredMicros: 0 },
      { fallback: true, meteredMicros: 120 },
    ]);
    for (let turn = 0; turn < 4; turn++) expect((await create(key)).signalbox.fallback).toBe(true);
    expect(first.requests).toHaveLength(3);
  });

  test('fail over from a model that stays silent, which is charged as reserved', async () => {
    const key = await route([await model(() => {}), await model(() => 'Second')], { timeoutMs: 1000 });
    await create(key).catch(() => {});
    const [silent] = await facts(key);
    expect(silent).toMatchObject({
      outcome: 'upstream_timeout',
      basis: 'estimated',
      meteredMicros: silent.reservedMicros,
    });
  });

  test('do not fail over when the request is at fault', async () => {
    const second = await model(() => 'Second');
    const key = await route([
      await model((_body, response) =>
        sendJson(response, { error: { message: 'Too long for upstream-key' } }, 400),
      ),
      second,
    ]);
    await expect(create(key)).rejects.toMatchObject({
      status: 400,
      message: expect.stringMatching(/Too long for …$/),
    });
    expect(second.requests).toEqual([]);
  });

  test('never splice a stream that has begun', async () => {
    const second = await model(() => 'Second');
    const broken = await model((_body, response) => {
      sendEvent(
        response,
        chunkOf({
          role: 'assistant',
          content: 'The first model began this answer, and had more to say than it did.',
        }),
      );
      response.end();
    });
    let text = '';
    const read = async (key) => {
      for await (const chunk of await create(key, 'Go', { stream: true }))
        text += chunk.choices[0].delta.content ?? '';
    };
    await expect(read(await route([broken, second]))).rejects.toThrow(/ended early/);
    expect(text).toMatch(/^The first model/);
    expect(second.requests).toEqual([]);

    text = '';
    await read(await route([await model(down), second]));
    expect(text).toBe('Second');
  });

  test('pick the model by priority mode, and a cheaper one when the budget is low', async () => {
    const [strong, cheap] = [
      await model(() => 'Strong', { price: { input: 10, output: 100 } }),
      await model(() => 'Cheap'),
    ];
    const key = await route([strong, { target: { ...cheap.target, preferredIn: ['fast_cheap'] } }]);
    const [smart, thrifty] = [await newTenant(box), await newTenant(box, { priorityMode: 'fast_cheap' })];
    const ask = ({ client }) => client.chat.completions.create(asking(key));
    expect((await ask(smart)).choices[0].message.content).toBe('Strong');
    expect((await ask(thrifty)).choices[0].message.content).toBe('Cheap');
    await smart.setBudget({ limitUsd: 0.05 });
    expect(await ask(smart)).toMatchObject({
      choices: [{ message: { content: 'Cheap' } }],
      signalbox: { downgraded: true, fallback: false },
    });
    expect((await smart.budget()).state).toBe('ok');
  });

  test.each([false, true])('cascade only when the output fails its check (stream: %s)', async (stream) => {
    const strong = await model(() => '{"to":"strong"}');
    const key = await route([await model(lastText)], { cascade: strong.target });
    const ask = async (text) => {
      const request = asking(key, text, { response_format: FORMAT });
      const { completions } = openAi(box.url).chat;
      const reply = await (stream
        ? completions.stream(request).finalChatCompletion()
        : completions.parse(request));
      return JSON.parse(reply.choices[0].message.content);
    };
    expect(await ask('{"to":"cheap"}')).toEqual({ to: 'cheap' });
    expect(await ask('{"to":5}')).toEqual({ to: 'strong' });
    expect(await facts(key)).toMatchObject([
      { fault: null },
      { fault: 'bad_json', meteredMicros: 120 },
      { escalated: true },
    ]);
  });

  test('serve calls from inside Signalbox, which a reply that breaks the schema fails', async () => {
    const key = await route([await model(lastText)]);
    const ask = (content) =>
      complete(
        box.platform,
        { system: true },
        { route: key, messages: [{ role: 'user', content }], schema: parameters },
      );
    expect(await ask('{"to":"ana@example.com"}')).toMatchObject({
      ok: true,
      json: { to: 'ana@example.com' },
    });
    expect(await ask('{}')).toMatchObject({ ok: false, code: 'bad_output' });
    expect((await facts(key))[0].spentBy).toBe('system');
  });
}
