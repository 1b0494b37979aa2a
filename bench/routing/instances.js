// Three instances of one A2A agent, at /0, /1 and /2. After POST /break, instance 2 never answers 40% of
// its calls, while it still answers probes. POST /mend undoes that.
import { createHash, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const HANGING_SHARE = 0.4;
const [FASTEST_MS, SLOWEST_MS] = [10, 30];

let broken = false;
let draws = 0;
/** Which calls hang is the same sequence for every side. */
const random = () => createHash('sha256').update(String(draws++)).digest().readUInt32BE() / 2 ** 32;

const server = createServer(async (request, response) => {
  if (request.method === 'GET') return response.end();
  if (request.url === '/break' || request.url === '/mend') {
    [broken, draws] = [request.url === '/break', 0];
    return response.end();
  }
  const { id } = await json(request);
  if (broken && request.url === '/2' && random() < HANGING_SHARE) return;
  const message = { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text: 'On its way' }] };
  const body = JSON.stringify({ jsonrpc: '2.0', id, result: { message } });
  setTimeout(() => response.end(body), FASTEST_MS + Math.random() * (SLOWEST_MS - FASTEST_MS));
});
server.keepAliveTimeout = 120_000;
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
