import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fetch } from 'undici';
import type { Platform } from '../platform/platform';
import { MODEL_FILES } from './local-model';
import { operatorDispatcher } from './model';

/** The folder that holds a hub model, which is fetched unless it is there already. */
export async function downloadModel(
  platform: Platform,
  { name, hub }: { name: string; hub: string },
  signal: AbortSignal,
): Promise<string> {
  const folder = join(platform.config.dataDir, 'models', name);
  if (existsSync(folder)) return folder;
  await mkdir(dirname(folder), { recursive: true });
  // Made aside and moved into place, so that a download that is cut short is never taken for a model.
  const draft = await mkdtemp(`${folder}.part-`);

  async function saveFirst(paths: readonly string[]): Promise<boolean> {
    for (const path of paths) {
      const response = await fetch(`${hub}/${name}/resolve/main/${path}`, {
        dispatcher: operatorDispatcher(platform),
        signal,
      });
      if (response.ok && response.body) {
        await mkdir(dirname(join(draft, path)), { recursive: true });
        await pipeline(response.body, createWriteStream(join(draft, path), { flush: true }), { signal });
        return true;
      }
      await response.body?.cancel();
      if (response.status !== 404)
        throw new Error(`${new URL(hub).host} answered ${response.status} for ${path}`);
    }
    return false;
  }

  try {
    for (const paths of [MODEL_FILES.tokenizer, MODEL_FILES.weights]) {
      if (!(await saveFirst(paths)))
        throw new Error(`${new URL(hub).host} has no ${paths.join(' or ')} for it`);
    }
    for (const paths of [MODEL_FILES.tokenizerConfig, MODEL_FILES.pooling]) await saveFirst(paths);
    await rename(draft, folder).catch((error: unknown) => {
      // Another process on the same data folder may have got there first.
      if (!existsSync(folder)) throw error;
    });
    return folder;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
