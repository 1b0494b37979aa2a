import { expect, it } from 'vitest';
import { installationOf, useSignalbox } from '../../server/testing/signalbox';
import { compare } from './compare';

const box = useSignalbox();

it('forecasts the reviewers that a short simulation through the real queue needs', async () => {
  const scenario = {
    name: 'quick',
    desk: { reviewMinutes: 10, spread: 0.25, targetMinutes: { normal: 45 } },
    measured: { runsAnHour: 12, referralRate: 0.5, hours: 1, reviewers: 2 },
    whatIf: { volume: 1.5 },
  };
  const { forecast, simulated, trials } = await compare(installationOf(box), scenario, 18, 1);
  expect(simulated).toBe(forecast);
  expect(trials[forecast - 1]).toBeLessThan(0.95);
}, 240_000);
