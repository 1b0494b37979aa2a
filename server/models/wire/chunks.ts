import { TEXT_FIELDS, type Chunk, type Completion, type Output } from './openai';

/** A whole reply as the stream that would have carried it. */
export function chunksOf({ choices, usage, ...head }: Completion): Chunk[] {
  const chunk = (fields: Chunk): Chunk => ({ ...head, object: 'chat.completion.chunk', ...fields });
  return [
    ...choices.flatMap(({ index, message, finish_reason }) => {
      const calls = message.tool_calls?.map((call, place) => ({ ...call, index: place }));
      return [
        chunk({ choices: [{ index, delta: { ...message, tool_calls: calls }, finish_reason: null }] }),
        chunk({ choices: [{ index, delta: {}, finish_reason }] }),
      ];
    }),
    chunk({ choices: [], usage }),
  ];
}

/** Adds a chunk to the reply that its stream has carried so far. */
export function addChunk(completion: Completion, chunk: Chunk): void {
  completion.model ??= chunk.model;
  completion.usage = chunk.usage ?? completion.usage;
  for (const { index, delta, finish_reason } of chunk.choices) {
    let choice = completion.choices.find((known) => known.index === index);
    if (!choice) completion.choices.push((choice = { index, message: { role: 'assistant' } }));
    choice.finish_reason = finish_reason ?? choice.finish_reason;
    addDelta(choice.message, delta);
  }
}

function addDelta(message: Output, delta: Output): void {
  for (const field of TEXT_FIELDS) {
    if (typeof delta[field] === 'string') message[field] = `${message[field] ?? ''}${delta[field]}`;
  }
  for (const piece of delta.tool_calls ?? []) {
    const call = message.tool_calls?.find(({ index }) => index === piece.index)?.function;
    if (call) call.arguments = `${call.arguments ?? ''}${piece.function?.arguments ?? ''}`;
    else (message.tool_calls ??= []).push({ ...piece, function: { ...piece.function } });
  }
}
