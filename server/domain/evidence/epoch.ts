import { z } from 'zod';
import type { Period } from './bundle';
import { checkpointSchema, type Checkpoint } from './log';

/** A restore takes the log back to an earlier size, and it grows from there in a new epoch. */
export const epochSchema = z.object({
  number: z.int().min(2),
  beganAt: z.iso.datetime(),
  /** The last checkpoint that the restored log is known to share with the lost one. */
  size: z.int().min(0),
  sealedUntil: z.iso.datetime().nullable(),
  /** The last checkpoint outside the database, when one was found and the restored log lacks part of it. */
  lost: checkpointSchema.nullable(),
});
export type Epoch = z.infer<typeof epochSchema>;

export const epochOf = (checkpoint: Checkpoint | null | undefined): number => checkpoint?.epoch ?? 1;

/** The restore that left this checkpoint on a branch that the log no longer has, if one did. */
export function undoneBy(checkpoint: Checkpoint, epochs: Epoch[]): Epoch | undefined {
  const own = epochOf(checkpoint);
  const next = epochs.find(({ number }) => number > own);
  const ancestral = own === 1 || epochs.some(({ number }) => number === own);
  return next && (!ancestral || checkpoint.size > next.size) ? next : undefined;
}

export function describeEpoch({ number, beganAt, sealedUntil, lost }: Epoch): string {
  const state = sealedUntil ? `its state of ${sealedUntil}` : 'an empty log';
  const known = lost
    ? ` The lost log is known to have run until ${lost.time}, with ${lost.size} leaves.`
    : '';
  return `Epoch ${number} began at ${beganAt}, when the database had been restored to ${state}. What was recorded in between is not in the log.${known}`;
}

/** Qualifies the claim that a period is complete, when a restore lost part of it. */
export function lossOf(period: Period | null, epochs: Epoch[]): string {
  const overlaps = ({ beganAt, sealedUntil }: Epoch): boolean =>
    period !== null && (period.from ?? '') < beganAt && period.to > (sealedUntil ?? '');
  return epochs.some(overlaps) ? ', but for any that a restore lost' : '';
}
