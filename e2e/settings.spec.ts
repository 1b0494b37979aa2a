import { restClient } from '../server/testing/rest';
import { expect, expectAccessible, fillSignIn, test } from './harness/fixtures';
import { ask, connection, goTo } from './harness/steps';

test('an admin invites a person, whose key works until it is revoked', async ({
  signIn,
  demo,
  page: other,
}) => {
  const page = await signIn('admin');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('people');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Invite' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('<b>Rae</b>');
  await dialog.getByLabel('Email').fill('admin@example.com');
  await dialog.getByRole('button', { name: 'Invite' }).click();
  await expect(dialog.getByRole('alert')).toContainText('already has that e-mail address');
  await expectAccessible(page);
  await dialog.getByLabel('Email').fill('rae@example.com');
  await dialog.getByRole('button', { name: 'Invite' }).click();
  const link = await dialog.getByText(/\/password#/).innerText();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('row', { name: '<b>Rae</b>' })).toContainText('Invited');

  await other.goto(link);
  await other.getByLabel('New password').fill('another long password');
  await expectAccessible(other);
  await other.getByRole('button', { name: 'Save and sign in' }).click();
  await expect(connection(other)).toHaveText('Live');
  await expect(page.getByRole('row', { name: '<b>Rae</b>' })).toContainText('Signed in');
  await page.getByRole('button', { name: 'More for <b>Rae</b>' }).click();
  await page.getByRole('menuitem', { name: 'End their sessions' }).click();
  await expect(other.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  await other.goto(link);
  await expect(other.getByText('This link has been used')).toBeVisible();

  await other.goto(`${demo.url}/settings/keys`);
  await fillSignIn(other, 'rae@example.com', 'not the password');
  await expect(other.getByRole('main').getByRole('alert')).toContainText('do not match');
  await other.getByRole('button', { name: 'Forgot your password?' }).click();
  await expect(other.getByText('Ask an admin for a reset link')).toBeVisible();
  await other.getByRole('button', { name: 'Back' }).click();
  await fillSignIn(other, 'rae@example.com', 'another long password');
  await expect(connection(other)).toHaveText('Live');

  await other.getByRole('button', { name: 'New key' }).click();
  await other.getByRole('dialog').getByLabel('Name').fill('Script');
  await other.getByRole('dialog').getByRole('button', { name: 'Create key' }).click();
  const rest = restClient(demo.url, {
    authorization: `Bearer ${await other.getByRole('dialog').getByText(/^sbx_/).innerText()}`,
  });
  expect((await rest('GET', '/me')).body.roles).toEqual(['requester']);
  await other.keyboard.press('Escape');
  await other.getByRole('button', { name: 'Revoke Script' }).click();
  await other.getByRole('dialog').getByRole('button', { name: 'Revoke key' }).click();
  await expect(other.getByText('No keys yet')).toBeVisible();
  expect((await rest('GET', '/me')).status).toBe(401);

  await other.getByRole('navigation', { name: 'Settings' }).getByRole('link', { name: 'Account' }).click();
  await other.getByLabel('Current password').fill('another long password');
  await other.getByLabel('New password').fill('a third long password');
  await other.getByRole('button', { name: 'Change password' }).click();
  await expect(other.getByText('Your password is changed')).toBeVisible();
  await fillSignIn(other, 'rae@example.com', 'a third long password');
  await expect(connection(other)).toHaveText('Live');

  await other.goto(`${demo.url}/settings/people`);
  await expect(other.getByText('Your role does not include this page')).toBeVisible();
  await expect(connection(other)).toHaveText('Live');
  const cookies = await other.context().cookies();
  await other.getByRole('button', { name: /^Account/ }).click();
  await other.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(other.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  // The session has ended on the server, and not only in this browser.
  await other.context().addCookies(cookies);
  expect((await other.request.get(`${demo.url}/api/v1/me`)).status()).toBe(401);
});

test('a new use case binds the runs that pick it', async ({ signIn }) => {
  const page = await signIn('admin', '/settings/use-cases');
  await page.getByRole('button', { name: 'New use case' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name', { exact: true }).fill('Read only');
  await expect(dialog.getByLabel('Key', { exact: true })).toHaveValue('read-only');
  await dialog.getByLabel('Highest tier', { exact: true }).selectOption('1');
  await dialog.getByLabel('Budget per run').fill('0.25');
  await dialog.getByText('Speed and cost', { exact: true }).click();
  await dialog.getByRole('button', { name: 'Add period' }).click();
  for (const end of ['From', 'To']) await dialog.getByLabel(end, { exact: true }).fill('00:00');
  await dialog.getByLabel('Mode', { exact: true }).selectOption('fast_cheap');
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Create use case' }).click();
  await expect(page.getByRole('row', { name: 'Read only' })).toContainText('Fast and cheap');
  await expect(page.getByRole('row', { name: 'Read only' })).toContainText('$0.25');

  await goTo(page, 'Ask');
  await page.getByLabel('Use case').selectOption('read-only');
  await ask(page, 'Refund $5 on order ORD-1021');
  await expect(page.getByText('Policy conflict')).toBeVisible();
  await expect(page.getByText('of $0.25')).toBeVisible();
});
