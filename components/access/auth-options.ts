import type { AuthOptions } from 'next-auth';
import type { Provider } from 'next-auth/providers/index';
import Credentials from 'next-auth/providers/credentials';
import { consoleHandle } from '@/server/domain/console-handle';

/** next-auth carries the cookie and guards the form. The session itself lives in the database. */
export function authOptions(headers: Headers, others: Provider[]): AuthOptions {
  const handle = consoleHandle();
  const { secret, maxAgeSeconds, cookie } = handle.session;
  // next-auth takes any cookie whose name begins with the session's for a piece of it.
  const companion = (purpose: string): typeof cookie => ({
    ...cookie,
    name: cookie.name.replace('signalbox', `signalbox-${purpose}`),
  });
  return {
    secret,
    session: { strategy: 'jwt', maxAge: maxAgeSeconds },
    cookies: {
      sessionToken: cookie,
      csrfToken: companion('csrf'),
      callbackUrl: companion('callback'),
      state: companion('state'),
      nonce: companion('nonce'),
      pkceCodeVerifier: companion('pkce'),
    },
    pages: { signIn: '/', signOut: '/', error: '/' },
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        authorize: async (given) => ({
          id: await handle.signIn(String(given?.email ?? ''), String(given?.password ?? ''), headers),
        }),
      }),
      ...others,
    ],
    events: {
      async signOut({ token }) {
        if (token?.sub) await handle.signOut(token.sub);
      },
    },
  };
}
