import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useQueueOptions } from '@/components/client/use-queues';
import { Dialog, FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Fieldset, Input, Select, type Option } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { Picker } from '@/components/ui/picker';
import { Secret } from '@/components/ui/secret';
import { STATUSES } from '@/components/ui/status';
import { endStateSchema } from '@/server/domain/run-status';

export const FORMATS = { json: 'JSON', slack: 'Slack message' };
const SUBJECTS = { runs: 'Runs that end', queues: 'Review queues' };
const END_STATES = endStateSchema.options;

export function useUseCaseOptions(): Option[] {
  const { data } = useQuery(trpc.policy.useCaseNames.queryOptions());
  return data?.items.map(({ key, name }) => ({ value: key, label: name })) ?? [];
}

export function NewWebhook({ onClose }: { onClose: () => void }): ReactNode {
  const add = useMutation(trpc.notices.addWebhook.mutationOptions({ meta: { inlineError: true } }));
  const [queues, useCases] = [useQueueOptions(), useUseCaseOptions()];
  const [subject, setSubject] = useState<keyof typeof SUBJECTS>('runs');
  const [format, setFormat] = useState<keyof typeof FORMATS>('json');
  const [queueKeys, setQueueKeys] = useState<string[]>([]);
  const [useCaseKeys, setUseCaseKeys] = useState<string[]>([]);
  const [endStates, setEndStates] = useState(END_STATES);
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
      title="New webhook"
      submitLabel="Add webhook"
      disabledReason={subject === 'runs' && endStates.length === 0 && 'Tick at least one end state.'}
      mutation={add}
      onClose={onClose}
      onSubmit={(form) =>
        add.mutate({
          name: textOf(form, 'name'),
          url: textOf(form, 'url'),
          format,
          ...(subject === 'runs' ? { endStates, useCaseKeys } : { queueKeys }),
        })
      }
    >
      <Field label="Name">
        <Input name="name" required maxLength={100} />
      </Field>
      <Field label="Address" hint="It is stored encrypted. Only its host is shown afterwards.">
        <Input name="url" type="url" required autoComplete="off" />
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
