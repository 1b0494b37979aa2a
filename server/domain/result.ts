import { z } from 'zod';
import { jsonObjectSchema, plainText } from './json';

/** A dated reference to something that an answer or action rests on. */
export const sourceSchema = z.object({
  id: plainText(200),
  title: z.string().max(300).optional(),
  /** The day it took effect, as YYYY-MM-DD. */
  date: z.iso.date().optional(),
});
export type Source = z.infer<typeof sourceSchema>;

export const MOST_SOURCES = 100;

/** What a run that cited a source is tagged with. The id is an agent's text, which a column may not hold as it is. */
export const sourceTag = (id: string): string => `source:${JSON.stringify(id)}`;

/** Ids and dates alone, once each. A title is content. */
export function references(sources: Source[]): Source[] | undefined {
  if (sources.length === 0) return undefined;
  return [...new Map(sources.map(({ id, date }) => [id, { id, date }])).values()].slice(-MOST_SOURCES);
}

export const resultStatusSchema = z.enum(['success', 'partial', 'not_found']);

/** It holds its bytes or their address. Signalbox never fetches the address. */
export const fileSchema = z.object({
  name: z.string().max(300),
  mediaType: z.string().max(200),
  base64: z.string().optional(),
  url: z.string().optional(),
});
export type FilePart = z.infer<typeof fileSchema>;

/** What a step was sent. */
export const stepInputSchema = z.object({
  text: z.string(),
  data: jsonObjectSchema.nullable(),
  files: z.array(fileSchema).optional(),
});
export type StepInput = z.infer<typeof stepInputSchema>;

/** What a step gave back. */
export const stepResultSchema = z.object({
  text: z.string(),
  data: jsonObjectSchema.nullable(),
  files: z.array(fileSchema).optional(),
  status: resultStatusSchema.default('success'),
  confidence: z.number().min(0).max(1).optional(),
  sources: z.array(sourceSchema).default([]),
});
export type StepResult = z.infer<typeof stepResultSchema>;

export const answerSchema = z.object({
  text: z.string(),
  /** What a partial answer lacks, a sentence each. */
  missing: z.array(z.string()),
  files: z.array(fileSchema).optional(),
  /** True when a model that it rests on stood in for the one that its route names. */
  fallback: z.boolean().optional(),
  sources: z.array(sourceSchema),
});
export type Answer = z.infer<typeof answerSchema>;

/** What a waiting run asks of its requester. With no schema, the reply is free text. */
export const questionSchema = z.object({ text: z.string(), schema: jsonObjectSchema.nullable() });
export type Question = z.infer<typeof questionSchema>;

export function lowestConfidence(results: StepResult[]): number | null {
  const given = results.flatMap(({ confidence }) => confidence ?? []);
  return given.length > 0 ? Math.min(...given) : null;
}
