import { expect, it, vi } from 'vitest';
import { compare } from './compare';

it('forecasts the reviewers that a short simulation through the real queue needs', async () => {
  vi.stubEnv('DATABASE_URL', process.env.TEST_DATABASE_URL ?? '');
  const scenario = {
    name: 'quick',
    desk: { reviewMinutes: 10, spread: 0.25, targetMinutes: { normal: 25 } },
    measured: { runsAnHour: 16, referralRate: 0.5, hours: 1, reviewers: 3 },
    whatIf: { volume: 2 },
  };
  const { forecast, simulated, trials } = await compare(scenario, 36, 1);
  expect(simulated).toBe(forecast);
  expect(trials[forecast - 1]).toBeLessThan(0.95);
});
