import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ZodType } from 'zod';
import { STEP_TOKEN_PREFIX, payerOfStep } from '../../calls/step-token';
import { Refusal } from '../../domain/errors';
import { chat } from '../../models/chat';
import { embed } from '../../models/embed';
import { GatewayError } from '../../models/errors';
import { hangUpNow, type HangUp } from '../../models/exchange';
import { payerOfKey } from '../../models/keys';
import type { CallOptions } from '../../models/open-call';
import type { Payer } from '../../models/payer';
import { routeNames } from '../../models/routes';
import { chatRequestSchema, embeddingRequestSchema } from '../../models/wire/openai';
import type { Platform } from '../../platform/platform';
import { parseInput } from '../errors';
import { whileAllowed } from '../recheck';
import { readJson } from './read-json';
import { chunkWriter, headersOf, marked, sendError, sendJson } from './reply';

const TEMPLATE_HEADER = 'x-signalbox-template';

function payerOf(platform: Platform, { headers }: IncomingMessage): Promise<Payer> {
  const secret = /^Bearer +(\S+)/i.exec(headers.authorization ?? '')?.[1];
  if (!secret) throw new GatewayError('invalid_api_key', 'Send a key as "Authorization: Bearer KEY".');
  return secret.startsWith(STEP_TOKEN_PREFIX) ? payerOfStep(platform, secret) : payerOfKey(platform, secret);
}

async function bodyOf<T>(request: IncomingMessage, schema: ZodType<T>): Promise<T> {
  const json = await readJson(request);
  try {
    return parseInput(schema, json);
  } catch (error) {
    throw error instanceof Refusal ? new GatewayError('invalid_request', error.message) : error;
  }
}

function optionsOf({ headers }: IncomingMessage, hangUp: HangUp): CallOptions {
  const template = headers[TEMPLATE_HEADER]?.toString();
  // It goes into evidence, which must hold no content.
  if (template !== undefined && !/^[\w./-]{1,64}@[\w.+-]{1,32}$/.test(template))
    throw new GatewayError(
      'invalid_request',
      `${TEMPLATE_HEADER} must be a name and a version, such as triage@3.`,
    );
  return { hangUp, template };
}

async function serve(platform: Platform, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const hangUp: HangUp = { happened: false };
  response.on('close', () => response.writableEnded || hangUpNow(hangUp));
  const payer = await payerOf(platform, request);
  const action = `${request.method} ${request.url?.split('?')[0]}`;

  if (action === 'POST /v1/chat/completions') {
    const body = await bodyOf(request, chatRequestSchema);
    const onChunk = body.stream
      ? chunkWriter(response, Boolean(body.stream_options?.include_usage))
      : undefined;
    // A step's token is bound to its run, which has stop switches of its own.
    if (onChunk && !payer.run)
      whileAllowed(platform, response, () => payerOf(platform, request), {
        end: (cause) => {
          hangUpNow(hangUp);
          sendError(response, cause instanceof GatewayError ? cause : null);
        },
      });
    const served = await chat(platform, payer, body, { ...optionsOf(request, hangUp), onChunk });
    // The stream ends only now that the call is settled, so a caller that reads to the end finds it counted.
    if (response.writableEnded) return;
    if (onChunk) response.end('data: [DONE]\n\n');
    else sendJson(response, 200, JSON.stringify(marked(served.value, served)), headersOf(served));
  } else if (action === 'POST /v1/embeddings') {
    const body = await bodyOf(request, embeddingRequestSchema);
    const served = await embed(platform, payer, body, optionsOf(request, hangUp));
    sendJson(response, 200, served.value, headersOf(served));
  } else {
    const names = await routeNames(platform, payer.run?.release);
    const data = names.map((id) => ({ id, object: 'model', created: 0, owned_by: 'signalbox' }));
    const found =
      action === 'GET /v1/models'
        ? { object: 'list', data }
        : data.find(({ id }) => action === `GET /v1/models/${id}`);
    if (!found)
      throw new GatewayError(
        'model_not_found',
        'The gateway serves /v1/chat/completions, /v1/embeddings and /v1/models, for its routes.',
      );
    sendJson(response, 200, JSON.stringify(found));
  }
}

/** Serves the OpenAI-compatible API and returns true, or returns false for a request that is not its own. */
export function serveGateway(
  platform: Platform,
  request: IncomingMessage,
  response: ServerResponse,
): boolean {
  if (!request.url?.startsWith('/v1/')) return false;
  serve(platform, request, response).catch((err: unknown) => {
    if (!(err instanceof GatewayError)) platform.log.error({ err }, 'A model call failed');
    sendError(response, err instanceof GatewayError ? err : null);
  });
  return true;
}
