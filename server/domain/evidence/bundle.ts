import { z } from 'zod';
import { HOUR_MS } from '../durations';
import { epochSchema } from './epoch';
import { checkpointSchema, hashSchema, leafSchema } from './log';

// docs/evidence-format.md describes all of this for people who write their own verifier.

export const BUNDLE_FORMAT = 1;

export const FILES = {
  manifest: 'manifest.json',
  signature: 'manifest.sig',
  events: 'events.jsonl',
  proofs: 'proofs.jsonl',
  payloads: 'payloads.jsonl',
  runs: 'runs.csv',
  report: 'report.html',
} as const;

export const ERASED_EVENT = 'content.erased';
export const RETIRED_EVENT = 'run.retired';

/** A period's proof shows the log for this long after the period, as a run is sealed after it begins. */
export const SEALING_MARGIN_MS = HOUR_MS;

/** The claim that a bundle holds every run that began from `from` and before `to`, in these teams. */
export const periodSchema = z.object({
  from: z.iso.datetime().nullable(),
  to: z.iso.datetime(),
  /** Null for every team. */
  teamIds: z.array(z.string()).nullable(),
});
export type Period = z.infer<typeof periodSchema>;

export const manifestSchema = z.object({
  format: z.literal(BUNDLE_FORMAT),
  producer: z.string(),
  exportedAt: z.string(),
  exportedBy: z.string(),
  filter: z.record(z.string(), z.unknown()),
  /** Null for a selection, which does not claim to be all the runs of any period. */
  period: periodSchema.nullable(),
  checkpoint: checkpointSchema,
  /** The restores that the log has been through, the oldest first. */
  epochs: z.array(epochSchema),
  counts: z.object({ runs: z.int(), streams: z.int(), events: z.int(), payloads: z.int() }),
  /** Runs that had not ended at the checkpoint. */
  openRuns: z.array(z.string()),
  /** Runs that match but were left out, because the exporter could still review them. */
  withheldRuns: z.int(),
  files: z.record(z.string(), z.object({ sha256: hashSchema, bytes: z.int() })),
  /** Names for the ids of actors, as they were at the export. */
  actors: z.record(z.string(), z.string()),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const signatureSchema = checkpointSchema.pick({ keyId: true, signature: true });
export type Signature = z.infer<typeof signatureSchema>;

export const manifestText = (manifestDigest: string): string => `signalbox manifest 1\n${manifestDigest}\n`;

/** The lines of proofs.jsonl walk the tree from left to right: a leaf, or a subtree that stays closed. */
export const proofLineSchema = z.union([
  leafSchema,
  z.strictObject({ level: z.int().min(0).max(52), hash: hashSchema }),
]);

export const payloadLineSchema = z.union([
  z.object({ id: z.string(), salt: z.string().regex(/^[0-9a-f]{32}$/), text: z.string() }),
  /** It was there at the checkpoint, and erased while the export ran. */
  z.object({ id: z.string(), erasedSince: z.literal(true) }),
]);
