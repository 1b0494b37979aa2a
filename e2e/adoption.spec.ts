import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { registerTestAgent } from '../server/testing/agents';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';

test.use({ timezoneId: 'Asia/Kolkata' });

const agents = [];

test.beforeAll(async ({ demo }) => {
  for (const [name, description] of [
    ['Glossary keeper', 'Defines heraldic terms.'],
    ['Crest painter', 'Draws coats of arms.'],
  ]) {
    agents.push(
      await registerTestAgent(demo.rest, { name, description, skills: [{ id: name }] }, { costUsd: 0.01 }),
    );
  }
  const plan = {
    steps: [
      { id: 'define', capability: 'Glossary keeper' },
      { id: 'draw', capability: 'Crest painter', after: ['define'] },
    ],
  };
  for (let run = 0; run < 3; run++) await demo.rest('POST', '/runs', { request: 'A lion rampant', plan });
});
test.afterAll(() => Promise.all(agents.map((agent) => agent.stop())));

test('the catalog finds an agent by name or by what it does, and shows its use', async ({ signIn }) => {
  const page = await signIn('owner', '/catalog');
  await expect(page.getByText('Search matches words only')).toBeVisible();
  const [box, rows] = [
    page.getByRole('searchbox'),
    page.getByRole('list', { name: 'Agents' }).getByRole('listitem'),
  ];

  await box.fill('what does a heraldic term mean');
  await expect(rows.first()).toContainText(
    /Glossary keeper.*Fits with.*Healthy.*3 calls.*\$0\.01.*30 days 3$/,
  );
  await expectAccessible(page);
  await expectFitsPhone(page);

  await box.fill('zzzz');
  await expect(page.getByText('Nothing fits')).toBeVisible();
  await box.fill('crest painter');
  await expect(page).toHaveURL(/q=crest\+painter/);
  await page.reload();
  await rows.first().getByRole('link').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Crest painter');
});

test('adoption shows the figures, exports them, and leads to the runs behind them', async ({ signIn }) => {
  const page = await signIn('admin', '/adoption');
  const row = page
    .getByRole('table', { name: 'Agents', exact: true })
    .getByRole('row', { name: /Crest painter/ });
  await expect(row).toContainText('$0.03');
  await expect(page.getByRole('row', { name: /Glossary keeper → Crest painter 3 / })).toBeVisible();
  await expect(page.getByRole('link', { name: 'Crest painter: runs' })).toBeVisible();
  await expectAccessible(page);
  await expectFitsPhone(page);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'CSV of the agents' }).click();
  const exported = parse(readFileSync(await (await download).path()), { bom: true, columns: true });
  expect(exported).toContainEqual(expect.objectContaining({ Agent: 'Crest painter', Calls: '3' }));

  await page.getByRole('button', { name: 'Edit assumption' }).click();
  await page.getByLabel('Monthly cost of an agent').fill('1234');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('spend $1,234.00 a month')).toBeVisible();

  await page.getByLabel('Period').selectOption('Last month');
  await expect(page.getByText('No agent was called in this period')).toBeVisible();
  await page.getByLabel('Period').selectOption('Last 7 days');
  await expect(page.getByRole('region', { name: 'Totals' })).toContainText(/Asia\/(Kolkata|Calcutta)/);
  await row.getByRole('link', { name: '3', exact: true }).click();
  await expect(page.getByRole('list', { name: 'Runs' }).getByRole('listitem')).toHaveCount(3);
});

test('the monthly report prints without the console around it', async ({ signIn }) => {
  const page = await signIn('admin', '/adoption');
  await expect(page.getByRole('region', { name: 'Totals' })).toBeVisible();
  await page.getByRole('link', { name: 'Monthly report' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/^Agent adoption, \w+ \d{4}$/);

  await page.emulateMedia({ media: 'print' });
  await expect(page.getByRole('region', { name: 'Agents that work together' })).toBeVisible();
  await expect(page.getByRole('navigation')).toHaveCount(0);
  await expect(page.getByRole('button')).toHaveCount(0);
  // What scrolls on screen would be cut off on paper.
  expect(await page.getByRole('main').evaluate((main) => main.scrollHeight - main.clientHeight)).toBe(0);
});
