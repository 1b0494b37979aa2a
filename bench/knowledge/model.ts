import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import type { Environment } from '../../server/platform/config';
import { seededRandom } from '../support/random';

export const DIMENSIONS = 384;
const PER_WORD = 12;
/** The product checks that a model can tell related texts from unrelated ones, with words such as these. */
const SYNONYMS: Record<string, string> = {
  umbrella: 'weather',
  italian: 'languages',
  cook: 'recipes',
  plane: 'flights',
  python: 'code',
  shares: 'stock',
};

/** Stands in for an embedding model: a random projection of a text's longer words, as wide as the default model's. */
export function project(text: string): Float32Array {
  const vector = new Float32Array(DIMENSIONS);
  for (const word of text.toLowerCase().match(/[a-z]{4,}/g) ?? []) {
    const random = seededRandom(crc32(SYNONYMS[word] ?? word));
    for (let n = 0; n < PER_WORD; n++) {
      const at = Math.floor(random() * DIMENSIONS);
      vector[at] = (vector[at] ?? 0) + (random() < 0.5 ? -1 : 1);
    }
  }
  return vector;
}

/** Serves it on loopback, as an OpenAI-compatible endpoint. */
export async function serveModel(): Promise<{ settings: Environment; stop(): void }> {
  const server = createServer(async (request, response) => {
    const { input } = (await json(request)) as { input: string[] };
    response.end(
      JSON.stringify({ data: input.map((text, index) => ({ index, embedding: [...project(text)] })) }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    settings: { SIGNALBOX_EMBEDDING_URL: url, SIGNALBOX_EMBEDDING_MODEL: 'projection' },
    stop: () => server.close().closeAllConnections(),
  };
}
