import { cpus } from 'node:os';
import type { BrowserContext, Response } from '@playwright/test';
import { optionsOf } from './console/options';
import { pageRoutes, pathOf } from './console/reads';
import { loadSite } from './console/site';
import { buildConsole, launchBrowser, openWindow } from './support/browser';
import { median, rounded } from './support/load';

/** Each library's mark in its code, and what it leaves in a page. */
const LIBRARIES = {
  charts: ['recharts-wrapper', '.recharts-wrapper'],
  graph: ['react-flow__viewport', '.react-flow'],
  editor: ['cm-scroller', '.cm-editor'],
} as const;

interface Painted {
  main: number;
  all: number;
}

/** Runs in the page. It notes the first frame with a heading and nothing loading, save for a chart, and the first with nothing at all. */
function watchPaint(): void {
  let main: number | undefined;
  const painted = new Promise<Painted>((resolve) => {
    function look(): void {
      const loading = [...document.querySelectorAll('[role=status][aria-label=Loading]')];
      // Half of a document may have its heading, and not yet the signs that the rest is loading.
      const ready = document.readyState !== 'loading' && document.querySelector('main h1') !== null;
      // A timer runs once this frame has been painted.
      if (ready && loading.every((one) => one.hasAttribute('data-on-demand')))
        setTimeout(() => (main ??= performance.now()));
      if (ready && loading.length === 0)
        setTimeout(() => resolve({ main: main ?? NaN, all: performance.now() }));
      else requestAnimationFrame(look);
    }
    requestAnimationFrame(look);
    setTimeout(() => resolve({ main: main ?? Infinity, all: Infinity }), 30_000);
  });
  Object.assign(window, { painted });
}

interface Visit {
  mainMs: number;
  allMs: number;
  scriptsKb: number;
  fetched: string[];
  unused: string[];
}

async function visit(context: BrowserContext, path: string): Promise<Visit> {
  const page = await context.newPage();
  const scripts: Response[] = [];
  page.on('response', (reply) => {
    if (new URL(reply.url()).pathname.endsWith('.js')) scripts.push(reply);
  });
  await page.addInitScript(watchPaint);
  await page.goto(path);
  const { main, all } = await page.evaluate(
    () => (window as unknown as { painted: Promise<Painted> }).painted,
  );
  // Time for whatever is fetched ahead of need.
  await page.waitForTimeout(300);
  // Not sooner, as copying them out of the browser takes processor time from the page.
  const code = (await Promise.all(scripts.map((reply) => reply.text()))).join('');
  const fetched = Object.entries(LIBRARIES).filter(([, [mark]]) => code.includes(mark));
  const unused = [];
  for (const [name, [, selector]] of fetched)
    if ((await page.locator(selector).count()) === 0) unused.push(name);
  await page.close();
  return {
    mainMs: main,
    allMs: all,
    scriptsKb: code.length / 1000,
    fetched: fetched.map(([name]) => name),
    unused,
  };
}

/** From a click in the sidebar to the page's main content, in a window that has loaded only Ask. Null when it has no link there. */
async function follow(context: BrowserContext, path: string): Promise<number | null> {
  const page = await context.newPage();
  await page.goto('/ask');
  await page.getByText('Live', { exact: true }).waitFor();
  await page.waitForTimeout(300);
  const ms = await page.evaluate(async (href) => {
    const link = document.querySelector<HTMLElement>(`nav a[href="${href}"]:not([aria-current])`);
    if (!link) return null;
    const heading = (): string | null | undefined => document.querySelector('main h1')?.textContent;
    const [before, started] = [heading(), performance.now()];
    link.click();
    while (
      !heading() ||
      heading() === before ||
      document.querySelector('[aria-label=Loading]:not([data-on-demand])')
    )
      await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - started;
  }, path);
  await page.close();
  return ms;
}

/** `npm run -s bench -- paint [SIZE] [--keep FOLDER] [--only PATTERN] [--rounds N]`: see docs/benchmarks.md. */
export default async function paint(args: string[]): Promise<void> {
  const { runs, keep, only, rounds } = optionsOf(args, 3);
  const serve = await loadSite(runs, keep);
  buildConsole();
  const [site, browser] = [await serve(), await launchBrowser()];
  try {
    console.log(`Each page as an admin, with ${runs} runs, ${cpus().length} cores`);
    const rows = [];
    for (const route of pageRoutes().filter((one) => only.test(one))) {
      const path = pathOf(route, site.subjects);
      const context = await openWindow(browser, site.url, site.cookies.admin);
      const first = await visit(context, path);
      const later: Visit[] = [];
      while (later.length < rounds) later.push(await visit(context, path));
      const clicks: number[] = [];
      for (let ms; clicks.length < rounds && (ms = await follow(context, path)) !== null;) clicks.push(ms);
      await context.close();
      rows.push({
        page: route,
        firstMs: rounded(first.mainMs, 0),
        mainMs: rounded(median(later.map(({ mainMs }) => mainMs)), 0),
        allMs: rounded(median(later.map(({ allMs }) => allMs)), 0),
        ...(clicks.length > 0 && { clickMs: rounded(median(clicks), 0) }),
        scriptsKb: rounded(first.scriptsKb, 0),
        fetched: first.fetched.join(),
        unused: first.unused.join(),
      });
    }
    console.table(rows.sort((a, b) => b.mainMs - a.mainMs));
    console.log(
      JSON.stringify({
        worstMainMs: rows[0]?.mainMs,
        worstFirstMs: Math.max(...rows.map(({ firstMs }) => firstMs)),
        worstAllMs: Math.max(...rows.map(({ allMs }) => allMs)),
        worstClickMs: Math.max(...rows.map(({ clickMs = 0 }) => clickMs)),
        pagesWithUnusedLibraries: rows.filter(({ unused }) => unused).length,
        pages: rows.length,
      }),
    );
  } finally {
    await browser.close();
    await site.close();
  }
}
