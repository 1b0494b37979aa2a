import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';

/**
 * A forward proxy until the test ends. Whatever host it is asked for, it goes to that port on loopback.
 * `asked` lists its requests as "METHOD target". With `tls` it is an https proxy.
 */
export async function startProxy({
  credentials = undefined,
  admits = (_target) => true,
  tls = undefined,
} = {}) {
  const asked = [];
  const sockets = new Set();
  function refusalOf({ method, url, headers }) {
    asked.push(`${method} ${url}`);
    if (credentials && headers['proxy-authorization'] !== `Basic ${btoa(credentials)}`) return 407;
    return admits(url) ? null : 403;
  }
  const server = tls ? createSecureServer(tls) : createServer();
  server.on('request', (request, response) => {
    const refusal = refusalOf(request);
    if (refusal) return response.writeHead(refusal).end();
    const { port, pathname, search } = new URL(request.url);
    const { 'proxy-authorization': _own, ...headers } = request.headers;
    const onward = send({
      host: '127.0.0.1',
      port,
      headers,
      path: pathname + search,
      method: request.method,
    });
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)));
    request.pipe(onward.on('error', () => response.destroy()));
  });
  server.on('connect', (request, socket) => {
    socket.on('error', () => {});
    const refusal = refusalOf(request);
    if (refusal) return socket.end(`HTTP/1.1 ${refusal} No\r\n\r\n`);
    const onward = connect(Number(request.url.split(':').at(-1)), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(onward).pipe(socket);
    });
    sockets.add(onward.on('error', () => socket.destroy()));
  });
  server.on('connection', (socket) => sockets.add(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
  onTestFinished(stop);
  const user = credentials ? `${credentials.split(':').map(encodeURIComponent).join(':')}@` : '';
  return { asked, stop, url: `${tls ? 'https' : 'http'}://${user}127.0.0.1:${server.address().port}` };
}
