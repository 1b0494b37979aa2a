import type { OpenAPIObject } from 'trpc-to-openapi';
import { z } from 'zod';
import { jsonObjectSchema } from '../domain/json';
import { typeText } from './type-text';

const contentSchema = z.object({
  content: z.record(z.string(), z.object({ schema: jsonObjectSchema.optional() })),
});
const operationSchema = z.object({
  summary: z.string(),
  tags: z.array(z.string()),
  parameters: z
    .array(z.object({ name: z.string(), required: z.boolean().optional(), schema: jsonObjectSchema }))
    .default([]),
  requestBody: contentSchema.optional(),
  responses: z.object({ 200: contentSchema.partial() }),
});

export interface Operation {
  /** Such as `GET /runs/{id}`. */
  name: string;
  summary: string;
  tag: string;
  /** These three are TypeScript types. */
  parameters: string | null;
  body: string | null;
  reply: string | null;
  /** What it answers with, when that is not JSON. */
  file: string | null;
}

/** The document's calls, in the form that the reference page and the client's types share. */
export function operationsOf({ paths = {} }: OpenAPIObject): Operation[] {
  return Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, given]): Operation => {
      const { summary, tags, parameters, requestBody, responses } = operationSchema.parse(given);
      const [body] = Object.values(requestBody?.content ?? {});
      const [[type, reply] = []] = Object.entries(responses[200].content ?? {});
      const named = {
        type: 'object',
        properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
        required: parameters.flatMap(({ name, required }) => (required ? name : [])),
      };
      const bodyText = body && typeText(body.schema);
      return {
        name: `${method.toUpperCase()} ${path}`,
        summary,
        tag: tags[0] ?? '',
        parameters: parameters.length > 0 ? typeText(named) : null,
        body: bodyText && !bodyText.startsWith('Record<') ? bodyText : null,
        reply: reply?.schema ? typeText(reply.schema) : null,
        file: reply?.schema ? null : (type ?? null),
      };
    }),
  );
}

/** The declaration that stands in for client/operations.ts in the package. */
export function operationTypes(document: OpenAPIObject): string {
  const entries = operationsOf(document).flatMap(({ name, summary, parameters, body, reply }) => {
    const input = [parameters, body].flatMap((type) => (type ? `(${type})` : [])).join(' & ');
    const types = `{ input: ${input || 'Record<string, never>'}; output: ${reply} }`;
    return reply ? `/** ${summary} */\n'${name}': ${types};\n` : [];
  });
  return `export interface Operations {\n${entries.join('')}}\n`;
}
