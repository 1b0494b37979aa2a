import { appendFile, mkdir, open, readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { checkpointSchema, type Checkpoint } from '../../domain/evidence/log';
import { jsonOf } from '../../domain/evidence/verify/source';
import { logId } from '../../evidence/log/tree';
import { parseSettings, type Config } from '../../platform/config';
import type { Keys } from '../../platform/crypto/keys';
import { outbound } from '../../platform/network/outbound';
import { perPlatform, type Platform } from '../../platform/platform';

/** Holds several lines, in case a crash cut the last one short. */
const TAIL_BYTES = 4096;

const settingsSchema = z.object({
  SIGNALBOX_CHECKPOINT_DIR: z.string().optional(),
  SIGNALBOX_CHECKPOINT_WEBHOOK: z
    .url({ protocol: /^https?$/, error: 'must be an http or https address' })
    .optional(),
});

/** Where checkpoints go. Each log has a folder of its own, so installations can share the setting. */
export function outsideFor(
  config: Config,
  keys: Pick<Keys, 'fingerprint'>,
): { folder: string; webhook?: string } {
  const settings = parseSettings(settingsSchema, config.environment);
  const parent = resolve(settings.SIGNALBOX_CHECKPOINT_DIR ?? join(config.dataDir, 'checkpoints'));
  return { folder: join(parent, logId(keys)), webhook: settings.SIGNALBOX_CHECKPOINT_WEBHOOK };
}

export const outsideOf = perPlatform(({ config, keys }) => outsideFor(config, keys));

async function lastIn(path: string): Promise<Checkpoint[]> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await file.read(Buffer.alloc(TAIL_BYTES), 0, TAIL_BYTES, position);
    const lines = buffer.toString('utf8', 0, bytesRead).split('\n');
    return lines.flatMap((line) => checkpointSchema.safeParse(jsonOf(line)).data ?? []).slice(-1);
  } finally {
    await file.close();
  }
}

/** The last checkpoint of each of the latest days, the oldest first. It vouches for all before it. */
export async function keptOutside(platform: Platform, days = Infinity): Promise<Checkpoint[]> {
  const { folder } = outsideOf(platform);
  await mkdir(folder, { recursive: true });
  const names = (await readdir(folder)).filter((name) => /^\d{4}-\d\d-\d\d\.jsonl$/.test(name)).sort();
  const kept: Checkpoint[] = [];
  for (const name of names.slice(-days)) kept.push(...(await lastIn(join(folder, name))));
  return kept;
}

export async function writeOutside(platform: Platform, checkpoint: Checkpoint): Promise<void> {
  const path = join(outsideOf(platform).folder, `${checkpoint.time.slice(0, 10)}.jsonl`);
  await appendFile(path, `${JSON.stringify(checkpoint)}\n`, { flush: true });
}

export async function postOutside(platform: Platform, checkpoint: Checkpoint): Promise<void> {
  const { webhook: url } = outsideOf(platform);
  if (!url) return;
  const headers = { 'content-type': 'application/json' };
  const { status } = await outbound(platform, {
    url,
    method: 'POST',
    headers,
    body: JSON.stringify(checkpoint),
  });
  if (status < 200 || status >= 300) throw new Error(`The checkpoint webhook answered with HTTP ${status}.`);
}
