import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Callout } from '@/components/ui/callout';
import { messageOf } from '@/components/ui/error-message';
import { countOf } from '@/components/ui/format';
import { LoadingState } from '@/components/ui/states';
import type { Aim } from '@/server/operations/containment/targets';

/** It never holds the switch back: in an incident, the figures may be what is slow. */
export function Effects({ aim }: { aim: Aim }): ReactNode {
  const { data, error } = useQuery(trpc.policy.previewStop.queryOptions(aim, { retry: false, gcTime: 0 }));
  if (error) return <Callout tone="danger">{messageOf(error)}</Callout>;
  if (!data) return <LoadingState rows={2} />;
  const { unfinished, notes } = data;
  return (
    <Callout tone="warn" title="What it will affect">
      <ul className="list-disc pl-4">
        {unfinished && (
          <li>
            {unfinished.atLeast && 'At least '}
            {countOf(unfinished.runs, 'unfinished run')}
            {unfinished.runs > 0 &&
              `, with ${countOf(unfinished.proposals, 'action')} waiting for review and ${unfinished.approved} approved but not sent`}
            .
          </li>
        )}
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </Callout>
  );
}
