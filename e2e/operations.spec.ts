import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';
import { answerOf, ask } from './harness/steps';

const REQUEST = 'What is the status of order ORD-1005?';
const tab = (page, name) => page.getByRole('tab', { name }).click();

test('an alert reaches its boundary’s owner, who acknowledges it', async ({ signIn, demo }) => {
  const { items: before } = (await demo.rest('GET', '/operations/boundaries')).body;
  const operator = await signIn('operator', '/operations?tab=owners');
  const dialog = operator.getByRole('dialog');
  await operator.getByRole('button', { name: 'Edit Orchestration' }).click();
  await dialog.getByLabel('Runtime owner').selectOption('Agent owner');
  await dialog.getByLabel('Runbook').fill('https://wiki.example.com/agents');
  await dialog.getByRole('button', { name: 'Save owners' }).click();
  await expect(operator.getByRole('row', { name: 'Orchestration' })).toContainText('wiki.example.com');

  await tab(operator, 'Alerts');
  await operator.getByRole('button', { name: 'New exception' }).click();
  await dialog.getByLabel('Rule').selectOption('An agent’s mean time to answer');
  await dialog.getByLabel('Agent or tool server').selectOption('Order lookup');
  await dialog.getByLabel('Threshold').fill('0.0001');
  await dialog.getByLabel('Fewest calls').fill('1');
  await dialog.getByRole('button', { name: 'Save rule' }).click();
  const owner = await signIn('owner', '/ask');
  await ask(owner, REQUEST);

  await owner.getByRole('button', { name: /^Notices/ }).click();
  await owner.getByRole('link', { name: /Order lookup\. An agent’s mean time/ }).click();
  const alert = owner
    .getByRole('region', { name: 'Open alerts' })
    .getByRole('listitem')
    .filter({ hasText: 'Order lookup. An agent’s mean time' });
  await expect(alert.getByRole('link', { name: 'Runbook' })).toHaveAttribute(
    'href',
    'https://wiki.example.com/agents',
  );
  await alert.getByRole('button', { name: 'Acknowledge' }).click();
  await expect(alert).toContainText('acknowledged by Agent owner');

  await operator.getByRole('button', { name: /^Remove An agent’s mean time/ }).click();
  await tab(operator, 'Health');
  await expect(operator.getByRole('region', { name: 'Open alerts' })).toContainText('In hand');
  await expect(operator.getByRole('table', { name: 'Processes' })).toContainText('Working');
  await expect(operator.getByRole('link', { name: /^Completed [1-9]/ })).toBeVisible();
  await expectAccessible(operator);
  await expectFitsPhone(operator);
  await demo.rest('PUT', '/operations/boundaries/orchestration', before[0]);
});

test('a diversion shows what it will affect, hands work to people, and is undone', async ({
  signIn,
  demo,
}) => {
  const [operator, rep] = [
    await signIn('operator', '/operations?tab=containment'),
    await signIn('requester'),
  ];
  const dialog = operator.getByRole('dialog');
  await operator.getByRole('button', { name: /^Divert a use case/ }).click();
  await dialog.getByLabel('Use case', { exact: true }).selectOption('General');
  await dialog.getByLabel('Queue').selectOption('General');
  await expect(dialog).toContainText(/What it will affect.*unfinished run.*“General” has \d+ open item/);
  await dialog.getByLabel('Reason').fill('The agents are being moved');
  await expectFitsPhone(operator);
  await dialog.getByRole('button', { name: 'Divert the work' }).click();
  await expect(operator.getByRole('table', { name: 'Stop switches' })).toContainText('General, to General');
  const runId = await ask(rep, REQUEST);
  await expect(rep.getByText('An operator has diverted this kind of work').first()).toBeVisible();

  await operator.getByRole('button', { name: /^Lift the stop on General/ }).click();
  await dialog.getByLabel('What has changed').fill('They are back');
  await dialog.getByRole('button', { name: 'Lift the stop' }).click();
  await expect(operator.getByRole('row', { name: 'They are back' })).toContainText(
    'The agents are being moved',
  );

  const { reviews } = (await demo.rest('GET', `/runs/${runId}`)).body;
  const reviewer = await signIn('reviewer');
  const data = { id: reviews[0].id, choice: { action: 'answer', note: 'It left the warehouse today.' } };
  await expect(
    await reviewer.request.post('/api/trpc/reviews.decide', { data, headers: { origin: demo.url } }),
  ).toBeOK();
  await expect(rep.getByText('It left the warehouse today.')).toBeVisible();
  await ask(rep, REQUEST);
  await expect(answerOf(rep)).toContainText('ORD-1005');
});

test('the what-if names the first pressure and the reviewers needed', async ({ signIn, demo }) => {
  await demo.rest('POST', '/runs', { request: REQUEST });
  await expect
    .poll(async () => (await demo.rest('GET', '/operations/capacity')).body.useCases)
    .not.toEqual([]);
  const page = await signIn('operator', '/operations?tab=capacity');
  await page.getByLabel('Volume', { exact: true }).fill('10000');
  await page.getByLabel('Referral rate').fill('1000');
  await expect(page.getByText(/^Pressure appears first at .* \(human queue\)/)).toBeVisible();
  await expect(page.getByRole('table', { name: 'Reviewers' })).toContainText('Falls behind');
  await expect(page).toHaveURL(/volume=10000&referred=1000/);
  await expectAccessible(page);
  await expectFitsPhone(page);
});
