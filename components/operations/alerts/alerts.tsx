import { useMutation, useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { BellOff, BookOpen, Check, CircleCheck, History, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { useUrlState } from '@/components/ui/use-url-state';
import { METRICS } from '@/server/domain/alert-rule';
import { BOUNDARIES } from '@/server/domain/boundary';
import type { Stop } from '@/server/domain/stop-switch';
import { POLL_MS, useHead } from '../figures';

type Listed = Outputs['operations']['alerts'];
type Alert = Listed['items'][number];

interface Props {
  /** Absent for an owner who may not set switches. */
  onStop?: (stop: Stop) => void;
}

export function useAlerts(): { data: Listed | undefined; error: unknown; refetch(): unknown } {
  return useQuery(trpc.operations.alerts.queryOptions(undefined, { refetchInterval: POLL_MS }));
}

/** The switch that would most likely contain it. */
function switchFor({ metric, subjectId: targetId }: Alert): Stop | null {
  const { per } = METRICS[metric];
  if (!per || per === 'queue' || !targetId) return null;
  return { scope: per === 'use_case' ? 'divert' : per, targetId };
}

function Standing({ resolvedAt, acknowledgedAt, escalated }: Alert): ReactNode {
  if (resolvedAt) return <Badge icon={<CircleCheck />}>Resolved</Badge>;
  return (
    <Badge tone={acknowledgedAt ? 'warn' : 'danger'} icon={acknowledgedAt ? <Check /> : <TriangleAlert />}>
      {acknowledgedAt ? 'In hand' : escalated ? 'Escalated' : 'New'}
    </Badge>
  );
}

function Entry({ alert, onStop }: Props & { alert: Alert }): ReactNode {
  const { id, text, boundary, ownerName, raisedAt, acknowledgedBy, resolvedAt, runbookUrl } = alert;
  const [linked] = useUrlState('id');
  const acknowledge = useMutation(trpc.operations.acknowledge.mutationOptions());
  const stop = switchFor(alert);
  return (
    <li
      className={clsx(
        'flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5',
        id === linked && 'bg-accent-soft',
      )}
    >
      <div className="grid min-w-0 flex-1 basis-72 gap-1">
        <p className="wrap-anywhere">{text}</p>
        <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
          <Standing {...alert} />
          <span>
            {BOUNDARIES[boundary][0]}
            {ownerName && ` (${ownerName})`} · raised <Time at={raisedAt} relative />
            {acknowledgedBy && ` · acknowledged by ${acknowledgedBy}`}
            {resolvedAt && (
              <>
                {' · resolved '}
                <Time at={resolvedAt} relative />
              </>
            )}
          </span>
        </p>
      </div>
      {!resolvedAt && (
        <div className="flex gap-1.5">
          {runbookUrl && (
            <ButtonLink
              size="sm"
              variant="ghost"
              icon={<BookOpen />}
              href={runbookUrl}
              target="_blank"
              rel="noreferrer"
            >
              Runbook
            </ButtonLink>
          )}
          {onStop && stop && (
            <Button size="sm" onClick={() => onStop(stop)}>
              Contain
            </Button>
          )}
          {!alert.acknowledgedAt && (
            <Button
              size="sm"
              variant="primary"
              busy={acknowledge.isPending}
              onClick={() => acknowledge.mutate({ id })}
            >
              Acknowledge
            </Button>
          )}
        </div>
      )}
    </li>
  );
}

function List({ alerts, empty, onStop }: Props & { alerts: Alert[]; empty: ReactNode }): ReactNode {
  const [head, more] = useHead(alerts, alerts.filter(({ resolvedAt }) => !resolvedAt).length);
  if (alerts.length === 0) return empty;
  return (
    <>
      <ul className="divide-y">
        {head.map((alert) => (
          <Entry key={alert.id} alert={alert} onStop={onStop} />
        ))}
      </ul>
      {more}
    </>
  );
}

export function OpenAlerts({ onStop }: Props): ReactNode {
  return (
    <Card flush title="Open alerts">
      <Loaded query={useAlerts()}>
        {({ items }) => (
          <List
            alerts={items.filter(({ resolvedAt }) => !resolvedAt)}
            onStop={onStop}
            empty={
              <EmptyState compact icon={<BellOff />} title="No alert is open">
                When a rule holds, its boundary’s runtime owner is told.
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}

export function ResolvedAlerts(): ReactNode {
  return (
    <Card flush title="Resolved alerts">
      <Loaded query={useAlerts()}>
        {({ items }) => (
          <List
            alerts={items.filter(({ resolvedAt }) => resolvedAt)}
            empty={
              <EmptyState compact icon={<History />} title="None yet">
                An alert resolves by itself five minutes after its figure recovers.
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Card>
  );
}
