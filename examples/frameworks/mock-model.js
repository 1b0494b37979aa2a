import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const USAGE = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };

/** Adds the caller's role to the trail in its prompt, so an answer shows whose text reached whom. */
function replyTo({ messages }) {
  const prompt = JSON.stringify(messages);
  const role = /You are the (\w+)/.exec(prompt)?.[1];
  const trail = prompt.match(/Seen by [a-z, ]+/g)?.at(-1);
  return `${trail ? `${trail},` : 'Seen by'} ${role}.`;
}

/** An upstream that speaks OpenAI's chat format, on loopback. */
export async function startMockModel() {
  const server = createServer(async (request, response) => {
    const send = (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    if (request.method === 'GET') return send({ data: [{ id: 'mock' }] });
    const body = await json(request);
    const message = { role: 'assistant', content: replyTo(body) };
    const reply = (object, choices, usage) => ({
      id: 'reply',
      object,
      created: 1,
      model: 'mock',
      choices,
      usage,
    });
    if (!body.stream)
      return send(reply('chat.completion', [{ index: 0, message, finish_reason: 'stop' }], USAGE));
    const chunks = [
      ...message.content
        .split(/(?= )/)
        .map((content) => [[{ index: 0, delta: { role: 'assistant', content } }]]),
      [[{ index: 0, delta: {}, finish_reason: 'stop' }]],
      [[], USAGE],
    ].map((chunk) => JSON.stringify(reply('chat.completion.chunk', ...chunk)));
    response.setHeader('content-type', 'text/event-stream');
    response.end([...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return `http://127.0.0.1:${server.address().port}/v1`;
}
