import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field, Input } from '@/components/ui/field';
import { Form, textOf } from '@/components/ui/form';
import { Loaded } from '@/components/ui/states';
import { toast } from '@/components/ui/toast';
import { MEASURES, measureSchema, type Thresholds } from '@/server/domain/release';

const inPercent = (share: number): number => Number((share * 100).toPrecision(6));

function ThresholdsForm({
  minCases,
  maxRegressions,
  minPassRate,
  falseAlarmRate,
  tolerance,
}: Thresholds): ReactNode {
  const mayChange = useCan('policy.manage');
  const save = useMutation(
    trpc.releases.saveThresholds.mutationOptions({
      meta: { inlineError: true },
      onSuccess: () => toast('Saved in a new release.'),
    }),
  );
  function submit(form: FormData): void {
    const [number, share] = [
      (name: string) => Number(textOf(form, name)),
      (name: string) => Number(textOf(form, name)) / 100,
    ];
    save.mutate({
      minCases: number('minCases'),
      maxRegressions: number('maxRegressions'),
      minPassRate: share('minPassRate'),
      falseAlarmRate: share('falseAlarmRate'),
      tolerance: Object.fromEntries(measureSchema.options.map((measure) => [measure, share(measure)])),
    });
  }
  const common = { type: 'number', min: 0, required: true, disabled: !mayChange };
  return (
    <Form onSubmit={submit} error={save.error}>
      <Card
        title="Gate"
        description="A candidate is judged by the live release’s thresholds, never by its own."
      >
        <div className="grid gap-4 sm:grid-cols-3">
          <Field label="Fewest cases" hint="With a smaller set, nothing passes.">
            <Input {...common} name="minCases" max={500} defaultValue={minCases} />
          </Field>
          <Field label="Most regressions" hint="Cases that fail, and pass under the live release.">
            <Input {...common} name="maxRegressions" max={500} defaultValue={maxRegressions} />
          </Field>
          <Field label="Lowest pass rate (%)">
            <Input
              {...common}
              name="minPassRate"
              max={100}
              step="any"
              defaultValue={inPercent(minPassRate)}
            />
          </Field>
        </div>
      </Card>
      <Card title="Canary" description="How far each measure may rise above the live release’s own figure.">
        <div className="grid gap-4 sm:grid-cols-2 lg:grid-cols-3">
          {measureSchema.options.map((measure) => (
            <Field key={measure} label={`${MEASURES[measure][0]} (%)`} hint={MEASURES[measure][1]}>
              <Input
                {...common}
                name={measure}
                max={1000}
                step="any"
                defaultValue={inPercent(tolerance[measure])}
              />
            </Field>
          ))}
          <Field
            label="Risk of a false alarm (%)"
            hint="Over all measures and the canary’s whole life. A lower risk takes more cases."
          >
            <Input
              {...common}
              name="falseAlarmRate"
              min={0.1}
              max={20}
              step="any"
              defaultValue={inPercent(falseAlarmRate)}
            />
          </Field>
        </div>
      </Card>
      <Button
        type="submit"
        variant="primary"
        className="justify-self-start"
        busy={save.isPending}
        disabledReason={!mayChange && 'Only an admin changes thresholds.'}
      >
        Save thresholds
      </Button>
    </Form>
  );
}

export function ThresholdsTab(): ReactNode {
  const query = useQuery(trpc.releases.thresholds.queryOptions());
  return (
    <Loaded query={query}>{(saved) => <ThresholdsForm key={JSON.stringify(saved)} {...saved} />}</Loaded>
  );
}
