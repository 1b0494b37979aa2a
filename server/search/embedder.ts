import { rm } from 'node:fs/promises';
import { perPlatform, type Platform } from '../platform/platform';
import { repeat } from '../platform/repeat';
import { downloadModel } from './download';
import { openLocalModel } from './local-model';
import { operatorDispatcher, type Model } from './model';
import { openRemoteModel } from './remote-model';
import { modelSource, type ModelSource } from './settings';
import { measureSpace, type Space } from './space';

export type EmbedderStatus =
  | { state: 'off' }
  | { state: 'loading'; name: string }
  | { state: 'ready'; name: string; space: Space }
  | { state: 'failed'; name: string; reason: string };

const FIRST_RETRY_MS = 5000;
const LAST_RETRY_MS = 15 * 60_000;

const holderOf = perPlatform((): { status: EmbedderStatus } => ({ status: { state: 'off' } }));

export const embedderStatus = (platform: Platform): EmbedderStatus => holderOf(platform).status;

/** Null while there is no working model. Search then runs on text. */
export function currentSpace(platform: Platform): Space | null {
  const status = embedderStatus(platform);
  return status.state === 'ready' ? status.space : null;
}

async function openModel(platform: Platform, source: ModelSource, signal: AbortSignal): Promise<Model> {
  if (source.kind === 'endpoint') return openRemoteModel(platform, source);
  if (source.kind === 'folder') return openLocalModel(source.folder);
  const folder = await downloadModel(platform, source, signal);
  return openLocalModel(folder).catch(async (error: unknown) => {
    // A proxy's sign-in page can arrive in place of a model. The next try must not find it again.
    await rm(folder, { recursive: true, force: true });
    throw error;
  });
}

function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause
    ? reasonOf(error.cause)
    : error.message || ('code' in error ? String(error.code) : error.name);
}

/** Opens the model in the background, so that start-up never waits for it, and again after it fails. */
export function startEmbedder(platform: Platform): void {
  const source = modelSource(platform.config.environment);
  if (!source) return;
  const { name } = source;
  const holder = holderOf(platform);
  const stopping = new AbortController();
  let model: Model | undefined;
  let retry = { at: 0, delay: FIRST_RETRY_MS };

  function fail(error: unknown): void {
    if (stopping.signal.aborted || Date.now() < retry.at) return;
    const reason = reasonOf(error);
    if (holder.status.state !== 'failed')
      platform.log.warn(
        { model: name, reason },
        'Search runs on text alone: the embedding model cannot be used',
      );
    holder.status = { state: 'failed', name, reason };
    retry = { at: Date.now() + retry.delay, delay: Math.min(2 * retry.delay, LAST_RETRY_MS) };
  }

  const open = async (): Promise<void> => {
    await model?.close();
    const opened = (model = await openModel(platform, source, stopping.signal));
    const embed: Model['embed'] = (texts) =>
      opened.embed(texts).catch((error: unknown) => {
        fail(error);
        throw error;
      });
    holder.status = { state: 'ready', name, space: await measureSpace({ ...opened, embed }) };
    retry = { at: 0, delay: FIRST_RETRY_MS };
  };

  holder.status = { state: 'loading', name };
  platform.closers.add(() => model?.close());
  repeat(platform, 'embedding model', 1000, async () => {
    if (holder.status.state !== 'ready' && Date.now() >= retry.at) await open().catch(fail);
  });
  // Closers run in reverse, so this ends a download before the loop is waited for.
  platform.closers.add(() => {
    stopping.abort();
    return operatorDispatcher(platform).destroy();
  });
}
