import { clsx } from 'clsx';
import { Eye, PencilLine, ShieldAlert } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Tier } from '@/server/domain/capability';

export type Tone = 'neutral' | 'accent' | 'ok' | 'warn' | 'danger';

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  ok: 'text-ok',
  warn: 'text-warn',
  danger: 'text-danger',
};
export const TONE_FILL: Record<Tone, string> = {
  neutral: 'bg-hover',
  accent: 'bg-accent-soft',
  ok: 'bg-ok-soft',
  warn: 'bg-warn-soft',
  danger: 'bg-danger-soft',
};

export function Badge(props: ComponentProps<'span'> & { tone?: Tone; icon?: ReactNode }): ReactNode {
  const { tone = 'neutral', icon, className, children, ...rest } = props;
  return (
    <span
      {...rest}
      className={clsx(
        'inline-flex h-5 w-fit shrink-0 items-center gap-1 rounded-md px-1.5 text-xs font-medium whitespace-nowrap [&>svg]:size-3 [&>svg]:stroke-2',
        TONE_TEXT[tone],
        TONE_FILL[tone],
        className,
      )}
    >
      {icon}
      {children}
    </span>
  );
}

export const TIERS: Record<Tier, { tone: Tone; icon: ReactNode; meaning: string }> = {
  1: { tone: 'neutral', icon: <Eye />, meaning: 'Only reads' },
  2: { tone: 'warn', icon: <PencilLine />, meaning: 'Changes internal state, reversibly' },
  3: { tone: 'danger', icon: <ShieldAlert />, meaning: 'Affects customers, moves money or cannot be undone' },
};

export function TierBadge({ tier }: { tier: number }): ReactNode {
  const { tone, icon, meaning } = TIERS[tier === 1 || tier === 2 ? tier : 3];
  return (
    <Badge tone={tone} icon={icon} title={meaning}>
      Tier {tier}
    </Badge>
  );
}
