import { setTimeout as sleep } from 'node:timers/promises';
import type { Platform } from './platform';

const PAUSE_MS = 250;
const TRIES_WHILE_UP = 3;
const LONGEST_OUTAGE_MS = 300_000;

/**
 * Repeats work on the database through an outage, for a caller that holds something which would otherwise
 * be lost, such as an agent's reply. An error that goes on while the database answers is thrown.
 */
export async function patiently<T>({ pool }: Platform, work: () => Promise<T>): Promise<T> {
  const started = Date.now();
  for (let tries = 0; ; await sleep(PAUSE_MS)) {
    try {
      return await work();
    } catch (error) {
      const isUp = await pool.query('SELECT 1').then(Boolean, () => false);
      if (isUp) tries += 1;
      if (tries >= TRIES_WHILE_UP || pool.ending || Date.now() - started > LONGEST_OUTAGE_MS) throw error;
    }
  }
}
