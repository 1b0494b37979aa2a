import { z } from 'zod';
import { parseSettings, type Environment } from '../../../server/platform/config';
import type { Platform } from '../../../server/platform/platform';
import type { Memory } from '../memory';

export const HISTORY_RUNS = 600;

const settingsSchema = z.object({
  SIGNALBOX_DEMO_HISTORY: z.enum(['on', 'off'], 'must be on or off').default('on'),
});

export function wantsHistory(environment: Environment): boolean {
  return parseSettings(settingsSchema, environment).SIGNALBOX_DEMO_HISTORY === 'on';
}

export interface HistoryProgress {
  state: 'off' | 'filling' | 'done';
  played: number;
  total: number;
}

export function historyProgress({ config }: Platform, memory: Memory): HistoryProgress {
  const played = memory.value.history?.played ?? 0;
  const unfinished = wantsHistory(config.environment) ? 'filling' : 'off';
  return { state: played < HISTORY_RUNS ? unfinished : 'done', played, total: HISTORY_RUNS };
}
