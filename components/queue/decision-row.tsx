import { Ban, CircleCheck, CircleHelp, CircleX, Clock, Pencil, Sprout, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/badge';
import { formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Time } from '@/components/ui/time';
import { OUTCOMES, REASON_CODES, reviewPath } from '@/server/domain/review';
import type { Decision } from './types';

const EXECUTIONS: Record<Decision['execution'], [string, Tone, LucideIcon] | null> = {
  awaiting_others: ['Waits for others', 'neutral', Clock],
  pending: ['Executing', 'accent', Clock],
  executed: ['Executed', 'ok', CircleCheck],
  failed: ['Failed', 'danger', CircleX],
  unknown: ['Outcome unknown', 'warn', CircleHelp],
  not_executed: ['Not executed', 'neutral', Ban],
  voided: ['Voided by an edit', 'neutral', Pencil],
  not_applicable: null,
};

function Result({ decision: { seed, execution } }: { decision: Decision }): ReactNode {
  if (seed) {
    const [right, wrong] = seed.fault ? ['caught', 'missed'] : ['passed', 'wrongly challenged'];
    return (
      <Badge tone={seed.correct === null ? 'neutral' : seed.correct ? 'ok' : 'warn'} icon={<Sprout />}>
        Seed, {seed.correct === null ? 'not scored' : seed.correct ? right : wrong}
      </Badge>
    );
  }
  const look = EXECUTIONS[execution];
  if (!look) return null;
  const [label, tone, Icon] = look;
  return (
    <Badge tone={tone} icon={<Icon />}>
      {label}
    </Badge>
  );
}

export const VERBS: Record<Decision['action'], string> = {
  approve: OUTCOMES.approved,
  edit: OUTCOMES.edited,
  reject: OUTCOMES.rejected,
  ask: 'Asked the requester',
  escalate: 'Escalated',
  happened: OUTCOMES.happened,
  did_not_happen: OUTCOMES.did_not_happen,
  answer: OUTCOMES.answered,
  rerun: OUTCOMES.rerun,
  close: OUTCOMES.closed,
};

/** One person's decision, and what came of it. `named` says whose it was. */
export function DecisionRow({ decision, named }: { decision: Decision; named?: boolean }): ReactNode {
  const { reviewId, headline, preview, reason, at, tookMs, runId, personName, queueName } = decision;
  const details = [named && personName, reason && REASON_CODES[reason]];
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-5 gap-y-1.5 border-b px-4 py-2.5 hover:bg-subtle md:px-6 lg:grid-cols-[minmax(0,1fr)_15rem_10rem_7.5rem]">
      <div className="min-w-0 normal-nums max-lg:col-span-2">
        {/* The preview is empty for someone who may not open the item. */}
        {preview ? (
          <Link
            href={reviewPath(reviewId)}
            className="line-clamp-2 font-medium wrap-anywhere hover:underline"
          >
            {headline}
          </Link>
        ) : (
          <p className="line-clamp-2 font-medium wrap-anywhere">{headline}</p>
        )}
        <p className="truncate text-xs text-muted">{preview || queueName}</p>
      </div>
      <div className="min-w-0">
        <p>
          {VERBS[decision.action]}{' '}
          {tookMs !== null && (
            <span className="whitespace-nowrap text-muted">in {formatDuration(tookMs)}</span>
          )}
        </p>
        <p className="text-xs text-muted wrap-anywhere">{details.filter(Boolean).join(' · ')}</p>
      </div>
      <div className="flex">
        <Result decision={decision} />
      </div>
      <div className="flex items-center gap-x-3 text-xs text-muted max-lg:col-span-2 lg:flex-col lg:items-end">
        <Time at={at} />
        {runId && (
          <Link href={`/runs/${runId}`} className="link leading-6">
            Open the run
          </Link>
        )}
      </div>
    </div>
  );
}
