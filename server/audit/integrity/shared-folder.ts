import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { perPlatform, type Platform } from '../../platform/platform';
import { repeat } from '../../platform/repeat';
import { gauge } from '../../platform/telemetry/metrics';
import { outsideOf } from './outside';

// Whichever worker comes first writes the next part of the journal. With a folder each, nothing would
// look wrong until a restore found only some of it. So each process leaves its name where the others look.

const INTERVAL_MS = 30_000;
/** Long enough for each to have seen the other and written, and for a network disk to show it. */
const SETTLED_MS = 120_000;

const nameOf = (host: string, pid: number): string => `${encodeURIComponent(host)}-${pid}`;
const folderOf = (platform: Platform): string => join(outsideOf(platform).folder, 'processes');

const stateOf = perPlatform((platform) => ({
  warned: false,
  shared: gauge(
    platform,
    'checkpoint_folder_shared',
    'Whether every other process has this one’s checkpoint folder.',
  ),
}));

/** The other processes that do not write to this one's checkpoint folder. */
async function strangers(platform: Platform): Promise<string[]> {
  const own = nameOf(hostname(), process.pid);
  const now = Date.now();
  const rows = await platform.db.process.findMany();
  const live = rows.filter(({ seenAt }) => now - seenAt.getTime() < INTERVAL_MS);
  if (live.length < 2) return [];
  const folder = folderOf(platform);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, own), '');
  const names = await readdir(folder);
  // Reading the rows again spares a process that started since.
  const known = (await platform.db.process.findMany()).map(({ host, pid }) => nameOf(host, pid));
  for (const name of names.filter((one) => !known.includes(one)))
    await rm(join(folder, name), { force: true });

  const settled = live
    .filter(({ startedAt }) => now - startedAt.getTime() > SETTLED_MS)
    .map(({ host, pid }) => nameOf(host, pid));
  return settled.includes(own) ? settled.filter((name) => !names.includes(name)) : [];
}

export async function checkFolderShared(platform: Platform): Promise<void> {
  const processes = await strangers(platform);
  // Only now, so that the gauge is not read before it has a value.
  const state = stateOf(platform);
  state.shared.set(Number(processes.length === 0));
  if (processes.length > 0 && !state.warned) {
    const message =
      'Other processes have another checkpoint folder. Give all the same SIGNALBOX_CHECKPOINT_DIR';
    platform.log.warn({ processes }, message);
  }
  state.warned = processes.length > 0;
}

export function watchFolderSharing(platform: Platform): void {
  if (!platform.embedded)
    repeat(platform, 'checkpoint folder', INTERVAL_MS, () => checkFolderShared(platform));
}
