import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { labelOf } from '../../../server/domain/fields';
import type { JsonObject } from '../../../server/domain/json';

const fieldSchema = z.object({
  name: z.string(),
  type: z.string().nullish(),
  description: z.string().nullish(),
  required: z.boolean().nullish(),
  enum: z.array(z.unknown()).nullish().catch(null),
});
const toolSchema = z.object({
  id: z.string(),
  description: z.string(),
  parameters: z.array(fieldSchema),
  outputs: z.array(fieldSchema),
});
const caseSchema = z.object({
  request: z.string(),
  type: z.string(),
  nodes: z.array(z.object({ id: z.string(), tool: z.string() })),
  edges: z.array(z.tuple([z.string(), z.string()])),
});
export type Tool = z.infer<typeof toolSchema>;
export type Case = z.infer<typeof caseSchema>;

export async function readPlanningData(folder: string): Promise<{ tools: Tool[]; cases: Case[] }> {
  const read = (name: string): Promise<string> => readFile(join(folder, name), 'utf8');
  const lines = (await read('requests.jsonl')).split('\n').filter((line) => line.trim());
  return {
    tools: z.array(toolSchema).parse(JSON.parse(await read('tools.json'))),
    cases: lines.map((line) => caseSchema.parse(JSON.parse(line))),
  };
}

/** Data sets name types as their languages do. */
const JSON_TYPES: [RegExp, string][] = [
  [/^(str|enum|date|text)/i, 'string'],
  [/^int/i, 'integer'],
  [/^(num|float|double)/i, 'number'],
  [/^bool/i, 'boolean'],
  [/^(array|list)/i, 'array'],
  [/^(object|dict)/i, 'object'],
];

function contractOf(fields: Tool['parameters']): JsonObject {
  const properties = fields.map((field) => [
    field.name,
    {
      type: JSON_TYPES.find(([spelling]) => spelling.test(field.type ?? ''))?.[1],
      description: field.description ?? undefined,
      enum: field.enum?.length ? field.enum : undefined,
    },
  ]);
  const required = [...new Set(fields.flatMap((field) => (field.required ? field.name : [])))];
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

/** A tool as the one skill of an agent, with nothing added to what the data says of it. */
export function skillOf({ id, description, parameters, outputs }: Tool): {
  id: string;
  name: string;
  description: string;
  contract: { input: JsonObject; output: JsonObject };
} {
  return {
    id,
    name: labelOf(id),
    description,
    contract: { input: contractOf(parameters), output: contractOf(outputs) },
  };
}
