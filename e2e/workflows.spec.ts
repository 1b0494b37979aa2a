import { readFile } from 'node:fs/promises';
import { restClient } from '../server/testing/rest';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';
import { answerOf, goTo, nodeOf } from './harness/steps';

const workflow = (second) => `name: Parcel report
useCases: general
examples: [Give me the parcel report for ORD-1004]
steps:
  - id: order
    capability: order.lookup
  - id: parcel
    capability: shipment.status
${second}
`;

test('a lead writes a workflow, previews it, runs it and retires it', async ({ signIn }) => {
  const page = await signIn('lead');
  await goTo(page, 'Workflows');
  await page.getByRole('link', { name: 'New workflow' }).click();
  const text = page.getByLabel('Workflow YAML');
  const problems = page.getByRole('list', { name: 'Problems' });
  await text.fill(workflow('    after: [ordr]'));
  await expect(problems).toHaveText(/Line 9.*“ordr”, which is not in the plan/);
  await text.fill(workflow('    inputs:\n      orderId: { from: step, step: order, path: id }'));
  await expect(problems).toHaveText(/Line 10.*gives only: orderId/);
  await expect(page.getByRole('button', { name: 'Save' })).toBeDisabled();
  await expectAccessible(page);
  await page.getByRole('radio', { name: 'Skills' }).click();
  await page.getByLabel('Find a skill').fill('order.lookup');
  await expect(page.getByRole('list', { name: 'Skills' }).getByRole('listitem')).toHaveText([
    /Gives.*customerId/,
  ]);
  await text.fill(workflow('    inputs:\n      orderId: ORD-1004'));
  await expect(problems).toHaveText(/Line 10.*must say where it comes from/);

  // As Notepad saves it.
  const buffer = Buffer.from(`\ufeff${workflow('    after: order').replaceAll('\n', '\r\n')}`, 'utf16le');
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'parcel.yaml', mimeType: 'text/yaml', buffer });
  await expect(page.getByText('It passes the validator.')).toBeVisible();
  await page.reload();
  await expect(nodeOf(page, 'Track a shipment')).toBeVisible();
  await page.getByLabel('Would a request use it?').fill('Cancel the parcel report for ORD-1010');
  await expect(page.getByText(/^No\. /)).toBeVisible();
  await page.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('button', { name: 'Create workflow' }).click();
  await page.waitForURL(/workflows\/parcel-report/);
  await expect(page.getByText('Version 1', { exact: true })).toBeVisible();

  await text.fill(workflow('    after: order\n    onFailure: degrade # optional'));
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Version 2', { exact: true })).toBeVisible();
  await expect(page.getByText('Not saved')).toBeHidden();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  expect(await readFile(await download.path(), 'utf8')).toContain('# optional');
  await page.getByRole('button', { name: 'Versions' }).click();
  await expect(page.getByLabel('Changes')).toContainText('-     onFailure: degrade');
  await page.keyboard.press('Escape');
  await expectFitsPhone(page);

  await page.goto('/ask');
  await page.getByLabel('Your request').fill('I need the parcel report for order 1010');
  await page.getByRole('button', { name: 'Preview' }).click();
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(preview).toContainText('The workflow “parcel-report”, version 2');
  await expect(preview.getByRole('listitem')).toHaveCount(2);
  await expectAccessible(page);
  await preview.getByRole('button', { name: 'Run this plan' }).click();
  await expect(answerOf(page)).toContainText('ORD-1010');
  await page.getByRole('link', { name: 'Graph and log' }).click();
  await expect(page.getByText('Smart and fast')).toBeVisible();

  await page.getByRole('link', { name: 'The workflow “parcel-report”' }).click();
  await page.getByRole('button', { name: 'Retire' }).click();
  await page.getByRole('button', { name: 'Retire workflow' }).click();
  await expect(page.getByRole('row', { name: 'Renewal briefing' })).toBeVisible();
  await expect(page.getByRole('row', { name: 'Parcel report' })).toBeHidden();
});

test('a preview shows the review that a refund needs, and lapses when the request changes', async ({
  signIn,
}) => {
  const page = await signIn('requester', '/ask');
  await page.getByLabel('Your request').fill('Refund $5 on order ORD-1021');
  await page.getByRole('button', { name: 'Preview' }).click();
  const preview = page.getByRole('region', { name: 'Preview' });
  await expect(preview.getByRole('listitem').last()).toContainText(/(Waits|May wait) for 1 approver/);
  await page.getByLabel('Your request').fill('Refund $50 on order ORD-1021');
  await expect(preview).toBeHidden();
});

test('an admin trusts a key to act for its end users', async ({ signIn, demo }) => {
  const page = await signIn('admin', '/settings/keys');
  await page.getByRole('button', { name: 'New key' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name', { exact: true }).fill('Portal');
  await dialog.getByLabel('Acts on behalf').check();
  await dialog.getByLabel('Attributes that it may state').fill('customerId');
  await dialog.getByRole('button', { name: 'Create key' }).click();
  const rest = restClient(demo.url, {
    authorization: `Bearer ${await dialog.getByText(/^sbx_/).innerText()}`,
  });
  const asked = {
    request: 'Show my recent orders',
    onBehalfOf: { id: 'ann', attributes: { customerId: 'CUS-101' } },
  };
  expect((await rest('POST', '/runs/preview', asked)).status).toBe(200);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Revoke Portal' }).click();
  await dialog.getByRole('button', { name: 'Revoke key' }).click();
  await expect(page.getByRole('row', { name: 'Portal' })).toBeHidden();
});
