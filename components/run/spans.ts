import { labelOf } from '@/server/domain/fields';
import { describeReason } from '@/server/domain/run-status';
import type { Interval } from './fold-time';
import type { Span } from './types';

export function intervalOf({ from, to }: Span, now: number): Interval {
  return { from: Date.parse(from), to: to ? Date.parse(to) : Math.max(now, Date.parse(from)) };
}

export function describeSpan({ kind, to, agentName, outcome, reason }: Span): string {
  const what = { call: `Call to ${agentName}`, review: 'Wait for a reviewer', input: 'Wait for a reply' }[
    kind
  ];
  if (!to) return `${what}, under way`;
  if (reason) return `${what}. ${describeReason(reason)}`;
  return outcome ? `${what}: ${labelOf(outcome).toLowerCase()}` : what;
}
