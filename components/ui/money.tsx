import type { ReactNode } from 'react';
import { formatUsd, toUsd } from '@/server/domain/money';

/** Give dollars or micros. An unknown amount is not zero, and does not read as zero. */
export function Money(props: { usd: number | null } | { micros: number | null }): ReactNode {
  const usd = 'usd' in props ? props.usd : props.micros === null ? null : toUsd(props.micros);
  return usd === null ? <span className="text-muted">Unknown</span> : <span>{formatUsd(usd)}</span>;
}
