import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useQueueOptions } from '@/components/client/use-queues';
import { useUseCaseOptions } from '@/components/client/use-use-cases';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { Picker } from '@/components/ui/picker';
import { Secret } from '@/components/ui/secret';
import { STATUSES } from '@/components/ui/status';
import { endStateSchema } from '@/server/domain/run-status';

export type Webhook = Outputs['notices']['webhooks']['items'][number];

export const FORMATS = { json: 'JSON', slack: 'Slack message' };
const SUBJECTS = { runs: 'Runs that end', queues: 'Review queues' };
const END_STATES = endStateSchema.options;

/** Adds a webhook, or changes the one that is given. */
export function WebhookDialog({ webhook, onClose }: { webhook?: Webhook; onClose: () => void }): ReactNode {
  const meta = { inlineError: true, untilFresh: true };
  const add = useMutation(trpc.notices.addWebhook.mutationOptions({ meta }));
  const change = useMutation(trpc.notices.changeWebhook.mutationOptions({ meta, onSuccess: onClose }));
  const [queues, useCases] = [useQueueOptions(), useUseCaseOptions()];
  const ofQueues = webhook?.endStates.length === 0;
  const [subject, setSubject] = useState<keyof typeof SUBJECTS>(ofQueues ? 'queues' : 'runs');
  const [format, setFormat] = useState(webhook?.format ?? 'json');
  const [queueKeys, setQueueKeys] = useState(webhook?.queueKeys ?? []);
  const [useCaseKeys, setUseCaseKeys] = useState(webhook?.useCaseKeys ?? []);
  const [endStates, setEndStates] = useState(webhook && !ofQueues ? webhook.endStates : END_STATES);

  function submit(form: FormData): void {
    const url = textOf(form, 'url');
    const fields = {
      name: textOf(form, 'name'),
      format,
      ...(subject === 'runs' ? { endStates, useCaseKeys } : { queueKeys }),
    };
    if (webhook) change.mutate({ ...fields, id: webhook.id, url: url || undefined });
    else add.mutate({ ...fields, url });
  }

  if (add.data) {
    return (
      <Dialog
        title="Copy the signing secret"
        description="It is shown only now. Your receiver uses it to check that a delivery came from Signalbox; Slack does not need it."
        onClose={onClose}
      >
        <Secret text={add.data.secret} label="Copy the secret" />
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={webhook ? `Edit ${webhook.name}` : 'New webhook'}
      submitLabel={webhook ? 'Save' : 'Add webhook'}
      disabledReason={subject === 'runs' && endStates.length === 0 && 'Tick at least one end state.'}
      mutation={webhook ? change : add}
      onClose={onClose}
      onSubmit={submit}
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} defaultValue={webhook?.name} />
      </Field>
      <Field
        label="Address"
        hint={
          webhook
            ? 'Leave it empty to keep it. The signing secret stays the same either way.'
            : 'It is stored encrypted. Only its host is shown afterwards.'
        }
      >
        <Input
          name="url"
          type="url"
          required={!webhook}
          placeholder={webhook && `As it is, on ${webhook.host}`}
          autoComplete="off"
        />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Told of">
          <Select value={subject} onChange={setSubject} options={optionsOf(SUBJECTS)} />
        </Field>
        <Field label="Format">
          <Select value={format} onChange={setFormat} options={optionsOf(FORMATS)} />
        </Field>
      </div>
      {subject === 'queues' ? (
        <Field label="Queues" hint="With none chosen, every queue.">
          <Picker placeholder="Add a queue" options={queues} values={queueKeys} onChange={setQueueKeys} />
        </Field>
      ) : (
        <>
          <Fieldset legend="End states" className="grid-cols-2">
            {END_STATES.map((state) => (
              <Checkbox
                key={state}
                label={STATUSES[state].label}
                checked={endStates.includes(state)}
                onChange={(on) =>
                  setEndStates(END_STATES.filter((one) => (one === state ? on : endStates.includes(one))))
                }
              />
            ))}
          </Fieldset>
          <Field label="Use cases" hint="With none chosen, every use case.">
            <Picker
              placeholder="Add a use case"
              options={useCases}
              values={useCaseKeys}
              onChange={setUseCaseKeys}
            />
          </Field>
        </>
      )}
    </FormDialog>
  );
}
