import { Coffee, Flag, UsersRound } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { formatTime } from '@/components/ui/format';
import { FLAGS } from '@/server/domain/review';

export type Reviewer = Outputs['queues']['reviewers']['items'][number];

export function ReviewerBadges({
  reviewer: { flag, needsSecond, awayUntil },
}: {
  reviewer: Reviewer;
}): ReactNode {
  return (
    <>
      {flag && (
        <Badge tone="warn" icon={<Flag />} title={FLAGS[flag]}>
          Flagged
        </Badge>
      )}
      {needsSecond && <Badge icon={<UsersRound />}>Second approver</Badge>}
      {awayUntil && (
        <Badge icon={<Coffee />} title={`Until ${formatTime(awayUntil)}`}>
          Away
        </Badge>
      )}
    </>
  );
}
