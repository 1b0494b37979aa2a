'use client';

import { useInfiniteQuery, useMutation } from '@tanstack/react-query';
import { Brain, Search, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { DownloadButton } from '@/components/ui/download-button';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { countOf } from '@/components/ui/format';
import { itemsOf } from '@/components/ui/keyset-list';
import { EmptyState, Loaded } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import { useUrlState } from '@/components/ui/use-url-state';
import { MemoryItems } from './item';

function DeleteAll({ handle }: { handle: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const remove = useMutation(
    trpc.memory.deleteSubject.mutationOptions({
      meta: { inlineError: true },
      onSuccess: ({ deleted }) => toast(`Deleted ${countOf(deleted, 'item')}.`),
    }),
  );
  return (
    <>
      <Button icon={<Trash2 />} onClick={() => setOpen(true)}>
        Delete all
      </Button>
      {open && (
        <FormDialog
          danger
          title="Delete all of this subject’s items"
          description="This cannot be undone. The runs that they came from keep their own content until it expires or is erased."
          submitLabel="Delete all"
          mutation={remove}
          onSubmit={() => remove.mutate({ handle })}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

export function Memory(): ReactNode {
  const seesAll = [useCan('memory.manage'), useCan('content.read')].some(Boolean);
  const [handle, setHandle] = useUrlState('handle');
  const find = useMutation(
    trpc.memory.find.mutationOptions({
      meta: { inlineError: true },
      onSuccess: (found) => setHandle(found.handle),
    }),
  );
  const query = useInfiniteQuery(
    trpc.memory.list.infiniteQueryOptions(
      { handle: handle || undefined },
      { getNextPageParam: (page) => page.nextCursor },
    ),
  );
  const items = itemsOf(query);
  const [first] = items;
  const ofOne = first && !query.hasNextPage && items.every((item) => item.handle === first.handle);
  const about = handle || ofOne ? first : undefined;
  return (
    <div className="grid grid-cols-1 gap-4">
      {seesAll && (
        <Form onSubmit={(form) => find.mutate({ subject: textOf(form, 'subject') })} error={find.error}>
          <div className="flex flex-wrap items-end gap-2">
            <Field label="Subject" className="max-w-md flex-1 basis-56">
              <Input
                name="subject"
                placeholder="An e-mail address, or an id such as a customer number"
                maxLength={320}
                required
              />
            </Field>
            <Button type="submit" icon={<Search />} busy={find.isPending}>
              Find
            </Button>
            {handle && (
              <Button variant="ghost" onClick={() => setHandle(null)}>
                Show everyone
              </Button>
            )}
          </div>
        </Form>
      )}
      <Card
        flush
        title={about?.subject ? `Remembered about ${about.subject}` : 'Long-term memory'}
        description={
          seesAll
            ? 'What agents have kept for later runs.'
            : 'What agents have kept about you for later runs.'
        }
        actions={
          about && (
            <>
              <DownloadButton
                href={`/api/v1/memory/export?handle=${about.handle}`}
                disabledReason={about.text === null && 'An export needs leave to read content.'}
              >
                Export
              </DownloadButton>
              {about.mayChange && <DeleteAll handle={about.handle} />}
            </>
          )
        }
      >
        <Loaded query={query}>
          {() =>
            first ? (
              <MemoryItems label="Items" items={items} />
            ) : (
              <EmptyState icon={<Brain />} title="Nothing is remembered">
                {handle
                  ? 'No item is about this subject.'
                  : 'Long-term memory is off unless a use case turns it on.'}
              </EmptyState>
            )
          }
        </Loaded>
      </Card>
      {query.hasNextPage && (
        <Button
          className="justify-self-start"
          busy={query.isFetching}
          onClick={() => void query.fetchNextPage()}
        >
          Show older items
        </Button>
      )}
    </div>
  );
}
