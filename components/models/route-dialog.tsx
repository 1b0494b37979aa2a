import { useMutation } from '@tanstack/react-query';
import { ArrowUp, Plus, X } from 'lucide-react';
import { useId, useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { MODE_OPTIONS } from '@/components/settings/mode-fields';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Fieldset, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { toast } from '@/components/ui/toast';
import type { KeyedRoute, Target } from '@/server/domain/model-route';
import type { Upstream } from './types';

const NO_TARGET = { upstreamId: '', model: '' };

function TargetFields<T extends Target>(props: {
  target: T;
  upstreams: Upstream[];
  onChange: (target: T) => void;
}): ReactNode {
  const { target, upstreams, onChange } = props;
  const listId = useId();
  const upstream = upstreams.find(({ id }) => id === target.upstreamId);
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Field label="Upstream">
        <Select
          value={upstream?.id ?? ''}
          onChange={(upstreamId) => onChange({ ...target, upstreamId })}
          options={[
            { value: '', label: 'Choose' },
            ...upstreams.map(({ id, name }) => ({ value: id, label: name })),
          ]}
          required
        />
      </Field>
      <Field label="Model">
        <Input
          list={listId}
          value={target.model}
          onChange={(event) => onChange({ ...target, model: event.target.value })}
          maxLength={200}
          required
        />
      </Field>
      <datalist id={listId}>
        {upstream?.models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </div>
  );
}

function Targets(props: {
  targets: KeyedRoute['targets'];
  upstreams: Upstream[];
  onChange: (targets: KeyedRoute['targets']) => void;
}): ReactNode {
  const { targets, upstreams, onChange } = props;
  return (
    <Fieldset legend="Models, in the order they are tried" className="gap-y-2">
      {targets.map((target, place) => {
        const others = targets.toSpliced(place, 1);
        const set = (next: typeof target): void => onChange(targets.with(place, next));
        return (
          <div
            key={place}
            role="group"
            aria-label={`Choice ${place + 1}`}
            className="grid gap-2 rounded-md border p-3"
          >
            <TargetFields target={target} upstreams={upstreams} onChange={set} />
            {others.length > 0 && (
              <div className="flex flex-wrap items-center gap-x-3">
                <span className="text-muted">Goes first for</span>
                {MODE_OPTIONS.map(({ value, label }) => (
                  <Checkbox
                    key={value}
                    label={label}
                    checked={target.preferredIn.includes(value)}
                    onChange={(on) =>
                      set({
                        ...target,
                        preferredIn: [
                          ...target.preferredIn.filter((mode) => mode !== value),
                          ...(on ? [value] : []),
                        ],
                      })
                    }
                  />
                ))}
                <span className="ml-auto flex">
                  {place > 0 && (
                    <Button
                      size="sm"
                      variant="ghost"
                      icon={<ArrowUp />}
                      aria-label="Move up"
                      onClick={() => onChange(others.toSpliced(place - 1, 0, target))}
                    />
                  )}
                  <Button
                    size="sm"
                    variant="ghost"
                    icon={<X />}
                    aria-label="Remove"
                    onClick={() => onChange(others)}
                  />
                </span>
              </div>
            )}
          </div>
        );
      })}
      <Button
        size="sm"
        icon={<Plus />}
        className="w-fit"
        onClick={() => onChange([...targets, { ...NO_TARGET, preferredIn: [] }])}
      >
        Add a fallback
      </Button>
    </Fieldset>
  );
}

export function RouteDialog(props: {
  draft: KeyedRoute;
  upstreams: Upstream[];
  takenKeys: string[];
  onClose: () => void;
}): ReactNode {
  const { draft, upstreams, takenKeys, onClose } = props;
  const [exists] = useState(takenKeys.includes(draft.key));
  const [route, setRoute] = useState(draft);
  const set = (change: Partial<KeyedRoute>): void => setRoute({ ...route, ...change });
  const { key, kind, cascade } = route;
  const clash = !exists && takenKeys.includes(key) && 'Another route has this name.';
  const save = useMutation(
    trpc.models.saveRoute.mutationOptions({
      meta: { inlineError: true, untilFresh: true },
      onSuccess(saved) {
        toast(`Saved ${saved.key} as version ${saved.version}.`);
        onClose();
      },
    }),
  );
  const submit = (form: FormData): void =>
    save.mutate({
      ...route,
      cascade: kind === 'chat' ? cascade : null,
      maxOutputTokens: Number(textOf(form, 'tokens')) || route.maxOutputTokens,
      timeoutMs: Math.round(Number(textOf(form, 'seconds')) * 1000),
    });

  return (
    <FormDialog
      wide
      title={exists ? `Edit ${key}` : 'New route'}
      submitLabel={exists ? 'Save new version' : 'Create route'}
      mutation={save}
      disabledReason={clash}
      onClose={onClose}
      onSubmit={submit}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name" hint="What callers give as the model. Lower case." error={clash || null}>
          <Input
            value={key}
            onChange={({ target }) => set({ key: target.value })}
            pattern="[a-z][a-z\d._\-]{0,63}"
            disabled={exists}
            required
          />
        </Field>
        <Field label="Serves">
          <Select
            value={kind}
            onChange={(next) => set({ kind: next })}
            options={optionsOf({ chat: 'Chat', embedding: 'Embeddings' })}
          />
        </Field>
      </div>
      <Targets targets={route.targets} upstreams={upstreams} onChange={(targets) => set({ targets })} />
      {kind === 'chat' && (
        <Checkbox
          label="Cascade to a stronger model when an output fails its check"
          hint="An output fails when it is empty, cut short or refused, or breaks the caller’s schema or tools."
          checked={cascade !== null}
          onChange={(on) => set({ cascade: on ? { ...NO_TARGET, mustMatch: '' } : null })}
        />
      )}
      {kind === 'chat' && cascade && (
        <div role="group" aria-label="Stronger model" className="grid gap-3 rounded-md border p-3">
          <TargetFields target={cascade} upstreams={upstreams} onChange={(next) => set({ cascade: next })} />
          <Field
            label="The output must also match"
            optional
            hint="A regular expression, such as ^(billing|shipping)$"
          >
            <Input
              className="font-mono"
              value={cascade.mustMatch}
              onChange={({ target }) => set({ cascade: { ...cascade, mustMatch: target.value } })}
              maxLength={500}
            />
          </Field>
        </div>
      )}
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Time-out (seconds)" hint="How long a model may stay silent.">
          <Input
            name="seconds"
            type="number"
            min={0.1}
            max={3600}
            step="any"
            defaultValue={draft.timeoutMs / 1000}
            required
          />
        </Field>
        {kind === 'chat' && (
          <Field label="Most output tokens" hint="A call reserves this much, unless it asks for less.">
            <Input
              name="tokens"
              type="number"
              min={1}
              max={1_000_000}
              defaultValue={draft.maxOutputTokens}
              required
            />
          </Field>
        )}
      </div>
    </FormDialog>
  );
}
