import { useInfiniteQuery } from '@tanstack/react-query';
import { useRef, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { lineOf } from '@/components/releases/standing';
import { Button } from '@/components/ui/button';
import { Field, Select } from '@/components/ui/field';

/** A form's choice of any release, the newest first. */
export function ReleaseField(): ReactNode {
  const query = useInfiniteQuery(
    trpc.releases.list.infiniteQueryOptions({ limit: 200 }, { getNextPageParam: (page) => page.nextCursor }),
  );
  const releases = query.data?.pages.flatMap(({ items }) => items) ?? [];
  const list = useRef<HTMLSelectElement>(null);

  async function offerOlder(): Promise<void> {
    await query.fetchNextPage();
    // The new choices are inside the closed list, and the button goes away with the last page.
    list.current?.focus();
  }
  return (
    <div className="grid grid-cols-1 gap-1">
      <Field label="Release" hint="It may be a candidate that is not live yet." error={query.error?.message}>
        <Select
          ref={list}
          name="release"
          required
          options={[
            { value: '', label: query.isPending ? 'Loading…' : 'Choose a release' },
            ...releases.map((release) => ({ value: String(release.id), label: lineOf(release) })),
          ]}
        />
      </Field>
      {query.hasNextPage && (
        <Button
          variant="ghost"
          size="sm"
          className="w-fit"
          busy={query.isFetchingNextPage}
          onClick={() => void offerOlder()}
        >
          Offer older releases
        </Button>
      )}
    </div>
  );
}
