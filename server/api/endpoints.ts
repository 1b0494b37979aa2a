import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createExpressMiddleware } from '@trpc/server/adapters/express';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import express, { type ErrorRequestHandler, type Router } from 'express';
import { createOpenApiExpressMiddleware } from 'trpc-to-openapi';
import { receiveLogout } from '../access/sso/flow';
import { TOKEN_PATH, exchangeToken } from '../calls/identity/exchange';
import { JWKS_PATH, publishedKeys } from '../calls/identity/keys';
import { PUSH_PATH, receivePush } from '../calls/push';
import { configJsonSchema } from '../domain/config-file';
import { CONFIG_SCHEMA_PATH } from '../domain/config-terms';
import { SSO_LOGOUT_PATH } from '../domain/sso';
import type { Platform } from '../platform/platform';
import { authenticate } from './authenticate';
import { DOWNLOADS } from './downloads';
import { demandShallow, toApiError } from './errors';
import { streamLive } from './live';
import { peerEndpoints } from './peer/endpoint';
import { whileUnchanged } from './recheck';
import { referenceEndpoints } from './reference/endpoints';
import { appRouter } from './router';
import { streamRunEvents } from './run-events';
import { createContext, noteIfDenied } from './trpc';
import { UPLOAD_PATH, uploadEndpoint } from './upload';

const MAX_BODY_BYTES = 1024 * 1024;

/** Everything that is served ahead of Next. */
export function apiEndpoints(platform: Platform): Router {
  const endpoints = express.Router();
  const served = {
    router: appRouter,
    createContext: ({ req }: { req: express.Request }) => createContext(platform, req),
  };

  endpoints.use('/api', (_request, response, next) => {
    response.setHeader('cache-control', 'no-store');
    next();
  });
  endpoints.get('/api/live', (request, response) => streamLive(platform, request, response));
  endpoints.post(`${PUSH_PATH}/:key`, async (request, response) => {
    const token =
      request.get('x-a2a-notification-token') ?? request.get('authorization')?.replace(/^Bearer +/i, '');
    await receivePush(platform, request.params.key, token ?? '');
    response.status(204).end();
  });
  endpoints.post(SSO_LOGOUT_PATH, express.urlencoded(), async (request, response) => {
    if (await receiveLogout(platform, request.body?.logout_token)) response.status(200).end();
    else response.status(400).json({ error: 'invalid_request' });
  });
  endpoints.get(JWKS_PATH, async (_request, response) => void response.json(await publishedKeys(platform)));
  endpoints.post(TOKEN_PATH, express.urlencoded(), async (request, response) => {
    const reply = await exchangeToken(platform, request.body ?? {});
    response
      .status('error' in reply ? 400 : 200)
      .set('cache-control', 'no-store')
      .json(reply);
  });
  endpoints.use(peerEndpoints(platform, MAX_BODY_BYTES));
  // The console sends no batches, and one would pass a thousand calls off as one request.
  endpoints.use(
    '/api/trpc',
    createExpressMiddleware({ ...served, maxBodySize: MAX_BODY_BYTES, allowBatching: false }),
  );
  endpoints.use('/api/v1', referenceEndpoints(platform));
  endpoints.get('/api/v1/runs/:id/events', (request, response) =>
    streamRunEvents(platform, request, response),
  );
  endpoints.post(`/api/v1${UPLOAD_PATH}`, uploadEndpoint(platform));
  // An editor fetches it with no key, as it does the document above.
  endpoints.get(CONFIG_SCHEMA_PATH, (_request, response) => void response.json(configJsonSchema()));
  for (const route of DOWNLOADS) {
    endpoints.get(`/api/v1${route.path.replace(/\{(\w+)\}/g, ':$1')}`, async (request, response) => {
      const context = createContext(platform, request);
      const { fileName, body } = await context
        .authenticate()
        .then((caller) => route.get(caller, { ...request.query, ...request.params }))
        .catch(async (error: unknown) => {
          await noteIfDenied(context, toApiError(error), route.path);
          throw error;
        });
      whileUnchanged(await context.authenticate(), response, () => authenticate(platform, request));
      response.attachment(fileName).type(route.contentType);
      await pipeline(Readable.from(body instanceof Uint8Array ? [body] : body), response);
    });
  }
  endpoints.use(
    '/api/v1',
    express.json({ limit: MAX_BODY_BYTES }),
    (request, _response, next) => {
      // The adapter writes the body out again before any procedure sees it.
      demandShallow(request.body);
      // An action such as cancel has no body, and so needs no content type.
      if (!Number(request.headers['content-length']) && !request.headers['transfer-encoding']) {
        request.headers['content-type'] = 'application/json';
      }
      next();
    },
    createOpenApiExpressMiddleware({
      ...served,
      responseMeta: ({ errors }) =>
        errors[0]?.code === 'TOO_MANY_REQUESTS' ? { headers: { 'retry-after': '1' } } : {},
    }),
  );
  return endpoints;
}

export function errorReply(platform: Platform): ErrorRequestHandler {
  // Express knows an error handler by its four parameters.
  return (cause: unknown, request, response, _next) => {
    const error = toApiError(cause);
    if (error.code === 'INTERNAL_SERVER_ERROR')
      platform.log.error({ err: cause, path: request.path }, 'A request failed');
    if (response.headersSent) return void response.destroy();
    if (error.code === 'TOO_MANY_REQUESTS') response.setHeader('retry-after', '1');
    response.status(getHTTPStatusCodeFromError(error)).json({ code: error.code, message: error.message });
  };
}
