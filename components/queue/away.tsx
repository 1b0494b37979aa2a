import { useMutation } from '@tanstack/react-query';
import { Coffee } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Time } from '@/components/ui/time';
import { setUrlParams } from '@/components/ui/use-url-state';

/** Tomorrow at nine, as a `datetime-local` box holds it. */
function tomorrowMorning(): string {
  const day = new Date();
  day.setDate(day.getDate() + 1);
  return `${day.toLocaleDateString('sv')}T09:00`;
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
          onSubmit={(form) => away.mutate({ until: new Date(textOf(form, 'until')).toISOString() })}
        >
          <Field label="Back at" hint={`In ${Intl.DateTimeFormat().resolvedOptions().timeZone} time.`}>
            <Input
              type="datetime-local"
              name="until"
              required
              max="9999-12-31T23:59"
              defaultValue={tomorrowMorning()}
            />
          </Field>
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
