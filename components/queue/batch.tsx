import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { countOf } from '@/components/ui/format';
import { useShortcut } from '@/components/ui/use-shortcut';
import { SeedVerdict } from './seed-reveal';
import type { Row } from './types';

/** As many as the server takes. */
const MAX_BATCH = 50;

/** Tier 3 is approved one item at a time, and so is a wider limit. */
export function mayBatch({ tier, kind, blocked }: Row): boolean {
  return tier !== 3 && !blocked && (kind === 'approval' || kind === 'sample');
}

interface Batch {
  rows: Row[];
  toggle(id: string): void;
  clear(): void;
}

/** The rows that are ticked, to be approved together. */
export function useBatch(listed: Row[], openId: string): Batch {
  const [ids, setIds] = useState<string[]>([]);
  const toggle = (id: string): void =>
    setIds(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
  useShortcut('x', 'Tick the item, to approve several below tier 3', () => toggle(openId));
  return {
    rows: listed.filter((row) => ids.includes(row.id) && mayBatch(row)),
    toggle,
    clear: () => setIds([]),
  };
}

export function BatchBox({ row, batch }: { row: Row; batch: Batch }): ReactNode {
  return (
    <label className="flex cursor-pointer border-b px-3 pt-3 hover:bg-subtle">
      <input
        type="checkbox"
        aria-label={`Tick: ${row.preview}`}
        className="size-4 accent-accent-solid"
        checked={batch.rows.includes(row)}
        onChange={() => batch.toggle(row.id)}
      />
    </label>
  );
}

export function BatchBar({ batch }: { batch: Batch }): ReactNode {
  // Frozen, so that what is approved is what the dialog lists.
  const [confirming, setConfirming] = useState<Row[] | null>(null);
  const count = batch.rows.length;
  return (
    <>
      {count > 0 && (
        <div className="flex shrink-0 gap-2 border-t py-2 pr-4 pl-4 md:pl-6">
          <Button
            disabledReason={count > MAX_BATCH && `Tick ${MAX_BATCH} at most.`}
            onClick={() => setConfirming(batch.rows)}
          >
            Approve {countOf(count, 'ticked item')}
          </Button>
          <Button variant="ghost" onClick={batch.clear}>
            Untick all
          </Button>
        </div>
      )}
      {confirming && (
        <BatchDialog rows={confirming} onApproved={batch.clear} onClose={() => setConfirming(null)} />
      )}
    </>
  );
}

function BatchDialog({
  rows,
  onApproved,
  onClose,
}: {
  rows: Row[];
  onApproved: () => void;
  onClose: () => void;
}): ReactNode {
  const approve = useMutation(
    trpc.reviews.approveMany.mutationOptions({ meta: { inlineError: true }, onSuccess: onApproved }),
  );
  if (approve.data) {
    const verdicts = approve.data.items;
    const approved = verdicts.filter(({ refused, seed }) => !refused && !seed).length;
    return (
      <Dialog wide title={`You approved ${countOf(approved, 'item')}`} onClose={onClose}>
        <div className="grid gap-3">
          {verdicts.map(({ id, refused, seed }) => {
            const preview = rows.find((row) => row.id === id)?.preview;
            if (refused)
              return (
                <Callout key={id} tone="warn" title={`Not approved: ${preview}`}>
                  {refused}
                </Callout>
              );
            return (
              seed && (
                <div key={id} className="grid gap-1.5">
                  <p className="wrap-anywhere">This was a seeded check, so nothing was executed: {preview}</p>
                  <SeedVerdict reveal={seed} />
                </div>
              )
            );
          })}
          <Button autoFocus variant="primary" className="justify-self-end" onClick={onClose}>
            Done
          </Button>
        </div>
      </Dialog>
    );
  }
  return (
    <FormDialog
      wide
      title={`Approve ${countOf(rows.length, 'item')}?`}
      description="Each is recorded as your decision."
      submitLabel="Approve them"
      mutation={approve}
      onClose={onClose}
      onSubmit={() => approve.mutate({ ids: rows.map(({ id }) => id) })}
    >
      <ul className="divide-y rounded-lg border">
        {rows.map(({ id, headline, preview }) => (
          <li key={id} className="px-3 py-2 normal-nums wrap-anywhere">
            <p className="font-medium">{headline}</p>
            <p className="text-xs text-muted">{preview}</p>
          </li>
        ))}
      </ul>
    </FormDialog>
  );
}
