import { useMutation } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Camera } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Inputs, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { countOf, formatTime } from '@/components/ui/format';
import { GUTTER } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';

type Listed = Outputs['knowledge']['snapshots'];

/** Says so whenever agents do not read the live corpus. */
export function ServingNotice({ serving, items }: Listed): ReactNode {
  const served = items.find(
    ({ key }) => key === (serving.fallingBack ? serving.lastKnownGood : serving.snapshot),
  );
  if (!served) return null;
  if (served.stale)
    return (
      <Callout tone="danger" title="Searches are being refused">
        The snapshot “{served.name}” is past its freshness policy. Serve a newer one, or the live corpus.
      </Callout>
    );
  return (
    <Callout tone={serving.fallingBack ? 'warn' : 'neutral'}>
      Agents read the {serving.fallingBack && 'last known good'} snapshot “{served.name}”, which is fresh
      until {formatTime(served.staleFrom)}. It leaves out {countOf(served.later, 'later document')}.
    </Callout>
  );
}

function TakeDialog({ onClose }: { onClose: () => void }): ReactNode {
  const take = useMutation(
    trpc.knowledge.takeSnapshot.mutationOptions({ meta: { inlineError: true }, onSuccess: onClose }),
  );
  return (
    <FormDialog
      title="Take a snapshot"
      description="It holds the documents that are in the corpus now. One that is withdrawn, superseded or expired later is still never served."
      submitLabel="Take snapshot"
      mutation={take}
      onClose={onClose}
      onSubmit={(form) =>
        take.mutate({
          key: textOf(form, 'key'),
          name: textOf(form, 'name'),
          freshDays: Number(textOf(form, 'days')),
        })
      }
    >
      <Field label="Name">
        <Input name="name" maxLength={100} required />
      </Field>
      <Field label="Key" hint="Lower case. Releases name it by this.">
        <Input name="key" pattern="[a-z][a-z\d_\-]{0,63}" required />
      </Field>
      <Field label="Fresh for (days)" hint="After that it is refused, and searches that depend on it fail.">
        <Input name="days" type="number" min={1} max={3650} defaultValue={30} required />
      </Field>
    </FormDialog>
  );
}

function Serving({ serving, items }: Listed): ReactNode {
  const [mayGovern, mayContain] = [useCan('knowledge.govern'), useCan('stops.manage')];
  const [change, setChange] = useState<{
    asked: Inputs['knowledge']['serve'];
    title: string;
    description: string;
  }>();
  const close = (): void => setChange(undefined);
  const serve = useMutation(
    trpc.knowledge.serve.mutationOptions({
      meta: { inlineError: true },
      onSuccess() {
        toast('Saved in a new release.');
        close();
      },
    }),
  );
  const options = items.map(({ key, name, stale }) => ({
    value: key,
    label: stale ? `${name} (stale)` : name,
  }));
  const nameOf = (key: string): string => `“${items.find((item) => item.key === key)?.name}”`;
  const switching = serving.fallingBack
    ? { title: 'Stop falling back', description: 'Each run reads what its own release names again.' }
    : {
        title: 'Fall back now',
        description: 'Every run, those under way included, reads the last known good snapshot.',
      };
  return (
    <Card title="What agents read">
      <div className="grid items-start gap-4 sm:grid-cols-2">
        <Field label="New runs read" hint="A run keeps what its release names.">
          <Select
            disabled={!mayGovern}
            value={serving.snapshot ?? ''}
            options={[{ value: '', label: 'The live corpus' }, ...options]}
            onChange={(key) =>
              setChange({
                asked: { snapshot: key || null },
                title: `Serve ${key ? nameOf(key) : 'the live corpus'}`,
                description: 'This makes a release. Runs that begin after it are pinned to it.',
              })
            }
          />
        </Field>
        <Field label="Last known good" hint="What to fall back to after a bad import.">
          <Select
            disabled={!mayGovern}
            value={serving.lastKnownGood ?? ''}
            options={[{ value: '', label: 'None' }, ...options]}
            onChange={(key) =>
              setChange({
                asked: { lastKnownGood: key || null },
                title: key ? `Mark ${nameOf(key)} as good` : 'Mark none as good',
                description: 'It is served only while an operator falls back to it.',
              })
            }
          />
        </Field>
      </div>
      {mayContain && (
        <Button
          className="mt-4"
          disabledReason={!serving.lastKnownGood && 'No snapshot is marked as the last known good.'}
          onClick={() => setChange({ ...switching, asked: { fallingBack: !serving.fallingBack } })}
        >
          {switching.title}
        </Button>
      )}
      {change && (
        <FormDialog
          title={change.title}
          description={change.description}
          submitLabel="Confirm"
          mutation={serve}
          onSubmit={() => serve.mutate(change.asked)}
          onClose={close}
        />
      )}
    </Card>
  );
}

export function Snapshots({
  query,
}: {
  query: { data: Listed | undefined; error: unknown; refetch(): unknown };
}): ReactNode {
  const mayTake = useCan('knowledge.govern');
  const [taking, setTaking] = useState(false);
  return (
    <Loaded query={query}>
      {(listed) => (
        <div className={clsx('grid max-w-4xl grid-cols-1 gap-4 py-4', GUTTER)}>
          <Serving {...listed} />
          <Card
            flush
            title="Snapshots"
            actions={
              mayTake && (
                <Button icon={<Camera />} onClick={() => setTaking(true)}>
                  Take a snapshot
                </Button>
              )
            }
          >
            <Table
              label="Snapshots"
              rows={listed.items}
              rowKey={({ key }) => key}
              empty={
                <EmptyState compact title="No snapshots">
                  An admin can take one while the corpus is known to be right.
                </EmptyState>
              }
              columns={[
                { header: 'Name', cell: ({ name }) => <span className="font-medium">{name}</span> },
                { header: 'Taken', className: 'max-md:hidden', cell: ({ takenAt }) => <Time at={takenAt} /> },
                {
                  header: 'Fresh until',
                  cell: ({ stale, staleFrom }) =>
                    stale ? <Badge tone="warn">Stale</Badge> : <Time at={staleFrom} />,
                },
                { header: 'Valid documents', numeric: true, cell: ({ documents }) => documents },
                { header: 'Left out', numeric: true, className: 'max-md:hidden', cell: ({ later }) => later },
              ]}
            />
          </Card>
          {taking && <TakeDialog onClose={() => setTaking(false)} />}
        </div>
      )}
    </Loaded>
  );
}
