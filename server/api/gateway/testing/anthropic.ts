import { expect, test } from 'vitest';
import { openAi, sendEvent, sendJson } from '../../../testing/models';
import { TOOLS, gatewayOf, parameters } from './fixtures';

export function anthropicTests(box) {
  const { model, route, facts } = gatewayOf(box);

  const usage = {
    input_tokens: 10,
    cache_read_input_tokens: 1000,
    cache_creation_input_tokens: 100,
    output_tokens: 1,
  };
  const message = { id: 'msg_1', model: 'claude-sonnet-4-5-20250929', content: [], usage };
  const use = { type: 'tool_use', id: 'toolu_1', name: 'send', input: { to: 'Ana' } };
  function anthropic(body, response) {
    const content = [{ type: 'text', text: 'On it.' }, use];
    if (!body.stream)
      return sendJson(response, {
        ...message,
        content,
        stop_reason: 'tool_use',
        usage: { ...usage, output_tokens: 20 },
      });
    for (const event of [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'ping' },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'On it.' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'content_block_start', index: 1, content_block: { ...use, input: {} } },
      { type: 'content_block_delta', index: 1, delta: { type: 'input_json_delta', partial_json: '{"to":' } },
      { type: 'content_block_delta', index: 1, delta: { type: 'input_json_delta', partial_json: '"Ana"}' } },
      { type: 'content_block_stop', index: 1 },
      {
        type: 'message_delta',
        delta: { stop_reason: 'tool_use' },
        usage: { input_tokens: null, output_tokens: 20 },
      },
      { type: 'message_stop' },
    ])
      sendEvent(response, event);
    response.end();
  }

  test.each([false, true])(
    'is translated both ways, and cached tokens are priced once (stream: %s)',
    async (stream) => {
      const upstream = await model(anthropic, { kind: 'anthropic', model: 'claude-sonnet-4-5', price: null });
      const key = await route([upstream]);
      const call = (id) => ({ id, type: 'function', function: { name: 'send', arguments: '{"to":"Bo"}' } });
      const messages = [
        { role: 'system', content: 'Be brief.' },
        {
          role: 'user',
          content: [
            { type: 'text', text: 'Send it' },
            { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
          ],
        },
        { role: 'assistant', content: null, tool_calls: [call('a'), call('b')] },
        { role: 'tool', tool_call_id: 'a', content: 'Sent' },
        { role: 'tool', tool_call_id: 'b', content: 'Sent' },
      ];
      const request = { model: key, messages, tools: TOOLS, tool_choice: 'required', max_tokens: 200 };
      const { completions } = openAi(box.url).chat;
      const reply = await (stream
        ? completions.stream(request).finalChatCompletion()
        : completions.parse(request));

      expect(reply.choices[0]).toMatchObject({
        finish_reason: 'tool_calls',
        message: {
          content: 'On it.',
          tool_calls: [{ id: 'toolu_1', function: { parsed_arguments: { to: 'Ana' } } }],
        },
      });
      expect(upstream.requests[0]).toMatchObject({
        url: '/v1/messages',
        headers: { 'x-api-key': 'upstream-key' },
        body: {
          ...{ max_tokens: 200, system: [{ text: 'Be brief.' }], tool_choice: { type: 'any' } },
          tools: [{ name: 'send', input_schema: parameters }],
          messages: [
            {
              role: 'user',
              content: [{ text: 'Send it' }, { source: { media_type: 'image/png', data: 'AAAA' } }],
            },
            { role: 'assistant', content: [{ type: 'tool_use', input: { to: 'Bo' } }, { id: 'b' }] },
            { role: 'user', content: [{ tool_use_id: 'a' }, { tool_use_id: 'b' }] },
          ],
        },
      });
      // The table's $3, $0.30, $3.75 and $15 for a million.
      expect(await facts(key)).toMatchObject([
        { tokens: 1130, meteredMicros: 30 + 300 + 375 + 300, price: { source: 'table' } },
      ]);
    },
  );
}
