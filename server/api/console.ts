import type { Server } from 'node:http';
import type { RequestHandler } from 'express';
import { describeDoorway, describeWaiting } from '../access/doorway';
import { signIn } from '../access/local/sign-in';
import { describeCaller } from '../access/me';
import { SESSION_SECONDS, principalOfSession, signOut, type Client } from '../access/sessions';
import { beginSso, finishSso } from '../access/sso/flow';
import { setConsoleHandle } from '../domain/console-handle';
import { mailSettings } from '../notices/mail';
import { freshBytes } from '../platform/crypto/cipher';
import { packagePath } from '../platform/package-path';
import { publicUrl, type Platform } from '../platform/platform';
import { clientOf } from './proxy';
import { consolePolicy } from './security-headers';
import { sessionCookie, sessionTokenOf } from './session-cookie';

/** Next's code sees no socket. It is set on every request, so a client cannot supply it. */
const ADDRESS_HEADER = 'x-signalbox-address';

const clientIn = (headers: Headers): Client => ({
  address: headers.get(ADDRESS_HEADER) || undefined,
  userAgent: headers.get('user-agent') ?? undefined,
});

/** Starts Next inside this process and returns its handler. */
export async function startConsole(
  platform: Platform,
  httpServer: Server,
  demo: boolean,
): Promise<RequestHandler> {
  process.env.NEXTAUTH_URL = publicUrl(platform);
  setConsoleHandle({
    demo,
    publicUrl: publicUrl(platform),
    session: {
      secret: platform.keys.session,
      maxAgeSeconds: SESSION_SECONDS,
      cookie: sessionCookie(platform),
    },
    signIn: (email, password, headers) => signIn(platform, email, password, clientIn(headers)),
    beginSso: () => beginSso(platform),
    async finishSso(answer, headers) {
      const outcome = await finishSso(platform, answer, clientIn(headers));
      // The browser is about to forget the session that it had.
      const replaced =
        'value' in outcome && (await sessionTokenOf(platform, headers.get('cookie') ?? undefined));
      if (replaced) await signOut(platform, replaced);
      return outcome;
    },
    signOut: (token) => signOut(platform, token),
    doorway: async () => ({
      ...(await describeDoorway(platform)),
      mailsResets: Boolean(mailSettings(platform)),
    }),
    async waiting(cookieHeader) {
      const token = await sessionTokenOf(platform, cookieHeader);
      return token ? describeWaiting(platform, token) : null;
    },
    async viewer(cookieHeader) {
      const token = await sessionTokenOf(platform, cookieHeader);
      const principal = token && (await principalOfSession(platform, token));
      return principal ? describeCaller({ platform, principal }) : null;
    },
  });
  const { default: next } = await import('next');
  const { host: hostname, port, environment } = platform.config;
  const dev = environment.SIGNALBOX_DEV === '1';
  const app = next({
    dir: packagePath(),
    dev,
    hostname,
    port,
    httpServer,
  });
  await app.prepare();
  platform.closers.add(() => app.close());
  const handle = app.getRequestHandler();
  return (request, response) => {
    const { headers } = request;
    const policy = consolePolicy(freshBytes(18).toString('base64'), dev);
    response.setHeader('content-security-policy', policy);
    // Next reads the nonce for its own scripts from the request.
    headers['content-security-policy'] = policy;
    headers[ADDRESS_HEADER] = clientOf(platform, request).address ?? '';
    // Next would believe these from anyone. The public address is a setting, never a header.
    delete headers['x-forwarded-host'];
    delete headers['x-forwarded-proto'];
    return handle(request, response);
  };
}
