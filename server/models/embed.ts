import { parseJson, readPath } from '../domain/json';
import type { Platform } from '../platform/platform';
import type { Work } from './attempt';
import { exchange, unreadable } from './exchange';
import { askInTurn, targetsOf, type Served } from './failover';
import { openCall, type CallOptions } from './open-call';
import type { Payer } from './payer';
import { usageOf, type EmbeddingRequest } from './wire/openai';

/** What a model may add to each text, such as its start and end tokens. */
const FRAME_TOKENS = 4;

/** Answers an embedding request by its route, with the upstream's own bytes. */
export async function embed(
  platform: Platform,
  payer: Payer,
  request: EmbeddingRequest,
  options: CallOptions = {},
): Promise<Served<Buffer>> {
  const call = await openCall(platform, payer, 'embedding', request, options);
  const given: unknown[] = Array.isArray(request.input) ? request.input : [request.input];
  const items = given.map((item) => (typeof item === 'string' ? call.guard.redact(item) : item));
  const input = Array.isArray(request.input) ? items : items[0];
  const mostTokens = items
    .flat()
    .reduce<number>(
      (sum, item) => sum + (typeof item === 'string' ? Buffer.byteLength(item) + FRAME_TOKENS : 1),
      1,
    );
  const work: Work<Buffer> = {
    demand: { mostTokens, repeatedShare: 0, outputTokens: 0, choices: 1 },
    async send({ upstream, model }, _maxTokens, _marks, progress) {
      progress.content.prompt = input;
      const body = await exchange(platform, {
        upstream,
        path: '/embeddings',
        body: { ...request, model, input },
        timeoutMs: call.route.timeoutMs,
        hangUp: call.hangUp,
      });
      const reply = parseJson(body?.toString() ?? '');
      if (!body || !Array.isArray(readPath(reply, 'data'))) throw unreadable(upstream);
      progress.usage = usageOf(readPath(reply, 'usage'));
      return body;
    },
  };
  return askInTurn(call, work, targetsOf(call));
}
