import type { ReactNode } from 'react';
import { useTeamOptions } from '@/components/client/use-teams';
import { Checkbox, Fieldset } from '@/components/ui/field';
import { textsOf } from '@/components/ui/form';
import type { AuditScope } from '@/server/domain/principal';
import { DayField, PeriodFields, instantOf, periodOf } from './day-fields';

interface Limits {
  expiresAt: string | null;
  auditScope?: AuditScope | null;
}

/** Part of the form for a person. */
export function AuditorLimits({ limits }: { limits?: Limits }): ReactNode {
  const teams = useTeamOptions();
  const scope = limits?.auditScope;
  return (
    <details open={Boolean(scope ?? limits?.expiresAt)}>
      <summary className="cursor-pointer py-0.5 font-medium">Limits for an outside auditor</summary>
      <div className="grid gap-4 pt-3">
        <DayField
          name="expiresAt"
          label="Last day of access"
          hint="These limits are for an account whose only role is auditor. They bind its API keys too."
          instant={limits?.expiresAt}
          last
        />
        <PeriodFields from={scope?.from} to={scope?.to} />
        <Fieldset
          legend="Only runs of these teams (with none ticked, all)"
          className="grid-cols-2 sm:grid-cols-4"
        >
          {teams.map(({ value, label }) => (
            <Checkbox
              key={value}
              name="auditTeam"
              value={value}
              label={label}
              defaultChecked={scope?.teamIds.includes(value)}
            />
          ))}
        </Fieldset>
      </div>
    </details>
  );
}

export function auditorLimitsOf(form: FormData): Limits {
  const { from = null, to = null } = periodOf(form);
  const teamIds = textsOf(form, 'auditTeam');
  return {
    expiresAt: instantOf(form, 'expiresAt', { last: true }) ?? null,
    auditScope: from || to || teamIds.length > 0 ? { from, to, teamIds } : null,
  };
}
