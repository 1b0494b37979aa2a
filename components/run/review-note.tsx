import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { queryClient, trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Field, Textarea } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Time } from '@/components/ui/time';
import { MAX_NOTE_LENGTH, OUTCOMES, REASON_CODES, reviewPath } from '@/server/domain/review';
import type { Run } from './types';

interface Props {
  run: Run;
  review: Run['reviews'][number];
}

/** A review as the run's side sees it: whom it waits for, or what was decided. */
export function ReviewNote({ run, review }: Props): ReactNode {
  const step = run.steps.find(({ id }) => id === review.stepId);
  const subject = step ? `“${step.name}”` : 'This request';
  if (review.state === 'open') return <OpenReview run={run} review={review} subject={subject} />;
  if (!review.outcome)
    return review.kind === 'referral' && <Callout>Nobody took this request up in time.</Callout>;

  const agreed = ['approved', 'edited', 'happened', 'answered', 'rerun'].includes(review.outcome);
  return (
    <Callout
      tone={agreed ? 'ok' : 'neutral'}
      title={step ? `${OUTCOMES[review.outcome]}: ${subject}` : `${OUTCOMES[review.outcome]} by a person`}
      action={
        review.kind === 'referral' &&
        run.followedById && (
          <ButtonLink size="sm" href={`/runs/${run.followedById}`}>
            Open the new run
          </ButtonLink>
        )
      }
    >
      {review.note && <p className="written my-1 text-base">{review.note}</p>}
      <p className="text-muted">
        {review.reason && `${REASON_CODES[review.reason]} · `}
        {review.decidedBy.join(', ')} · {review.decidedAt && <Time at={review.decidedAt} />}
      </p>
    </Callout>
  );
}

function OpenReview({ run, review, subject }: Props & { subject: string }): ReactNode {
  const mayDecide = useCan('reviews.decide') && (!run.mine || review.kind === 'referral');
  const mayStaff = useCan('access.manage');
  if (!review.reviewable) {
    return (
      <Callout
        tone="danger"
        title="Nobody can review this"
        action={
          mayStaff && (
            <ButtonLink size="sm" href="/settings/people">
              Add a reviewer
            </ButtonLink>
          )
        }
      >
        {review.staffingProblem} It waits until somebody can.
      </Callout>
    );
  }
  const waiting =
    review.kind === 'unknown_outcome'
      ? 'may or may not have happened, and a person is checking'
      : 'waits for a reviewer';
  return (
    <>
      <Callout
        tone="warn"
        title={review.awaitingReply ? 'A reviewer has a question' : `${subject} ${waiting}`}
        action={
          mayDecide && (
            <ButtonLink size="sm" href={reviewPath(review.id)}>
              Open in the queue
            </ButtonLink>
          )
        }
      >
        It is in the queue “{review.queueName}”, due <Time at={review.dueAt} />.
        {run.mine && !review.awaitingReply && ' You can leave this page and come back.'}
      </Callout>
      {review.thread.map(({ id, authorName, text, at }) => (
        <div key={id} className="border-l-2 pl-3">
          <p className="text-xs text-muted">
            {authorName} · <Time at={at} relative />
          </p>
          <p className="written">{text}</p>
        </div>
      ))}
      {review.awaitingReply && run.mine && <ReplyToReviewer id={review.id} />}
    </>
  );
}

function ReplyToReviewer({ id }: { id: string }): ReactNode {
  const reply = useMutation(
    trpc.reviews.reply.mutationOptions({
      onSuccess: () => queryClient.invalidateQueries(trpc.runs.get.pathFilter()),
      meta: { inlineError: true },
    }),
  );
  return (
    <Form error={reply.error} onSubmit={(form) => reply.mutate({ id, text: textOf(form, 'text') })}>
      <Field label="Your reply to the reviewer">
        <Textarea name="text" maxLength={MAX_NOTE_LENGTH} required />
      </Field>
      <Button type="submit" variant="primary" className="order-last w-fit" busy={reply.isPending}>
        Send reply
      </Button>
    </Form>
  );
}
