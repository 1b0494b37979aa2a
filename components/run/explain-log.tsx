import { useVirtualizer } from '@tanstack/react-virtual';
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
import { memo, useEffect, useRef, type ReactNode } from 'react';
import { formatDuration, formatTime } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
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

/** A longer log draws only the lines in view. A shorter one is all there for the browser's own search. */
const WHOLE_UP_TO = 300;
const LIST = 'min-h-0 overflow-y-auto p-2 -outline-offset-2';

interface Props {
  log: Explanation['log'];
  selection: Selection;
}

export function ExplainLog(props: Props): ReactNode {
  return props.log.length > WHOLE_UP_TO ? <LongLog {...props} /> : <WholeLog {...props} />;
}

function WholeLog({ log, selection }: Props): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    // Only where the log scrolls by itself: on a phone this would drag the whole page.
    const element = list.current;
    if (!element || element.scrollHeight <= element.clientHeight) return;
    element.querySelector('[aria-pressed=true]')?.scrollIntoView({ block: 'nearest' });
  }, [selection.stepId]);

  return (
    <ol ref={list} aria-label="Explain log" tabIndex={0} className={LIST}>
      {log.map((line) => (
        <li key={line.id}>
          <Entry line={line} start={log[0]?.at} selection={selection} />
        </li>
      ))}
    </ol>
  );
}

function LongLog({ log, selection }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: log.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => 52,
    overscan: 10,
    useFlushSync: false,
  });
  const selected = selection.stepId ? log.findIndex(({ stepId }) => stepId === selection.stepId) : -1;
  useEffect(() => {
    // Choosing a step by one of its lines must not scroll that line away.
    if (selected >= 0 && !scroller.current?.querySelector('[aria-pressed=true]'))
      virtualizer.scrollToIndex(selected);
  }, [selected, virtualizer]);

  return (
    <div
      ref={scroller}
      role="group"
      aria-label="Long log"
      tabIndex={0}
      className={clsx(LIST, 'max-xl:max-h-[80dvh]')}
    >
      <ol aria-label="Explain log" className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={log.length}
            className="absolute inset-x-0"
            style={{ top: start }}
          >
            <Entry line={log[index] as Line} start={log[0]?.at} selection={selection} />
          </li>
        ))}
      </ol>
    </div>
  );
}

type Line = Explanation['log'][number];

const Entry = memo(function Entry({
  line: { at, type, stepId, text, childId },
  start = at,
  selection,
}: {
  line: Line;
  start: string | undefined;
  selection: Selection;
}): ReactNode {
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
        +{formatDuration(Date.parse(at) - Date.parse(start))}
      </time>
    </>
  );
  return (
    <>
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
        <Link href={`/runs/${childId}`} className="link ml-8.5 inline-block py-1 text-xs">
          Open that run
        </Link>
      )}
    </>
  );
});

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
