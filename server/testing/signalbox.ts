import { randomUUID } from 'node:crypto';
import { createTRPCClient, httpLink } from '@trpc/client';
import { encode } from 'next-auth/jwt';
import { afterAll, beforeAll, expect } from 'vitest';
import { principalOfKey } from '../access/api-keys';
import { loadPrincipal } from '../access/principals';
import { openSession } from '../access/sessions';
import { sessionCookie } from '../api/session-cookie';
import { start } from '../main';
import { loadConfig } from '../platform/config';
import { publicUrl } from '../platform/platform';
import { transaction } from '../platform/transaction';
import { freshDatabase } from './database';
import { TEST_KEY, TEST_SETTINGS, restClient } from './rest';

/** Someone who can call the product: in process (`caller`), over tRPC (`api`) or over REST (`rest`). */
function actor(platform, principal, headers) {
  const url = publicUrl(platform);
  return {
    id: principal.id,
    caller: { platform, principal },
    headers,
    api: createTRPCClient({ links: [httpLink({ url: `${url}/api/trpc`, headers })] }),
    rest: restClient(url, headers),
  };
}

/** The whole product but the console, in this process, on a real database and port. */
export async function startSignalbox(settings = {}, options = {}) {
  const database = await freshDatabase();
  const environment = { ...TEST_SETTINGS, ...database.settings, ...settings };
  const platform = await start(loadConfig(environment), { console: false, ...options });
  const admin = actor(platform, await principalOfKey(platform, TEST_KEY), {
    authorization: `Bearer ${TEST_KEY}`,
  });

  async function signedIn(id) {
    const principal = await loadPrincipal(platform.db, id);
    const token = await encode({
      token: { sub: await transaction(platform, (tx) => openSession(tx, principal, { method: 'password' })) },
      secret: platform.keys.session,
    });
    return actor(platform, principal, { cookie: `${sessionCookie(platform).name}=${token}` });
  }

  return {
    platform,
    environment,
    url: publicUrl(platform),
    /** The bootstrap key. */
    admin,
    /** A new signed-in person. `fields` may set any column, such as teamId, grants or attributes. */
    async person(roles, fields = {}) {
      const { id } = await platform.db.principal.create({
        data: {
          ...{ kind: 'person', name: roles.join(' and '), email: `${randomUUID()}@example.com`, roles },
          teamId: admin.caller.principal.teamId,
          ...fields,
        },
      });
      return signedIn(id);
    },
    /** An existing account, signed in. */
    signedIn,
    /** Resolves with the run once it has ended or waits for a person; or once it has `status`. */
    async settled(id, { as = admin, status = /^(?!queued|planning|running)/ } = {}) {
      let run;
      await expect.poll(async () => (run = await as.api.runs.get.query({ id })).status).toMatch(status);
      return run;
    },
    async stop() {
      await platform.closers.close();
      await database.remove();
    },
  };
}

/** One product for a whole test file. The object is filled in before the first test. */
export function useSignalbox(settings = {}, options = {}) {
  const box = {} as Awaited<ReturnType<typeof startSignalbox>>;
  beforeAll(async () => void Object.assign(box, await startSignalbox(settings, options)));
  afterAll(() => box.stop?.());
  return box;
}

/** The same product as a benchmark takes it. */
export const installationOf = ({ platform, url, admin }) => ({
  platform,
  url,
  key: TEST_KEY,
  admin: admin.caller,
});
