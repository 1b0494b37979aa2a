import { useMutation } from '@tanstack/react-query';
import { Coffee } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { viewerZone } from '@/components/adoption/range';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Time } from '@/components/ui/time';
import { setUrlParams } from '@/components/ui/use-url-state';

function tomorrowMorning(): Date {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1, 9);
}

export function AwayField({
  until,
  optional,
}: {
  until: Date | string | null;
  optional?: boolean;
}): ReactNode {
  // Swedish dates are written as this kind of box wants them, in the browser's zone.
  const local = until ? new Date(until).toLocaleString('sv').slice(0, 16).replace(' ', 'T') : '';
  return (
    <Field label="Away until" optional={optional} hint={`In ${viewerZone()} time.`}>
      <Input
        type="datetime-local"
        name="until"
        required={!optional}
        max="9999-12-31T23:59"
        defaultValue={local}
      />
    </Field>
  );
}

export function awayUntilOf(form: FormData): string | null {
  const local = textOf(form, 'until');
  return local ? new Date(local).toISOString() : null;
}

export function AwayButton(): ReactNode {
  const [open, setOpen] = useState(false);
  const away = useMutation(
    trpc.reviews.setAway.mutationOptions({
      meta: { inlineError: true },
      onSuccess() {
        setOpen(false);
        setUrlParams({ item: null });
      },
    }),
  );
  return (
    <>
      <Button variant="ghost" icon={<Coffee />} onClick={() => setOpen(true)}>
        Set away
      </Button>
      {open && (
        <FormDialog
          title="Set yourself away"
          description="What you hold goes back to the queue. Until you return, nothing is assigned to you and you get no notices of items."
          submitLabel="Set away"
          mutation={away}
          onClose={() => setOpen(false)}
          onSubmit={(form) => away.mutate({ until: awayUntilOf(form) })}
        >
          <AwayField until={tomorrowMorning()} />
        </FormDialog>
      )}
    </>
  );
}

/** What is unusual about the reviewer's own position. */
export function Standing({ you }: { you: Outputs['reviews']['summary']['you'] }): ReactNode {
  const back = useMutation(trpc.reviews.setAway.mutationOptions());
  return (
    <>
      {you.awayUntil && (
        <Callout
          tone="warn"
          action={
            <Button size="sm" busy={back.isPending} onClick={() => back.mutate({ until: null })}>
              I am back
            </Button>
          }
        >
          You are away until <Time at={you.awayUntil} />.
        </Callout>
      )}
      {you.needsSecond && <Callout>For now, a second person must also approve whatever you approve.</Callout>}
    </>
  );
}
