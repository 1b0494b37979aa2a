import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { queryClient, trpc } from '@/components/client/trpc';
import { useCan, useViewer } from '@/components/client/viewer';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import { Time } from '@/components/ui/time';
import { FLAGS } from '@/server/domain/review';
import { countText } from './rate';
import { useDecisionsHref } from './scope';
import type { ReviewerFigures } from './types';

/** A flagged reviewer, the evidence, and what a lead can do about it. */
export function Flag({ reviewer }: { reviewer: ReviewerFigures }): ReactNode {
  const { id, name, flag, flaggedAt, needsSecond, seedCatch, seedPass } = reviewer;
  const hrefOf = useDecisionsHref();
  const mayManage = useCan('queues.manage');
  const own = useViewer().id === id && 'Someone else must lift what is on you.';
  const [clearing, setClearing] = useState(false);
  const change = useMutation(
    trpc.queues.changeReviewer.mutationOptions({
      meta: { inlineError: clearing },
      async onSuccess() {
        await queryClient.invalidateQueries(trpc.oversight.figures.pathFilter());
        setClearing(false);
      },
    }),
  );
  if (!flag) return null;
  return (
    <Callout
      tone="warn"
      title={`${name} ${FLAGS[flag].toLowerCase()}`}
      action={
        <div className="flex flex-wrap gap-2">
          <ButtonLink size="sm" href={hrefOf({ person: id, only: 'seeds' })}>
            See the seeds
          </ButtonLink>
          {mayManage && (
            <>
              <Button size="sm" disabledReason={own} onClick={() => setClearing(true)}>
                Clear the flag
              </Button>
              <Button
                size="sm"
                variant={needsSecond ? 'secondary' : 'primary'}
                busy={change.isPending}
                disabledReason={needsSecond && own}
                onClick={() => change.mutate({ id, needsSecond: !needsSecond })}
              >
                {needsSecond ? 'Lift the second approver' : 'Require a second approver'}
              </Button>
            </>
          )}
        </div>
      }
    >
      Flagged {flaggedAt && <Time at={flaggedAt} relative />}. In this period they{' '}
      {flag === 'rubber_stamp'
        ? `caught ${countText(seedCatch)} faulty seeds`
        : `passed ${countText(seedPass)} sound seeds`}
      .{needsSecond && ' A second person must approve whatever they approve.'}
      {clearing && (
        <FormDialog
          title={`Clear the flag on ${name}?`}
          description="Any second approver is lifted, and the evidence starts afresh. Past decisions stay on record."
          submitLabel="Clear the flag"
          mutation={change}
          onClose={() => setClearing(false)}
          onSubmit={() => change.mutate({ id, clearFlag: true })}
        />
      )}
    </Callout>
  );
}
