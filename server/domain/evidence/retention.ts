import { z } from 'zod';
import { DAY_MS } from '../durations';
import { plainText } from '../json';

const purpose = (text: string): z.ZodDefault<z.ZodString> => plainText(300).min(1).default(text);
const period = z.int().min(1).max(36_500);
const days = (count: number): z.ZodDefault<z.ZodInt> => period.default(count);

/** With "digests only", how long an answer stays once its requester has had it: for its files, or a lost reply. */
export const COLLECTED_ANSWER_MS = 60_000;
/** And how long it waits for them. A run that waited for a reviewer ends while its requester is away. */
export const UNCOLLECTED_ANSWER_MS = DAY_MS;

/** Why each class of evidence is kept, and for how many days after its run ends. */
export const retentionSchema = z
  .strictObject({
    events: z
      .strictObject({
        purpose: purpose('To prove what was done, when and by whom.'),
        /** Null for always. After this a run is retired: its events stay sealed, and nobody can read them. */
        days: period.nullable().default(null),
      })
      .prefault({}),
    action: z
      .strictObject({ purpose: purpose('To audit actions and their review.'), days: days(400) })
      .prefault({}),
    content: z
      .strictObject({ purpose: purpose('To give the answer and look into faults.'), days: days(30) })
      .prefault({}),
    /** Drops both classes of content when the run ends, but for the answer until it is collected. */
    digestsOnly: z.boolean().default(false),
  })
  .refine(
    ({ action, content }) => action.days >= content.days,
    'must keep actions at least as long as other content',
  )
  .refine(
    ({ events, action, digestsOnly }) => digestsOnly || (events.days ?? Infinity) >= action.days,
    'must keep events at least as long as actions',
  );
export type Retention = z.infer<typeof retentionSchema>;
