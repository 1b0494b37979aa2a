import { useMutation } from '@tanstack/react-query';
import { Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useUseCaseName } from '@/components/client/use-use-cases';
import { Button } from '@/components/ui/button';
import { Fact, Facts } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Textarea } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { MEMORY_BASES } from '@/server/domain/knowledge';

type Item = Outputs['memory']['list']['items'][number];

function RunLink({ item, runId, at }: { item: Item; runId: string; at: string }): ReactNode {
  const name = (
    <span>
      Run of <Time at={at} />
    </span>
  );
  if (!item.visibleRunIds.includes(runId)) return name;
  return (
    <Link href={`/runs/${runId}?tab=memory`} className="link">
      {name}
    </Link>
  );
}

function Actions({ id, text }: Item): ReactNode {
  const [open, setOpen] = useState<'correct' | 'delete'>();
  const close = (): void => setOpen(undefined);
  const options = { meta: { inlineError: true }, onSuccess: close };
  const correct = useMutation(trpc.memory.correct.mutationOptions(options));
  const remove = useMutation(trpc.memory.delete.mutationOptions(options));
  return (
    <div className="flex gap-1">
      <Button
        variant="ghost"
        size="sm"
        icon={<Pencil />}
        disabledReason={text === null && 'Correcting needs leave to read content.'}
        onClick={() => setOpen('correct')}
      >
        Correct
      </Button>
      <Button variant="ghost" size="sm" icon={<Trash2 />} onClick={() => setOpen('delete')}>
        Delete
      </Button>
      {open === 'correct' && (
        <FormDialog
          title="Correct this item"
          description="Later runs read the new words."
          submitLabel="Save"
          mutation={correct}
          onSubmit={(form) => correct.mutate({ id, text: textOf(form, 'text') })}
          onClose={close}
        >
          <Field label="Text">
            <Textarea name="text" rows={4} maxLength={2000} defaultValue={text ?? ''} required />
          </Field>
        </FormDialog>
      )}
      {open === 'delete' && (
        <FormDialog
          danger
          title="Delete this item"
          description="No run will read it again. This cannot be undone."
          submitLabel="Delete"
          mutation={remove}
          onSubmit={() => remove.mutate({ id })}
          onClose={close}
        />
      )}
    </div>
  );
}

export function MemoryItems({ label, items }: { label: string; items: Item[] }): ReactNode {
  const nameOf = useUseCaseName();
  return (
    <ul aria-label={label} className="divide-y">
      {items.map((item) => (
        <li key={item.id} className="grid grid-cols-1 gap-2 px-4 py-3">
          <div className="flex flex-wrap items-start justify-between gap-2">
            <p className="written min-w-0 flex-1 basis-56 font-medium">
              {item.text ?? (
                <span className="font-normal text-muted">
                  Hidden. An admin can give you leave to read content, under People.
                </span>
              )}
            </p>
            {item.mayChange && <Actions {...item} />}
          </div>
          <Facts className="text-xs leading-5">
            <Fact label="Subject">
              <Link href={`/settings/memory?handle=${item.handle}`} className="link">
                {item.subject ?? 'All of this subject’s items'}
              </Link>
            </Fact>
            <Fact label="Kept by">
              <RunLink item={item} runId={item.runId} at={item.createdAt} />
              {item.agentName && `, ${item.agentName}`}
            </Fact>
            {item.text !== null && <Fact label="Source">{item.source ?? 'The request'}</Fact>}
            <Fact label="Basis">
              {MEMORY_BASES[item.basis]}, in the use case “{nameOf(item.useCase)}”
            </Fact>
            {item.correctedAt && (
              <Fact label="Corrected">
                <Time at={item.correctedAt} />
              </Fact>
            )}
            <Fact label="Expires">
              <Time at={item.expiresAt} />
            </Fact>
            <Fact label="Read by">
              <span className="flex flex-wrap gap-x-3 gap-y-2">
                {item.readBy.length > 0
                  ? item.readBy.map((read) => <RunLink key={read.runId} item={item} {...read} />)
                  : 'No run yet'}
              </span>
            </Fact>
          </Facts>
        </li>
      ))}
    </ul>
  );
}
