import type { Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { rolloutView } from '../../policy/rollout';
import { foldCanary } from './canary/fold';
import { reportOf } from './canary/report';
import { collectEffects } from './effects/collect';
import { carryOnEvaluating } from './gate/evaluate';
import { rollBackCanary } from './roll-back';

/** A shutdown waits for a pass, so an evaluation is done in stretches this long. */
const STRETCH_MS = 1000;

/** Counts what has happened to the running canary's cases, and rolls it back if it has regressed. */
export async function judgeCanary(platform: Platform): Promise<void> {
  if (!(await rolloutView(platform)).canary) return;
  await foldCanary(platform);
  const canary = await platform.db.canary.findFirst({ where: { endedAt: null } });
  if (!canary) return;
  const { figures } = reportOf(canary);
  const measures = figures.filter(({ verdict }) => verdict === 'worse').map(({ measure }) => measure);
  if (measures.length === 0) return;
  const seen = figures.map(
    ({ measure, canary: tried, live, low, high }) =>
      [
        measure,
        {
          canary: [tried.count, tried.total, tried.rate],
          live: [live.count, live.total, live.rate],
          low,
          high,
        },
      ] as const,
  );
  await rollBackCanary(platform, canary.id, { measures, figures: Object.fromEntries(seen) });
}

/** With no candidate open, this reads only the view that runs read too. */
export function startReleases(platform: Platform): void {
  const again: () => void = repeat(platform, 'releases', 1000, async () => {
    await judgeCanary(platform);
    if ((await rolloutView(platform)).evaluating && (await carryOnEvaluating(platform, STRETCH_MS))) again();
  });
  repeat(platform, 'effects of rollbacks', 10_000, () => collectEffects(platform));
}
