import { setTimeout } from 'node:timers/promises';
import type { Environment } from '../../server/platform/config';
import type { Platform } from '../../server/platform/platform';
import { unindexed } from '../../server/registry/discovery/indexer';
import { embedderStatus } from '../../server/search/embedder';
import { install, type Installation } from './installation';

const MODEL_SETTING = /^(SIGNALBOX_EMBEDDING_|HF_ENDPOINT$|(https?|no)_proxy$)/i;

/** An installation with the model that the environment names, or else the default. */
export async function installForSearch(
  settings: Environment = {},
): Promise<Installation & { model: string }> {
  const passed = Object.entries(process.env).filter(([name]) => MODEL_SETTING.test(name));
  const installation = await install({
    SIGNALBOX_EMBEDDING_MODEL: '',
    ...Object.fromEntries(passed),
    ...settings,
  });
  while (embedderStatus(installation.platform).state === 'loading') await setTimeout(100);
  const status = embedderStatus(installation.platform);
  const why = status.state === 'failed' ? ` (${status.name} cannot be used: ${status.reason})` : '';
  return { ...installation, model: status.state === 'ready' ? status.name : `none${why}` };
}

/** Resolves once the background indexer has caught up. */
export async function indexed(platform: Platform): Promise<void> {
  for (const topic of ['registry', 'lessons'] as const) platform.bus.publish(topic);
  while ((await unindexed(platform)) > 0) await setTimeout(1000);
}
