import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';

test('an admin adds a webhook for end states, and sees what was delivered to it', async ({
  signIn,
  demo,
}) => {
  let status = 500;
  const receiver = createServer((request, response) => response.writeHead(status).end()).unref();
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const page = await signIn('admin', '/settings/webhooks');
  await page.getByRole('button', { name: 'New webhook' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Order system');
  await dialog.getByLabel('Address').fill(`http://127.0.0.1:${receiver.address().port}/ends`);
  await dialog.getByLabel('Cancelled').uncheck();
  await expectAccessible(page);
  await dialog.getByRole('button', { name: 'Add webhook' }).click();
  await expect(dialog).toContainText('whsec_');
  await page.keyboard.press('Escape');
  const [{ endStates }] = (await demo.rest('GET', '/webhooks')).body.items;
  expect(endStates).toContain('completed');
  expect(endStates).not.toContain('cancelled');

  await page.getByRole('button', { name: 'Edit Order system' }).click();
  await expect(dialog.getByLabel('Cancelled')).not.toBeChecked();
  await dialog.getByLabel('Cancelled').check();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Runs that end', { exact: true })).toBeVisible();

  await page.getByRole('button', { name: 'Deliveries to Order system' }).click();
  const tests = dialog.getByRole('row', { name: 'run.test' });
  await dialog.getByRole('button', { name: 'Send a test' }).click();
  await expect(tests).toContainText(['answered with HTTP 500']);
  status = 204;
  await dialog.getByRole('button', { name: 'Send a test' }).click();
  await expect(tests).toContainText(['Delivered', 'Failed']);
  await expectFitsPhone(page);
  await dialog.getByRole('button', { name: 'Close' }).click();

  await page.getByRole('button', { name: 'Remove Order system' }).click();
  await dialog.getByRole('button', { name: 'Remove webhook' }).click();
  await expect(page.getByText('No webhooks')).toBeVisible();
  receiver.close();
});

test('an admin has an agent told whom each call is for', async ({ signIn, demo }) => {
  const [{ id }] = (await demo.rest('GET', '/agents')).body.items;
  const path = `/agents/${id}/identity`;
  const before = (await demo.rest('GET', path)).body;
  const page = await signIn('admin', `/catalog/${id}?tab=access`);
  await page.getByRole('button', { name: 'Edit identity tokens' }).click();
  await page.getByLabel('Send a token with each call').check();
  await page.getByLabel('Audiences').fill(' https://orders.example.com\n\nbilling\n');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Identity tokens' })).toContainText(
    'https://orders.example.com, billing',
  );
  await demo.rest('PUT', path, before);
});

test('the API reference finds a call and opens a link to one, with no key', async ({ page, demo }) => {
  await page.goto(`${demo.url}/api/v1/reference#post-runs`);
  await expect(page.locator('#post-runs').getByText('Idempotency-Key', { exact: true })).toBeVisible();
  await page.getByLabel('Find a call').fill('post /runs');
  await expect(page.locator('#post-runs')).toBeVisible();
  await expect(page.locator('#post-agents')).toBeHidden();
  await expectAccessible(page);
  await expectFitsPhone(page);
});
