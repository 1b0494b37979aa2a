import { isJsonObject, parseJson } from '../../domain/json';
import { TEXT_FIELDS, type Chunk, type Completion, type Message, type Output } from '../wire/openai';
import type { Guard } from './guard';
import type { TextFilter } from './text-filter';

type Form = 'text' | 'json';

/** The agent wrote these itself, so they are not screened. */
const OWN_ROLES = ['system', 'developer', 'assistant'];

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, mapStrings(item, change)]));
}

/** Arguments must stay JSON, so only their strings change. */
function redactArguments(guard: Guard, text: string): string {
  const value = parseJson(text);
  if (value === undefined) return guard.redact(text);
  const redacted = JSON.stringify(mapStrings(value, guard.redact));
  return redacted === JSON.stringify(value) ? text : redacted;
}

/** Screens and redacts the messages, in place. */
export function guardMessages(guard: Guard, messages: Message[]): void {
  for (const message of messages) {
    const clean = (text: string): string => {
      if (!OWN_ROLES.includes(message.role)) guard.screen(text);
      return guard.redact(text);
    };
    for (const field of TEXT_FIELDS) {
      const text = message[field];
      if (typeof text === 'string') message[field] = clean(text);
    }
    for (const part of Array.isArray(message.content) ? message.content : []) part.text &&= clean(part.text);
    for (const { function: called } of message.tool_calls ?? []) {
      if (called?.arguments) called.arguments = redactArguments(guard, called.arguments);
    }
  }
}

/** Filters one choice, which may come in pieces. `last` releases all that is held back. */
function outputFilter(guard: Guard, form: Form): (output: Output, last: boolean) => Output {
  const texts = new Map<string, TextFilter | null>();
  let call: { index: number | null | undefined; filter: TextFilter | null } | undefined;

  function endCall(): NonNullable<Output['tool_calls']> {
    const [index, rest] = [call?.index, call?.filter?.end()];
    call = undefined;
    return rest ? [{ index, function: { arguments: rest } }] : [];
  }

  return (output, last) => {
    const filtered = { ...output };
    const pieces = output.tool_calls ?? [];
    for (const field of TEXT_FIELDS) {
      const given = output[field];
      if (Array.isArray(given))
        filtered[field] = mapStrings(
          given,
          (text) => guard.outputFilter('text')?.end(text) ?? text,
        ) as unknown[];
      const text = typeof given === 'string' ? given : '';
      if (text && !texts.has(field))
        texts.set(field, guard.outputFilter(field === 'content' ? form : 'text'));
      const filter = texts.get(field);
      if (!filter) continue;
      // Clients take a text to be complete once a tool call has begun, and reasoning once the answer has.
      const done = last || pieces.length > 0 || (field !== 'content' && Boolean(output.content));
      const released = done ? filter.end(text) : filter.push(text);
      if (released || text) filtered[field] = released;
    }
    const calls = pieces.flatMap((piece) => {
      const before = call && call.index !== piece.index ? endCall() : [];
      call ??= { index: piece.index, filter: guard.outputFilter('json') };
      const text = piece.function?.arguments;
      if (!text || !call.filter) return [...before, piece];
      // A call with no index is whole.
      const released = last || piece.index == null ? call.filter.end(text) : call.filter.push(text);
      return [...before, { ...piece, function: { ...piece.function, arguments: released } }];
    });
    if (last) calls.push(...endCall());
    if (calls.length > 0) filtered.tool_calls = calls;
    return filtered;
  };
}

export function guardCompletion(guard: Guard, form: Form, completion: Completion): Completion {
  const choices = completion.choices.map((choice) => ({
    ...choice,
    message: outputFilter(guard, form)(choice.message, true),
  }));
  return { ...completion, choices };
}

/** Filters the chunks of one stream. A choice's last words leave with its finish reason. */
export function guardStream(guard: Guard, form: Form): (chunk: Chunk) => Chunk {
  const filters = new Map<number, ReturnType<typeof outputFilter>>();
  return (chunk) => ({
    ...chunk,
    choices: chunk.choices.map((choice) => {
      const filter = filters.get(choice.index) ?? outputFilter(guard, form);
      filters.set(choice.index, filter);
      return { ...choice, delta: filter(choice.delta, Boolean(choice.finish_reason)) };
    }),
  });
}
