import { LRUCache } from 'lru-cache';
import { schemaProblem, violationOf } from '../domain/contract';
import { parseJson, type JsonObject } from '../domain/json';
import type { ChatRequest, Completion } from './wire/openai';

/** Each request brings its own copy of a schema, and validators are kept by identity. */
const schemas = new LRUCache<string, JsonObject>({
  max: 500,
  maxSize: 5_000_000,
  sizeCalculation: (_, text) => text.length,
});

function kept(given: JsonObject): JsonObject {
  const source = JSON.stringify(given);
  const schema = schemas.get(source) ?? given;
  schemas.set(source, schema);
  return schema;
}

function keepsSchema(text: string, given: JsonObject | null | undefined): boolean {
  const value = parseJson(text);
  if (value === undefined || !given) return value !== undefined;
  const schema = kept(given);
  return schemaProblem(schema) !== null || violationOf(schema, value) === null;
}

export const wantsJson = ({ response_format: format }: ChatRequest): boolean =>
  format?.type === 'json_schema' || format?.type === 'json_object';

function faultOfChoice(
  request: ChatRequest,
  { message, finish_reason: finish }: Completion['choices'][number],
  mustMatch: string,
): string | null {
  if (finish === 'length') return 'cut_short';
  if (finish === 'content_filter' || message.refusal) return 'refused';
  if (message.tool_calls?.length) {
    const sound = message.tool_calls.every(({ function: called }) => {
      const tool = request.tools?.find((offered) => offered.function?.name === called?.name);
      return tool && (!called || keepsSchema(called.arguments || '{}', tool.function?.parameters));
    });
    return sound ? null : 'bad_tool_call';
  }
  const text = typeof message.content === 'string' ? message.content.trim() : '';
  if (!text) return 'empty';
  if (wantsJson(request) && !keepsSchema(text, request.response_format?.json_schema?.schema))
    return 'bad_json';
  return mustMatch && violationOf(kept({ pattern: mustMatch }), text) ? 'no_match' : null;
}

/** How an output fails its check, as a code, or null when it passes. */
export function faultOf(request: ChatRequest, completion: Completion, mustMatch = ''): string | null {
  return completion.choices.map((choice) => faultOfChoice(request, choice, mustMatch)).find(Boolean) ?? null;
}
