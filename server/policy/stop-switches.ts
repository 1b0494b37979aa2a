import { z } from 'zod';
import { stopSchema, type Stop } from '../domain/stop-switch';
import type { Db } from '../platform/database';
import { view } from '../platform/view';

export async function readStops(db: Db): Promise<Stop[]> {
  return z.array(stopSchema).parse(await db.stopSwitch.findMany({ where: { liftedAt: null } }));
}

/** The switches in force, at most a second old. */
export const activeStops = view('policy', (platform) => readStops(platform.db));
