import { expect, test } from 'vitest';
import { serve } from '../testing/loopback';
import { useSignalbox } from '../testing/signalbox';
import { useAgents } from '../testing/use-agents';

const box = useSignalbox();
const { start, register, run, detail } = useAgents(box);
const bearer = { kind: 'bearer', token: 'hunter2-token' };
const lastHeaders = (agent) => agent.calls.at(-1).headers;

test('a credential goes with the card request and each call, and is kept nowhere in the clear', async () => {
  const agent = await register({}, { credential: bearer });
  await run(agent.skill);
  expect([agent.requests[0].headers, lastHeaders(agent)]).toMatchObject(
    Array(2).fill({ authorization: 'Bearer hunter2-token' }),
  );

  const { db } = box.platform;
  const kept = [
    await detail(agent.id),
    (await db.event.findMany()).map(({ body }) => body),
    (await db.credential.findMany()).map(({ sealed }) => Buffer.from(sealed).toString()),
  ];
  expect(JSON.stringify(kept)).not.toContain('hunter2');
});

test('it can be replaced and removed', async () => {
  const { id, ...agent } = await register({}, { credential: bearer });
  await run(agent.skill);
  await box.admin.api.agents.setCredential.mutate({
    id,
    credential: { kind: 'api_key', header: 'X-Token', key: 'k2' },
  });
  await run(agent.skill);
  expect([lastHeaders(agent)['x-token'], lastHeaders(agent).authorization]).toEqual(['k2', undefined]);

  const [{ id: credentialId }] = (await detail(id)).credentials;
  await box.admin.api.agents.removeCredential.mutate({ id, credentialId });
  await run(agent.skill);
  expect(lastHeaders(agent)['x-token']).toBeUndefined();
});

test('a card cannot send it to another origin', async () => {
  const [front, other] = [await start(), await start()];
  front.card = other.card;
  const registration = { cardUrl: front.cardUrl, credential: bearer, riskTier: 1 };
  const { warnings } = await box.admin.api.agents.register.mutate(registration);
  expect(warnings).toEqual([expect.stringContaining(`sent only to ${front.origin}`)]);
  expect((await run(other.skill)).status).toBe('completed');
  expect(JSON.stringify(other.requests)).not.toContain('hunter2');
});

test.each([
  { kind: 'bearer', token: 'a\r\nx-injected: 1' },
  { kind: 'api_key', header: 'Host', key: 'k' },
])('%j is refused', async (credential) => {
  await expect(register({}, { credential })).rejects.toThrow(/credential\./);
});

async function tokenServer(accepts) {
  const server = { issued: 0, accepts };
  const tokenUrl = await serve((request, response, body) => {
    if (!server.accepts(request.headers, new URLSearchParams(body)))
      return response.writeHead(401).end('{"error":"invalid_client"}');
    response.end(JSON.stringify({ access_token: `token-${++server.issued}`, expires_in: 3600 }));
  });
  return Object.assign(server, {
    credential: { kind: 'oauth2', tokenUrl, clientId: 'id', clientSecret: 's3', scope: 'call' },
  });
}

test('an OAuth2 token is shared between calls, and renewed when the agent turns it down', async () => {
  const server = await tokenServer(
    ({ authorization }, form) => authorization === `Basic ${btoa('id:s3')}` && form.get('scope') === 'call',
  );
  const agent = await register();
  await box.admin.api.agents.setCredential.mutate({ id: agent.id, credential: server.credential });
  await Promise.all([1, 2, 3].map(() => run(agent.skill)));
  expect(agent.calls.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill('Bearer token-1'));

  agent.failCalls = 401;
  await run(agent.skill);
  agent.failCalls = null;
  await run(agent.skill);
  expect(lastHeaders(agent).authorization).not.toBe('Bearer token-1');
});

test('a server that wants the secret in the body works, and with no token nothing is sent', async () => {
  const server = await tokenServer((_headers, form) => form.get('client_secret') === 's3');
  const agent = await register({}, { credential: server.credential, idempotent: false });
  expect(agent.requests[0].headers.authorization).toBe('Bearer token-1');
  server.accepts = () => false;
  expect(await run(agent.skill)).toMatchObject({ status: 'failed', reason: 'auth_required' });
  expect(agent.calls).toEqual([]);
});
