import { z } from 'zod';
import { jsonObjectSchema } from './json';
import type { Principal } from './principal';
import { sourceSchema } from './result';

export const EVENT_FORMAT = 1;

export const actorSchema = z.object({ id: z.string(), kind: z.string(), roles: z.array(z.string()) });
export type Actor = z.infer<typeof actorSchema>;

export function actorOf({ id, kind, roles }: Principal): Actor {
  return { id, kind, roles };
}

export const payloadRefSchema = z.object({ id: z.string(), digest: z.string() });
export type PayloadRef = z.infer<typeof payloadRefSchema>;

export const eventRefSchema = z.object({ stream: z.string(), seq: z.int() });
export type EventRef = z.infer<typeof eventRefSchema>;

/** Everything that an event's hash covers. It holds ids, codes and figures, never content. */
export const eventBodySchema = z.object({
  format: z.literal(EVENT_FORMAT),
  stream: z.string(),
  seq: z.int(),
  /** The hash of the event before it in the stream; null for the first. */
  prev: z.string().nullable(),
  type: z.string(),
  at: z.string(),
  actor: actorSchema,
  runId: z.string().nullable(),
  release: z.int().nullable(),
  parents: z.array(eventRefSchema),
  sources: z.array(sourceSchema.omit({ title: true })),
  payloads: z.record(z.string(), payloadRefSchema),
  data: jsonObjectSchema,
});
export type EventBody = z.infer<typeof eventBodySchema>;

export const runStream = (runId: string): string => `run:${runId}`;
/** What people do to a run goes here, because only the driver writes the run's own stream. */
export const caseStream = (caseId: string): string => `case:${caseId}`;
