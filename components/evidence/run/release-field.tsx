import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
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
  return (
    <div className="grid grid-cols-1 gap-1">
      <Field label="Release" hint="It may be a candidate that is not live yet." error={query.error?.message}>
        <Select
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
          onClick={() => void query.fetchNextPage()}
        >
          Offer older releases
        </Button>
      )}
    </div>
  );
}
