import { parseJson } from '../domain/json';
import type { Platform } from '../platform/platform';
import type { Work, Marks, Model, Progress } from './attempt';
import { faultOf, wantsJson } from './check';
import { GatewayError } from './errors';
import { UpstreamFailure, exchange, unreadable } from './exchange';
import { askInTurn, targetsOf, type Served } from './failover';
import { guardCompletion, guardMessages, guardStream } from './guardrails/chat';
import { openCall, refuse, type CallOptions, type ModelCall } from './open-call';
import type { Payer } from './payer';
import { sizeOf } from './prompt-size';
import { addChunk, chunksOf } from './wire/chunks';
import { DIALECTS } from './wire/dialect';
import { usageOf, type ChatRequest, type Chunk, type Completion } from './wire/openai';

export type ChunkListener = (chunk: Chunk, from: Omit<Served<never>, 'value'>) => void;

function readCompletion({ upstream }: Model, body: Buffer | null): Completion {
  try {
    return DIALECTS[upstream.kind].readCompletion(parseJson(body?.toString() ?? ''));
  } catch {
    throw unreadable(upstream);
  }
}

/** Sends the request to one model. With `onChunk` the reply is streamed, and what it returns is unfiltered. */
async function ask(
  call: ModelCall,
  request: ChatRequest,
  [target, maxTokens, marks, progress]: [Model, number, Marks, Progress],
  onChunk?: ChunkListener,
): Promise<Completion> {
  const { platform, guard, hangUp, route } = call;
  const { upstream, model } = target;
  const dialect = DIALECTS[upstream.kind];
  const form = wantsJson(request) ? 'json' : 'text';
  const body = dialect.chatBody({ ...request, stream: onChunk && true }, model, maxTokens);
  const sending = { upstream, body, hangUp, path: dialect.chatPath, timeoutMs: route.timeoutMs };
  progress.content.prompt = request;
  const note = (reply: Completion): void => {
    progress.usage = usageOf(reply.usage);
    progress.content.reply = reply;
    if (typeof reply.model === 'string' && /^[!-~]{1,200}$/.test(reply.model))
      progress.data.modelVersion = reply.model;
  };
  if (!onChunk) {
    const reply = readCompletion(target, await exchange(platform, sending));
    note(reply);
    return guardCompletion(guard, form, reply);
  }

  const reply: Completion = { choices: [] };
  const [read, filter] = [dialect.streamReader(), guardStream(guard, form)];
  const finished = (): boolean =>
    reply.choices.length > 0 && reply.choices.every((choice) => choice.finish_reason);
  const pass = (chunk: Chunk): void => {
    addChunk(reply, chunk);
    if (hangUp) hangUp.ignored = finished();
    progress.begun = true;
    onChunk(filter(chunk), { model, marks });
  };
  const whole = await exchange(platform, { ...sending, onEvent: (event) => read(event).forEach(pass) });
  // A server may answer a request for a stream all at once.
  if (whole) chunksOf(readCompletion(target, whole)).forEach(pass);
  if (!finished())
    throw new UpstreamFailure('upstream_error', `The stream from ${upstream.name} ended early.`, true);
  note(reply);
  return reply;
}

/** Asks the cheap models first and out of the caller's sight, so that a failed answer is never shown. */
async function cascade(
  call: ModelCall,
  request: ChatRequest,
  direct: Work<Completion>,
  strong: NonNullable<ModelCall['route']['cascade']>,
  onChunk?: ChunkListener,
): Promise<Served<Completion>> {
  let fault: string | null = null;
  const checked: Work<Completion> = {
    demand: direct.demand,
    async send(...sending) {
      const reply = await ask(call, request, sending);
      sending[3].data.fault = fault = faultOf(request, reply, strong.mustMatch);
      return reply;
    },
  };
  const cheap = await askInTurn(call, checked, targetsOf(call)).catch((error: unknown) => {
    if (error instanceof GatewayError && error.code.startsWith('upstream_')) return null;
    throw error;
  });
  if (!cheap) return askInTurn(call, direct, [strong], { fallback: true });
  if (fault) return askInTurn(call, direct, [strong], { escalated: true });
  for (const chunk of onChunk ? chunksOf(cheap.value) : []) onChunk?.(chunk, cheap);
  return cheap;
}

/** Answers a chat request by its route. It changes `request`, which the guardrails redact in place. */
export async function chat(
  platform: Platform,
  payer: Payer,
  request: ChatRequest,
  { onChunk, ...options }: CallOptions & { onChunk?: ChunkListener } = {},
): Promise<Served<Completion>> {
  const call = await openCall(platform, payer, 'chat', request, options);
  const { route, guard, guardrails } = call;
  guardMessages(guard, request.messages);
  if (guardrails.injection === 'block' && guard.findings.injection.length > 0) {
    const message = 'The messages look like prompt injection, which this use case blocks.';
    await refuse(call, new GatewayError('prompt_injection', message));
  }
  const asked = request.max_completion_tokens ?? request.max_tokens ?? Infinity;
  const work: Work<Completion> = {
    demand: {
      ...sizeOf(platform, payer, request),
      outputTokens: Math.min(asked, route.maxOutputTokens),
      choices: request.n ?? 1,
    },
    send: (...sending) => ask(call, request, sending, onChunk),
  };
  return route.cascade
    ? cascade(call, request, work, route.cascade, onChunk)
    : askInTurn(call, work, targetsOf(call));
}
