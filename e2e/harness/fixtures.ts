import { test as base, expect, type Page } from '@playwright/test';
import { install, type Installation } from './installation';
import { connection } from './steps';

export { expect };
export { expectAccessible, expectFitsPhone } from './accessibility';

interface Fixtures {
  /** Opens `path` of the demo in a new window, as the account whose address starts with `account@`. */
  signIn: (account: string, path?: string) => Promise<Page>;
  /** An empty `signalbox serve` for this test alone. */
  serve: Installation;
  /** Fails a test in which any window broke the content security policy. */
  keepsToPolicy: void;
}

export async function fillSignIn(page: Page, email: string, password: string) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(password);
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
}

/** Each account goes through the form once. */
const sessions = new Map();

// Playwright reads a fixture's needs from its first parameter, which must be a pattern even when empty.
/* eslint-disable no-empty-pattern */
export const test = base.extend<Fixtures, { demo: Installation }>({
  keepsToPolicy: [
    async ({ browser }, use) => {
      const violations = [];
      const newContext = browser.newContext;
      browser.newContext = async (options) => {
        const context = await newContext.call(browser, options);
        await context.exposeFunction('reportViolation', (text) => violations.push(text));
        await context.addInitScript(() =>
          addEventListener(
            'securitypolicyviolation',
            ({ effectiveDirective, blockedURI, sourceFile, documentURI }) =>
              reportViolation(
                `${effectiveDirective} blocked ${blockedURI} from ${sourceFile} on ${documentURI}`,
              ),
          ),
        );
        return context;
      };
      await use();
      browser.newContext = newContext;
      expect([...new Set(violations)], 'violations of the content security policy').toEqual([]);
    },
    { auto: true },
  ],

  demo: [
    async ({}, use) => {
      const demo = await install('demo');
      await use(demo);
      await demo.remove();
    },
    { scope: 'worker', timeout: 120_000 },
  ],

  serve: [
    async ({}, use) => {
      const serve = await install('serve');
      await use(serve);
      await serve.remove();
    },
    { timeout: 120_000 },
  ],

  async signIn({ browser, demo }, use) {
    const contexts = [];
    const crashes = [];
    await use(async (account, path = '/') => {
      const context = await browser.newContext({ baseURL: demo.url, storageState: sessions.get(account) });
      contexts.push(context);
      const page = await context.newPage();
      page.on('pageerror', (error) => crashes.push(error.message));
      await page.goto(path);
      if (!sessions.has(account)) {
        const [, email, password] = await demo.printed(new RegExp(`\\s(${account}@\\S+) +(\\S+)`));
        await fillSignIn(page, email, password);
      }
      // The stream opens once the page's scripts are running.
      await expect(connection(page)).toHaveText('Live');
      sessions.set(account, await context.storageState());
      return page;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(crashes, 'uncaught errors in the page').toEqual([]);
  },
});
