import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import express, { type RequestHandler } from 'express';
import { ssoSettings } from '../access/sso/settings';
import type { Platform } from '../platform/platform';
import { StartupError } from '../platform/startup-error';
import { errorReply } from './endpoints';
import { serveGateway } from './gateway/endpoint';
import { serveMcp } from './mcp/endpoint';
import { trustedProxies } from './proxy';
import { rateLimit } from './rate';
import { watchRequests } from './requests';
import { securityHeaders } from './security-headers';
import { refuseUnreadable } from './unreadable';

const SHUTDOWN_GRACE_MS = 1000;
/** Longer than a load balancer's usual minute, or it would send requests down connections that are closing. */
const KEEP_ALIVE_MS = 75_000;

export interface Listener {
  server: Server;
  /** Until this is called, every request gets 503. */
  open(handlers: RequestHandler[], withGateway: boolean): void;
}

/** Takes the port. With `PORT=0` the one that was given is written back to the configuration. */
export async function listen(platform: Platform): Promise<Listener> {
  const { config } = platform;
  // A wrong setting stops the start, and not the first sign-in.
  trustedProxies(platform);
  ssoSettings(platform);
  rateLimit(platform);
  let app: express.Express | undefined;
  let gateway = false;
  const server = createServer(
    watchRequests(platform, (request, response) => {
      // Model and tool calls skip Express, whose own work would be a large part of theirs.
      if (gateway && (serveGateway(platform, request, response) || serveMcp(platform, request, response)))
        return;
      response.setHeaders(securityHeaders(platform));
      if (app) return void app(request, response);
      response.writeHead(503, { 'content-type': 'application/json', 'retry-after': '1' });
      response.end(JSON.stringify({ code: 'SERVICE_UNAVAILABLE', message: 'Signalbox is starting.' }));
    }),
  );
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  server.on('clientError', refuseUnreadable);
  await once(server.listen(config.port, config.host), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'something else is using it' : error.code;
    throw new StartupError(
      `Cannot listen on ${config.host}:${config.port}: ${cause}. Set PORT or HOST to another.`,
    );
  });
  config.port = (server.address() as AddressInfo).port;

  return {
    server,
    open(handlers, withGateway) {
      gateway = withGateway;
      app = express().disable('x-powered-by').disable('etag');
      app.get('/api/health', (_request, response) => void response.json({ status: 'ready' }));
      app.use([...handlers, errorReply(platform)]);
    },
  };
}

/** Lets requests under way finish, then drops what is left, such as live streams. */
export async function stopListening(server: Server): Promise<void> {
  const grace = setTimeout(() => server.closeAllConnections(), SHUTDOWN_GRACE_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(grace);
}
