import { z } from 'zod';
import { openSavedFile, type SavedFile } from '../hosting/saved-file';

const entrySchema = z.object({
  id: z.string(),
  customerId: z.string(),
  amountUsd: z.number(),
  at: z.string(),
});
const ledgerSchema = z.object({
  /** The day that the legacy knowledge search takes for today. */
  indexedOn: z.string().optional(),
  refunds: z.array(entrySchema.extend({ orderId: z.string() })).default([]),
  invoices: z.array(entrySchema).default([]),
});

/** What the agents have changed in the world. It is theirs, so Signalbox's database knows nothing of it. */
export type Ledger = SavedFile<z.infer<typeof ledgerSchema>>;

export function openLedger(path: string): Ledger {
  return openSavedFile(path, ledgerSchema);
}

export function refundedOn(ledger: Ledger, orderId: string): number {
  const cents = ledger.value.refunds
    .filter((refund) => refund.orderId === orderId)
    .reduce((sum, refund) => sum + Math.round(refund.amountUsd * 100), 0);
  return cents / 100;
}
