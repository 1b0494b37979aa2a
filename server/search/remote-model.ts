import { request } from 'undici';
import { z } from 'zod';
import type { Platform } from '../platform/platform';
import { operatorDispatcher, type Model } from './model';
import type { ModelSource } from './settings';
import type { Vector } from './vector';

const TIMEOUT_MS = 30_000;
/** Within the default limit of the common servers. */
const BATCH = 32;

/** Some servers refuse a text that is too long for their model. One long request must not take search down. */
const REFUSES_INPUT = [400, 413, 422];
const SAFE_LENGTH = 200;

const replySchema = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()).min(1).max(16_000) })),
});

/** Asks an OpenAI-compatible embeddings endpoint. */
export function openRemoteModel(
  platform: Platform,
  { name, url, key }: Extract<ModelSource, { kind: 'endpoint' }>,
): Model {
  async function ask(input: string[]): Promise<Vector[]> {
    const { statusCode, body } = await request(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model: name, input, encoding_format: 'float' }),
      dispatcher: operatorDispatcher(platform),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    // An error's body may quote the request, so it is not passed on.
    const reply = replySchema.safeParse(await body.json().catch(() => null));
    if (REFUSES_INPUT.includes(statusCode) && input.some((text) => [...text].length > SAFE_LENGTH)) {
      return ask(input.map((text) => [...text].slice(0, SAFE_LENGTH).join('')));
    }
    if (statusCode !== 200) throw new Error(`${new URL(url).host} answered ${statusCode}`);
    if (reply.data?.data.length !== input.length)
      throw new Error(`${new URL(url).host} did not answer with a vector for each text`);
    return reply.data.data
      .sort((a, b) => a.index - b.index)
      .map(({ embedding }) => Float32Array.from(embedding));
  }
  return {
    id: `${new URL(url).host}:${name}`,
    async embed(texts) {
      const vectors: Vector[] = [];
      for (let at = 0; at < texts.length; at += BATCH)
        vectors.push(...(await ask(texts.slice(at, at + BATCH))));
      return vectors;
    },
    close: async () => {},
  };
}
