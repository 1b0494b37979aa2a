import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { CopyButton } from '@/components/ui/copy-button';
import { Time } from '@/components/ui/time';
import { formatUsd, toUsd } from '@/server/domain/money';
import { OUTCOMES, REASON_CODES } from '@/server/domain/review';
import { SeedVerdict } from '../seed-reveal';
import type { Item } from '../types';

function wideningOf({ limit, from, to }: NonNullable<Item['widening']>): string {
  return limit === 'tierCeiling'
    ? `Approving raises the highest tier allowed from ${from} to ${to}`
    : `Approving raises the budget from ${formatUsd(toUsd(from))} to ${formatUsd(toUsd(to))}`;
}

function Ending({ item }: { item: Item }): ReactNode {
  const lapsed =
    item.state === 'expired'
      ? 'Nobody decided this in time, so it expired'
      : 'This was withdrawn, and needs no decision';
  return (
    <>
      <Callout
        title={item.outcome ? OUTCOMES[item.outcome] : lapsed}
        action={
          item.runId && (
            <ButtonLink size="sm" href={`/runs/${item.runId}`}>
              Open the run
            </ButtonLink>
          )
        }
      >
        {item.reason && <p>{REASON_CODES[item.reason]}</p>}
        {item.seed && <p>This was a seeded check. Nothing was executed.</p>}
      </Callout>
      {item.seed && <SeedVerdict reveal={item.seed} />}
    </>
  );
}

/** What a reviewer must know before reading the details. */
export function Alerts({ item }: { item: Item }): ReactNode {
  if (item.state !== 'open') return <Ending item={item} />;
  const twin = item.related.find(({ duplicate }) => duplicate);
  return (
    <>
      {item.blocked && <Callout title={item.blocked}>{item.staffingProblem}</Callout>}
      {item.stopProblem && (
        <Callout tone="danger" title="This action is stopped">
          {item.stopProblem}
        </Callout>
      )}
      {twin && (
        <Callout tone="warn" title="This may be a duplicate">
          The same action was proposed <Time at={twin.at} relative /> and{' '}
          {twin.status === 'pending' ? 'is still waiting' : 'went ahead'}.
        </Callout>
      )}
      {item.widening && (
        <Callout tone="accent" title={wideningOf(item.widening)}>
          The wider limit applies to this one action.
        </Callout>
      )}
      {item.kind === 'unknown_outcome' && (
        <Callout tone="warn" title="Check the agent’s own system before you answer">
          {item.sentAt ? (
            <>
              The call was sent at <Time at={item.sentAt} seconds />, and no reliable reply is on record.
            </>
          ) : (
            'The call may have been sent after the backup was taken, perhaps under another message id or with arguments that a reviewer edited.'
          )}
          {item.reconciliation && <p className="written">How to check: {item.reconciliation}</p>}
          {item.messageId && (
            <p className="flex flex-wrap items-center gap-x-1.5">
              Message id <code className="wrap-anywhere">{item.messageId}</code>
              <CopyButton text={item.messageId} label="Copy the message id" />
            </p>
          )}
        </Callout>
      )}
      {item.approvers > 1 && !item.blocked && (
        <Callout>
          {item.approvers} people must approve this. Votes stay hidden, so that each decides alone.
        </Callout>
      )}
    </>
  );
}
