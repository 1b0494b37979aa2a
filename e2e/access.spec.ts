import { restClient } from '../server/testing/rest';
import { expect, expectAccessible, fillSignIn, test } from './harness/fixtures';

test('an admin adds a person, whose key works until it is revoked', async ({ page, serve }) => {
  const [link] = await serve.printed(/http\S+\/setup\S+/);
  await page.goto(serve.url);
  await expect(page.getByText('There is no admin yet')).toBeVisible();
  await expectAccessible(page);
  await page.goto(link);
  await expectAccessible(page);
  await page.getByLabel('Name').fill('Ada Admin');
  await page.getByLabel('Email').fill('ada@example.com');
  await page.getByLabel('Password').fill('a long first password');
  await page.getByRole('button', { name: 'Create admin' }).click();
  await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Live');

  await page.keyboard.press('Control+k');
  await page.keyboard.type('people');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Add person' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('<b>Rae</b>');
  await dialog.getByLabel('Email').fill('ada@example.com');
  await dialog.getByLabel('First password').fill('another long password');
  await dialog.getByRole('button', { name: 'Add person' }).click();
  await expect(dialog.getByRole('alert')).toContainText('already has that e-mail address');
  await expectAccessible(page);
  await dialog.getByLabel('Email').fill('rae@example.com');
  await dialog.getByRole('button', { name: 'Add person' }).click();
  await expect(page.getByRole('row', { name: '<b>Rae</b>' })).toContainText('Requester');

  await page.getByRole('button', { name: /^Account/ }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in' })).toBeVisible();
  await page.goto(`${serve.url}/settings/keys`);
  await fillSignIn(page, 'rae@example.com', 'not the password');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('do not match');
  await fillSignIn(page, 'rae@example.com', 'another long password');
  await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Live');

  await page.getByRole('button', { name: 'New key' }).click();
  await dialog.getByLabel('Name').fill('Script');
  await dialog.getByRole('button', { name: 'Create key' }).click();
  const rest = restClient(serve.url, {
    authorization: `Bearer ${await dialog.getByText(/^sbx_/).innerText()}`,
  });
  expect((await rest('GET', '/me')).body.roles).toEqual(['requester']);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Revoke Script' }).click();
  await dialog.getByRole('button', { name: 'Revoke key' }).click();
  await expect(page.getByText('No keys yet')).toBeVisible();
  expect((await rest('GET', '/me')).status).toBe(401);
});
