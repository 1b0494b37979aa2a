import { z } from 'zod';
import { parseSettings, wholeNumber } from '../platform/config';
import { perPlatform } from '../platform/platform';
import type { BreakerPolicy } from './health/breaker';
import type { Routing } from './pick-instance';

const settingsSchema = z.object({
  SIGNALBOX_PROBE_SECONDS: wholeNumber(1, 86_400).default(15),
  SIGNALBOX_ROUTING: z
    .enum(['adaptive', 'round_robin'], 'must be adaptive or round_robin')
    .default('adaptive'),
  SIGNALBOX_ROUTING_WEIGHTS: z
    .string()
    .transform((list) => list.split(',').map(Number))
    .refine(
      (weights) =>
        weights.length === 3 &&
        weights.every((weight) => weight >= 0) &&
        Math.abs(weights.reduce((sum, weight) => sum + weight) - 1) < 0.011,
      'must be three weights that add up to 1, for availability, latency and errors, such as 0.4,0.3,0.3',
    )
    .default([0.4, 0.3, 0.3]),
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
  const [availability = 0, latency = 0, errors = 0] = settings.SIGNALBOX_ROUTING_WEIGHTS;
  const routing: Routing = {
    strategy: settings.SIGNALBOX_ROUTING,
    weights: { availability, latency, errors },
  };
  return {
    routing,
    probeSeconds: settings.SIGNALBOX_PROBE_SECONDS,
    refreshSeconds: settings.SIGNALBOX_CARD_REFRESH_SECONDS,
    breaker,
  };
});
