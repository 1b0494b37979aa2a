import { z } from 'zod';
import { parseSettings, wholeNumber } from '../../platform/config';
import { perPlatform } from '../../platform/platform';

const settingsSchema = z.object({
  SIGNALBOX_PLAN_CACHE: z.enum(['on', 'off'], 'must be on or off').default('on'),
  SIGNALBOX_PLAN_CACHE_PROOF_RUNS: wholeNumber(1, 1000).default(3),
  SIGNALBOX_PLAN_CACHE_CHECK_EVERY: wholeNumber(1, 100_000).default(40),
});

export const cacheSettings = perPlatform(({ config }) => {
  const settings = parseSettings(settingsSchema, config.environment);
  return {
    enabled: settings.SIGNALBOX_PLAN_CACHE === 'on',
    proofRuns: settings.SIGNALBOX_PLAN_CACHE_PROOF_RUNS,
    checkEvery: settings.SIGNALBOX_PLAN_CACHE_CHECK_EVERY,
  };
});
