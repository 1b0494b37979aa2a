import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { BOUNDARIES, OWNERS, OWNER_FIELDS } from '@/server/domain/boundary';
import { useSubjects } from './use-subjects';

type Listed = Outputs['operations']['boundaries'];
type Boundary = Listed['items'][number];

const UNSET = <span className="text-muted">Not set</span>;

export function Boundaries(): ReactNode {
  const boundaries = useQuery(trpc.operations.boundaries.queryOptions());
  const [editing, setEditing] = useState<Boundary | null>(null);
  return (
    <Card
      flush
      title="Boundaries"
      description="Who answers for each part. Where nobody is named, alerts go to the operators, or failing them the admins."
    >
      <Loaded query={boundaries}>
        {({ items, people }) => (
          <>
            <Table
              label="Boundaries"
              rows={items}
              rowKey={({ key }) => key}
              columns={[
                {
                  header: 'Boundary',
                  cell: ({ key }) => (
                    <>
                      <p className="font-medium">{BOUNDARIES[key][0]}</p>
                      <p className="text-xs text-muted">{BOUNDARIES[key][1]}</p>
                    </>
                  ),
                },
                ...OWNER_FIELDS.map((field, place) => ({
                  header: OWNERS[field][0],
                  className: place > 0 ? 'max-md:hidden' : undefined,
                  cell: ({ [field]: id }: Boundary) =>
                    id
                      ? (people.find((person) => person.id === id)?.name ?? (
                          <span className="text-danger">Has left</span>
                        ))
                      : UNSET,
                })),
                {
                  header: 'Runbook',
                  className: 'max-md:hidden',
                  cell: ({ runbookUrl }) =>
                    runbookUrl ? (
                      <a href={runbookUrl} target="_blank" rel="noreferrer" className="link wrap-anywhere">
                        {new URL(runbookUrl).host}
                      </a>
                    ) : (
                      UNSET
                    ),
                },
                {
                  header: 'Actions',
                  hideHeader: true,
                  numeric: true,
                  cell: (boundary) => (
                    <Button
                      size="sm"
                      aria-label={`Edit ${BOUNDARIES[boundary.key][0]}`}
                      onClick={() => setEditing(boundary)}
                    >
                      Edit
                    </Button>
                  ),
                },
              ]}
            />
            {editing && (
              <BoundaryDialog boundary={editing} people={people} onClose={() => setEditing(null)} />
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

function BoundaryDialog(props: {
  boundary: Boundary;
  people: Listed['people'];
  onClose: () => void;
}): ReactNode {
  const { boundary, people, onClose } = props;
  const { key } = boundary;
  const [queueKey, setQueueKey] = useState(boundary.queueKey ?? '');
  const queues = useSubjects('queue', 'No webhooks');
  const save = useMutation(
    trpc.operations.saveBoundary.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  const options = [
    { value: '', label: 'Nobody' },
    ...people.map(({ id, name }) => ({ value: id, label: name })),
  ];
  return (
    <FormDialog
      title={BOUNDARIES[key][0]}
      description={`${BOUNDARIES[key][1]}. An owner sees and acknowledges its alerts. Setting a switch takes the operator role.`}
      submitLabel="Save owners"
      mutation={save}
      onClose={onClose}
      onSubmit={(form) => {
        const given = [...OWNER_FIELDS, 'runbookUrl'].map((name) => [
          name,
          textOf(form, name).trim() || null,
        ]);
        save.mutate({ key, queueKey: queueKey || null, ...Object.fromEntries(given) });
      }}
    >
      {OWNER_FIELDS.map((field) => (
        <Field key={field} label={OWNERS[field][0]} hint={OWNERS[field][1]}>
          <Select name={field} options={options} defaultValue={boundary[field] ?? ''} />
        </Field>
      ))}
      <Field label="Runbook" optional hint="Each alert links to it.">
        <Input name="runbookUrl" type="url" maxLength={1000} defaultValue={boundary.runbookUrl ?? ''} />
      </Field>
      <Field label="Webhooks" hint="Its alerts and switches also go to the webhooks of this queue.">
        <Select value={queueKey} options={queues} onChange={setQueueKey} />
      </Field>
    </FormDialog>
  );
}
