import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { strFromU8, unzipSync } from 'fflate';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';
import {
  answerOf,
  ask,
  connection,
  fromDemo,
  goTo,
  logOf,
  nodeOf,
  registerAgent,
  stepsOf,
} from './harness/steps';

async function openItem(reviewer, text) {
  await reviewer
    .getByRole('list', { name: 'Open items' })
    .getByRole('link')
    .filter({ hasText: text })
    .click();
  await expect(reviewer.getByRole('article')).toContainText(text);
}

test('a VPN outage goes through five agents, and the log gives each choice, cost and latency', async ({
  signIn,
}) => {
  const page = await signIn('requester');
  await ask(page, 'My VPN is down and I have a customer call in 20 minutes');
  await expect(answerOf(page)).toContainText('West gateway');
  await expect(stepsOf(page)).toHaveText([/Classify/, /Search/, /Diagnose/, /Write/, /Check tone/]);
  await expectAccessible(page);
  await expectFitsPhone(page);

  await page.getByRole('link', { name: 'Graph and log' }).click();
  await expect(logOf(page).getByText(/^Sent .*(scored [\d.]+.* against|only agent)/)).toHaveCount(5);
  await expect(logOf(page).getByText(/answered in [\d.]+ m?s\. Cost \$[\d.]+, \$[\d.]+ left/)).toHaveCount(5);
  await expect(page.getByRole('region', { name: 'Totals' })).toContainText('5 of 5');

  await nodeOf(page, 'Write a response').click();
  await expect(logOf(page).getByRole('button', { pressed: true })).toHaveText([
    /Sent “Write/,
    /Response writer/,
  ]);
  await expect(page.getByRole('region', { name: 'Why this agent' }).getByRole('listitem')).toHaveCount(2);
  await expectAccessible(page);
  await expectFitsPhone(page);
  await logOf(page).getByRole('button', { name: 'Sent “Diagnose' }).click();
  await page.waitForURL(/step=system/);
  await page.reload();
  await expect(nodeOf(page, 'Diagnose')).toHaveAttribute('aria-pressed', 'true');
});

test('a comparison shares agents with it in another graph, and its answer can be marked wrong', async ({
  signIn,
}) => {
  const page = await signIn('requester');
  await ask(page, 'How does our Enterprise plan compare with Vantora’s?');
  await expect(answerOf(page)).toContainText('Vantora');
  await expect(stepsOf(page)).toHaveText([/specs/, /Search/, /Compare/, /Write/]);
  await page.getByRole('button', { name: 'Mark wrong' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Mark wrong' }).click();
  await expect(page.getByText('Marked wrong')).toBeVisible();

  await page.getByRole('link', { name: 'Graph and log' }).click();
  await expect(logOf(page)).toContainText('Support rep marked the answer wrong');
  const top = async (name) => (await nodeOf(page, name).boundingBox()).y;
  await expect.poll(async () => (await top('specs')) - (await top('Search'))).toBe(0);
  expect(await top('Compare')).toBeGreaterThan(await top('specs'));
});

test('a refund waits for a reviewer, survives a restart, and pays once at the approved amount', async ({
  signIn,
  demo,
}) => {
  test.slow();
  // A planted item would otherwise sometimes stand in the queue in this one's place.
  for (const queue of (await demo.rest('GET', '/queues')).body.items) {
    expect((await demo.rest('PUT', `/queues/${queue.key}`, { ...queue, seedRate: 0 })).status).toBe(200);
  }
  const rep = await signIn('requester');
  const refunds = async () =>
    (await fromDemo(rep, 'refunds')).filter(({ orderId }) => orderId === 'ORD-1019');
  await ask(rep, 'Refund $40 on order ORD-1019, it arrived scratched');
  await expect(rep.getByText('waits for a reviewer')).toBeVisible();
  await rep.getByRole('link', { name: 'Graph and log' }).click();
  await expect(nodeOf(rep, 'Refund')).toHaveAccessibleName(/Waiting for review/);

  await demo.restart(() => expect(connection(rep)).toContainText('Stale'));
  await expect(connection(rep)).toHaveText('Live');
  expect(await refunds()).toEqual([]);

  const reviewer = await signIn('reviewer');
  await openItem(reviewer, 'ORD-1019');
  await reviewer.getByRole('button', { name: 'Edit', exact: true }).click();
  await reviewer.getByRole('dialog').getByLabel('Amount (USD)').fill('25');
  await reviewer.getByRole('button', { name: 'Approve with changes' }).click();

  // The rep's page was never reloaded.
  await expect(nodeOf(rep, 'Refund')).toHaveAccessibleName(/Completed/);
  await expect(answerOf(rep)).toContainText('Refunded $25');
  await expect(logOf(rep).getByText('Reviewer edited and approved')).toHaveCount(1);
  await expect(logOf(rep).getByText('Sent “Look up')).toHaveCount(1);
  expect(await refunds()).toMatchObject([{ amountUsd: 25 }]);

  await rep.getByRole('tab', { name: 'Timeline' }).click();
  await expect(rep.getByRole('list', { name: 'Legend' })).toContainText('idle, folded');
  await expectAccessible(rep);
  await expectFitsPhone(rep);
});

test('an agent that registers while the product runs serves the next question, with a neutral reputation', async ({
  signIn,
}) => {
  const question = 'How many vacation days do I get?';
  const page = await signIn('owner', '/ask');
  await ask(page, question);
  await expect(page.getByText('No agent fits this request')).toBeVisible();

  const { cardUrl } = (await fromDemo(page, 'agents')).find(({ key }) => key === 'benefits');
  await registerAgent(page, cardUrl);
  await goTo(page, 'Ask');
  await ask(page, question);
  await expect(answerOf(page)).toContainText('25 days');
  await stepsOf(page).getByRole('link', { name: 'Benefits adviser' }).click();
  await expect(page.getByRole('region', { name: 'Step', exact: true })).toContainText(
    'Neutral, no calls yet',
  );
});

test('a request that no agent fits goes to a person, whose answer comes back', async ({ signIn, demo }) => {
  const page = await signIn('requester');
  const id = await ask(page, 'Book me a flight to Lisbon and order a taxi');
  await expect(page.getByText('No agent fits this request')).toBeVisible();
  await expect(
    page.getByRole('region', { name: 'Nearest skills' }).getByRole('link', { name: / by / }).first(),
  ).toBeVisible();
  await expectAccessible(page);

  const reviewer = await signIn('reviewer');
  await openItem(reviewer, 'Lisbon');
  await reviewer.getByRole('button', { name: 'Answer', exact: true }).click();
  await reviewer.getByRole('dialog').getByRole('textbox').fill('The travel desk books flights.');
  await reviewer.getByRole('button', { name: 'Send answer' }).click();
  await expect(page.getByText('The travel desk books flights.')).toBeVisible();
  expect((await demo.rest('GET', `/runs/${id}`)).body).toMatchObject({
    status: 'referred',
    steps: [],
    spentUsd: 0,
  });
});

test('a run that lacks an argument asks for it, and its follow-up can be cancelled', async ({ signIn }) => {
  const page = await signIn('requester');
  await ask(page, 'Look up my order');
  await page.getByRole('button', { name: 'Send reply' }).click();
  await expect(page.getByText('This is required.')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('textbox', { name: /^Order/ }).fill('ORD-1020');
  await page.getByRole('button', { name: 'Send reply' }).click();
  await expect(answerOf(page)).toContainText('ORD-1020');

  await page.getByLabel('Follow-up').fill('Refund $10 on it');
  await page.getByRole('button', { name: 'Follow up' }).click();
  await expect(page.getByText('waits for a reviewer')).toBeVisible();
  await page.getByRole('button', { name: 'Cancel run' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel run' }).click();
  await expect(page.getByText('Cancelled.', { exact: true })).toBeVisible();
  await expect(page.getByText('waits for a reviewer')).toBeHidden();
  await page.getByRole('link', { name: 'Graph and log' }).click();
  await expect(page.getByRole('region', { name: 'Other runs in this case' })).toContainText(
    'Look up my order',
  );
});

test('an auditor finds a run in the population and downloads its events and the key', async ({
  signIn,
  demo,
}) => {
  const { id } = (await demo.rest('POST', '/runs', { request: 'What is the status of order ORD-1003?' }))
    .body;
  const page = await signIn('auditor');
  async function download(name) {
    const [file] = await Promise.all([
      page.waitForEvent('download'),
      page.locator('button', { hasText: name }).click(),
    ]);
    return readFile(await file.path());
  }
  const row = page.locator(`a[href="/evidence/runs/${id}"]`);
  await demo.rest('GET', `/runs/${id}?waitSeconds=30`);
  await page.getByLabel('Outcome').selectOption('completed');
  await expect(row).toBeVisible();
  const population = parse(await download('CSV'), { bom: true, columns: true });
  expect(population.map((row) => row.Run)).toContain(id);
  expect(new Set(population.map((row) => row.Status))).toEqual(new Set(['completed']));

  await row.click();
  await page.getByRole('link', { name: 'Its steps and timeline' }).click();
  await expect(logOf(page)).toContainText('Answered');
  const files = unzipSync(await download('Download evidence'));
  expect(Object.keys(files)).toContain('manifest.json');
  const events = strFromU8(files['events.jsonl']);
  for (const type of ['run.created', 'call.returned', 'run.ended']) expect(events).toContain(`"${type}"`);
  expect(events).toContain(id);
  expect(events).not.toContain('What is the status');

  await page.goto('/evidence/verify');
  expect(String(await download('Public key'))).toContain('BEGIN PUBLIC KEY');
});

test('the customer signs in, and is told of their own order', async ({ signIn }) => {
  const page = await signIn('customer', '/ask');
  await ask(page, 'What is the status of order ORD-1013?');
  await expect(answerOf(page)).toContainText('ORD-1013');
});
