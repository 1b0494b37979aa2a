import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { request as forward } from 'node:http';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

async function serveTls(certificate, host, handler) {
  const server = createServer(certificate, handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  return { url: `https://${host}:${server.address().port}`, stop };
}

/** What the proxy says that every client's address is, so that a test can tell it from the proxy's own. */
export const CLIENT_ADDRESS = '192.0.2.7';

/** Ends TLS and passes requests to a port on loopback, under that port's own host name, as nginx does by default. */
export function startTlsProxy(certificate, port) {
  return serveTls(certificate, '127.0.0.1', (request, response) => {
    const headers = {
      ...request.headers,
      host: `127.0.0.1:${port}`,
      'x-forwarded-for': CLIENT_ADDRESS,
      'x-forwarded-proto': 'https',
    };
    const onward = forward(
      { host: '127.0.0.1', port, path: request.url, method: request.method, headers },
      (reply) => {
        response.writeHead(reply.statusCode, reply.headers);
        reply.on('error', () => response.destroy()).pipe(response);
      },
    );
    request.pipe(onward).on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
  });
}

const FORM = `<!doctype html><title>Provider</title><form method="post">
<label>Account <input name="account"></label><button>Continue</button><button name="cancel" value="yes">Cancel</button></form>`;

/** The oidc-provider package, with one client. `accounts` maps subjects to claims, and may change while it runs. */
export async function startIdentityProvider(certificate, client, accounts) {
  // The package's own pages would load fonts from the internet.
  async function interact(request, response) {
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(FORM);
    const form = new URLSearchParams(await text(request));
    if (form.has('cancel'))
      return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = form.get('account');
    const grant = new provider.Grant({ accountId, clientId: client.client_id });
    grant.addOIDCScope('openid profile email');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  const server = await serveTls(certificate, 'localhost', (request, response) =>
    (request.url.startsWith('/interaction/') ? interact : provider.callback())(request, response),
  );
  const provider = new Provider(server.url, {
    clients: [client],
    claims: { email: ['email', 'email_verified'], profile: ['name', 'groups'] },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    // Puts the groups in the ID token, where their size would tell.
    conformIdTokenClaims: false,
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    renderError: (context, out) => void (context.body = out),
    cookies: { keys: ['for tests only'] },
    jwks: {
      keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })],
    },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
  });
  return server;
}
