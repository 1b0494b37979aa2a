import { useMutation } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { formatPercent } from '@/components/ui/format';
import { Progress } from '@/components/ui/progress';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import type { Forecast } from '@/server/operations/capacity/forecast';
import { CsvLink, NONE, formatAmount, useHead } from '../figures';
import type { WhatIf } from './what-if';

type Pressure = Forecast['pressures'][number];

const KINDS = { agent: 'Agent', model: 'Model limit', queue: 'Human queue' };
const MEASURES = {
  open_calls: 'calls at once',
  tokens_a_minute: 'tokens a minute',
  calls_a_minute: 'calls a minute',
  busy_reviewers: 'reviewers busy',
};
const BASES = {
  stated: 'as stated',
  signalbox: 'Signalbox’s own limit',
  rate_limit: 'its rate limit',
  staff: 'what its staff can carry',
  unknown: 'no limit is stated',
};

function Use({ name, demand, limit }: Pressure): ReactNode {
  if (limit === null) return NONE;
  if (demand > limit)
    return (
      <Badge tone="danger" icon={<TriangleAlert />}>
        Over
      </Badge>
    );
  const share = limit > 0 ? demand / limit : 0;
  return (
    <span className="inline-flex items-center gap-2">
      {formatPercent(share)}
      <Progress label={`Use of ${name}`} value={share} className="w-16 max-md:hidden" />
    </span>
  );
}

function First({ first, volume }: { first: Pressure | undefined; volume: number }): ReactNode {
  if (!first || first.fullAtVolume === null) return null;
  const { kind, name, fullAtVolume } = first;
  return (
    <Callout
      tone={fullAtVolume < volume ? 'warn' : 'accent'}
      title={`Pressure appears first at ${name} (${KINDS[kind].toLowerCase()})`}
      className="m-3"
    >
      {fullAtVolume === 0
        ? 'It is over its limit at any volume.'
        : `It reaches its limit at ${formatAmount(fullAtVolume)} times the measured volume.`}
    </Callout>
  );
}

export function Pressures({ rows, whatIf }: { rows: Pressure[]; whatIf: WhatIf }): ReactNode {
  const [stating, setStating] = useState<Pressure | null>(null);
  const [head, more] = useHead(rows);
  const unknown = rows.filter((row) => row.basis === 'unknown' && !head.includes(row));
  return (
    <Card
      flush
      title="Pressure"
      description="In a busy hour."
      actions={<CsvLink table="pressures" of="pressure" query={whatIf} />}
    >
      <First first={rows[0]} volume={whatIf.volume} />
      <Table
        label="Pressure"
        rows={[...head, ...unknown]}
        rowKey={({ id, measure }) => `${id} ${measure}`}
        empty={
          <EmptyState compact title="Nothing was drawn on">
            The measured runs called no agent or model, and needed no person.
          </EmptyState>
        }
        columns={[
          {
            header: 'Resource',
            className: 'wrap-anywhere',
            cell: ({ name, kind }) => (
              <>
                <p className="font-medium">{name}</p>
                <p className="text-xs text-muted">{KINDS[kind]}</p>
              </>
            ),
          },
          {
            header: 'Demand',
            className: 'max-md:hidden',
            cell: ({ demand, measure }) => `${formatAmount(demand)} ${MEASURES[measure]}`,
          },
          {
            header: 'Limit',
            className: 'max-md:hidden',
            cell: ({ limit, basis }) => (
              <>
                {limit !== null && formatAmount(limit)}{' '}
                <span className="text-xs text-muted">{BASES[basis]}</span>
              </>
            ),
          },
          { header: 'Used', numeric: true, cell: (row) => <Use {...row} /> },
          {
            header: 'Full at',
            numeric: true,
            cell: ({ fullAtVolume: at }) =>
              at === null ? NONE : at > 10_000 ? '> 10,000 ×' : `${formatAmount(at)} ×`,
          },
          {
            header: 'Actions',
            hideHeader: true,
            numeric: true,
            className: 'max-md:hidden',
            cell: (row) =>
              row.basis !== 'staff' &&
              row.basis !== 'rate_limit' && (
                <Button
                  size="sm"
                  variant="ghost"
                  aria-label={`State limit: ${row.name}, ${MEASURES[row.measure]}`}
                  onClick={() => setStating(row)}
                >
                  State limit
                </Button>
              ),
          },
        ]}
      />
      {more}
      {stating && <LimitDialog {...stating} onClose={() => setStating(null)} />}
    </Card>
  );
}

function LimitDialog({
  id,
  name,
  measure,
  limit,
  basis,
  onClose,
}: Pressure & { onClose: () => void }): ReactNode {
  const state = useMutation(
    trpc.operations.stateLimit.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  if (measure === 'busy_reviewers') return null;
  return (
    <FormDialog
      title={`What ${name} can take`}
      description="Only the forecast reads this. To enforce a limit, set a rate limit in Settings, Budgets."
      submitLabel="Save limit"
      mutation={state}
      onClose={onClose}
      onSubmit={(form) =>
        state.mutate({ measure, targetId: id, amount: Number(textOf(form, 'amount')) || null })
      }
    >
      <Field label={`Most ${MEASURES[measure]}`} hint="Leave it empty if it is not known.">
        <Input
          name="amount"
          type="number"
          min={1}
          max={2_000_000_000}
          defaultValue={(basis === 'stated' && limit) || ''}
        />
      </Field>
    </FormDialog>
  );
}
