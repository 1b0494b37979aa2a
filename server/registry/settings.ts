import { z } from 'zod';
import { parseSettings, wholeNumber } from '../platform/config';
import { perPlatform } from '../platform/platform';
import type { BreakerPolicy } from './health/breaker';

const settingsSchema = z.object({
  SIGNALBOX_PROBE_SECONDS: wholeNumber(1, 86_400).default(15),
  SIGNALBOX_CARD_REFRESH_SECONDS: wholeNumber(1, 2_592_000).default(900),
  SIGNALBOX_BREAKER_WINDOW_SECONDS: wholeNumber(1, 3600).default(60),
  SIGNALBOX_BREAKER_DEGRADE_FAILURES: wholeNumber(1, 1000).default(3),
  SIGNALBOX_BREAKER_OPEN_FAILURES: wholeNumber(1, 1000).default(5),
  SIGNALBOX_BREAKER_OPEN_PERCENT: wholeNumber(1, 100).default(50),
});

export const registrySettings = perPlatform(({ config }) => {
  const settings = parseSettings(settingsSchema, config.environment);
  const breaker: BreakerPolicy = {
    windowSeconds: settings.SIGNALBOX_BREAKER_WINDOW_SECONDS,
    degradeFailures: settings.SIGNALBOX_BREAKER_DEGRADE_FAILURES,
    openFailures: settings.SIGNALBOX_BREAKER_OPEN_FAILURES,
    openShare: settings.SIGNALBOX_BREAKER_OPEN_PERCENT / 100,
  };
  return {
    probeSeconds: settings.SIGNALBOX_PROBE_SECONDS,
    refreshSeconds: settings.SIGNALBOX_CARD_REFRESH_SECONDS,
    breaker,
  };
});
