import type { Server } from 'node:http';
import type { RequestHandler } from 'express';
import { describeCaller } from '../access/me';
import { SESSION_SECONDS, principalOfSession, signIn, signOut } from '../access/sessions';
import { needsSetup } from '../access/setup';
import { setConsoleHandle } from '../domain/console-handle';
import { packagePath } from '../platform/package-path';
import { publicUrl, type Platform } from '../platform/platform';
import { sessionCookie, sessionTokenOf } from './session-cookie';

/** Starts Next inside this process and returns its handler. */
export async function startConsole(
  platform: Platform,
  httpServer: Server,
  demo: boolean,
): Promise<RequestHandler> {
  process.env.NEXTAUTH_URL = publicUrl(platform);
  setConsoleHandle({
    demo,
    session: {
      secret: platform.keys.session,
      maxAgeSeconds: SESSION_SECONDS,
      cookie: sessionCookie(platform),
    },
    signIn: (email, password) => signIn(platform, email, password),
    signOut: (token) => signOut(platform, token),
    needsSetup: () => needsSetup(platform),
    async viewer(cookieHeader) {
      const token = await sessionTokenOf(platform, cookieHeader);
      const principal = token && (await principalOfSession(platform, token));
      return principal ? describeCaller({ platform, principal }) : null;
    },
  });
  const { default: next } = await import('next');
  const { host: hostname, port, environment } = platform.config;
  const app = next({
    dir: packagePath(),
    dev: environment.SIGNALBOX_DEV === '1',
    hostname,
    port,
    httpServer,
  });
  await app.prepare();
  platform.closers.add(() => app.close());
  const handle = app.getRequestHandler();
  return (request, response) => handle(request, response);
}
