import { NAVIGATION, SETTINGS } from '../components/shell/navigation';
import { expect, expectAccessible, expectFitsPhone, test } from './harness/fixtures';
import { answerOf, ask, connection } from './harness/steps';

test('every screen in the navigation is accessible in both themes and fits a phone', async ({
  signIn,
  demo,
}) => {
  test.setTimeout(420_000);
  await demo.rest('POST', '/runs', { request: 'What is the status of order ORD-1004?' });
  const page = await signIn('admin');
  const paths = [...NAVIGATION, ...SETTINGS].map(({ href }) => href);
  for (const path of new Set([...paths, '/runs?view=tail', '/example', '/example?tab=agents'])) {
    await test.step(path, async () => {
      expect((await page.goto(path)).status()).toBe(200);
      await expect(connection(page)).toHaveText('Live');
      await expectAccessible(page);
      await expect(page.getByText('This could not be loaded')).toHaveCount(0);
      await expectFitsPhone(page);
    });
  }
});

test('each role lands on its own page and is offered only what it may use', async ({ signIn }) => {
  const page = await signIn('requester');
  await expect(page).toHaveURL('/ask');
  const links = page.getByRole('navigation', { name: 'Main' }).getByRole('link');
  await expect(links.filter({ hasText: /Ask|Queue|Adoption|Operations|Evidence/ })).toHaveText(['Ask']);

  for (const [name, path] of [
    ['Reviewer', '/queue'],
    ['Team lead', '/adoption'],
    ['Agent owner', '/catalog'],
    ['Operator', '/operations'],
    ['Auditor', '/evidence'],
  ]) {
    await page.getByRole('button', { name: /^Switch role/ }).click();
    await page.getByRole('menuitem', { name }).click();
    await page.waitForURL(({ pathname }) => pathname === path);
    await expect(connection(page)).toHaveText('Live');
  }
  await expect(links.filter({ hasText: /Ask|Queue|Operations|Evidence/ })).toHaveText(['Evidence']);
});

test('the palette and the shortcut sheet work from the keyboard, and the theme is kept', async ({
  signIn,
}) => {
  const page = await signIn('requester', '/runs');
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('command palette');
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await page.keyboard.press('Control+k');
  await expectAccessible(page);
  await page.keyboard.type('dark');
  await page.keyboard.press('Enter');
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

test('a stop switch ends the runs that need its agent, until it is lifted', async ({ signIn }) => {
  const [operator, rep] = [await signIn('operator'), await signIn('requester')];
  const request = 'What is the status of order ORD-1005?';
  await operator.getByRole('button', { name: 'Set a stop switch' }).click();
  await operator.getByRole('combobox', { name: 'Agent' }).selectOption({ label: 'Order lookup' });
  await operator.getByLabel('Reason').fill('It shows wrong totals');
  await expectAccessible(operator);
  await operator.getByRole('button', { name: 'Stop calls' }).click();
  await expect(operator.getByRole('row', { name: 'It shows wrong totals' })).toContainText('Order lookup');
  await ask(rep, request);
  await expect(rep.getByText('A stop switch forbids')).toBeVisible();

  await operator.getByRole('button', { name: 'Lift the stop on Order lookup' }).click();
  await operator.getByRole('dialog').getByRole('button', { name: 'Lift the stop' }).click();
  await expect(operator.getByText('Nothing is stopped')).toBeVisible();
  await ask(rep, request);
  await expect(answerOf(rep)).toContainText('ORD-1005');
});

test('the list of runs pages as it scrolls, and keeps its filters in the address', async ({
  signIn,
  demo,
}) => {
  const from = new Date().toISOString();
  const plan = { steps: [{ id: 'only', capability: 'no.such.skill' }] };
  const ids = [];
  while (ids.length < 70)
    ids.push((await demo.rest('POST', '/runs', { request: 'Fails at once', plan })).body.id);
  const page = await signIn('operator', `/runs?from=${from}&reason=unknown_capability`);
  await expect(page.getByText('70 runs')).toBeVisible();
  const rows = page.getByRole('list', { name: 'Runs' }).getByRole('link');
  await expect(async () => {
    await rows.last().scrollIntoViewIfNeeded({ timeout: 1000 });
    await expect(rows.last()).toHaveAttribute('href', `/runs/${ids[0]}`, { timeout: 200 });
  }).toPass();
  expect(await rows.count()).toBeLessThan(50);

  await page.getByRole('button', { name: 'Any cost' }).click();
  await page.getByLabel('At least').fill('0.5');
  await expect(page.getByText('No run matches')).toBeVisible();
  await expect(page).toHaveURL(/minUsd=0.5/);
});
