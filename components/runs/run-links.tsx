import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc, type Inputs } from '@/components/client/trpc';
import { Link } from '@/components/ui/link';
import { StatusIcon, shownStatus } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import { titleOf } from './run-row';

const SHOWN = 5;

interface Props {
  title: string;
  filter: Inputs['runs']['list'];
  /** The run on screen. */
  exceptId: string;
  /** A run's id is added to it. */
  hrefPrefix: string;
  className?: string;
}

/** The latest few runs that match, or nothing when none does. */
export function RunLinks({ title, filter, exceptId, hrefPrefix, className }: Props): ReactNode {
  const { data } = useQuery(trpc.runs.list.queryOptions({ ...filter, limit: SHOWN + 1 }));
  const runs = data?.items.filter(({ id }) => id !== exceptId).slice(0, SHOWN) ?? [];
  if (runs.length === 0) return null;
  return (
    <section aria-label={title} className={className}>
      <h2 className="mb-1 text-xs font-medium text-muted">{title}</h2>
      <ul className="-mx-2">
        {runs.map((run) => (
          <li key={run.id}>
            <Link
              href={hrefPrefix + run.id}
              className="flex h-8 items-center gap-2.5 rounded-md px-2 hover:bg-subtle"
            >
              <StatusIcon status={shownStatus(run)} />
              <span className="flex-1 truncate">{titleOf(run)}</span>
              <Time at={run.createdAt} relative className="text-xs whitespace-nowrap text-muted" />
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
