import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { SignJWT, exportJWK, generateKeyPair } from 'jose';
import { afterAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { REVOCATIONS } from '../../audit/restore/revocations';
import { transaction } from '../../platform/transaction';
import { restClient } from '../../testing/rest';
import { useSignalbox } from '../../testing/signalbox';
import { describeWaiting } from '../doorway';
import { redeemLink } from '../local/links';
import { recoveryToken } from '../local/recovery-token';
import { signIn } from '../local/sign-in';
import { principalOfSession } from '../sessions';
import { finishSso } from './flow';

// The browser test signs in at a real provider. This one is scripted, to give the answers that a real one would not.

const pairs = { one: await generateKeyPair('ES256'), two: await generateKeyPair('ES256') };
const jwkOf = async (kid) => ({ ...(await exportJWK(pairs[kid].publicKey)), kid });
const keys = [await jwkOf('one')];
let replies = {};
const server = createServer(async (request, response) => {
  await text(request);
  const [status, body] = {
    '/.well-known/openid-configuration': [200, { issuer, ...endpoints }],
    '/jwks_uri': [200, { keys }],
    '/token_endpoint': [400, { error: 'invalid_grant' }],
    ...replies,
  }[request.url] ?? [403, {}];
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => server.close());
const issuer = `http://127.0.0.1:${server.address().port}`;
const endpoints = Object.fromEntries(
  ['authorization_endpoint', 'token_endpoint', 'userinfo_endpoint', 'jwks_uri'].map((name) => [
    name,
    `${issuer}/${name}`,
  ]),
);

const box = useSignalbox({
  SIGNALBOX_OIDC_ISSUER: `${issuer}/`,
  SIGNALBOX_OIDC_CLIENT_ID: 'signalbox',
  SIGNALBOX_OIDC_CLIENT_SECRET: 'secret',
  SIGNALBOX_OIDC_GRAPH_URL: issuer,
  SIGNALBOX_ALLOWED_NETWORKS: '',
});

function sign(claims, kid = 'one', signer = kid) {
  const iat = Math.floor(Date.now() / 1000);
  return new SignJWT({ iss: issuer, aud: 'signalbox', iat, exp: iat + 300, ...claims })
    .setProtectedHeader({ alg: 'ES256', kid })
    .sign(pairs[signer].privateKey);
}

const KEPT = { state: 'state', nonce: 'nonce', verifier: 'verifier' };
async function arrive(claims, { query = {}, kid = undefined, signer = undefined, more = {} } = {}) {
  const id_token = await sign({ nonce: 'nonce', ...claims }, kid, signer);
  replies = {
    '/token_endpoint': [200, { id_token, access_token: 'access' }],
    '/userinfo_endpoint': [200, { sub: claims.sub }],
    ...more,
  };
  const { value: token, problem } = await finishSso(
    box.platform,
    { query: { code: 'code', state: 'state', ...query }, kept: KEPT },
    {},
  );
  replies = {};
  const now = () => principalOfSession(box.platform, token);
  return { token, problem, now, principal: token && (await now()) };
}

const someone = (groups, more = {}) => ({
  sub: randomUUID(),
  email: `${randomUUID()}@example.com`,
  groups,
  ...more,
});
const RULES = [
  { group: 'admins', roles: ['admin'] },
  { group: 'owners', roles: ['owner'] },
];
const save = (policy = {}) => box.admin.api.access.savePolicy.mutate({ rules: RULES, ...policy });
const problems = async () => (await box.admin.rest('GET', '/sign-in/problems')).body.items.join(' ');
const PASSWORD = 'a long enough password';

async function local(roles) {
  const person = { name: 'Local', email: `${randomUUID()}@example.com`, password: PASSWORD, roles };
  const { id } = await box.admin.api.access.createPerson.mutate({
    ...person,
    teamId: box.admin.caller.principal.teamId,
  });
  return { id, email: person.email };
}

beforeEach(async () => {
  await box.platform.db.principal.updateMany({ where: { kind: 'person' }, data: { disabledAt: new Date() } });
  await save();
});

describe('the provider’s answer', () => {
  it.each([
    ['another state', {}, { query: { state: 'other' } }, 'stale'],
    ['another nonce', { nonce: 'other' }, {}, 'bad_token'],
    ['another audience', { aud: 'other' }, {}, 'bad_token'],
    ['another client', { aud: ['signalbox', 'other'], azp: 'other' }, {}, 'bad_token'],
    ['another issuer', { iss: 'https://other.example' }, {}, 'bad_token'],
    ['another issuer in the address', {}, { query: { iss: 'https://other.example' } }, 'bad_token'],
    ['an expired token', { exp: 1 }, {}, 'bad_token'],
    ['a forged signature', {}, { signer: 'two' }, 'bad_token'],
    [
      'userinfo about someone else',
      { groups: undefined },
      { more: { '/userinfo_endpoint': [200, { sub: 'x', groups: ['admins'] }] } },
      'bad_token',
    ],
    ['a refusal', {}, { query: { error: 'access_denied' } }, 'denied'],
    ['an unknown scope', {}, { query: { error: 'invalid_scope' } }, 'misconfigured'],
    [
      'a wrong secret',
      {},
      { more: { '/token_endpoint': [401, { error: 'invalid_client' }] } },
      'misconfigured',
    ],
    ['an outage', {}, { more: { '/token_endpoint': [503, {}] } }, 'unreachable'],
  ])('lets nobody in with %s', async (_name, claims, options, problem) => {
    const person = someone(['admins'], claims);
    expect(await arrive(person, options)).toMatchObject({ problem, token: undefined });
    expect(await box.platform.db.principal.count({ where: { ssoSubject: person.sub } })).toBe(0);
  });

  it('may be signed with a key that is new', async () => {
    keys.push(await jwkOf('two'));
    vi.setSystemTime(Date.now() + 6000);
    onTestFinished(() => void vi.useRealTimers());
    expect((await arrive(someone(['owners']), { kid: 'two' })).principal.roles).toEqual(['owner']);
  });

  it('may leave the groups to userinfo, or to Microsoft Graph', async () => {
    const person = someone(undefined);
    const more = { '/userinfo_endpoint': [200, { sub: person.sub, groups: ['owners'] }] };
    const first = await arrive(person, { more });
    expect(first.principal.roles).toEqual(['owner']);
    const overage = { ...person, _claim_names: { groups: 'src1' } };
    expect((await arrive(overage)).problem).toBe('too_many_groups');
    expect((await first.now()).roles).toEqual(['owner']);
    const value = [...Array.from({ length: 300 }, () => randomUUID()), 'admins'];
    const { principal } = await arrive(overage, { more: { '/v1.0/me/getMemberGroups': [200, { value }] } });
    expect(principal).toMatchObject({ id: first.principal.id, roles: ['admin'] });
  });
});

describe('the mapping', () => {
  it('gives a stranger nothing, until a rule names their group', async () => {
    await save({ helpText: 'Ask Sam.' });
    const { token, principal, now } = await arrive(someone(['Admins', 'admins ', 'staff']));
    expect(principal).toBeNull();
    expect(await describeWaiting(box.platform, token)).toMatchObject({ helpText: 'Ask Sam.' });
    const rules = [...RULES, { group: 'staff', roles: ['lead'] }];
    const preview = await box.admin.api.access.previewPolicy.mutate({ rules });
    expect(preview.people).toMatchObject([{ before: { roles: [] }, after: { roles: ['lead'] } }]);
    expect(await now()).toBeNull();
    expect((await save({ rules })).changed).toBe(1);
    const { id, roles } = await now();
    expect(roles).toEqual(['lead']);
    const events = await box.platform.db.event.findMany({
      where: { stream: `principal:${id}`, type: 'person.changed' },
    });
    expect(events).toMatchObject([
      { body: { actor: { id: box.admin.id }, data: { roles, byGroups: ['staff'] } } },
    ]);
  });

  it('is applied at each sign-in, and takes keys with it', async () => {
    const { id: teamId } = await box.admin.api.access.createTeam.mutate({ name: 'Claims' });
    await save({ rules: [...RULES, { group: 'claims', teamId }] });
    const person = someone(['owners', 'claims']);
    const { principal } = await arrive(person);
    expect(principal.teamIds).toEqual([teamId]);
    const owner = await box.signedIn(principal.id);
    const { secret } = await owner.api.access.createKey.mutate({ name: 'k', roles: ['owner'] });
    const me = () => restClient(box.url, { authorization: `Bearer ${secret}` })('GET', '/me');
    expect((await me()).status).toBe(200);
    await arrive({ ...person, groups: ['owners'] });
    expect((await me()).status).toBe(401);
    await arrive({ ...person, groups: [] });
    expect((await owner.rest('GET', '/me')).status).toBe(401);
  });

  it('leaves alone a person whose roles an admin has taken in hand', async () => {
    const person = someone(['owners']);
    const { id } = (await arrive(person)).principal;
    const change = (changes) => box.admin.api.access.changePerson.mutate({ id, ...changes });
    await expect(change({ roles: ['lead'] })).rejects.toThrow(/come from their groups/);
    await expect(change({ password: PASSWORD })).rejects.toThrow(/either a password/);
    await change({ roles: ['lead'], followsGroups: false });
    expect((await arrive(person)).principal.roles).toEqual(['lead']);
    await change({ disabled: true });
    expect((await arrive(person)).problem).toBe('disabled');
  });

  it('is made again after a restore, less the rules for teams that were lost', async () => {
    const { body } = await box.platform.db.event.findFirst({
      where: { type: 'sign_in_policy.changed' },
      orderBy: { id: 'desc' },
    });
    const rules = [
      { group: 'owners', roles: ['lead'], teamId: null },
      { group: 'owners', roles: ['owner'], teamId: randomUUID() },
    ];
    const entry = { ...body, data: { ...body.data, rules } };
    await transaction(box.platform, (tx) => REVOCATIONS[body.type].apply(tx, entry));
    expect((await arrive(someone(['owners']))).principal.roles).toEqual(['lead']);
  });

  it('is not saved over a change that its author has not seen', async () => {
    const { version } = await box.admin.api.access.policy.query();
    await save({ version });
    await expect(save({ version })).rejects.toThrow(/Someone else/);
  });
});

describe('an address that an account already has', () => {
  it('opens nothing until an admin connects the two', async () => {
    const { id, email } = await local(['lead']);
    const person = someone(['owners'], { email: email.toUpperCase(), email_verified: true });
    expect((await arrive(person)).problem).toBe('account_exists');
    const session = await signIn(box.platform, email, PASSWORD);
    const { items } = await box.admin.api.access.ssoRequests.query();
    await box.admin.api.access.approveSsoRequest.mutate({
      id: items.find(({ personId }) => personId === id).id,
    });
    expect((await arrive(person)).principal).toMatchObject({ id, roles: ['owner'] });
    expect(await principalOfSession(box.platform, session)).toBeNull();
    await expect(signIn(box.platform, email, PASSWORD)).rejects.toThrow(/do not match/);
    await expect(box.admin.api.access.issueLink.mutate({ id })).rejects.toThrow(/identity provider/);
  });

  it('is connected by itself only when that is allowed, it is proved, and it is no admin’s or other identity’s', async () => {
    await save({ connectVerified: true });
    const [lead, admin] = [await local(['lead']), await local(['admin'])];
    const as = ({ email }, email_verified) => arrive(someone(['owners'], { email, email_verified }));
    expect((await as(admin, true)).problem).toBe('account_exists');
    expect((await as(lead, undefined)).problem).toBe('account_exists');
    expect((await as(lead, false)).principal.id).not.toBe(lead.id);
    expect((await as(lead, true)).principal.id).toBe(lead.id);
    expect((await as(lead, true)).problem).toBe('account_exists');
  });
});

describe('the last admin', () => {
  it('is removed neither by the mapping nor by the provider, until there is another', async () => {
    const person = someone(['admins']);
    const { now } = await arrive(person);
    await expect(save({ rules: [] })).rejects.toThrow(/no admin who can sign in/);
    await arrive({ ...person, groups: [] });
    expect((await now()).roles).toEqual(['admin']);
    expect(await problems()).toMatch(/kept as the last admin/);
    await arrive(someone(['admins']));
    expect(await now()).toBeNull();
  });

  it('keeps passwords on until an admin has used the provider, and can be recovered after', async () => {
    const [admin, lead] = [await local(['admin']), await local(['lead'])];
    const session = await signIn(box.platform, lead.email, PASSWORD);
    await expect(save({ passwords: 'nobody' })).rejects.toThrow(/no admin who can sign in/);
    await save({ passwords: 'admins' });
    expect(await principalOfSession(box.platform, session)).toBeNull();
    await expect(signIn(box.platform, lead.email, PASSWORD)).rejects.toThrow(/switched off/);

    const person = someone(['admins']);
    const { id } = (await arrive(person)).principal;
    await save({ passwords: 'nobody' });
    await expect(signIn(box.platform, admin.email, PASSWORD)).rejects.toThrow(/switched off/);
    const link = { token: recoveryToken(box.platform.keys, person.email, Date.now()), password: PASSWORD };
    await redeemLink(box.platform, link);
    const recovered = await principalOfSession(
      box.platform,
      await signIn(box.platform, person.email, PASSWORD),
    );
    expect(recovered).toMatchObject({ id, roles: ['admin'] });
    await expect(redeemLink(box.platform, link)).rejects.toThrow(/has been used/);
  });
});

it('a logout token from the provider ends a person’s sessions, and an ID token does not', async () => {
  const person = someone(['owners']);
  const { now } = await arrive(person);
  const send = async (token) =>
    (
      await fetch(`${box.url}/api/sso/logout`, {
        method: 'POST',
        body: new URLSearchParams({ logout_token: await token }),
      })
    ).status;
  const claims = { sub: person.sub, events: { 'http://schemas.openid.net/event/backchannel-logout': {} } };
  expect([await send(sign(person)), await send(sign(claims, 'one', 'two')), await send('x')]).toEqual([
    400, 400, 400,
  ]);
  expect(await now()).not.toBeNull();
  expect(await send(sign(claims))).toBe(200);
  expect(await now()).toBeNull();
});

it('the check names the last failure, a wrong secret and a wrong issuer', async () => {
  await arrive(someone([]), { query: { error: 'invalid_scope', error_description: 'Call this number' } });
  expect(await problems()).toMatch(/last single sign-on failed.*invalid_scope/);
  expect(await problems()).not.toContain('Call this number');
  await arrive(someone(['admins']));
  expect(await problems()).toBe('');
  replies = { '/token_endpoint': [401, { error: 'invalid_client' }] };
  expect(await problems()).toMatch(/invalid_client.*SIGNALBOX_OIDC_CLIENT_SECRET/);
  replies = { '/.well-known/openid-configuration': [200, { issuer: 'https://other.example', ...endpoints }] };
  expect(await problems()).toMatch(/calls itself https:\/\/other.example/);
  replies = {};
});
