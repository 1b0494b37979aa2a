import { registerTestAgent } from '../server/testing/agents';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';

test('an admin gates a candidate and canaries it; it rolls back by itself, and its effects are signed off', async ({
  demo,
  signIn,
}) => {
  const key = 'harbour';
  const options = {
    name: 'Harbour master',
    skills: [{ id: 'berth.book', name: 'Book a berth' }],
    handler: () => 'Booked.',
  };
  const agent = await registerTestAgent(demo.rest, options, { riskTier: 2 });
  await demo.rest('PUT', `/use-cases/${key}`, { name: 'Harbour' });

  const page = await signIn('admin', '/releases');
  await page.getByRole('button', { name: 'Open a candidate' }).click();
  await page.getByLabel('Name').fill('Unsure bookings');
  await page.getByRole('button', { name: 'Open candidate' }).click();
  await expect(page.getByRole('heading', { name: 'Unsure bookings' })).toBeVisible();
  await page.goto('/settings/use-cases');
  await expect(page.getByText('gather in the candidate “Unsure bookings”')).toBeVisible();
  await page.getByRole('link', { name: 'See the candidate' }).click();

  // Under the candidate each booking is made, and then its run ends badly as too unsure.
  agent.handler = () => ({ text: 'Booked.', report: { confidence: 0.7 } });
  await demo.rest('PUT', `/use-cases/${key}`, {
    name: 'Harbour',
    limits: { minConfidence: 0.9, endStates: ['completed'] },
  });
  await expect(page.getByRole('list', { name: 'Differences' })).toContainText(
    /Use cases: Harbour.*minConfidence: 0\.9/,
  );
  await page.getByRole('button', { name: 'Evaluate' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Evaluate' }).click();
  await expect(page.getByText(/It has passed the gate|The gate has tested nothing/)).toBeVisible({
    timeout: 60_000,
  });

  await page.getByRole('button', { name: 'Start a canary' }).click();
  await page.getByLabel('Share of new cases').fill('50');
  await page.getByLabel('Use case').selectOption('Harbour');
  await page.getByRole('button', { name: 'Start canary' }).click();
  await expect(page.getByRole('table', { name: 'Measures' })).toContainText('Cost per resolved case');
  await expectAccessible(page);
  await expectFitsPhone(page);

  const plan = { steps: [{ id: 'book', capability: 'berth.book' }] };
  const book = () => demo.rest('POST', '/runs', { request: 'Book a berth', useCase: key, plan });
  await expect(async () => {
    await Promise.all([book(), book(), book(), book(), book(), book()]);
    await expect(page.getByText('Its canary was worse on errors.')).toBeVisible({ timeout: 500 });
  }).toPass({ intervals: [0] });

  await page.getByRole('link', { name: 'See the rollback' }).click();
  await page.getByRole('button', { name: 'Write procedure' }).click();
  await page.getByLabel('Procedure', { exact: true }).fill('Look in the berth book.');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Book a berth' })).toContainText('Look in the berth book.');
  await expectAccessible(page);
  await expectFitsPhone(page);
  await page.getByRole('button', { name: /^Sign off these/ }).click();
  await page.getByLabel('It stands').check();
  await page.getByRole('dialog').getByRole('button', { name: 'Sign off' }).click();
  await page.getByRole('tab', { name: 'Signed off' }).click();
  await expect(page.getByText('It stands.').first()).toBeVisible();
  await page.getByRole('tab', { name: 'Canary' }).click();
  await expect(page.getByRole('row', { name: /^Errors/ })).toContainText('Worse');

  await page.getByRole('link', { name: /^Release \d/ }).click();
  await expect(page.getByRole('region', { name: 'Agent versions' })).toContainText('Harbour master');
  await expectAccessible(page);
  await expectFitsPhone(page);
  await page.getByRole('tab', { name: 'Compare' }).click();
  await expect(page.getByText('name the same combination')).toBeVisible();

  await demo.rest('POST', `/agents/${agent.id}/status`, { status: 'retired' });
  await agent.stop();
});
