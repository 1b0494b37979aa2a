import { useMutation } from '@tanstack/react-query';
import { Ban, Check, Eraser, Pencil, Upload } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
import { textOf } from '@/components/ui/form';
import { toast } from '@/components/ui/toast';
import { ImportDialog } from './import-dialog';
import type { Document } from './standing';
import { TermsFields } from './terms-fields';
import { WithdrawDialog } from './withdraw-dialog';

interface Props {
  document: Document;
  onClose: () => void;
}

function EditDialog({ document, onClose }: Props): ReactNode {
  const change = useMutation(
    trpc.knowledge.change.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  const submit = (form: FormData): void =>
    change.mutate({
      id: document.id,
      owner: textOf(form, 'owner'),
      domain: textOf(form, 'domain'),
      effectiveOn: textOf(form, 'effectiveOn'),
      expiresOn: textOf(form, 'expiresOn') || null,
      reviewEveryDays: Number(textOf(form, 'reviewEveryDays')) || null,
      supersedes: textOf(form, 'supersedes')
        .split(/[\s,]+/)
        .filter(Boolean),
    });
  return (
    <FormDialog
      wide
      title={`Edit ${document.id}`}
      description="To change its text, import a revision."
      submitLabel="Save"
      mutation={change}
      onSubmit={submit}
      onClose={onClose}
    >
      <TermsFields editing terms={document} />
    </FormDialog>
  );
}

function EraseDialog({ document: { id }, onClose }: Props): ReactNode {
  const erase = useMutation(
    trpc.knowledge.erase.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      danger
      title={`Erase the text of ${id}`}
      description="Its text, title and index go for good. Its id and dates stay, and so does what runs quoted from it until their content expires."
      submitLabel="Erase"
      mutation={erase}
      onSubmit={() => erase.mutate({ id })}
      onClose={onClose}
    />
  );
}

export function DocumentActions({ document }: { document: Document }): ReactNode {
  const { id, standing, mayManage, mayWithdraw, text } = document;
  const mayErase = useCan('evidence.govern');
  const [open, setOpen] = useState<'edit' | 'revise' | 'withdraw' | 'erase'>();
  const review = useMutation(
    trpc.knowledge.markReviewed.mutationOptions({ onSuccess: () => toast('Marked as reviewed today.') }),
  );
  const dialog = { document, onClose: () => setOpen(undefined) };
  const withdrawn = standing === 'withdrawn';
  return (
    <>
      {mayManage && (standing === 'valid' || standing === 'future') && (
        <Button icon={<Check />} busy={review.isPending} onClick={() => review.mutate({ id })}>
          Mark reviewed
        </Button>
      )}
      {mayManage && (
        <Button icon={<Pencil />} onClick={() => setOpen('edit')}>
          Edit
        </Button>
      )}
      {mayManage && standing !== 'superseded' && (
        <Button icon={<Upload />} onClick={() => setOpen('revise')}>
          Revise
        </Button>
      )}
      {mayWithdraw && !withdrawn && (
        <Button icon={<Ban />} onClick={() => setOpen('withdraw')}>
          Withdraw
        </Button>
      )}
      {mayErase && withdrawn && text !== null && (
        <Button icon={<Eraser />} onClick={() => setOpen('erase')}>
          Erase text
        </Button>
      )}
      {open === 'edit' && <EditDialog {...dialog} />}
      {open === 'revise' && <ImportDialog revising={document} onClose={dialog.onClose} />}
      {open === 'withdraw' && <WithdrawDialog {...dialog} />}
      {open === 'erase' && <EraseDialog {...dialog} />}
    </>
  );
}
