import type { Locator } from '@playwright/test';
import { companyOf } from '../examples/company/company';
import { demoEndpoints } from '../examples/company/endpoints';
import { adminOf } from '../examples/company/install/people';
import { MAX_STEPS } from '../server/domain/envelope';
import { actorOf, runStream } from '../server/domain/event';
import { SYSTEM } from '../server/domain/principal';
import { appendAll } from '../server/evidence/append';
import { sealPayload } from '../server/evidence/payloads';
import { start } from '../server/main';
import { loadConfig } from '../server/platform/config';
import { publicUrl, type Platform } from '../server/platform/platform';
import { transaction } from '../server/platform/transaction';
import { newRunSchema } from '../server/runs/start/request';
import { startRun } from '../server/runs/start/start';
import { apiOf, until } from './console/company';
import { buildConsole, launchBrowser, openWindow, signIn } from './support/browser';
import { newSite } from './support/installation';
import { median, quantile, rounded } from './support/load';
import { spawnNode } from './support/processes';
import { serveResponders } from './orchestration/responders';

const EVENTS = 10_000;
const ABREAST = 10;
const VISITS = 6;
const FRAMES = 300;
/** A brisk flick of the wheel. */
const PIXELS_A_FRAME = 60;

/** Drives a real run of the most steps that a plan may have, and then adds reports of progress to its log. */
async function longRun(platform: Platform, agentsAt: string): Promise<string> {
  const { db, keys } = platform;
  const admin = await adminOf(platform, companyOf(platform));
  await apiOf(admin).agents.register({
    cardUrl: `${agentsAt}/worker/card`,
    riskTier: 1,
    idempotent: true,
    costUsd: 0,
  });
  const steps = Array.from({ length: MAX_STEPS }, (_, n) => ({
    id: `step-${n}`,
    capability: 'worker',
    after: n < ABREAST ? [] : [`step-${n - ABREAST}`],
  }));
  const { id: runId } = await startRun(
    admin,
    newRunSchema.parse({ request: 'Do the long job', plan: { steps } }),
  );
  await until('the run', () => db.run.count({ where: { id: runId, status: 'completed' } }));
  const { capabilityId } = await db.call.findFirstOrThrow({ where: { runId } });
  const scope = { retention: 'content' as const, caseId: null, runId, subjects: [] };
  const notes = Array.from({ length: EVENTS - (await db.event.count({ where: { runId } })) }, (_, n) =>
    sealPayload(keys, `Part ${n} is done${', and it went well'.repeat(n % 5)}`, scope, new Date()),
  );
  await db.payload.createMany({ data: notes.map(({ row }) => row) });
  const drafts = notes.map(({ ref }, n) => ({
    stream: runStream(runId),
    draft: {
      type: 'call.progressed',
      runId,
      data: { stepId: `step-${n % MAX_STEPS}`, capabilityId },
      payloads: { note: ref },
    },
  }));
  await transaction(platform, (tx) => appendAll(tx, drafts, actorOf(SYSTEM)));
  return runId;
}

/** Scrolls whatever holds `content` at every frame, down and up again, and returns the time between frames. */
async function frameTimes(content: Locator): Promise<Record<string, number>> {
  const times = await content.evaluate(
    async (element, [frames, pixels]) => {
      let box: Element | null = element;
      while (box && !(box.scrollHeight > box.clientHeight && getComputedStyle(box).overflowY === 'auto'))
        box = box.parentElement;
      if (!box) throw new Error('There is nothing to scroll.');
      const stamps: number[] = [];
      for (let step: number = pixels; stamps.length <= frames; box.scrollTop += step) {
        stamps.push(await new Promise<number>(requestAnimationFrame));
        if (box.scrollTop + step < 0 || box.scrollTop + step > box.scrollHeight - box.clientHeight)
          step = -step;
      }
      return stamps.slice(1).map((stamp, frame) => stamp - (stamps[frame] ?? 0));
    },
    [FRAMES, PIXELS_A_FRAME] as const,
  );
  return {
    p50FrameMs: rounded(median(times), 1),
    p95FrameMs: rounded(quantile(times, 0.95), 1),
    maxFrameMs: rounded(Math.max(...times), 1),
  };
}

/** `npm run -s bench -- scroll`: see docs/benchmarks.md. */
export default async function scroll([mode]: string[]): Promise<void> {
  if (mode === 'responder') return serveResponders();
  buildConsole();
  const site = await newSite();
  const responder = spawnNode(['scripts/measure.js', 'bench', 'scroll', 'responder'], {}, /^http/);
  const platform = await start(loadConfig(site.settings), { demo: demoEndpoints });
  const browser = await launchBrowser();
  try {
    const runId = await longRun(platform, await responder.ready);
    const url = publicUrl(platform);
    const { email = '', password = '' } =
      companyOf(platform).signIns.find(({ key }) => key === 'admin') ?? {};
    const page = await (await openWindow(browser, url, await signIn(url, email, password))).newPage();
    await page.goto('/runs');
    const lines = page.getByRole('list', { name: 'Explain log' });
    const opened: number[] = [];
    while (opened.length < VISITS) {
      await page.goto(`/runs/${runId}`);
      const line = await page.waitForFunction(
        () => document.querySelector('[aria-label="Explain log"] li') && performance.now(),
      );
      opened.push(Number(await line.jsonValue()));
      await page.locator('.react-flow__node').first().waitFor();
    }
    const log = await frameTimes(lines);
    await page.getByRole('tab', { name: 'Timeline' }).click();
    const timeline = await frameTimes(page.getByRole('list', { name: 'Timeline' }));
    console.table({ log, timeline });
    console.log(
      JSON.stringify({
        p95FrameMs: Math.max(log.p95FrameMs ?? NaN, timeline.p95FrameMs ?? NaN),
        firstOpenMs: rounded(opened[0] ?? NaN, 0),
        openMs: rounded(median(opened.slice(1)), 0),
      }),
    );
  } finally {
    await browser.close();
    await responder.stop();
    await platform.closers.close();
    await site.remove();
  }
}
