import { z } from 'zod';

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);

/** One leaf of the log: the head of one stream at one moment. The tree hashes it as RFC 8785 JSON. */
export const leafSchema = z.strictObject({
  /**
   * A run's stream goes by its name. Any other goes by the hash of its first event, so that a reader of
   * the log learns nothing of people and reviews that they were not given.
   */
  stream: z.string(),
  seq: z.int().min(1),
  hash: hashSchema,
  /** Never before the event, nor before an earlier leaf's. That is what bounds a period in the log. */
  sealed: z.string(),
  /** For a run: when it began, and whose it is. Null for other streams. */
  opened: z.string().nullable(),
  team: z.string().nullable(),
});
export type Leaf = z.infer<typeof leafSchema>;

export const checkpointSchema = z.object({
  /** Tells one installation's log from another's. */
  log: z.string(),
  /** Absent in the first. Each restore of the database begins another. */
  epoch: z.int().min(2).optional(),
  size: z.int().min(0),
  root: hashSchema,
  time: z.iso.datetime(),
  /** The SHA-256 of the public key in DER. */
  keyId: hashSchema,
  /** Ed25519 over `checkpointText`, in base64. */
  signature: z.base64(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export function checkpointText({
  log,
  epoch,
  size,
  root,
  time,
}: Omit<Checkpoint, 'keyId' | 'signature'>): string {
  return `signalbox checkpoint 1\n${log}\n${size}\n${root}\n${time}\n${epoch ? `epoch ${epoch}\n` : ''}`;
}
