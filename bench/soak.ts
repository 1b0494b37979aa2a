import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { companyOf, type Company } from '../examples/company/company';
import { createDice } from '../examples/company/data/dice';
import { demoEndpoints } from '../examples/company/endpoints';
import { anyRequest } from '../examples/company/history/requests';
import { start } from '../server/main';
import { loadConfig } from '../server/platform/config';
import { publicUrl } from '../server/platform/platform';
import { buildConsole, signIn } from './support/browser';
import { newSite } from './support/installation';
import { median, rounded } from './support/load';

const SAMPLES = 20;
const QUERIES = [
  'runs.list',
  'reviews.list',
  'insights.adoption',
  'insights.catalog',
  'budgets.costs',
  'operations.overview',
  'oversight.figures',
  'evidence.search',
];
const PAGES = ['/runs', '/queue', '/catalog', '/adoption'];

interface Ready {
  url: string;
  signIns: Company['signIns'];
}

/** The product in a process of its own, so that the load's memory is not counted. It answers each message with its own. */
async function serve(): Promise<void> {
  const platform = await start(loadConfig(process.env), { demo: demoEndpoints });
  process.on('message', () => {
    gc?.();
    setTimeout(() => {
      gc?.();
      process.send?.(process.memoryUsage());
    }, 100);
  });
  process.on('disconnect', () => void platform.closers.close().then(() => process.exit(0)));
  process.send?.({ url: publicUrl(platform), signIns: companyOf(platform).signIns } satisfies Ready);
}

/** Returns one moment of a working day: a run that is watched, a decision, a dashboard and a page. */
async function workingDay({ url, signIns }: Ready): Promise<(beat: number) => Promise<void>> {
  const cookies = new Map<string, string>();
  for (const { key, email, password } of signIns) cookies.set(key, await signIn(url, email, password));

  async function ask(who: string, path: string, init: RequestInit = {}): Promise<Response> {
    const headers = { cookie: cookies.get(who) ?? '', 'content-type': 'application/json' };
    const reply = await fetch(url + path, { ...init, headers });
    if (!reply.ok) throw new Error(`${path}: ${await reply.text()}`);
    return reply;
  }
  async function post<T>(who: string, path: string, input: object): Promise<T> {
    const reply = await ask(who, `/api/trpc/${path}`, { method: 'POST', body: JSON.stringify(input) });
    return ((await reply.json()) as { result: { data: T } }).result.data;
  }

  return async (beat) => {
    const streams = new AbortController();
    await ask('admin', '/api/live', { signal: streams.signal });
    const { request } = anyRequest(createDice(`soak-${beat}`));
    const { id } = await post<{ id: string }>('requester', 'runs.start', { request });
    await ask('requester', `/api/v1/runs/${id}/events`, { signal: streams.signal });
    await (await ask('requester', `/api/v1/runs/${id}?waitSeconds=30`)).text();
    await (await ask('requester', `/api/v1/runs/${id}/explanation`)).text();
    const { item } = await post<{ item: { id: string; kind: string } | null }>(
      'reviewer',
      'reviews.next',
      {},
    );
    const choices: Record<string, object> = {
      referral: { action: 'answer', note: 'Done.' },
      unknown_outcome: { action: 'did_not_happen' },
    };
    if (item)
      await post('reviewer', 'reviews.decide', {
        id: item.id,
        choice: choices[item.kind] ?? { action: 'approve' },
      });
    await (await ask('admin', `/api/trpc/${QUERIES[beat % QUERIES.length]}?input={}`)).text();
    await (await ask('admin', PAGES[beat % PAGES.length] ?? '')).text();
    streams.abort();
  };
}

/** `npm run -s bench -- soak [MINUTES] [RUNS_A_SECOND]`: see docs/benchmarks.md. */
export default async function soak([minutes = '20', rate = '4']: string[]): Promise<void> {
  if (minutes === 'serve') return serve();
  buildConsole();
  const site = await newSite();
  const server = fork('scripts/measure.js', ['bench', 'soak', 'serve'], {
    env: { ...process.env, ...site.settings, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
    execArgv: ['--expose-gc'],
  });
  try {
    const work = await workingDay((await once(server, 'message'))[0] as Ready);
    const started = Date.now();
    const rows = [];
    for (let runs = 0; rows.length < SAMPLES;) {
      await Promise.all([work(runs++), sleep(1000 / Number(rate))]);
      if (Date.now() - started < ((rows.length + 1) * Number(minutes) * 60_000) / SAMPLES) continue;
      server.send('measure');
      const [{ heapUsed, external, rss }] = (await once(server, 'message')) as [NodeJS.MemoryUsage];
      const [heapMb = 0, externalMb, rssMb] = [heapUsed, external, rss].map((bytes) =>
        rounded(bytes / 1e6, 1),
      );
      rows.push({ minute: rounded((Date.now() - started) / 60_000, 1), runs, heapMb, externalMb, rssMb });
    }
    console.table(rows);
    // The first quarter is left out: code is still being compiled, and caches are still filling.
    const [early, late] = [rows.slice(SAMPLES / 4, SAMPLES / 2), rows.slice(-SAMPLES / 4)].map((part) =>
      median(part.map(({ heapMb }) => heapMb)),
    ) as [number, number];
    console.log(
      JSON.stringify({
        earlyHeapMb: early,
        lateHeapMb: late,
        heapGrowth: rounded(late / early, 3),
        runs: rows.at(-1)?.runs,
      }),
    );
  } finally {
    const exited = once(server, 'exit');
    server.disconnect();
    await exited;
    await site.remove();
  }
}
