import { z } from 'zod';
import { rateSchema } from '../../../domain/release';

const sideSchema = z.object({
  cases: z.int().default(0),
  /** The cases that could have lacked a source: those that were answered, or refused for want of one. */
  answers: z.int().default(0),
  marks: z.partialRecord(rateSchema, z.int()).default(() => ({})),
  spend: z
    .object({
      cases: z.int().default(0),
      resolved: z.int().default(0),
      cost: z.number().default(0),
      costSquared: z.number().default(0),
      costOfResolved: z.number().default(0),
    })
    .prefault({}),
});

export const tallySchema = z.object({ canary: sideSchema.prefault({}), live: sideSchema.prefault({}) });
export type Tally = z.infer<typeof tallySchema>;

/** What has become of a case so far. */
export const outcomeSchema = z.object({
  onCanary: z.boolean(),
  marks: z.array(rateSchema),
  costMicros: z.number(),
  /** Null until one of its runs has ended. */
  resolved: z.boolean().nullable(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

/** Adds a case to the sums. With −1 it takes one out, so that a case that has changed can be counted again. */
export function count(
  tally: Tally,
  { onCanary, marks, costMicros, resolved }: Outcome,
  sign: 1 | -1 = 1,
): void {
  const side = onCanary ? tally.canary : tally.live;
  side.cases += sign;
  for (const mark of marks) side.marks[mark] = (side.marks[mark] ?? 0) + sign;
  if (resolved || marks.includes('unsourced')) side.answers += sign;
  if (resolved === null) return;
  const { spend } = side;
  spend.cases += sign;
  spend.cost += sign * costMicros;
  spend.costSquared += sign * costMicros ** 2;
  if (!resolved) return;
  spend.resolved += sign;
  spend.costOfResolved += sign * costMicros;
}
