'use client';

import { useEffect, useState, type ReactNode } from 'react';
import { formatRelative, formatTime } from './format';

/** The time now, renewed at this interval. */
export function useNow(intervalMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return now;
}

interface Props {
  at: string | number | Date;
  /** "5 min ago", with the full time and zone on hover. */
  relative?: boolean;
  seconds?: boolean;
  className?: string;
}

export function Time({ at, relative, seconds, className }: Props): ReactNode {
  return (
    <time dateTime={new Date(at).toISOString()} title={formatTime(at, true)} className={className}>
      {relative ? <Relative at={at} /> : formatTime(at, seconds)}
    </time>
  );
}

function Relative({ at }: Pick<Props, 'at'>): ReactNode {
  return formatRelative(at, useNow(10_000));
}
