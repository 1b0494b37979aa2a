import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { z } from 'zod';
import { parseSettings, type Environment } from '../platform/config';
import { StartupError } from '../platform/startup-error';

const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

const baseUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http or https address' })
  .transform((url) => url.replace(/\/+$/, ''));

const settingsSchema = z.object({
  SIGNALBOX_EMBEDDING_MODEL: z.string().trim().optional(),
  SIGNALBOX_EMBEDDING_URL: baseUrl.optional(),
  SIGNALBOX_EMBEDDING_KEY: z
    .string()
    .regex(/^[!-~]+$/, 'must not contain spaces')
    .optional(),
  HF_ENDPOINT: baseUrl.default('https://huggingface.co'),
});

export type ModelSource =
  | { kind: 'hub'; name: string; hub: string }
  | { kind: 'folder'; name: string; folder: string }
  | { kind: 'endpoint'; name: string; url: string; key: string | undefined };

/** Null when search is to run on text alone. */
export function modelSource(environment: Environment): ModelSource | null {
  const settings = parseSettings(settingsSchema, environment);
  const {
    SIGNALBOX_EMBEDDING_MODEL: asked,
    SIGNALBOX_EMBEDDING_URL: url,
    SIGNALBOX_EMBEDDING_KEY: key,
  } = settings;
  if (asked?.toLowerCase() === 'none') return null;
  if (url) {
    if (!asked)
      throw new StartupError(
        'SIGNALBOX_EMBEDDING_MODEL must name the model to ask SIGNALBOX_EMBEDDING_URL for.',
      );
    return { kind: 'endpoint', name: asked, url: `${url.replace(/\/embeddings$/, '')}/embeddings`, key };
  }
  const name = asked || DEFAULT_MODEL;
  if (existsSync(name) || isAbsolute(name) || name.startsWith('.'))
    return { kind: 'folder', name, folder: resolve(name) };
  if (HUB_NAME.test(name)) return { kind: 'hub', name, hub: settings.HF_ENDPOINT };
  throw new StartupError(
    `SIGNALBOX_EMBEDDING_MODEL must be a Hugging Face name such as ${DEFAULT_MODEL}, a folder, or none.`,
  );
}
