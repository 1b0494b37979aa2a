import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { registerTestAgent } from '../server/testing/agents';
import { spawnSignalbox } from '../server/testing/process';
import { expect, expectAccessible, expectFitsPhone, fillSignIn, test } from './harness/fixtures';
import { setUpAdmin } from './harness/steps';

const yamlFile = (name, text) => ({ name, mimeType: 'application/yaml', buffer: Buffer.from(text) });

test('the example company’s export imports with no change, and an edit shows its fields or its line', async ({
  signIn,
}) => {
  const page = await signIn('admin', '/settings/configuration');
  const downloaded = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export YAML' }).click();
  const yaml = readFileSync(await (await downloaded).path(), 'utf8');
  await expectAccessible(page);
  const dialog = page.getByRole('dialog');
  async function review(text, expected) {
    await page.locator('input[type=file]').setInputFiles(yamlFile('signalbox.yaml', text));
    await expect(dialog).toContainText(expected);
    await expectAccessible(page);
    await dialog.getByRole('button', { name: 'Cancel' }).click();
  }
  await review(yaml, 'already matches');
  await review(yaml.replace('errorLimit: 12', 'errorLimit: 5'), 'limits.errorLimit: 12 → 5');
  await review('queues:\n  legal:\n    name: Legal\n    teams: [Nobody]\n', 'signalbox.yaml, line 4');
  await expectFitsPhone(page);
});

test('a backup is restored from the command line, released in the console, and its refund is not paid twice', async ({
  page,
  serve,
}) => {
  test.slow();
  const command = async (...args) => {
    const run = spawnSignalbox(args, serve.settings);
    expect(await run.exited, run.output()).toBe(0);
  };
  const folder = serve.settings.SIGNALBOX_DATA_DIR;
  const agent = await registerTestAgent(
    serve.rest,
    { name: 'Payments', skills: [{ id: 'refund' }] },
    { riskTier: 3, idempotent: false },
  );
  await setUpAdmin(page, serve);
  await page.goto(`${serve.url}/settings/configuration`);
  await expect(page.getByRole('region', { name: 'The configuration as YAML' })).toContainText(
    'seedRate: 0.05',
  );
  await page
    .locator('input[type=file]')
    .setInputFiles(yamlFile('queues.yaml', 'queues: { general: { name: General, seedRate: 0 } }'));
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText('seedRate');
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByText('Applied in release')).toBeVisible();

  const plan = { steps: [{ id: 'pay', capability: 'refund' }] };
  const { id } = (await serve.rest('POST', '/runs', { request: 'Refund order 7', plan })).body;
  const statusOf = async () => (await serve.rest('GET', `/runs/${id}`)).body.status;
  await expect.poll(statusOf).toBe('waiting_review');
  await command('backup', join(folder, 'one.backup'));
  await page.goto(`${serve.url}/queue`);
  await page.getByRole('button', { name: /^Approve/ }).click();
  await expect.poll(statusOf).toBe('completed');

  await serve.restart(async () => {
    rmSync(join(folder, 'database'), { recursive: true });
    await command('restore', join(folder, 'one.backup'));
  }, 'SIGTERM');
  await page.goto(`${serve.url}/runs`);
  await fillSignIn(page, 'ada@example.com', 'a long first password');
  await page.getByRole('link', { name: 'Review the restore' }).click();
  await expect(page.getByRole('table', { name: 'Actions in the lost time' })).toContainText(
    'Payments: refund',
  );
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Release dispatch' }).click();
  await page.getByLabel('What you checked').fill('The old server is off');
  await page.getByRole('button', { name: 'Release', exact: true }).click();
  await expect(page.getByText('By Ada Admin')).toBeVisible();

  await page.goto(`${serve.url}/queue`);
  await expect(page.getByText('The journal shows that it was sent.')).toBeVisible();
  await page.getByRole('button', { name: /^It happened/ }).click();
  await page.getByRole('button', { name: 'Confirm it happened' }).click();
  await expect.poll(statusOf).toBe('completed');
  expect(agent.calls).toHaveLength(1);
  await agent.stop();
});
