import { generateKeyPairSync } from 'node:crypto';
import { AgentCard, generateAgentCardSignature } from '@a2a-js/sdk';
import { FlattenedSign } from 'jose';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../evidence/digest';
import { useSignalbox } from '../../testing/signalbox';
import { useAgents } from '../../testing/use-agents';

const box = useSignalbox();
const { start, detail } = useAgents(box);
const header = (kid) => ({ alg: 'ES256', kid, typ: 'JOSE' });
const [first, second] = [1, 2].map(() => generateKeyPairSync('ec', { namedCurve: 'P-256' }));
const pem = (key) => key.export({ type: 'spki', format: 'pem' });

async function signWhole({ signatures, ...card }, { privateKey } = first, kid = 'first') {
  const { payload, ...signature } = await new FlattenedSign(Buffer.from(canonicalJson(card)))
    .setProtectedHeader(header(kid))
    .sign(privateKey);
  return { ...card, signatures: [signature] };
}

async function signWithSdk(card) {
  const { signatures } = await generateAgentCardSignature(
    first.privateKey,
    header('first'),
  )(AgentCard.fromJSON(card));
  return { ...card, signatures };
}

async function strictTeam() {
  const { id: teamId } = await box.platform.db.team.create({ data: { name: crypto.randomUUID() } });
  const { agents } = box.admin.api;
  await agents.changeTrust.mutate({
    teamId,
    requireSignatures: true,
    pin: { kid: 'first', publicKey: pem(first.publicKey) },
  });
  return { teamId, register: (source) => agents.register.mutate({ teamId, ...source }) };
}

test.each([
  ['1.0', signWithSdk],
  ['1.0', signWhole],
  ['0.3', signWhole],
])('a %s card signed by %o is verified, and a changed one is refused', async (protocol, sign) => {
  const team = await strictTeam();
  const card = await sign((await start({ protocol })).card);
  await expect(team.register({ card: { ...card, description: 'Changed' } })).rejects.toThrow(
    /does not match the pinned key/,
  );
  const { id } = await team.register({ card });
  expect((await detail(id)).versions[0].signedBy.kid).toBe('first');
});

test('a team that requires signatures refuses all but its pinned keys, and others only warn', async () => {
  const team = await strictTeam();
  const { card } = await start();
  const byStranger = await signWhole(card, second, 'second');
  await expect(team.register({ card })).rejects.toThrow(/has no signature/);
  await expect(team.register({ card: byStranger })).rejects.toThrow(/not pinned/);
  await expect(team.register({ card: await signWhole(card, second, 'first') })).rejects.toThrow(
    /does not match/,
  );
  expect((await box.admin.api.agents.register.mutate({ card: byStranger })).warnings).toContainEqual(
    expect.stringContaining('counts as unsigned'),
  );
});

test('fields that a signature does not cover are not trusted', async () => {
  const team = await strictTeam();
  const legacy = await start({ protocol: '0.3' });
  await expect(team.register({ card: await signWithSdk(legacy.card) })).rejects.toThrow(
    /does not cover its endpoint/,
  );

  const grpcOnly = {
    ...legacy.card,
    supportedInterfaces: [{ url: legacy.url, protocolBinding: 'GRPC', protocolVersion: '1.0' }],
  };
  await expect(team.register({ card: await signWithSdk(grpcOnly) })).rejects.toThrow(/only GRPC/);
});

test('a new signing key waits for the owner', async () => {
  const { teamId, register } = await strictTeam();
  const { agents } = box.admin.api;
  const agent = await start();
  agent.card = await signWhole(agent.card);
  const { id } = await register({ cardUrl: agent.cardUrl });
  agent.card = await signWhole(agent.card, second, 'second');
  expect((await agents.refresh.mutate({ id })).items[0].outcome).toBe('failed');

  await agents.changeTrust.mutate({
    teamId,
    pin: { kid: 'second', publicKey: second.publicKey.export({ format: 'jwk' }) },
  });
  await agents.refresh.mutate({ id });
  expect((await detail(id)).versions[0]).toMatchObject({
    signedBy: { kid: 'first' },
    card: { pending: { changes: [{ subject: 'Signing key' }] } },
  });
});

test.each([
  [
    { pin: { kid: 'x', publicKey: first.privateKey.export({ type: 'pkcs8', format: 'pem' }) } },
    /private key/,
  ],
  [{ pin: { kid: 'x', publicKey: 'nonsense' } }, /PEM or JWK/],
  [{ unpin: 'first' }, /at least one pinned key/],
])('a change of trust that would do harm is refused (%#)', async (change, cause) => {
  const { teamId } = await strictTeam();
  await expect(box.admin.api.agents.changeTrust.mutate({ teamId, ...change })).rejects.toThrow(cause);
});
