import { useMutation } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Table } from '@/components/ui/table';
import { formatUsd } from '@/server/domain/money';
import type { Overview, Upstream } from './types';

type Row = Upstream['prices'][number] & { upstream: Upstream };

const SOURCES: Record<Row['source'], ReactNode> = {
  table: <Badge>Price table</Badge>,
  override: <Badge tone="accent">Your price</Badge>,
  self_hosted: <Badge>Self-hosted</Badge>,
  assumed: (
    <Badge
      tone="warn"
      icon={<TriangleAlert />}
      title="The table does not know this model, so a high price stands in."
    >
      Assumed
    </Badge>
  ),
};
const RATES = [
  ['input', 'Input'],
  ['output', 'Output'],
  ['cacheRead', 'Cached input'],
  ['cacheWrite', 'Cache write'],
] as const;

function PriceDialog({ row, onClose }: { row: Row; onClose: () => void }): ReactNode {
  const { upstream, model, source } = row;
  const change = useMutation(
    trpc.models.changeUpstream.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  const others = upstream.prices.filter((price) => price.source === 'override' && price.model !== model);
  function submit(form: FormData): void {
    const [input = 0, output = 0, cacheRead, cacheWrite] = RATES.map(([rate]) =>
      textOf(form, rate) ? Number(textOf(form, rate)) : undefined,
    );
    change.mutate({ id: upstream.id, prices: [...others, { model, input, output, cacheRead, cacheWrite }] });
  }
  return (
    <FormDialog
      title={`Price of ${model}`}
      description={`On ${upstream.name}, in dollars for a million tokens.`}
      submitLabel="Save price"
      mutation={change}
      onClose={onClose}
      onSubmit={submit}
    >
      <div className="grid grid-cols-2 gap-4">
        {RATES.map(([rate, label], place) => (
          <Field key={rate} label={label} optional={place > 1}>
            <Input
              name={rate}
              type="number"
              min={0}
              step="any"
              defaultValue={source === 'assumed' ? undefined : row[rate]}
              required={place <= 1}
            />
          </Field>
        ))}
      </div>
      {source === 'override' && (
        <Button
          size="sm"
          className="w-fit"
          onClick={() => change.mutate({ id: upstream.id, prices: others })}
        >
          Remove your price
        </Button>
      )}
    </FormDialog>
  );
}

export function Prices({ upstreams }: Overview): ReactNode {
  const [editing, setEditing] = useState<Row | null>(null);
  const rows = upstreams.flatMap((upstream) => upstream.prices.map((price) => ({ ...price, upstream })));
  if (rows.length === 0) return null;
  return (
    <Card
      flush
      title="Prices"
      description="Dollars for a million tokens. Override the table where you have a rate of your own."
    >
      <Table
        label="Prices"
        rows={rows}
        rowKey={({ upstream, model }) => `${upstream.id} ${model}`}
        columns={[
          {
            header: 'Model',
            className: 'min-w-32 wrap-anywhere',
            cell: ({ model, upstream, source }) => (
              <>
                <p className="font-medium">{model}</p>
                <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
                  {upstream.name} {SOURCES[source]}
                </p>
              </>
            ),
          },
          ...RATES.slice(0, 3).map(([rate, header]) => ({
            header,
            numeric: true,
            className: rate === 'cacheRead' ? 'max-md:hidden' : undefined,
            cell: (row: Row) => formatUsd(row[rate] ?? row.input),
          })),
          {
            header: 'Actions',
            hideHeader: true,
            numeric: true,
            cell: (row) => (
              <Button size="sm" aria-label={`Set the price of ${row.model}`} onClick={() => setEditing(row)}>
                Set
              </Button>
            ),
          },
        ]}
      />
      {editing && <PriceDialog row={editing} onClose={() => setEditing(null)} />}
    </Card>
  );
}
