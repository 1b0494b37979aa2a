import { registerTestAgent } from '../server/testing/agents';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';

test('a lead sees what the cache learned and saved, and pins, evicts and promotes a template', async ({
  demo,
  signIn,
}) => {
  const skills = [{ id: 'tide', name: 'Measure the tide', description: 'Measures the tide at a harbour.' }];
  const agent = await registerTestAgent(demo.rest, { name: 'Tide gauge', skills }, { costUsd: 0.02 });
  const ask = () => demo.rest('POST', '/runs', { request: 'Measure the tide at the harbour' });
  const page = await signIn('admin', '/plan-cache');
  await expect(async () => {
    await ask();
    const { items } = (await demo.rest('GET', '/plan-cache/templates')).body;
    expect(items.find(({ steps }) => steps[0].capability === 'tide')?.uses).toBeGreaterThan(0);
  }).toPass({ intervals: [300] });

  await page.reload();
  const row = page.getByRole('listitem').filter({ hasText: 'Measure the tide' });
  await expect(row).toContainText(/In service.*Uses [1-9].*Success rate 100%.*Average cost \$0\.02/);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await row.getByRole('link').click();
  await page.getByRole('button', { name: 'Pin', exact: true }).click();
  await expect(page.getByText('Pinned', { exact: true })).toBeVisible();
  await page.getByRole('button', { name: 'Evict' }).click();
  await page.getByRole('button', { name: 'Evict template' }).click();
  await expect(page.getByText('until someone restores it')).toBeVisible();

  await page.getByRole('button', { name: 'Promote to a workflow' }).click();
  await page.getByLabel('Name').fill('Tide report');
  await page.getByRole('button', { name: 'Save workflow' }).click();
  await expect(page.getByRole('link', { name: 'tide-report' })).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.goto('/costs');
  await expect(page.getByRole('region', { name: 'Plan cache' })).toContainText(
    /Served from cache\d.*Planning saved/,
  );
  await demo.rest('DELETE', '/workflows/tide-report');
  await agent.stop();
});
