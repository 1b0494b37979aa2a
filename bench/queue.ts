import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { companyOf, type Company } from '../examples/company/company';
import { demoEndpoints } from '../examples/company/endpoints';
import { callerFor } from '../examples/company/install/people';
import { start } from '../server/main';
import { loadConfig } from '../server/platform/config';
import { publicUrl, type Platform } from '../server/platform/platform';
import { newRunSchema } from '../server/runs/start/request';
import { startRun } from '../server/runs/start/start';
import { copyWaitingRun } from '../server/testing/copy-waiting-run';
import { DESKTOP, buildConsole, launchBrowser } from './support/browser';
import { newSite } from './support/installation';
import { median, quantile, rounded } from './support/load';

const OPEN_ITEMS = 10_000;
const WARM_UP = 5;
const DECISIONS = 50;

function accountOf({ signIns }: Company, key: string): Company['signIns'][number] {
  const account = signIns.find((signIn) => signIn.key === key);
  if (!account) throw new Error(`The example company has no ${key}.`);
  return account;
}

/** One refund goes through the engine as far as its review, and is then copied. */
async function fillQueue(platform: Platform): Promise<void> {
  const requester = await callerFor(platform, accountOf(companyOf(platform), 'requester').id);
  await startRun(requester, newRunSchema.parse({ request: 'Refund $1 on order ORD-1022' }));
  for (let tries = 0; tries < 300; tries++) {
    const review = await platform.db.review.findFirst({ where: { kind: 'approval' } });
    if (review) return copyWaitingRun(platform, review.id, OPEN_ITEMS + WARM_UP + DECISIONS);
    await sleep(100);
  }
  throw new Error('The refund did not reach a reviewer.');
}

/** From the key press to the end of the first frame that shows another item, on the page's own clock. */
async function timeApproval(page: Page): Promise<number> {
  await page.getByRole('button', { name: 'Approve', exact: true, disabled: false }).waitFor();
  const stopwatch = await page.evaluateHandle(() => {
    const shown = (): string | undefined => document.querySelector('article')?.dataset.item;
    const before = shown();
    const elapsed = new Promise<number>((resolve) => {
      function watch({ timeStamp }: KeyboardEvent): void {
        const observer = new MutationObserver(() => {
          if ((shown() ?? before) === before) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
        });
        observer.observe(document.body, { childList: true, subtree: true });
      }
      window.addEventListener('keydown', watch, { once: true, capture: true });
    });
    return { elapsed };
  });
  await page.keyboard.press('a');
  return stopwatch.evaluate(({ elapsed }) => elapsed);
}

async function workQueue(platform: Platform): Promise<number[]> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: DESKTOP });
    const { email, password } = accountOf(companyOf(platform), 'reviewer');
    await page.goto(`${publicUrl(platform)}/queue`);
    await page.getByLabel('Email').fill(email);
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button', { name: 'Sign in', exact: true }).click();
    const times: number[] = [];
    while (times.length < WARM_UP + DECISIONS) times.push(await timeApproval(page));
    return times.slice(WARM_UP);
  } finally {
    await browser.close();
  }
}

/** How long a reviewer waits between approving one item and seeing the next. */
export default async function measure(): Promise<void> {
  buildConsole();
  const site = await newSite();
  const platform = await start(loadConfig(site.settings), { demo: demoEndpoints });
  try {
    await fillQueue(platform);
    const times = await workQueue(platform);
    const figures = {
      open: await platform.db.review.count({ where: { state: 'open' } }),
      approved: await platform.db.review.count({ where: { outcome: 'approved' } }),
      p50Ms: rounded(median(times), 0),
      p95Ms: rounded(quantile(times, 0.95), 0),
      maxMs: rounded(Math.max(...times), 0),
    };
    console.table({ [site.settings.DATABASE_URL ? 'PostgreSQL' : 'embedded']: figures });
    console.log(JSON.stringify(figures));
  } finally {
    await platform.closers.close();
    await site.remove();
  }
}
