import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { SMTPServer } from 'smtp-server';
import { v7 as uuidv7 } from 'uuid';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { DAY_MS } from '../domain/durations';
import { ROLES } from '../domain/roles';
import { start } from '../main';
import { loadConfig } from '../platform/config';
import { Prisma } from '../platform/generated/client';
import { publicUrl } from '../platform/platform';
import { newRunSchema } from '../runs/start/request';
import { startRun } from '../runs/start/start';
import { ON_POSTGRES } from '../testing/database';
import { tablesHolding } from '../testing/evidence';
import { asking, chunkOf, routeTo, sendEvent, startModel } from '../testing/models';
import { chainOf, useSkills } from '../testing/runs';
import { restClient } from '../testing/rest';
import { useSignalbox } from '../testing/signalbox';
import { signIn } from './local/sign-in';
import { take } from './local/throttle';
import { principalOfSession, signOut } from './sessions';
import { completeSetup, issueSetupToken } from './setup';
import { maySeeRun, visibleRunsSql } from './visibility';

const mailbox = [];
const smtp = new SMTPServer({
  ...{ authOptional: true, disableReverseLookup: true, disabledCommands: ['STARTTLS'] },
  onRcptTo: ({ address }, _session, done) =>
    done(address.startsWith('bounces') ? new Error('No such user') : null),
  async onData(stream, { envelope }, done) {
    const token = /#([\w-]+)/.exec((await text(stream)).replaceAll('=\r\n', ''))?.[1];
    mailbox.push({ to: envelope.rcptTo[0].address, token });
    done();
  },
});
await once(smtp.listen(0, '127.0.0.1'), 'listening');
afterAll(() => smtp.close());

const box = useSignalbox({
  SIGNALBOX_SMTP_URL: `smtp://127.0.0.1:${smtp.server.address().port}`,
  SIGNALBOX_MAIL_FROM: 'signalbox@example.com',
});
const skill = useSkills(box);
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

  it('throttles guessing from one address, and still lets the owner in from another', async () => {
    const guess = (password, address) => signIn(box.platform, first.email, password, { address });
    const guesses = await Promise.allSettled(Array.from({ length: 12 }, () => guess('wrong', '192.0.2.1')));
    expect(guesses.filter(({ reason }) => /do not match/.test(reason.message))).toHaveLength(10);
    await expect(guess(first.password, '192.0.2.1')).rejects.toThrow(
      /Too many attempts. Try again in 1\d minutes/,
    );
    await guess(first.password, '192.0.2.2');
  });

  it('counts attempts in the database, and afresh once their time is up', async () => {
    const { db } = box.platform;
    const attempt = () => take(box.platform, db, { of: 'something', attempts: 1, minutes: 5 });
    expect([await attempt(), await attempt()]).toEqual([0, 5]);
    await db.throttle.updateMany({ data: { endsAt: new Date(0) } });
    expect([await attempt(), await attempt()]).toEqual([0, 5]);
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

describe('a key’s terms', () => {
  it('confine it to its scopes, and to the longest life that is allowed', async () => {
    const make = (more) =>
      box.admin.api.access.createKey.mutate({ name: 'k', roles: ['admin'], scopes: ['reports'], ...more });
    await expect(make({ roles: ['requester'] })).rejects.toThrow(/nothing in the scope “reports”/);
    await box.admin.api.access.savePolicy.mutate({ maxKeyDays: 30 });
    await expect(make({})).rejects.toThrow(/within 30 days/);
    const { id, secret } = await make({ expiresInDays: 30 });
    await box.admin.api.access.savePolicy.mutate({});
    const rest = withKey(secret);
    expect((await rest('GET', '/me')).body.permissions).toContain('costs.read');
    expect(await rest('GET', '/people')).toMatchObject({
      status: 403,
      body: { message: 'This key’s scopes do not allow this. It needs administration.' },
    });
    expect((await rest('POST', '/keys', { name: 'Wider', roles: ['admin'] })).status).toBe(403);
    await box.platform.db.apiKey.update({ where: { principalId: id }, data: { expiresAt: new Date() } });
    expect((await rest('GET', '/me')).status).toBe(401);
    const { items } = await box.admin.api.access.keys.query();
    expect(items.find((key) => key.id === id)).toMatchObject({
      works: false,
      lastUsedAt: expect.any(String),
    });
  });
});

describe('a password link', () => {
  const access = () => box.admin.api.access;
  const invite = (email = `${randomUUID()}@example.com`) =>
    access().invite.mutate({
      name: 'New',
      email,
      roles: ['lead'],
      teamId: box.admin.caller.principal.teamId,
    });
  const tokenOf = ({ url }) => new URL(url).hash.slice(1);
  const redeem = (token, password = first.password) => access().redeemLink.mutate({ token, password });

  it('is e-mailed, is stored nowhere, and works once even for two at a time', async () => {
    const link = await invite();
    const token = tokenOf(link);
    expect([link.mail, mailbox.at(-1)]).toEqual(['sent', { to: link.email, token }]);
    expect(await tablesHolding(box, token)).toEqual([]);
    await expect(redeem(token, 'short')).rejects.toThrow(/at least 10/);
    expect(await access().readLink.mutate({ token })).toEqual({ email: link.email, purpose: 'invitation' });
    const uses = await Promise.allSettled([redeem(token), redeem(token)]);
    expect(uses.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await signIn(box.platform, link.email, first.password);
  });

  it('is voided by a newer one, by time, and by disabling the account', async () => {
    const link = await invite('bounces@example.com');
    expect(link.mail).toBe('failed');
    const { id } = link;
    const second = await access().issueLink.mutate({ id });
    await expect(redeem(tokenOf(link))).rejects.toThrow(/replaced/);
    await box.platform.db.accountLink.update({ where: { principalId: id }, data: { expiresAt: new Date() } });
    await expect(redeem(tokenOf(second))).rejects.toThrow(/expired/);
    const third = await access().issueLink.mutate({ id });
    for (const disabled of [true, false]) await access().changePerson.mutate({ id, disabled });
    await expect(redeem(tokenOf(third))).rejects.toThrow(/expired/);
  });

  it('is sent to someone who forgot, says nothing of who has an account, and ends their sessions', async () => {
    const session = await signIn(box.platform, first.email, first.password);
    const ask = (email) => access().requestReset.mutate({ email });
    expect(await ask('nobody@example.com')).toEqual(await ask(first.email));
    await expect.poll(() => mailbox.at(-1).to).toBe(first.email);
    await redeem(mailbox.at(-1).token, 'another long password');
    expect(await principalOfSession(box.platform, session)).toBeNull();
    const admin = await box.signedIn(
      (await box.platform.db.principal.findUnique({ where: { email: first.email } })).id,
    );
    await expect(
      admin.api.access.changePassword.mutate({ current: first.password, next: first.password }),
    ).rejects.toThrow(/not right/);
    await admin.api.access.changePassword.mutate({ current: 'another long password', next: first.password });
    expect((await admin.rest('GET', '/me')).status).toBe(401);
  });
});

describe('who sees a run', () => {
  it('is the same in SQL as for one run', async () => {
    const [teams, people] = [0, 1].map(() => [randomUUID(), randomUUID(), randomUUID()]);
    // A millisecond apart, so that runs fall on both edges of a period.
    const times = [0, 1, 2, 3].map((ms) => Date.UTC(2026, 0, 1) + ms);
    const runs = teams.flatMap((teamId) =>
      people.flatMap((principalId) =>
        times.map((msecs) => ({ id: uuidv7({ msecs }), teamId, principalId, createdAt: new Date(msecs) })),
      ),
    );
    const retired = runs.map((run) => ({ ...run, id: randomUUID(), retiredAt: new Date() }));
    const edge = fc.constantFrom(null, ...times.map((time) => new Date(time).toISOString()));
    const principals = fc.record({
      id: fc.constantFrom(...people),
      roles: fc.subarray([...ROLES], { maxLength: 2 }),
      grants: fc.constant([]),
      teamIds: fc.subarray(teams),
      auditScope: fc.option(fc.record({ from: edge, to: edge, teamIds: fc.subarray(teams) }), { freq: 2 }),
    });

    const counts = new Set();
    for (const principal of fc.sample(principals, { seed: 1, numRuns: 150 })) {
      const { all, anyOf } = visibleRunsSql(principal);
      const rows = await box.platform.db.$queryRaw`
        SELECT id FROM json_populate_recordset(NULL::"Run", ${JSON.stringify([...runs, ...retired])}::text::json) r
        WHERE ${Prisma.join(all, ' AND ')} AND (${anyOf.length > 0 ? Prisma.join(anyOf, ' OR ') : Prisma.sql`TRUE`})`;
      const seen = runs.filter((run) => maySeeRun(principal, run));
      expect(
        rows.map(({ id }) => id),
        JSON.stringify(principal),
      ).toEqual(seen.map(({ id }) => id));
      counts.add(seen.length);
    }
    // Nothing, a person's own, those with a team's, and everything.
    expect([...counts]).toEqual(expect.arrayContaining([0, 12, 20, 36]));
  });

  it('holds for the live updates of an auditor who is limited to a period', async () => {
    const auditScope = { from: new Date(Date.now() - DAY_MS).toISOString(), to: null, teamIds: [] };
    const auditor = await box.person(['auditor'], { auditScope });
    const { body } = await fetch(`${box.url}/api/live`, { headers: auditor.headers });
    const order = { request: 'Look it up', plan: chainOf(await skill(() => 'Found it.')) };
    const earlier = await startRun(
      { ...box.admin.caller, clockOffsetMs: 2 * DAY_MS },
      newRunSchema.parse(order),
    );
    const { id } = await box.admin.api.runs.start.mutate(order);
    let told = '';
    for await (const chunk of body.pipeThrough(new TextDecoderStream()))
      if ((told += chunk).includes(id)) break;
    expect(told).toContain(id);
    expect(told).not.toContain(earlier.id);
  });
});

describe('taking access away', () => {
  /** Opens a stream. `ended` resolves with all that came, however it ends. */
  async function open(url, headers, body = undefined) {
    const response = await fetch(url, {
      method: body ? 'POST' : 'GET',
      headers: {
        ...headers,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'a2a-version': '1.0',
      },
      body: body && JSON.stringify(body),
    });
    let seen = '';
    const read = async () => {
      for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) seen += chunk;
    };
    return {
      status: response.status,
      ended: read()
        .catch(() => {})
        .then(() => seen),
    };
  }
  const rpc = (method, params) => ({ jsonrpc: '2.0', id: 1, method, params });

  it('ends one session and its stream, and nobody else may', async () => {
    const here = await box.person(['requester']);
    const there = await box.signedIn(here.id);
    const live = await open(`${box.url}/api/live`, there.headers);
    const { items } = await here.api.access.sessions.query({});
    const { id } = items.find(({ current }) => !current);
    await expect((await box.person(['lead'])).api.access.endSession.mutate({ id })).rejects.toThrow(
      /no such session/,
    );
    await expect(here.api.access.sessions.query({ of: 'everyone' })).rejects.toThrow(/does not allow/);
    expect(await here.api.access.endAllSessions.mutate({ id: here.id })).toEqual({ ended: 1 });
    await live.ended;
    expect([(await here.rest('GET', '/me')).status, (await there.rest('GET', '/me')).status]).toEqual([
      200, 401,
    ]);
  });

  it('ends every kind of open stream and refuses the next request, in another process too', async () => {
    const other = ON_POSTGRES && (await start(loadConfig(box.environment), { role: 'web', console: false }));
    onTestFinished(() => other && other.closers.close());
    if (other) await expect.poll(() => box.platform.bus.isAlone()).toBe(false);
    const url = publicUrl(other || box.platform);
    let finish;
    const finished = new Promise((resolve) => (finish = resolve));
    onTestFinished(() => finish('Done.'));
    const plan = chainOf(await skill(() => finished));
    const { id } = await box.admin.api.runs.start.mutate({ request: 'Take your time', plan });
    const upstream = await startModel(box.admin.rest, (_body, response) =>
      sendEvent(response, chunkOf({ content: 'So far so good. '.repeat(100) })),
    );
    const route = await routeTo(box.admin.rest, [upstream]);

    for (const change of [{ roles: ['reviewer'] }, { disabled: true }]) {
      const person = await box.person(['owner']);
      const { secret } = await person.api.access.createKey.mutate({ name: 'k', roles: ['owner'] });
      const key = { authorization: `Bearer ${secret}` };
      const chat = () => open(`${url}/v1/chat/completions`, key, asking(route, 'Hello', { stream: true }));
      const listTools = () => open(`${url}/mcp`, key, rpc('tools/list', {}));
      const asked = { name: 'signalbox.get_run', arguments: { id, waitSeconds: 50 } };
      // It says nothing until it has its answer, for which it would wait 50 seconds.
      const waiting = open(`${url}/mcp`, key, rpc('tools/call', asked)).then(
        ({ ended }) => ended,
        () => '',
      );
      const streams = await Promise.all([
        chat(),
        open(`${url}/api/v1/runs/${id}/events`, person.headers),
        open(`${url}/api/a2a`, key, rpc('SubscribeToTask', { id })),
        ...(change.disabled ? [open(`${url}/api/live`, person.headers)] : []),
      ]);
      expect(streams.filter(({ status }) => status !== 200)).toEqual([]);
      expect((await listTools()).status).toBe(200);

      await box.admin.api.access.changePerson.mutate({ id: person.id, ...change });
      const refused = change.disabled ? 401 : 403;
      expect([(await chat()).status, (await listTools()).status]).toEqual([refused, refused]);
      const [model] = await Promise.all(streams.map(({ ended }) => ended));
      expect(await waiting).not.toContain('"result"');
      expect(model).toMatch(/So far so good.*"error"/s);
      expect(model).not.toContain('[DONE]');
    }
  });
});
