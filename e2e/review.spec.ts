import { readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { expectInHand, openDesk } from './harness/desk';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const lastDecision = (page) => page.getByRole('status', { name: 'Last decision' });

async function expectUsable(page) {
  await expectAccessible(page);
  await expectFitsPhone(page);
}

async function paidOn(page, order) {
  const refunds = (await (await page.request.get('/api/demo/refunds')).json()).result.data;
  return refunds.filter(({ orderId }) => orderId === order).map(({ amountUsd }) => amountUsd);
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFile(await download.path(), 'utf8');
}

test('ten items are worked by keyboard alone, and an edit pays the edited amount once', async ({
  demo,
  signIn,
}) => {
  const desk = await openDesk(demo, 'keyboard');
  const amounts = [1.01, 1.02, 1.03, 1.04, 1.05, 1.06, 1.07, 1.08, 1.09, 1.11];
  for (const amount of amounts) await desk.refund('ORD-1022', amount);
  const page = await signIn('reviewer', desk.path);
  const { keyboard } = page;
  const inHand = (amount) => expectInHand(page, `Refund $${amount} on`);

  await inHand(1.01);
  await expect(
    page.getByRole('region', { name: 'Evidence' }).getByRole('list', { name: 'Sources' }),
  ).toContainText(/Order ORD-1022.*\d{4}/);
  await keyboard.press('j');
  await inHand(1.02);
  await keyboard.press('k');
  await inHand(1.01);
  await keyboard.press('a');

  // The item that was opened and left comes round last.
  await inHand(1.03);
  await keyboard.press('e');
  await keyboard.type('0.5');
  await expect(page.getByRole('list', { name: 'Changes' })).toHaveText('Amount (USD) from 1.03 to 0.5');
  await expectUsable(page);
  await keyboard.press('Enter');

  await inHand(1.04);
  await keyboard.press('r');
  await keyboard.press('5');
  await keyboard.press('Enter');
  for (const amount of [1.05, 1.06, 1.07, 1.08, 1.09, 1.11, 1.02]) {
    await inHand(amount);
    await keyboard.press('a');
  }
  await expect(page.getByText('All clear')).toBeVisible();

  const paid = [0.5, 1.01, 1.02, 1.05, 1.06, 1.07, 1.08, 1.09, 1.11];
  await expect.poll(async () => (await paidOn(page, 'ORD-1022')).sort()).toEqual(paid);
  await page.getByRole('tab', { name: 'My decisions' }).click();
  const rows = page
    .getByRole('list', { name: 'My decisions' })
    .getByRole('listitem')
    .filter({ hasText: 'ORD-1022' });
  await expect(rows.filter({ has: page.getByText('Executed', { exact: true }) })).toHaveCount(9);
  await expect(rows.filter({ hasText: '1.04' })).toContainText(/Rejected in .*Against policy.*Not executed/);
  await expectUsable(page);
});

test('two people approve on a phone and a desk, after a warning of a duplicate and a question', async ({
  demo,
  signIn,
}) => {
  const desk = await openDesk(demo, 'pairs', {
    rules: { routing: [{ name: 'Two people', when: 'tier == 3', approvers: 2 }] },
  });
  const [first, twin] = [await desk.refund('ORD-1023', 5), await desk.refund('ORD-1023', 5)];
  const phone = await signIn('reviewer', `${desk.path}&item=${first.reviews[0].id}`);
  await phone.setViewportSize({ width: 390, height: 844 });
  await expect(phone.getByText('This may be a duplicate')).toBeVisible();
  await expectUsable(phone);
  await button(phone, 'Approve').click();

  await expect(phone).toHaveURL(new RegExp(twin.reviews[0].id));
  await button(phone, 'More actions').click();
  await phone.getByRole('menuitem', { name: 'Ask the requester' }).click();
  await phone.getByLabel('Question').fill('Was this sent twice?');
  await button(phone, 'Send question').click();
  await expect(phone.getByRole('list', { name: 'Open items' })).toContainText('Awaiting reply');
  await desk.send('POST', `/reviews/${twin.reviews[0].id}/reply`, { text: 'Yes, by mistake.' });
  await phone.getByRole('button', { name: /^Notices, \d+ unread/ }).click();
  await expectAccessible(phone);
  await phone
    .getByRole('list', { name: 'Notices' })
    .getByRole('link', { name: /has a reply/ })
    .click();
  await expectInHand(phone, 'Yes, by mistake.');
  await button(phone, 'Reject').click();
  await phone.getByRole('radio', { name: 'Duplicate' }).check();
  await button(phone, 'Reject').click();
  await expect.poll(() => desk.statusOf(twin)).toBe('refused');

  expect(await paidOn(phone, 'ORD-1023')).toEqual([]);
  const lead = await signIn('lead', desk.path);
  await expectInHand(lead, '2 people must approve');
  await button(lead, 'Approve').click();
  await expect(lastDecision(lead)).toContainText('Approved');
  await expect.poll(() => paidOn(lead, 'ORD-1023')).toEqual([5]);

  await lead.goto('/oversight?tab=backlog');
  await expect(lead.getByRole('row', { name: /Duplicate/ })).toContainText('Order management');
  expect(await downloaded(lead, 'JSONL of Order management: Duplicate')).toContain('ORD-1023');
  await expectUsable(lead);
  await lead.getByRole('link', { name: 'Duplicate' }).click();
  const behind = lead.getByRole('list', { name: 'Decisions' });
  await expect(behind).toContainText(/ORD-1023.*Rejected/);
  await expect(behind).not.toContainText('Approved');
});

test('a written seed is revealed once decided, and missing three of them raises a flag', async ({
  demo,
  signIn,
}) => {
  const desk = await openDesk(demo, 'seeded');
  const lead = await signIn('lead', '/settings/queues');
  await expectUsable(lead);
  await button(lead, 'Edit seeded').click();
  await lead.getByLabel('Seed rate').fill('50');
  await lead.getByLabel('Count business hours only').check();
  await lead.getByLabel('Holidays').fill('2030-12-25');
  await expectUsable(lead);
  await button(lead, 'Save queue').click();
  await expect.poll(() => downloaded(lead, 'Export seeded as YAML')).toMatch(/2030-12-25[^]*seedRate: 0.5/);

  await button(lead, 'Seed cases of seeded').click();
  await button(lead, 'Write a case').click();
  await lead.getByLabel('Skill').selectOption('order.refund');
  await lead.getByLabel('Request', { exact: true }).fill('Refund $4 on order ORD-1777');
  await lead.getByLabel('Order', { exact: true }).fill('ORD-1777');
  await lead.getByLabel('Customer', { exact: true }).fill('CUS-177');
  await lead.getByLabel('Amount (USD)').fill('40');
  await button(lead, 'Add finding').click();
  await lead.getByLabel('What the step found').fill('Order ORD-1777 came to $80.');
  await lead.getByLabel('Explanation').fill('It pays ten times what was asked.');
  await expectAccessible(lead);
  await button(lead, 'Add case').click();
  await expect(lead.getByRole('table', { name: 'Seed cases' })).toContainText('ORD-1777');

  // Each item is a seed by chance, so refunds are asked for until three seeds stand in the queue.
  const stamper = await signIn('admin', `${desk.path}&view=all`);
  const seeds = async () => {
    const input = JSON.stringify({ queueKey: 'seeded' });
    const { items } = (
      await (await stamper.request.get('/api/trpc/reviews.list', { params: { input } })).json()
    ).result.data;
    return items.filter(({ preview }) => !preview.includes('4.25'));
  };
  const runs = [];
  while ((await seeds()).length < 3) runs.push(await desk.refund('ORD-1024', 4.25));
  const reveal = stamper.getByRole('dialog', { name: 'That was a seeded check' });
  for (const { id } of await seeds()) {
    await stamper.goto(`${desk.path}&item=${id}`);
    await expectInHand(stamper, 'Refund an order');
    await expect(stamper.getByRole('article')).not.toContainText(/\bseed\b|seeded check/i);
    await stamper.keyboard.press('a');
    await expect(reveal).toContainText('Fault missed: wrong amountIt pays ten times what was asked.');
  }
  await expectAccessible(stamper);
  await stamper.keyboard.press('Enter');
  await expectInHand(stamper, 'Refund an order');
  for (const run of runs) {
    expect(await desk.statusOf(run)).toBe('waiting_review');
    await desk.send('POST', `/runs/${run.id}/cancel`, {});
  }

  await lead.goto('/oversight?queue=seeded');
  await expect(lead.getByText('Admin approves faulty items')).toBeVisible();
  await expect(lead.getByRole('row', { name: /^Admin/ })).toContainText('0 of 3 · 0–57%');
  await button(lead, 'Require a second approver').click();
  await expect(stamper.getByText('a second person must also approve')).toBeVisible();
  await expectUsable(lead);
  const rows = parse(await downloaded(lead, 'Export the reviewers as CSV'), { bom: true, columns: true });
  expect(rows.find((row) => row.Reviewer === 'Admin')).toMatchObject({
    'Faulty seeds caught: out of': '3',
    'Needs a second approver': 'yes',
  });
  await button(lead, 'Clear the flag').click();
  await button(lead.getByRole('dialog'), 'Clear the flag').click();
  await expect(lead.getByText('Admin approves faulty items')).toBeHidden();
  await lead.getByRole('link', { name: /^Faulty seeds caught/ }).click();
  await expect(lead.getByText('Seed, missed')).toHaveCount(3);
  await expectUsable(lead);
});

test('a rule is tried against past runs, saved, and then clears what it matches', async ({
  demo,
  signIn,
}) => {
  const desk = await openDesk(demo, 'ruled');
  const past = await desk.refund('ORD-1018', 2);
  const page = await signIn('admin', desk.path);
  await button(page, 'Reject').click();
  await page.getByRole('radio', { name: 'Not enough evidence' }).check();
  await button(page, 'Reject').click();
  await expect.poll(() => desk.statusOf(past)).toBe('refused');

  await page.goto('/settings/review-rules?useCase=ruled');
  const yaml =
    'defaultQueue: ruled\nrouting:\n  - {name: Large, when: "tier == 3", queue: ruled, priority: high}\n';
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'rules.yaml', mimeType: 'text/yaml', buffer: Buffer.from(yaml) });
  await expect(page.getByLabel('Priority')).toHaveValue('high');
  await button(page, 'Add eligibility rule').click();
  const rule = page.getByRole('group', { name: 'eligibility rule 1' });
  await rule.getByLabel('Name').fill('Small refunds');
  await rule.getByLabel('Condition').fill('args.amountUsd <');
  await button(page, 'Try against past runs').click();
  await expect(page.getByText('The rule “Small refunds” is not valid')).toBeVisible();
  await expectUsable(page);

  await rule.getByLabel('Condition').fill('tier == 3 && args.amountUsd < 3');
  await button(page, 'Try against past runs').click();
  const trial = page.getByRole('dialog', { name: '1 of 2 past actions would fare differently' });
  await expect(trial).toContainText('1 action that a reviewer rejected or edited would have run unchecked');
  await expectAccessible(page);
  await button(trial, 'Save rules').click();
  await expect(trial).toBeHidden();
  expect((await desk.refund('ORD-1018', 2)).status).toBe('completed');

  await page.goto('/settings/notices');
  await expect(page.getByText('Email me my notices')).toBeVisible();
  await expectUsable(page);
});

test('spot checks are approved together, and an escalated item is left to a lead', async ({
  demo,
  signIn,
}) => {
  const routing = [{ name: 'Check lookups', when: 'skill == "order.list"', sampleRate: 1 }];
  const desk = await openDesk(demo, 'mixed', { rules: { routing } });
  const refund = await desk.refund('ORD-1017', 3);
  for (const customerId of ['CUS-102', 'CUS-103'])
    await desk.start({
      request: 'List the orders',
      input: { customerId },
      plan: { steps: [{ id: 'list', capability: 'order.list' }] },
    });
  const page = await signIn('reviewer', desk.path);
  await expectInHand(page, 'ORD-1017');
  await page.keyboard.press('c');
  await page.keyboard.type('a regular customer');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('region', { name: 'Discussion' })).toContainText('Reviewer commented');
  await expect(page.getByRole('article')).toBeFocused();
  await page.keyboard.press('s');
  await page.keyboard.type('Is this within policy?');
  await page.keyboard.press('Control+Enter');
  await expectInHand(page, 'What came back');

  const boxes = page.getByRole('checkbox', { name: /^Tick/ });
  await expect(boxes).toHaveCount(2);
  await page.keyboard.press('x');
  await boxes.last().check();
  await expectAccessible(page);
  await button(page, 'Approve 2 ticked items').click();
  await button(page, 'Approve them').click();
  await expect(page.getByRole('dialog', { name: 'You approved 2 items' })).toBeVisible();

  const lead = await signIn('lead', desk.path);
  await expectInHand(lead, /Escalated.*a regular customer.*Is this within policy/);
  await expect(lead.getByRole('checkbox', { name: /^Tick/ })).toHaveCount(0);
  await button(lead, 'Approve').click();
  await expect.poll(() => desk.statusOf(refund)).toBe('completed');
});
