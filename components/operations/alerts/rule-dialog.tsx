import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { FormDialog } from '@/components/ui/dialog';
import { Checkbox, Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import {
  METRICS,
  METRIC_KEYS,
  WINDOWS,
  WINDOW_MINUTES,
  type AlertRule,
  type Unit,
} from '@/server/domain/alert-rule';
import { KIND_LABELS, useSubjects } from '../use-subjects';

const UNITS: Record<Unit, string> = {
  share: 'Threshold, in percent',
  times: 'Threshold, as a multiple of the baseline',
  usd: 'Threshold, in dollars',
  seconds: 'Threshold, in seconds',
  count: 'Threshold',
};

const WITH_SUBJECTS = METRIC_KEYS.filter((key) => METRICS[key].per).map((value) => ({
  value,
  label: METRICS[value].label,
}));
const WINDOW_OPTIONS = WINDOW_MINUTES.map((minutes) => ({
  value: String(minutes),
  label: `The last ${WINDOWS[minutes]}`,
}));

/** With no rule, it makes an exception for one subject. */
export function RuleDialog({
  title,
  rule,
  onClose,
}: {
  title: string;
  rule?: AlertRule;
  onClose: () => void;
}): ReactNode {
  const [metric, setMetric] = useState(rule?.metric ?? 'agent_failures');
  const { per, unit, over } = METRICS[metric];
  const start = rule ?? { ...METRICS[metric], enabled: true };
  const scale = unit === 'share' ? 100 : 1;
  const subjects = useSubjects(rule ? null : per);
  const save = useMutation(
    trpc.operations.saveRule.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title={title}
      description={
        !rule && 'It takes the place of the general rule for one subject. Switch it off to silence that one.'
      }
      submitLabel="Save rule"
      mutation={save}
      onClose={onClose}
      onSubmit={(form) =>
        save.mutate({
          metric,
          subjectId: rule?.subjectId ?? textOf(form, 'subjectId'),
          enabled: form.has('enabled'),
          threshold: Number(textOf(form, 'threshold')) / scale,
          windowMinutes: WINDOW_MINUTES.find((minutes) => String(minutes) === textOf(form, 'window')),
          minCount: over ? Number(textOf(form, 'minCount')) : undefined,
        })
      }
    >
      {!rule && (
        <Field label="Rule">
          <Select value={metric} options={WITH_SUBJECTS} onChange={setMetric} />
        </Field>
      )}
      <div key={metric} className="grid gap-4">
        {!rule && per && (
          <Field label={KIND_LABELS[per]}>
            <Select name="subjectId" required options={subjects} />
          </Field>
        )}
        <Field label={UNITS[unit]}>
          <Input
            name="threshold"
            type="number"
            required
            step="any"
            min={0.0001}
            max={unit === 'share' ? 100 : 1_000_000}
            defaultValue={Number((start.threshold * scale).toPrecision(10))}
          />
        </Field>
        {over && (
          <div className="grid grid-cols-2 gap-4">
            <Field label="Window">
              <Select name="window" options={WINDOW_OPTIONS} defaultValue={start.windowMinutes} />
            </Field>
            <Field label={`Fewest ${over}`}>
              <Input
                name="minCount"
                type="number"
                required
                min={1}
                max={1_000_000}
                defaultValue={start.minCount}
              />
            </Field>
          </div>
        )}
        <Checkbox name="enabled" label="Raise alerts" defaultChecked={start.enabled} />
      </div>
    </FormDialog>
  );
}
