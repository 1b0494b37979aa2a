import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Serves `handler(request, response, body)` on loopback until the test ends. Resolves with its origin. */
export async function serve(handler, host = '127.0.0.1', tls = undefined) {
  const server = tls ? createSecureServer(tls) : createServer();
  server.on('request', async (request, response) => handler(request, response, await text(request)));
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `${tls ? 'https' : 'http'}://${host}:${server.address().port}`;
}

/** All of a platform that the outbound client uses, for tests that need no database. */
export const bareOutboundPlatform = (allowedNetworks = ['127.0.0.0/8'], more = {}) => ({
  config: { allowedNetworks, environment: {}, ...more },
});
