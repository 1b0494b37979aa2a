import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { countOf } from '@/components/ui/format';
import { toast } from '@/components/ui/toast';

type Erased = Outputs['evidence']['erase'];

const whatGoes = ({ cases, prompts, memories }: Erased): string =>
  countOf(cases, 'case') +
  (prompts > 0 ? ` and ${countOf(prompts, 'gateway message')}` : '') +
  (memories > 0 ? ` and ${countOf(memories, 'memory item')}` : '');

function sparedOf({ held, heldPrompts, unfinished, unsearched, citedIn }: Erased): string {
  return [
    held > 0 && `Left under a legal hold: ${countOf(held, 'case')}.`,
    heldPrompts > 0 && `Left under a legal hold: ${countOf(heldPrompts, 'gateway message')}.`,
    citedIn > 0 &&
      `It stays in the events of ${countOf(citedIn, 'run')}, where an agent gave it as the id of a source.`,
    unfinished > 0 && `Left because a run has not ended: ${countOf(unfinished, 'case')}.`,
    unsearched > 0 &&
      `Not searched, because you could review them: ${countOf(unsearched, 'waiting run')}. Ask again once they have ended.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** It counts first, and erases only what the person has then confirmed. */
export function EraseDialog({ caseId, onClose }: { caseId?: string; onClose: () => void }): ReactNode {
  const [subject, setSubject] = useState('');
  const asked = caseId ? { caseId } : { subject };
  const count = useMutation(trpc.evidence.erase.mutationOptions({ meta: { inlineError: true } }));
  const erase = useMutation(
    trpc.evidence.erase.mutationOptions({
      meta: { inlineError: true },
      onSuccess(erased) {
        toast(`Erased the content of ${whatGoes(erased)}. ${sparedOf(erased)}`);
        onClose();
      },
    }),
  );
  const found = count.data;
  return (
    <FormDialog
      title={caseId ? 'Erase this case’s content' : 'Erase a data subject'}
      description="Content goes, with all that was derived from it. Events stay, proofs stay valid, and the erasure is recorded."
      submitLabel={found ? `Erase ${whatGoes(found)}` : 'Find what would go'}
      danger={Boolean(found)}
      disabledReason={
        found?.cases === 0 && found.prompts + found.memories === 0 && 'There is nothing to erase.'
      }
      mutation={found ? erase : count}
      onSubmit={() => (found ? erase.mutate(asked) : count.mutate({ ...asked, dryRun: true }))}
      onClose={onClose}
    >
      {!caseId && (
        <Field
          label="E-mail address or other identifier"
          hint="Finds the cases that this account asked for, and those whose content names it. It is not stored."
        >
          <Input
            value={subject}
            minLength={4}
            maxLength={320}
            required
            onChange={({ target }) => {
              setSubject(target.value);
              count.reset();
            }}
          />
        </Field>
      )}
      {found && (
        <Callout
          tone="warn"
          title={`${countOf(found.cases, 'case')} with ${countOf(found.runs, 'run')}. Erasing cannot be undone.`}
        >
          {sparedOf(found)}
        </Callout>
      )}
    </FormDialog>
  );
}
