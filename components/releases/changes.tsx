import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { Differences } from '@/components/ui/differences';
import { Loaded } from '@/components/ui/states';

type Change = Outputs['releases']['compare']['items'][number];

export function Changes({ changes, labels }: { changes: Change[]; labels: [string, string] }): ReactNode {
  return (
    <div className="grid grid-cols-1 gap-3">
      {changes.map(
        ({ kind, key, subject, problem }) =>
          problem && (
            <Callout key={`${kind} ${key}`} tone="warn" title={subject}>
              {problem}
            </Callout>
          ),
      )}
      <Differences changes={changes} labels={labels} />
    </div>
  );
}

export function Comparison({ from, to }: { from: number; to: number }): ReactNode {
  const query = useQuery(trpc.releases.compare.queryOptions({ from, to }));
  return (
    <Loaded query={query}>
      {({ items }) =>
        items.length > 0 ? (
          <Changes changes={items} labels={[`Release ${from}`, `Release ${to}`]} />
        ) : (
          <p className="text-muted">
            Releases {from} and {to} name the same combination.
          </p>
        )
      }
    </Loaded>
  );
}
