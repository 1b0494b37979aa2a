import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useViewer } from '@/components/client/viewer';
import { titleOf } from '@/components/runs/run-row';
import { StatusIcon } from '@/components/ui/status';
import { Time } from '@/components/ui/time';

export function Recent({ exceptId }: { exceptId: string }): ReactNode {
  const { data } = useQuery(
    trpc.runs.list.queryOptions({ principalId: useViewer().id, origin: 'request', limit: 6 }),
  );
  const runs = data?.items.filter(({ id }) => id !== exceptId).slice(0, 5) ?? [];
  if (runs.length === 0) return null;
  return (
    <section aria-label="Your recent requests">
      <h2 className="mb-1 text-xs font-medium text-muted">Your recent requests</h2>
      <ul className="-mx-2">
        {runs.map((run) => (
          <li key={run.id}>
            <Link
              href={`/ask?run=${run.id}`}
              prefetch={false}
              className="flex h-8 items-center gap-2.5 rounded-md px-2 hover:bg-subtle"
            >
              <StatusIcon status={run.status} />
              <span className="flex-1 truncate normal-nums">{titleOf(run)}</span>
              <Time at={run.createdAt} relative className="text-xs whitespace-nowrap text-muted" />
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
