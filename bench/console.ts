import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { commandProbes, commandsNotCalled } from './console/commands';
import { optionsOf } from './console/options';
import { NotForThem, type Probe } from './console/probe';
import { downloadProbes, downloadsNotCalled, pageProbes, queryProbes } from './console/reads';
import { loadSite, type LoadedSite } from './console/site';
import { writeProbes, writesNotCalled } from './console/writes';
import { buildConsole } from './support/browser';
import { median, quantile, rounded } from './support/load';

const LIMIT_MS = 200;
const LIMIT_GROWTH = 2;
/** In a ratio, a shorter time counts as this long: a few milliseconds either way would decide it, and nobody can feel them. */
const FLOOR_MS = 20;
const WARM_UP = 2;
/** A call that is far over the limit is not repeated for longer than this. */
const PATIENCE_MS = 20_000;

interface Timed {
  call: string;
  smallP95Ms: number;
  largeP95Ms: number;
  smallP50Ms: number;
  largeP50Ms: number;
  growth: number;
}

/** The sizes take turns, so that whatever else the machine does falls on both. */
async function time(probe: Probe, sites: LoadedSite[], rounds: number): Promise<Timed> {
  const [small = [], large = []] = sites.map((): number[] => []);
  const deadline = Date.now() + PATIENCE_MS;
  const [first, end] = probe.background ? [0, 1] : [-WARM_UP, rounds];
  for (let round = first; round < end && (round < 3 || Date.now() < deadline); round++) {
    for (const site of sites) {
      const call = await probe.ready(site);
      const started = performance.now();
      await call();
      if (round >= 0) (site === sites[0] ? small : large).push(performance.now() - started);
    }
  }
  // The nearest rank: of twenty, the nineteenth.
  const p95 = (times: number[]): number => rounded(quantile(times, 0.9499), 0);
  return {
    call: probe.name,
    smallP95Ms: p95(small),
    largeP95Ms: p95(large),
    smallP50Ms: rounded(median(small), 1),
    largeP50Ms: rounded(median(large), 1),
    growth: rounded(Math.max(median(large), FLOOR_MS) / Math.max(median(small), FLOOR_MS)),
  };
}

function print(title: string, rows: Timed[]): void {
  const line = (name: string, cells: unknown[]): string =>
    name.padEnd(64) + cells.map((cell) => String(cell).padStart(11)).join('');
  console.log(`\n${line(title, ['p95 small', 'p95 large', 'p50 small', 'p50 large', 'growth'])}`);
  for (const { call, ...figures } of rows) console.log(line(call, Object.values(figures)));
}

async function measure(sites: LoadedSite[], probes: Probe[], rounds: number): Promise<object> {
  const interactive: Timed[] = [];
  const background: Timed[] = [];
  const failed: string[] = [];
  for (const [index, probe] of probes.entries()) {
    if (index % 25 === 0) console.error(`${index} of ${probes.length} calls timed…`);
    try {
      (probe.background ? background : interactive).push(await time(probe, sites, rounds));
    } catch (error) {
      if (!(error instanceof NotForThem)) failed.push(`${probe.name}: ${(error as Error).message}`);
    }
  }
  const badness = ({ largeP95Ms, growth }: Timed): number =>
    Math.max(largeP95Ms / LIMIT_MS, growth / LIMIT_GROWTH);
  print(
    'Interactive, the worst first (ms)',
    interactive.sort((a, b) => badness(b) - badness(a)),
  );
  print('Not interactive, timed once', background);
  const example = sites[0]?.subjects;
  const reasons = probes.flatMap(({ name, background }) => (background ? [[name, background]] : []));
  console.log(['\nWhy they are not interactive:', ...reasons.map((pair) => pair.join(': '))].join('\n  '));
  const uncalled = [...(example ? downloadsNotCalled(example) : []), ...commandsNotCalled()];
  console.log(['\nNot called:', ...uncalled.map((pair) => pair.join(': '))].join('\n  '));
  console.log(`  The rarer writes: ${writesNotCalled().join(', ')}`);
  if (failed.length > 0) {
    console.log(['\nFailed, and so not timed:', ...failed].join('\n  '));
    process.exitCode = 1;
  }
  const worst = (of: (row: Timed) => number, rows = interactive): number =>
    rounded(Math.max(0, ...rows.map(of)));
  return {
    worstP95Ms: worst(({ largeP95Ms }) => largeP95Ms),
    worstGrowth: worst(({ growth }) => growth),
    floorMs: FLOOR_MS,
    worstGrowthWithNoFloor: worst(({ smallP50Ms, largeP50Ms }) => largeP50Ms / smallP50Ms),
    worstHttpP95Ms: worst(
      ({ largeP95Ms }) => largeP95Ms,
      interactive.filter(({ call }) => !call.startsWith('signalbox ')),
    ),
    calls: interactive.length,
    overLimits: interactive.filter((row) => badness(row) > 1).length,
    failed: failed.length,
  };
}

/** `npm run -s bench -- console [SIZE] [--keep FOLDER] [--only PATTERN] [--rounds N]`: see docs/benchmarks.md. */
export default async function everything(args: string[]): Promise<void> {
  const { runs, keep, only, rounds } = optionsOf(args, 20);
  const database = process.env.DATABASE_URL ? 'PostgreSQL' : 'PGlite';
  const loaded = [await loadSite(Math.round(runs / 10), keep), await loadSite(runs, keep)];
  buildConsole();
  const folder = mkdtempSync(join(tmpdir(), 'signalbox-bench-'));
  const sites: LoadedSite[] = [];
  try {
    for (const serve of loaded) sites.push(await serve());
    const [{ subjects }] = sites as [LoadedSite];
    const probes = [
      ...[...queryProbes(subjects), ...pageProbes(), ...downloadProbes(subjects)],
      ...[...writeProbes(), ...commandProbes(folder)],
    ];
    console.log(`${runs / 10} and ${runs} runs on ${database}, ${rounds} rounds, ${cpus().length} cores`);
    const figures = await measure(
      sites,
      probes.filter(({ name }) => only.test(name)),
      rounds,
    );
    console.log(JSON.stringify({ ...figures, runs, database }));
  } finally {
    await Promise.all(sites.map((site) => site.close()));
    rmSync(folder, { recursive: true });
  }
}
