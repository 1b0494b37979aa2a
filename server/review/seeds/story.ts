import { z } from 'zod';
import { stepInputSchema } from '../../domain/result';
import { basisSchema, type Snapshot, type SnapshotCall } from '../snapshot';

/** The part of an item that a seed makes up. All else it takes from the real item under it. */
export const storySchema = z.object({
  requestText: z.string(),
  input: stepInputSchema,
  basis: z.array(basisSchema),
});
export type Story = z.infer<typeof storySchema>;

export function storyOf({ requestText }: Snapshot, { input, basis }: SnapshotCall): Story {
  return { requestText, input, basis };
}
