import { z } from 'zod';
import { problemSchema } from './yaml-file';
import { sectionNameSchema } from './config-file';

export const fileProblemSchema = problemSchema.extend({ file: z.string() });
export type FileProblem = z.infer<typeof fileProblemSchema>;

export const changeSchema = z.object({
  section: sectionNameSchema,
  key: z.string(),
  action: z.enum(['add', 'change', 'remove']),
  /** For a change. Values are JSON text, and null where there is none. */
  fields: z.array(
    z.object({ path: z.string(), before: z.string().nullable(), after: z.string().nullable() }),
  ),
});
export type Change = z.infer<typeof changeSchema>;

export const outcomeSchema = z.object({
  /** False when any problem is an error. Nothing is applied then. */
  valid: z.boolean(),
  applied: z.boolean(),
  /** The one release that holds the changes. Budgets and entitlements are not part of releases. */
  release: z.int().nullable(),
  /** The release joined an open candidate, so new runs get it only once that is promoted. */
  inCandidate: z.boolean(),
  changes: z.array(changeSchema),
  unchanged: z.int(),
  problems: z.array(fileProblemSchema),
  /** Names these changes, for `expect`. */
  digest: z.string(),
});
export type Outcome = z.infer<typeof outcomeSchema>;
