import { clsx } from 'clsx';
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleMinus,
  CirclePause,
  CircleX,
  Contrast,
  Hourglass,
  LoaderCircle,
  MessageCircleQuestion,
  ShieldX,
  TimerOff,
  UserRound,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { hasEnded, type Reason, type RunStatus, type StepStatus } from '@/server/domain/run-status';
import { Badge, TONE_TEXT, type Tone } from './badge';

type Status = RunStatus | StepStatus | 'paused' | 'partial';

/** Two things that a person needs to see at a glance are not states of their own. */
export function shownStatus(run: { status: RunStatus; reason: Reason | null; paused: boolean }): Status {
  if (run.paused && !hasEnded(run.status)) return 'paused';
  return run.reason === 'partial_answer' ? 'partial' : run.status;
}

export const STATUSES: Record<Status, { label: string; tone: Tone; Icon: LucideIcon }> = {
  queued: { label: 'Queued', tone: 'neutral', Icon: CircleDashed },
  pending: { label: 'Not started', tone: 'neutral', Icon: CircleDashed },
  planning: { label: 'Planning', tone: 'accent', Icon: LoaderCircle },
  running: { label: 'Running', tone: 'accent', Icon: LoaderCircle },
  waiting_review: { label: 'Waiting for review', tone: 'warn', Icon: Hourglass },
  waiting_input: { label: 'Waiting for a reply', tone: 'warn', Icon: MessageCircleQuestion },
  completed: { label: 'Completed', tone: 'ok', Icon: CircleCheck },
  partial: { label: 'Completed in part', tone: 'warn', Icon: Contrast },
  paused: { label: 'Paused', tone: 'warn', Icon: CirclePause },
  refused: { label: 'Refused', tone: 'neutral', Icon: Ban },
  failed: { label: 'Failed', tone: 'danger', Icon: CircleX },
  referred: { label: 'Referred', tone: 'accent', Icon: UserRound },
  policy_conflict: { label: 'Policy conflict', tone: 'danger', Icon: ShieldX },
  expired: { label: 'Expired', tone: 'neutral', Icon: TimerOff },
  cancelled: { label: 'Cancelled', tone: 'neutral', Icon: CircleMinus },
  skipped: { label: 'Skipped', tone: 'neutral', Icon: CircleMinus },
};

/** The state of a run or a step. */
export function StatusBadge({ status }: { status: Status }): ReactNode {
  const { label, tone, Icon } = STATUSES[status];
  return (
    <Badge tone={tone} icon={<Icon className={clsx(Icon === LoaderCircle && 'animate-spin')} />}>
      {label}
    </Badge>
  );
}

export function StatusIcon({ status, className }: { status: Status; className?: string }): ReactNode {
  const { label, tone, Icon } = STATUSES[status];
  return (
    <Icon
      role="img"
      aria-label={label}
      className={clsx(TONE_TEXT[tone], Icon === LoaderCircle && 'animate-spin', className)}
    />
  );
}
