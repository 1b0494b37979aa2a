import { expect, type Page } from '@playwright/test';
import type { Installation } from './installation';

export const connection = (page: Page) => page.getByRole('status', { name: 'Connection' });

export const answerOf = (page: Page) => page.getByRole('article', { name: 'Answer' });
export const stepsOf = (page: Page) => page.getByRole('list', { name: 'Steps' }).getByRole('listitem');
export const nodeOf = (page: Page, name) =>
  page.getByLabel('Plan', { exact: true }).getByRole('button', { name });
export const logOf = (page: Page) => page.getByRole('list', { name: 'Explain log' });

/** Reads one of the demo's own lists, which come from the example agents and not from Signalbox. */
export async function fromDemo(page, name) {
  return (await (await page.request.get(`/api/demo/${name}`)).json()).result.data;
}

/** Follows a link of the sidebar. */
export async function goTo(page: Page, name: string) {
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
}

/** Types a request into Ask, and returns the id of its run. */
export async function ask(page: Page, request: string) {
  const before = page.url();
  await page.getByLabel('Your request').fill(request);
  await page.getByRole('button', { name: 'Ask', exact: true }).click();
  await page.waitForURL((url) => url.href !== before && url.searchParams.has('run'));
  return new URL(page.url()).searchParams.get('run');
}

/** Follows the link that an empty `serve` prints, as far as the console. */
export async function setUpAdmin(page: Page, serve: Installation) {
  const [link] = await serve.printed(/http\S+\/setup\S+/);
  await page.goto(link);
  await page.getByLabel('Name').fill('Ada Admin');
  await page.getByLabel('Email').fill('ada@example.com');
  await page.getByLabel('Password').fill('a long first password');
  await page.getByRole('button', { name: 'Create admin' }).click();
  await expect(connection(page)).toHaveText('Live');
}

/** Registers an agent through the form, as one that only reads. */
export async function registerAgent(page: Page, cardUrl: string) {
  await goTo(page, 'Catalog');
  await page
    .getByRole('link', { name: /^Register/ })
    .first()
    .click();
  await page.getByLabel('Card or agent address').fill(cardUrl);
  await page.keyboard.press('Enter');
  await page.getByLabel('Risk tier').selectOption('1');
  await page.getByRole('button', { name: /^Register/ }).click();
  await page.waitForURL(/\/catalog\/[\da-f-]{36}/);
}
