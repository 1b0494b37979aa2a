import type { AuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { consoleHandle } from '@/server/domain/console-handle';

/** next-auth carries the cookie and guards the form. The session itself lives in the database. */
export function authOptions(): AuthOptions {
  const handle = consoleHandle();
  const { secret, maxAgeSeconds, cookie } = handle.session;
  return {
    secret,
    session: { strategy: 'jwt', maxAge: maxAgeSeconds },
    cookies: {
      sessionToken: cookie,
      csrfToken: { ...cookie, name: `${cookie.name}-csrf` },
      callbackUrl: { ...cookie, name: `${cookie.name}-callback` },
    },
    pages: { signIn: '/', signOut: '/', error: '/' },
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        authorize: async (given) => ({
          id: await handle.signIn(String(given?.email ?? ''), String(given?.password ?? '')),
        }),
      }),
    ],
    events: {
      async signOut({ token }) {
        if (token?.sub) await handle.signOut(token.sub);
      },
    },
  };
}
