import { describe, expect, it } from 'vitest';
import { restClient } from '../testing/rest';
import { useSignalbox } from '../testing/signalbox';
import { signIn } from './local/sign-in';
import { principalOfSession, signOut } from './sessions';
import { completeSetup, issueSetupToken } from './setup';

const box = useSignalbox();
const withKey = (secret) => restClient(box.url, { authorization: `Bearer ${secret}` });
const first = { name: 'First admin', email: 'first@example.com', password: 'a long enough password' };

describe('the set-up link', () => {
  it('makes one admin, once, and only with the newest token', async () => {
    const stale = await issueSetupToken(box.platform);
    const token = await issueSetupToken(box.platform);
    await expect(completeSetup(box.platform, { ...first, token: stale })).rejects.toThrow(
      /used or out of date/,
    );
    await completeSetup(box.platform, { ...first, token });
    await expect(completeSetup(box.platform, { ...first, email: 'b@example.com', token })).rejects.toThrow(
      /used/,
    );
    expect(await issueSetupToken(box.platform)).toBeNull();
  });

  it('leaves an admin who cannot be removed while they are the last', async () => {
    const { items } = await box.admin.api.access.people.query();
    const change = box.admin.api.access.changePerson.mutate({ id: items[0].id, roles: ['requester'] });
    await expect(change).rejects.toThrow(/last admin/);
    expect((await box.admin.api.access.people.query()).items[0].roles).toEqual(['admin']);
  });
});

describe('sign-in', () => {
  it('opens a session that ends at sign-out', async () => {
    const token = await signIn(box.platform, ' First@Example.com ', first.password);
    expect((await principalOfSession(box.platform, token)).name).toBe('First admin');
    await signOut(box.platform, token);
    expect(await principalOfSession(box.platform, token)).toBeNull();
  });

  it('refuses a wrong password, and throttles guessing', async () => {
    await expect(signIn(box.platform, first.email, 'wrong')).rejects.toThrow(/do not match/);
    await Promise.allSettled(
      Array.from({ length: 10 }, () => signIn(box.platform, 'x@example.com', 'wrong')),
    );
    await expect(signIn(box.platform, 'x@example.com', 'wrong')).rejects.toThrow(/Too many attempts/);
  });

  it('refuses a write that another site asks a browser to make', async () => {
    const person = await box.person(['owner']);
    const reply = await person.rest(
      'POST',
      '/keys',
      { name: 'k', roles: ['owner'] },
      { origin: 'http://other.example' },
    );
    expect(reply.status).toBe(403);
    expect((await person.api.access.keys.query()).items).toEqual([]);
  });
});

describe('API keys', () => {
  it('are stored as digests and stop working when revoked', async () => {
    const { id, secret } = await box.admin.api.access.createKey.mutate({ name: 'CI' });
    expect(JSON.stringify(await box.platform.db.apiKey.findMany())).not.toContain(secret);
    expect((await withKey(secret)('GET', '/me')).body.roles).toEqual(['requester']);
    await box.admin.api.access.revokeKey.mutate({ id });
    expect(await withKey(secret)('GET', '/me')).toMatchObject({
      status: 401,
      body: { code: 'UNAUTHORIZED' },
    });
  });

  it('never outrank their maker', async () => {
    const owner = await box.person(['owner']);
    await expect(owner.api.access.createKey.mutate({ name: 'k', roles: ['admin'] })).rejects.toThrow(
      /only roles/,
    );
    const { secret } = await owner.api.access.createKey.mutate({ name: 'k', roles: ['owner'] });
    await box.admin.api.access.changePerson.mutate({ id: owner.id, roles: ['requester'] });
    expect((await withKey(secret)('GET', '/me')).body.roles).toEqual([]);
    await box.admin.api.access.changePerson.mutate({ id: owner.id, disabled: true });
    expect((await withKey(secret)('GET', '/me')).status).toBe(401);
  });
});
