// A model server that answers at once, so that all that is measured is the gateway in front of it.
import { createServer } from 'node:http';

const reply = JSON.stringify({
  id: 'chatcmpl-bench',
  object: 'chat.completion',
  created: 1,
  model: 'gpt-4o-mini',
  choices: [
    {
      index: 0,
      finish_reason: 'stop',
      message: {
        role: 'assistant',
        content:
          'Your order left our warehouse on Tuesday and is with the carrier. It should arrive within two working days. We will send the tracking link to [EMAIL_1] as soon as it is scanned.',
      },
    },
  ],
  usage: { prompt_tokens: 160, completion_tokens: 40, total_tokens: 200 },
});
const models = JSON.stringify({ data: [{ id: 'gpt-4o-mini' }] });

const server = createServer((request, response) => {
  request.resume().on('end', () => {
    response.setHeader('content-type', 'application/json');
    response.end(request.method === 'GET' ? models : reply);
  });
});
server.keepAliveTimeout = 600_000;
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/v1`));
