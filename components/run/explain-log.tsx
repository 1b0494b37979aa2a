import { clsx } from 'clsx';
import {
  ArrowDownLeft,
  ArrowUpRight,
  Check,
  CircleX,
  Dot,
  Flag,
  GitBranch,
  Hourglass,
  MessageSquareText,
  Pause,
  Play,
  RotateCcw,
  UserCheck,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import Link from 'next/link';
import { useEffect, useRef, type ReactNode } from 'react';
import { formatDuration, formatTime } from '@/components/ui/format';
import type { Explanation, Selection } from './types';

const ICONS: Record<string, LucideIcon> = {
  'run.created': MessageSquareText,
  'plan.made': GitBranch,
  'plan.passed_over': GitBranch,
  'plan.revised': GitBranch,
  'call.sent': ArrowUpRight,
  'call.returned': ArrowDownLeft,
  'step.proposed': Hourglass,
  'step.in_doubt': Hourglass,
  'input.asked': Hourglass,
  'step.reviewed': UserCheck,
  'input.given': UserCheck,
  'step.failed': CircleX,
  'step.not_retried': CircleX,
  'step.kept': Check,
  'step.backing_off': RotateCcw,
  'tool.called': Wrench,
  'tool.asked': Wrench,
  'tool.refused': CircleX,
  'run.paused': Pause,
  'run.resumed': Play,
  'run.ended': Flag,
};

export function ExplainLog({ log, selection }: { log: Explanation['log']; selection: Selection }): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    // Only where the log scrolls by itself: on a phone this would drag the whole page.
    const element = list.current;
    if (!element || element.scrollHeight <= element.clientHeight) return;
    element.querySelector('[aria-pressed=true]')?.scrollIntoView({ block: 'nearest' });
  }, [selection.stepId]);

  const start = Date.parse(log[0]?.at ?? '');
  return (
    <ol
      ref={list}
      aria-label="Explain log"
      tabIndex={0}
      className="min-h-0 overflow-y-auto p-2 -outline-offset-2"
    >
      {log.map(({ id, at, type, stepId, text, childId }) => {
        const selected = stepId === selection.stepId;
        const row = 'flex w-full items-start gap-2.5 rounded-md px-2 py-1.5 text-left';
        const content = (
          <>
            <LogLine type={type} text={text} />
            <time
              dateTime={at}
              title={formatTime(at, true)}
              className="mt-0.5 text-xs whitespace-nowrap text-muted"
            >
              +{formatDuration(Date.parse(at) - start)}
            </time>
          </>
        );
        return (
          <li key={id}>
            {stepId ? (
              <button
                aria-pressed={selected}
                onClick={() => selection.toggle(stepId)}
                className={clsx(row, selected ? 'bg-accent-soft' : 'hover:bg-subtle')}
              >
                {content}
              </button>
            ) : (
              <div className={row}>{content}</div>
            )}
            {childId && (
              <Link
                href={`/runs/${childId}`}
                prefetch={false}
                className="link ml-8.5 inline-block py-1 text-xs"
              >
                Open that run
              </Link>
            )}
          </li>
        );
      })}
    </ol>
  );
}

/** One event, for a flex row. Its first sentence says what happened, and the rest is set back. */
export function LogLine({ type, text }: { type: string; text: string }): ReactNode {
  const Icon = ICONS[type] ?? Dot;
  const [happened, ...because] = text.split(/(?<=\.) (?=[A-Z])/);
  return (
    <>
      <Icon className="mt-0.5 text-muted" />
      <span className="written min-w-0 flex-1 select-text">
        {happened} <span className="text-muted">{because.join(' ')}</span>
      </span>
    </>
  );
}
