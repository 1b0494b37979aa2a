import type { OpenAPIObject } from 'trpc-to-openapi';
import { z } from 'zod';
import { jsonObjectSchema, type JsonObject } from '../domain/json';
import { typeText } from './type-text';

const contentSchema = z.object({
  content: z.record(z.string(), z.object({ schema: jsonObjectSchema.optional() })),
});
const parameterSchema = z.object({
  name: z.string(),
  in: z.string(),
  description: z.string().optional(),
  required: z.boolean().optional(),
  schema: jsonObjectSchema,
});
const operationSchema = z.object({
  summary: z.string(),
  tags: z.array(z.string()),
  security: z.array(jsonObjectSchema),
  parameters: z.array(parameterSchema).default([]),
  requestBody: contentSchema.optional(),
  responses: z.object({ 200: contentSchema.partial() }),
});

export interface Operation {
  /** Such as `GET /runs/{id}`. */
  name: string;
  method: string;
  path: string;
  summary: string;
  tag: string;
  /** True when it takes a person's session, and no key. */
  personal: boolean;
  /** These four are JSON Schemas. The parameters are those of the path and the query. */
  parameters: JsonObject | null;
  headers: JsonObject | null;
  body: JsonObject | null;
  reply: JsonObject | null;
  isForm: boolean;
  /** What it answers with, when that is not JSON. */
  file: string | null;
}

function asObject(parameters: z.infer<typeof parameterSchema>[]): JsonObject | null {
  if (parameters.length === 0) return null;
  return {
    type: 'object',
    properties: Object.fromEntries(
      parameters.map(({ name, description, schema }) => [name, { description, ...schema }]),
    ),
    required: parameters.flatMap(({ name, required }) => (required ? name : [])),
  };
}

/** The document's calls, in the form that the reference page and the client's types share. */
export function operationsOf({ paths = {} }: OpenAPIObject): Operation[] {
  return Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([verb, given]): Operation => {
      const { summary, tags, security, parameters, requestBody, responses } = operationSchema.parse(given);
      const [[bodyType, body] = []] = Object.entries(requestBody?.content ?? {});
      const [[replyType, reply] = []] = Object.entries(responses[200].content ?? {});
      const method = verb.toUpperCase();
      return {
        name: `${method} ${path}`,
        method,
        path,
        summary,
        tag: tags[0] ?? '',
        personal: security.every((scheme) => 'Session' in scheme),
        parameters: asObject(parameters.filter((one) => one.in !== 'header')),
        headers: asObject(parameters.filter((one) => one.in === 'header')),
        // A call whose fields are all in its path still has a body in the document, with nothing in it.
        body: body?.schema && !typeText(body.schema).startsWith('Record<') ? body.schema : null,
        reply: reply?.schema ?? null,
        isForm: bodyType === 'multipart/form-data',
        file: reply?.schema ? null : (replyType ?? null),
      };
    }),
  );
}

/** The declaration that stands in for client/operations.ts in the package. The client has a key, and no session. */
export function operationTypes(document: OpenAPIObject): string {
  const entries = operationsOf(document).flatMap(({ name, summary, personal, parameters, body, reply }) => {
    const input = [parameters, body].flatMap((schema) => (schema ? `(${typeText(schema)})` : [])).join(' & ');
    const types = `{ input: ${input || 'Record<string, never>'}; output: ${typeText(reply)} }`;
    return reply && !personal ? `/** ${summary} */\n'${name}': ${types};\n` : [];
  });
  return `export interface Operations {\n${entries.join('')}}\n`;
}
