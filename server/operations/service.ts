import { z } from 'zod';
import { parseSettings, wholeNumber } from '../platform/config';
import type { Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { evaluateAlerts } from './alerts/evaluate';
import { startPresence } from './health/processes';
import { foldSignals } from './signals/fold';

const FOLD_MS = 2000;

const settingsSchema = z.object({ SIGNALBOX_ALERT_SECONDS: wholeNumber(0, 3600).default(30) });

/** In every role: the alert that no worker is taking runs cannot be left to a worker. */
export function startWatch(platform: Platform): void {
  const { SIGNALBOX_ALERT_SECONDS: seconds } = parseSettings(settingsSchema, platform.config.environment);
  startPresence(platform);
  if (seconds === 0) return;
  // What piled up while Signalbox was down gets one interval to clear.
  let started = false;
  repeat(platform, 'alerts', seconds * 1000, async () => {
    if (started) await evaluateAlerts(platform);
    started = true;
  });
}

export function startSignals(platform: Platform): void {
  repeat(platform, 'signals', FOLD_MS, () => foldSignals(platform));
}
