// Minimal A2A 1.0 agents that answer at once. /NAME is an agent, and /NAME/card its card.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

function card(name) {
  const url = `http://127.0.0.1:${server.address().port}/${name}`;
  return {
    name,
    description: `Responder ${name}`,
    version: '1.0.0',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: name, name, description: `Answers as ${name}`, tags: [] }],
  };
}

const server = createServer(async (request, response) => {
  const name = request.url.split('/')[1];
  const message = { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text: `${name} is done` }] };
  const body =
    request.method === 'GET'
      ? card(name)
      : { jsonrpc: '2.0', id: (await json(request)).id, result: { message } };
  response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
});
server.keepAliveTimeout = 120_000;
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
