import { z } from 'zod';
import { plainText } from '../json';

const purpose = (text: string): z.ZodDefault<z.ZodString> => plainText(300).min(1).default(text);
const days = (count: number): z.ZodDefault<z.ZodInt> => z.int().min(1).max(36_500).default(count);

/** Why each class of evidence is kept, and for how many days after its run ends. Events are always kept. */
export const retentionSchema = z
  .strictObject({
    events: z.strictObject({ purpose: purpose('To prove what was done, when and by whom.') }).prefault({}),
    action: z
      .strictObject({ purpose: purpose('To audit actions and their review.'), days: days(400) })
      .prefault({}),
    content: z
      .strictObject({ purpose: purpose('To give the answer and look into faults.'), days: days(30) })
      .prefault({}),
    /** Drops both classes of content when the run ends. */
    digestsOnly: z.boolean().default(false),
  })
  .refine(
    ({ action, content }) => action.days >= content.days,
    'must keep actions at least as long as other content',
  );
export type Retention = z.infer<typeof retentionSchema>;
