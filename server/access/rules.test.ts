import { expect, test } from 'vitest';
import { isFromElsewhere } from '../api/authenticate';
import { clientAddress, proxyProblems, trustedProxies } from '../api/proxy';
import { KEY_SCOPES, PERMISSIONS, can } from '../domain/roles';
import { signInPolicySchema, standingOf } from '../domain/sign-in';
import { readRecoveryToken, recoveryToken } from './local/recovery-token';
import { networkOf } from './local/throttle';
import { groupsIn } from './sso/claims';
import { ssoSettings } from './sso/settings';

const platformWith = (environment) => ({ config: { environment, host: '127.0.0.1', port: 3000 } });

test.each([
  [[], {}, { roles: [], teamId: 'oldest', otherTeamIds: [] }],
  [['Leads'], { everyoneMayAsk: true, defaultTeamId: 'guests' }, { roles: ['requester'], teamId: 'guests' }],
  [['auditors'], { everyoneMayAsk: true }, { roles: ['auditor'], teamId: 'oldest' }],
  [['claims'], {}, { roles: [], teamId: 'claims' }],
  [
    ['leads', 'auditors', 'claims'],
    {},
    { roles: ['lead', 'auditor'], teamId: 'claims', otherTeamIds: ['sales'] },
  ],
])('the groups %j under %j', (groups, policy, standing) => {
  const rules = [
    { group: 'claims', roles: [], teamId: 'claims' },
    { group: 'auditors', roles: ['auditor'], teamId: null },
    { group: 'leads', roles: ['lead'], teamId: 'sales' },
    { group: 'leads', roles: ['lead'], teamId: 'claims' },
  ];
  expect(standingOf({ ...signInPolicySchema.parse({}), rules, ...policy }, groups, 'oldest')).toMatchObject(
    standing,
  );
});

test.each([
  [{ groups: ['b', 'a', 'b', 7, null, '', 'x\0'] }, 'groups', ['7', 'a', 'b']],
  [{ groups: 'only one' }, 'groups', ['only one']],
  [{ realm_access: { roles: ['a'] } }, 'realm_access.roles', ['a']],
  [{ 'https://example.com/groups': ['a'] }, 'https://example.com/groups', ['a']],
  [{ roles: { a: { org: 'x' } } }, 'roles', ['a']],
  [{}, 'constructor', undefined],
])('the groups of %j in %s', (claims, name, groups) => expect(groupsIn(claims, name)).toEqual(groups));

test.each([
  ['203.0.113.9', '198.51.100.1', '203.0.113.9'],
  ['::ffff:10.0.0.2', '198.51.100.1', '198.51.100.1'],
  ['10.0.0.2', '192.0.2.1, 198.51.100.1, 10.0.0.3', '198.51.100.1'],
  ['10.0.0.2', '198.51.100.1:4711', '198.51.100.1'],
  ['10.0.0.2', '[2001:db8::1]:4711', '2001:db8::1'],
  ['10.0.0.2', '192.0.2.1, unknown', '10.0.0.2'],
  ['10.0.0.2', undefined, '10.0.0.2'],
])('a request from %s, forwarded for %s, is from %s', (peer, header, address) =>
  expect(clientAddress(peer, header, ['10.0.0.0/8'])).toBe(address),
);

test('a proxy that the settings do not know of is named', () => {
  const request = {
    socket: { remoteAddress: '10.0.0.2' },
    headers: { 'x-forwarded-for': '192.0.2.1', 'x-forwarded-proto': 'https' },
  };
  expect(proxyProblems(platformWith({}), request).join()).toMatch(/10.0.0.2.*TRUSTED_PROXIES.*PUBLIC_URL/);
  expect(proxyProblems(platformWith({ SIGNALBOX_TRUSTED_PROXIES: '10.0.0.0/8' }), request)).toHaveLength(1);
});

test('one IPv6 network counts as one client', () => {
  expect(networkOf('2001:db8::1')).toBe(networkOf('2001:db8::ffff:2'));
  expect(networkOf('2001:db8::1')).not.toBe(networkOf('2001:db8:0:1::1'));
});

test.each([
  ['https://box.example', { 'sec-fetch-site': 'same-origin' }, false],
  ['https://box.example', { 'sec-fetch-site': 'none' }, false],
  ['https://box.example', { 'sec-fetch-site': 'same-site', origin: 'https://wiki.box.example' }, true],
  ['https://box.example', { origin: 'https://box.example', host: '127.0.0.1:3000' }, false],
  ['https://box.example', { origin: 'http://box.example', host: 'box.example' }, true],
  ['http://localhost:3000', { origin: 'http://box:3000', host: 'box:3000' }, false],
  ['http://localhost:3000', { origin: 'http://box:3001', host: 'box:3000' }, true],
  ['http://localhost:3000', { origin: 'null', host: 'box:3000' }, true],
])('at %s, %j is from elsewhere: %s', (own, headers, elsewhere) =>
  expect(isFromElsewhere(own, { headers })).toBe(elsewhere),
);

test.each([
  [{ SIGNALBOX_OIDC_ISSUER: 'http://id.example', SIGNALBOX_OIDC_CLIENT_ID: 'a' }, /ISSUER must be an https/],
  [
    {
      SIGNALBOX_OIDC_ISSUER: 'https://id.example/.well-known/openid-configuration',
      SIGNALBOX_OIDC_CLIENT_ID: 'a',
    },
    /the issuer alone/,
  ],
  [{ SIGNALBOX_OIDC_ISSUER: 'https://id.example' }, /CLIENT_ID must be set/],
  [{ SIGNALBOX_OIDC_CLIENT_ID: 'a' }, /ISSUER must be set/],
  [{ SIGNALBOX_TRUSTED_PROXIES: 'proxy.example' }, /TRUSTED_PROXIES must list CIDR/],
])('the wrong setting in %j is named', (environment, message) => {
  expect(() => [ssoSettings, trustedProxies].map((read) => read(platformWith(environment)))).toThrow(message);
});

test('scopes only narrow a key, and leave nothing out of reach', () => {
  const allowed = (roles, scopes) =>
    PERMISSIONS.filter((permission) => can({ roles, grants: [], scopes }, permission));
  expect(allowed(['admin'], ['models'])).toEqual(['self.manage', 'models.call']);
  for (const role of ['admin', 'requester']) expect(allowed([role], KEY_SCOPES)).toEqual(allowed([role], []));
});

test('a recovery token holds for one address, one key file and a quarter of an hour', () => {
  const [keys, other] = ['a', 'b'].map((secret) => ({ mac: Buffer.from(secret) }));
  const token = recoveryToken(keys, 'ada@example.com', 0);
  const moved = token.replace(token.split('.')[1], Buffer.from('eve@example.com').toString('base64url'));
  expect(readRecoveryToken(keys, token, 14 * 60_000)).toBe('ada@example.com');
  expect(readRecoveryToken(keys, token, 15 * 60_000)).toBeNull();
  expect(readRecoveryToken(other, token, 0)).toBeNull();
  for (const changed of [moved, `${token}.`, token.replace('.0.', '.00.')])
    expect(readRecoveryToken(keys, changed, 0)).toBeNull();
});
