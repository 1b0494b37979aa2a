import type { RequestHandler } from 'express';
import type { Platform } from '../../platform/platform';
import { authenticateDelegable } from '../authenticate';

/** The SDK's server is loaded by the first call, so that an installation with no A2A callers does not pay for it. */
export function peerEndpoint(platform: Platform): RequestHandler {
  return async (request, response, next) => {
    const caller = await authenticateDelegable(platform, request);
    const hangUp = new AbortController();
    response.once('close', () => hangUp.abort());
    const [{ jsonRpcHandler, UserBuilder }, { peerHandler }] = await Promise.all([
      import('@a2a-js/sdk/server/express'),
      import('./handler'),
    ]);
    await jsonRpcHandler({
      requestHandler: peerHandler(caller, () => authenticateDelegable(platform, request), hangUp.signal),
      userBuilder: UserBuilder.noAuthentication,
      legacyCompat: { enabled: true },
    })(request, response, next);
  };
}
