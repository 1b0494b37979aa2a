import { createServer } from 'node:http';
import express from 'express';
import { createKey, revokeKey } from '../../../server/access/api-keys';
import type { Caller } from '../../../server/access/caller';
import { apiEndpoints, errorReply } from '../../../server/api/endpoints';
import { closeNow, listenOnLoopback } from '../hosting/host';

export type Rest = (method: string, path: string, body?: object) => Promise<unknown>;

/**
 * Lends a client of the REST API, with a key that lives only as long as the work. The API is served on a
 * port of its own meanwhile, because the real one must not say that it is ready before the agents are.
 */
export async function withPublicApi(maker: Caller, work: (rest: Rest) => Promise<void>): Promise<void> {
  const { platform, principal } = maker;
  const key = await createKey(maker, {
    name: 'Example company set-up',
    roles: principal.roles,
    expiresInDays: 1,
  });
  const server = createServer(express().use(apiEndpoints(platform), errorReply(platform)));
  const port = await listenOnLoopback(server);
  try {
    await work(async (method, path, body) => {
      const response = await fetch(`http://127.0.0.1:${port}/api/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${key.secret}`, 'content-type': 'application/json' },
        body: body && JSON.stringify(body),
      });
      if (!response.ok) throw new Error(`${method} ${path} was refused: ${await response.text()}`);
      return response.json();
    });
  } finally {
    await closeNow(server);
    await revokeKey(maker, key.id);
  }
}
