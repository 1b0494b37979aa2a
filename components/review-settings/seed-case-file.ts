import { z } from 'zod';
import { jsonObjectSchema } from '@/server/domain/json';
import { sourceSchema } from '@/server/domain/result';
import { faultSchema } from '@/server/domain/review';

/** A case as its form holds it. It may be unfinished: the server checks it when it is saved. */
export const caseFileSchema = z.object({
  skillKey: z.string(),
  fault: faultSchema.nullable(),
  requestText: z.string(),
  args: jsonObjectSchema.nullable().default(null),
  evidence: z
    .array(
      z.object({
        text: z.string(),
        data: jsonObjectSchema.nullable().default(null),
        sources: z.array(sourceSchema).default([]),
      }),
    )
    .default([]),
  explanation: z.string(),
});
export type CaseFile = z.infer<typeof caseFileSchema>;

export const BLANK_CASE = caseFileSchema.parse({
  skillKey: '',
  fault: 'amount',
  requestText: '',
  explanation: '',
});
