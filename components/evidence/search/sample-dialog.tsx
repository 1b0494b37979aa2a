import { useState, type ReactNode } from 'react';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { setUrlParams } from '@/components/ui/use-url-state';
import { MAX_SAMPLE } from '@/server/domain/evidence/filter';
import type { UrlFilter } from './use-filter';

export function SampleDialog({ filter, onClose }: { filter: UrlFilter; onClose: () => void }): ReactNode {
  const [seed] = useState(() => filter.seed ?? String(crypto.getRandomValues(new Uint32Array(1))[0]));
  function draw(form: FormData): void {
    // A period with no end would gain runs, and the same seed would then draw others.
    const now = new Date().toISOString();
    const to = filter.to && Date.parse(filter.to) < Date.now() ? filter.to : now;
    setUrlParams({ sample: textOf(form, 'size'), seed: textOf(form, 'seed').trim(), to }, 'push');
    onClose();
  }
  return (
    <FormDialog
      title="Draw a random sample"
      description="From the runs that match the filters. The same filters and seed always draw the same runs, so keep the page’s address with your working papers."
      submitLabel="Draw"
      mutation={{ isPending: false, error: null }}
      onSubmit={draw}
      onClose={onClose}
    >
      <Field label="Runs to draw">
        <Input
          name="size"
          type="number"
          min={1}
          max={MAX_SAMPLE}
          defaultValue={filter.sample ?? 25}
          required
        />
      </Field>
      <Field
        label="Seed"
        hint="Any text. Choose your own, and nobody could have known the sample in advance."
      >
        <Input name="seed" defaultValue={seed} maxLength={100} pattern=".*\S.*" required />
      </Field>
    </FormDialog>
  );
}
