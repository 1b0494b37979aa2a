import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Pause, Play, Radio } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { LogLine } from '@/components/run/explain-log';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import { FillPage, GUTTER } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';

/** `children` is the page's header. */
export function LiveTail({ children }: { children: ReactNode }): ReactNode {
  const [held, setHeld] = useState(false);
  const tail = useQuery(trpc.runs.tail.queryOptions(undefined, { enabled: !held }));
  const header = (
    <>
      {children}
      <Button icon={held ? <Play /> : <Pause />} className="w-fit" onClick={() => setHeld(!held)}>
        {held ? 'Follow again' : 'Hold still'}
      </Button>
    </>
  );
  return (
    <FillPage header={header}>
      <Loaded query={tail}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState icon={<Radio />} title="Nothing has happened lately">
              Events appear here as soon as a run starts.
            </EmptyState>
          ) : (
            <ol aria-label="Live tail" className="min-h-0 overflow-y-auto">
              {items.map(({ id, at, type, runId, text }) => (
                <li key={id}>
                  <Link
                    href={`/runs/${runId}`}
                    className={clsx(
                      'flex items-start gap-x-2.5 border-b py-2 -outline-offset-2 hover:bg-subtle max-md:flex-wrap',
                      GUTTER,
                    )}
                  >
                    <LogLine type={type} text={text} />
                    <span className="mt-0.5 flex gap-3 text-xs whitespace-nowrap text-muted max-md:w-full max-md:pl-6.5">
                      {/* An id begins with the time, so its end is what tells runs apart. */}
                      <code>run {runId.slice(-6)}</code>
                      <Time at={at} seconds />
                    </span>
                  </Link>
                </li>
              ))}
            </ol>
          )
        }
      </Loaded>
    </FillPage>
  );
}
