import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { chromium, type Page } from '@playwright/test';
import { serveResponders } from './orchestration/responders';
import { newSite } from './support/installation';
import { quantile } from './support/load';
import { spawnNode, spawnWorker } from './support/processes';

const RUNS = 5;
const STEPS = 12;
/** Long enough that each call and each result is a change of its own on screen. */
const CALL_MS = 500;

/**
 * Resolves, once the run has ended, with how long after its own timestamp each line of the log was
 * painted. Lines that were written before the page was open do not count.
 */
function watchLog(page: Page): Promise<number[]> {
  return page.getByRole('list', { name: 'Explain log' }).evaluate(
    (log) =>
      new Promise<number[]>((resolve) => {
        const since = Date.now();
        const delays = new Map<Element, number>();
        new MutationObserver(() =>
          requestAnimationFrame(() => {
            for (const time of log.querySelectorAll('time')) {
              const at = Date.parse(time.dateTime);
              if (at > since && !delays.has(time)) delays.set(time, Date.now() - at);
            }
            if (log.textContent.includes('In all')) resolve([...delays.values()]);
          }),
        ).observe(log, { childList: true });
      }),
  );
}

/** How long an event that a worker process commits takes to show in a browser that a web process serves. */
export default async function measure([mode]: string[]): Promise<void> {
  if (mode === 'responder') return serveResponders(CALL_MS);
  if (!process.env.DATABASE_URL) throw new Error('Set DATABASE_URL: two processes need PostgreSQL.');
  execFileSync(process.execPath, ['scripts/ensure.js', 'build'], { stdio: 'inherit' });
  const site = await newSite();
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM_PATH });
  const responder = spawnNode(['scripts/measure.js', 'bench', 'live', 'responder'], {}, /^http/);
  const web = spawnNode(['bin/signalbox.js', 'serve', '--role', 'web'], site.settings, /setup\?token/);
  const children = [responder, web];
  try {
    const setupUrl = (await web.ready).trim();
    const worker = spawnWorker(site.settings);
    children.push(worker);
    await worker.ready;

    const page = await browser.newPage({
      baseURL: new URL(setupUrl).origin,
      viewport: { width: 1440, height: 900 },
    });
    await page.goto(setupUrl, { waitUntil: 'networkidle' });
    await page.getByLabel('Name').fill('Bench');
    await page.getByLabel('Email').fill('bench@example.com');
    await page.getByLabel('Password').fill(randomBytes(12).toString('hex'));
    await page.keyboard.press('Enter');
    await page.waitForURL('/ask');
    const post = async (path: string, data: object): Promise<{ id: string }> =>
      (await page.request.post(`/api/v1${path}`, { data, failOnStatusCode: true })).json();
    await post('/agents', { cardUrl: `${await responder.ready}/work/card`, riskTier: 1, costUsd: 0 });

    const steps = Array.from({ length: STEPS }, (_, index) => ({
      id: `s${index}`,
      capability: 'work',
      after: index > 0 ? [`s${index - 1}`] : [],
    }));
    const delays: number[] = [];
    for (let run = 0; run <= RUNS; run++) {
      await page.goto(`/runs/${(await post('/runs', { request: 'Work', plan: { steps } })).id}`);
      await page.getByText('Live', { exact: true }).waitFor();
      const measured = await watchLog(page);
      // The first run only warms up.
      if (run > 0) delays.push(...measured);
    }
    const figures = {
      events: delays.length,
      p50Ms: quantile(delays, 0.5),
      p95Ms: quantile(delays, 0.95),
      maxMs: Math.max(...delays),
    };
    console.table([figures]);
    console.log(JSON.stringify(figures));
  } finally {
    await browser.close();
    await Promise.all(children.map((child) => child.stop()));
    await site.remove();
  }
}
