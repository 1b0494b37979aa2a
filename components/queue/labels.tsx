import { ArrowUpRight, ChevronsUp, MessageCircleQuestion, UserRound, UsersRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, TierBadge } from '@/components/ui/badge';
import { PRIORITIES, REVIEW_KINDS } from '@/server/domain/review';
import type { Row } from './types';

/** An item's tier, and whatever sets it apart from an ordinary approval. */
export function Labels({ row }: { row: Row }): ReactNode {
  const raised = row.priority === 'urgent' || row.priority === 'high';
  return (
    <>
      {row.tier && <TierBadge tier={row.tier} />}
      {row.kind !== 'approval' && <Badge tone="accent">{REVIEW_KINDS[row.kind]}</Badge>}
      {row.priority !== 'normal' && (
        <Badge tone={raised ? 'warn' : 'neutral'} icon={raised && <ChevronsUp />}>
          {PRIORITIES[row.priority]}
        </Badge>
      )}
      {row.approvers > 1 && <Badge icon={<UsersRound />}>{row.approvers} approvers</Badge>}
      {row.escalated && (
        <Badge tone="warn" icon={<ArrowUpRight />}>
          Escalated
        </Badge>
      )}
      {row.awaitingReply && <Badge icon={<MessageCircleQuestion />}>Awaiting reply</Badge>}
      {row.holder && !row.holder.you && (
        <Badge icon={<UserRound />} className="max-w-40">
          <span className="truncate">With {row.holder.name}</span>
        </Badge>
      )}
    </>
  );
}
