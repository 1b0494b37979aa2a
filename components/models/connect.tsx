import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc, type Inputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Input, Select } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { toast } from '@/components/ui/toast';
import { PROVIDERS, providerOfKey } from '@/server/domain/providers';

const SUBMIT = 'Test and connect';

export function SelfHosted({ checked }: { checked?: boolean }): ReactNode {
  return (
    <Checkbox
      name="selfHosted"
      label="We run this server ourselves"
      hint="Its models cost nothing unless you give them a price. Token limits still apply."
      defaultChecked={checked}
    />
  );
}

/** The key picks the provider, in sight, so that nobody sends a key to the wrong company unawares. */
function ConnectFields({ named }: { named?: boolean }): ReactNode {
  const [key, setKey] = useState('');
  const [chosen, setChosen] = useState<string>();
  const provider = PROVIDERS.find(({ name }) => name === chosen) ?? providerOfKey(key.trim());
  const hosted = provider?.keyPrefix !== undefined;
  const azure = provider?.kind === 'azure';
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field
          label="Provider key"
          hint="Stored encrypted, and never shown again."
          optional={provider && !hosted && !azure}
        >
          <Input
            name="key"
            type="password"
            autoComplete="off"
            value={key}
            onChange={({ target }) => setKey(target.value)}
            required={hosted || azure}
          />
        </Field>
        <Field label="Provider" hint={hosted && `The key will be sent to ${new URL(provider.baseUrl).host}.`}>
          <Select
            name="provider"
            value={provider?.name ?? ''}
            onChange={setChosen}
            options={[
              { value: '', label: 'Paste a key, or choose' },
              ...PROVIDERS.map(({ name }) => ({ value: name, label: name })),
            ]}
            required
          />
        </Field>
      </div>
      {provider && !hosted && (
        <div key={provider.name} className="grid gap-4">
          <Field
            label="Address"
            hint={
              azure
                ? 'Such as https://NAME.openai.azure.com/openai/v1'
                : 'Usually ends in /v1. A private address must be in SIGNALBOX_ALLOWED_NETWORKS.'
            }
          >
            <Input name="baseUrl" type="url" defaultValue={provider.baseUrl} required />
          </Field>
          <Field
            label={azure ? 'Deployments' : 'Models'}
            optional={!azure}
            hint={`Separated by commas.${azure ? '' : ' Only for a server that cannot list its own.'}`}
          >
            <Input name="models" required={azure} />
          </Field>
          {!azure && <SelfHosted checked={provider.selfHosted} />}
        </div>
      )}
      {named && (
        <Field label="Name" optional>
          <Input name="name" maxLength={100} />
        </Field>
      )}
    </>
  );
}

function upstreamOf(form: FormData): Inputs['models']['addUpstream'] {
  const provider = PROVIDERS.find(({ name }) => name === form.get('provider'));
  return {
    kind: provider?.kind,
    name: textOf(form, 'name').trim() || (provider?.baseUrl ? provider.name : undefined),
    baseUrl: textOf(form, 'baseUrl') || provider?.baseUrl,
    key: textOf(form, 'key').trim() || undefined,
    selfHosted: form.has('selfHosted'),
    models: textOf(form, 'models')
      .split(/[\s,]+/)
      .filter(Boolean),
  };
}

const connecting = (onDone?: () => void): ReturnType<typeof trpc.models.addUpstream.mutationOptions> =>
  trpc.models.addUpstream.mutationOptions({
    meta: { inlineError: true },
    gcTime: 0,
    onSuccess({ routes }) {
      toast(
        routes.length > 0
          ? `Connected. New routes: ${routes.join(', ')}.`
          : 'Connected. Add it to a route to use it.',
      );
      onDone?.();
    },
  });

export function FirstUpstream(): ReactNode {
  const add = useMutation(connecting());
  return (
    <Card
      title="Connect a model provider"
      description="One key is enough: Signalbox tests it and makes routes that agents can call at once."
    >
      <Form className="max-w-2xl" error={add.error} onSubmit={(form) => add.mutate(upstreamOf(form))}>
        <ConnectFields />
        <Button type="submit" variant="primary" className="order-last w-fit" busy={add.isPending}>
          {SUBMIT}
        </Button>
      </Form>
    </Card>
  );
}

export function NewUpstream({ onClose }: { onClose: () => void }): ReactNode {
  const add = useMutation(connecting(onClose));
  return (
    <FormDialog
      wide
      title="New upstream"
      submitLabel={SUBMIT}
      mutation={add}
      onClose={onClose}
      onSubmit={(form) => add.mutate(upstreamOf(form))}
    >
      <ConnectFields named />
    </FormDialog>
  );
}
