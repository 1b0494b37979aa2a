import { setTimeout } from 'node:timers/promises';
import { readForecast } from '../../server/operations/capacity/forecast';
import { foldSignals } from '../../server/operations/signals/fold';
import { openShop } from '../review/shop';
import type { Installation } from '../support/installation';
import { seededRandom } from '../support/random';
import { registerShop, simulate, type Desk, type Trial } from './simulate';

const GOAL = 0.95;

export interface Scenario {
  name: string;
  desk: Desk;
  measured: Omit<Trial, 'key'>;
  whatIf: { volume: number; referralRate?: number };
}

export interface Comparison {
  forecast: number;
  simulated: number;
  error: number;
  /** By the number of reviewers, the share of items that they decided on time. */
  trials: Record<number, number>;
}

async function forecastOf({ platform, admin }: Installation, { whatIf }: Scenario): Promise<number> {
  const decided = await platform.db.review.count({ where: { coversId: null } });
  const folded = async (): Promise<number | null> =>
    (await platform.db.reviewRollup.aggregate({ where: { minutes: 15 }, _sum: { decided: true } }))._sum
      .decided;
  for (await foldSignals(platform); (await folded()) !== decided; await foldSignals(platform))
    await setTimeout(100);
  const { staffing } = await readForecast(admin, { onTime: GOAL, ...whatIf });
  const needed = staffing[0]?.reviewersNeeded;
  if (!needed) throw new Error('The forecast says that no number of reviewers will do.');
  return needed;
}

/**
 * Has a new installation measure some work and forecast the reviewers for more of it. Then plays about `items` of that
 * through the queue with one number of reviewers after another, to find the fewest who hold the goal.
 */
export async function compare(
  installation: Installation,
  scenario: Scenario,
  items: number,
  seed: number,
): Promise<Comparison> {
  const { desk, measured, whatIf } = scenario;
  const shop = await openShop();
  try {
    await registerShop(installation, shop);
    await simulate(installation, desk, { key: 'measured', ...measured }, seededRandom(seed));
    const forecast = await forecastOf(installation, scenario);

    const [runsAnHour, referralRate] = [
      measured.runsAnHour * whatIf.volume,
      whatIf.referralRate ?? measured.referralRate,
    ];
    const load = { runsAnHour, referralRate, hours: items / (runsAnHour * referralRate) };
    const trials: Comparison['trials'] = {};
    async function holds(reviewers: number): Promise<boolean> {
      if (reviewers === 0) return false;
      const trial = { key: `with-${reviewers}`, reviewers, ...load };
      return (
        (trials[reviewers] ??= await simulate(installation, desk, trial, seededRandom(seed + 1))) >= GOAL
      );
    }
    let simulated = forecast;
    while (!(await holds(simulated)) && simulated < 2 * forecast) simulated++;
    while (await holds(simulated - 1)) simulated--;
    return { forecast, simulated, trials, error: Math.abs(forecast - simulated) / simulated };
  } finally {
    shop.close();
  }
}
