import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { privateAuthority } from '../server/testing/certificates';
import { CLIENT_ADDRESS, startIdentityProvider, startTlsProxy } from '../server/testing/identity-provider';
import { spawnSignalbox } from '../server/testing/process';
import { restClient } from '../server/testing/rest';
import { expect, expectAccessible, test } from './harness/fixtures';
import { install } from './harness/installation';
import { connection, setUpAdmin } from './harness/steps';

const many = [...Array.from({ length: 299 }, () => randomUUID()), 'claims-reviewers'];
const accounts = {
  maya: { name: 'Maya Many', email: 'maya@example.com', email_verified: true, groups: many },
  noor: { name: 'Noor None', email: 'noor@example.com', email_verified: true },
  ada: { name: 'Ada Admin', email: 'ada@example.com', email_verified: true, groups: ['platform'] },
};

const cleanUps = [];
test.afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

/** Signalbox behind a TLS proxy, and a provider on another site. Both certificates are from a private authority. */
async function company(authorityFile) {
  const authority = privateAuthority();
  writeFileSync(authorityFile, authority.pem);
  const spare = createServer();
  await once(spare.listen(0, '127.0.0.1'), 'listening');
  const { port } = spare.address();
  const proxy = await startTlsProxy(authority.forAddress, port);
  const client = {
    client_id: 'signalbox',
    client_secret: 'a secret: with + and %',
    redirect_uris: [`${proxy.url}/api/auth/callback/sso`],
  };
  const provider = await startIdentityProvider(authority.forName, client, accounts);
  cleanUps.push(proxy.stop, provider.stop);
  await once(spare.close(), 'close');
  const serve = await install('serve', {
    PORT: String(port),
    SIGNALBOX_PUBLIC_URL: proxy.url,
    SIGNALBOX_ALLOWED_NETWORKS: '',
    SIGNALBOX_OIDC_ISSUER: provider.url,
    SIGNALBOX_OIDC_CLIENT_ID: client.client_id,
    SIGNALBOX_OIDC_CLIENT_SECRET: client.client_secret,
    SIGNALBOX_OIDC_NAME: 'Example ID',
    NODE_EXTRA_CA_CERTS: authorityFile,
  });
  cleanUps.push(serve.remove);
  return { ...serve, rest: restClient(`http://127.0.0.1:${port}`) };
}

async function throughProvider(page, account, button = 'Continue') {
  await page.getByRole('button', { name: 'Continue with Example ID' }).click();
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: button }).click();
}

test('people sign in through a provider behind a TLS proxy, with 300 groups and with none', async ({
  browser,
}, info) => {
  test.slow();
  const serve = await company(info.outputPath('authority.pem'));
  async function open(path) {
    const context = await browser.newContext({ baseURL: serve.url, ignoreHTTPSErrors: true });
    cleanUps.push(() => context.close());
    const page = await context.newPage();
    if (path) await page.goto(path);
    return page;
  }
  const admin = await open();
  const save = async (effect) => {
    await admin.getByRole('button', { name: 'Review changes' }).click();
    await expect(admin.getByRole('dialog')).toContainText(effect);
    await admin.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
    await expect(admin.getByRole('dialog')).toBeHidden();
  };
  const rule = admin.getByRole('group', { name: 'Rule 1' });

  await test.step('an admin maps a group', async () => {
    await setUpAdmin(admin, serve);
    await serve.rest('POST', '/teams', { name: 'Claims' });
    const headers = (await admin.goto('/settings/sign-in')).headers();
    expect(headers['strict-transport-security']).toMatch(/^max-age=/);
    expect(headers['content-security-policy']).toMatch(
      /script-src 'nonce-[^']+' 'strict-dynamic';.*frame-ancestors 'none'/,
    );
    await expect(admin.getByText('No group is mapped to a role')).toBeVisible();
    await admin.getByRole('button', { name: 'Add group' }).click();
    await rule.getByLabel('Group').fill('claims-reviewers');
    await rule.getByLabel('Team').selectOption('Claims');
    await rule.getByLabel('Reviewer').check();
    await admin.getByLabel('What to ask for').fill('Ask the service desk for claims-reviewers.');
    await admin.getByLabel('Their groups').fill('staff\nclaims-reviewers');
    await expect(admin.getByRole('status', { name: 'What they would get' })).toContainText(
      'ReviewerIn Claims',
    );
    await expectAccessible(admin);
    await save('Nobody’s roles or teams change');
    await expect(admin.getByText('The provider answers')).toBeVisible();
  });

  const maya = await open('/settings/sessions');
  await test.step('300 groups leave the cookies small, and the link that was opened holds', async () => {
    await throughProvider(maya, '', 'Cancel');
    await expect(maya.getByRole('main').getByRole('alert')).toContainText('did not let you through');
    await maya.goto('/settings/sessions');
    await throughProvider(maya, 'maya');
    await expect(maya.getByRole('row', { name: 'This one' })).toContainText('By single sign-on');
    await expect(maya.getByRole('row', { name: 'This one' })).toContainText(CLIENT_ADDRESS);
    const cookies = await maya.context().cookies(serve.url);
    expect(
      cookies.filter(({ name, secure, httpOnly }) => !(name.startsWith('__Host-') && secure && httpOnly)),
    ).toEqual([]);
    expect(cookies.map(({ name, value }) => `${name}=${value}`).join('; ').length).toBeLessThan(800);
    const me = await (await maya.request.get('/api/v1/me')).json();
    expect(me).toMatchObject({ name: 'Maya Many', roles: ['reviewer'], teamName: 'Claims' });
    expect((await serve.rest('GET', `/people/${me.id}/sso`)).body.groups).toHaveLength(300);
  });

  await test.step('no group gives no access, and says what to ask for', async () => {
    const noor = await open('/');
    await throughProvider(noor, 'noor');
    await expect(noor.getByText('Ask the service desk for claims-reviewers.')).toBeVisible();
    await expect(noor.getByText('sent no groups')).toBeVisible();
    expect((await noor.request.get('/api/v1/me')).status()).toBe(401);
    await expectAccessible(noor);
    accounts.noor.groups = ['claims-reviewers'];
    await noor.getByRole('button', { name: 'Check again' }).click();
    await expect(noor).toHaveURL(/\/queue/);
  });

  await test.step('a change of the mapping reaches an open window', async () => {
    const queue = maya.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Queue' });
    await expect(queue).toBeVisible();
    await rule.getByLabel('Reviewer').uncheck();
    await rule.getByLabel('Requester').check();
    await save('This changes 2 people');
    await expect(queue).toBeHidden();
  });

  await test.step('an address alone does not open a local account', async () => {
    const ada = await open('/');
    await throughProvider(ada, 'ada');
    await expect(ada.getByRole('main').getByRole('alert')).toContainText('already has your e-mail address');
    await admin.goto('/settings/people');
    await admin.getByRole('button', { name: 'Review' }).click();
    await admin.getByRole('button', { name: 'Connect' }).click();
    await expect(admin.getByRole('dialog').getByRole('alert')).toContainText('This is the last admin');
    await admin.getByLabel('Roles and teams come from their groups').uncheck();
    await admin.getByRole('button', { name: 'Connect' }).click();
    await expect(admin.getByRole('heading', { name: 'Sign in' })).toBeVisible();
    await ada.getByRole('button', { name: 'Continue with Example ID' }).click();
    await expect(connection(ada)).toHaveText('Live');
  });

  await test.step('the command line gives a way back in while the server runs', async () => {
    const command = spawnSignalbox(['recover', 'ada@example.com', '--json'], serve.settings);
    expect(await command.exited).toBe(0);
    await admin.goto(/"url": ?"([^"]+)"/.exec(command.output())[1]);
    await admin.getByLabel('New password').fill('a recovered password');
    await admin.getByRole('button', { name: 'Save and sign in' }).click();
    await expect(connection(admin)).toHaveText('Live');
  });
});
