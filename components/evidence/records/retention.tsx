'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Eraser, Lock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { countOf } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { EmptyState, Loaded } from '@/components/ui/states';
import { Table, type Column } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { EvidenceFrame, describePeriod } from '../frame';
import { CLASSES, RETIRING } from '../retention-fields';
import { EraseDialog } from './erase-dialog';
import { HoldDialog } from './hold-dialog';

type Hold = Outputs['evidence']['holds']['items'][number];
type Kept = Outputs['evidence']['retention']['items'][number];

function keptFor(retention: Kept['retention'], name: (typeof CLASSES)[number][0]): string {
  const { days } = retention[name];
  if (name !== 'events' && retention.digestsOnly) return 'Digests only';
  return days === null ? 'Always' : countOf(days, 'day');
}

const SCHEDULE: Column<Kept>[] = [
  { header: 'Use case', cell: ({ name }) => <span className="font-medium">{name}</span> },
  ...CLASSES.map(([name, header]): Column<Kept> => ({
    header,
    className: 'min-w-40',
    cell: ({ retention }) => (
      <>
        <p>{keptFor(retention, name)}</p>
        <p className="text-xs text-muted wrap-anywhere">{retention[name].purpose}</p>
      </>
    ),
  })),
];

function covers(hold: Hold): ReactNode {
  const { caseId, teamName, requesterName } = hold;
  const conditions = [
    teamName && `of ${teamName}`,
    requesterName && `asked by ${requesterName}`,
    describePeriod(hold),
  ].filter(Boolean);
  if (!caseId) return conditions.length > 0 ? `Runs ${conditions.join(', ')}` : 'Every run';
  return (
    <Link href={`/evidence?caseId=${caseId}`} className="link">
      One case
    </Link>
  );
}

function Holds({ governs }: { governs: boolean }): ReactNode {
  const holds = useQuery(trpc.evidence.holds.queryOptions());
  const [dialog, setDialog] = useState<Hold | 'new' | null>(null);
  const close = (): void => setDialog(null);
  const release = useMutation(
    trpc.evidence.releaseHold.mutationOptions({ meta: { inlineError: true }, onSuccess: close }),
  );
  const forAdmins = !governs && 'Only an admin places and releases holds.';
  return (
    <Card
      flush
      title="Legal holds"
      description="A hold overrides retention and erasure."
      actions={
        <Button icon={<Lock />} disabledReason={forAdmins} onClick={() => setDialog('new')}>
          Place a hold
        </Button>
      }
    >
      <Loaded query={holds}>
        {({ items }) => (
          <Table
            label="Legal holds"
            rows={items}
            rowKey={({ id }) => id}
            empty={
              <EmptyState icon={<Lock />} title="No hold is in force">
                {governs ? 'Place one' : 'An admin can place one'} to keep a case, a team or a period past its
                retention.
              </EmptyState>
            }
            columns={[
              {
                header: 'Matter',
                cell: ({ name }) => <span className="font-medium wrap-anywhere">{name}</span>,
              },
              { header: 'Covers', cell: covers },
              { header: 'Placed by', className: 'max-md:hidden', cell: ({ authorName }) => authorName },
              {
                header: 'Since',
                className: 'max-md:hidden',
                cell: ({ createdAt }) => <Time at={createdAt} />,
              },
              {
                header: 'Actions',
                hideHeader: true,
                numeric: true,
                cell: (hold) => (
                  <Button
                    size="sm"
                    aria-label={`Release ${hold.name}`}
                    disabledReason={forAdmins}
                    onClick={() => setDialog(hold)}
                  >
                    Release
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {dialog === 'new' && <HoldDialog onClose={close} />}
      {dialog && dialog !== 'new' && (
        <FormDialog
          danger
          title={`Release “${dialog.name}”?`}
          description="Content that only this hold was keeping past its retention is erased within an hour."
          submitLabel="Release hold"
          mutation={release}
          onSubmit={() => release.mutate({ id: dialog.id })}
          onClose={close}
        />
      )}
    </Card>
  );
}

export function RetentionPage(): ReactNode {
  const governs = useCan('evidence.govern');
  const oversees = useCan('evidence.oversee');
  const schedule = useQuery(trpc.evidence.retention.queryOptions());
  const [erasing, setErasing] = useState(false);
  return (
    <EvidenceFrame
      description="What is kept, why and for how long."
      actions={
        governs && (
          <Button icon={<Eraser />} onClick={() => setErasing(true)}>
            Erase a data subject
          </Button>
        )
      }
    >
      <Card
        flush
        title="Schedule"
        description={`Counted from the end of each run. An action is a tier 2 or 3 call. ${RETIRING}`}
        actions={governs && <ButtonLink href="/settings/use-cases">Edit use cases</ButtonLink>}
      >
        <Loaded query={schedule}>
          {({ items }) => (
            <Table label="Schedule" rows={items} rowKey={({ key }) => key} columns={SCHEDULE} />
          )}
        </Loaded>
      </Card>
      {oversees && <Holds governs={governs} />}
      {erasing && <EraseDialog onClose={() => setErasing(false)} />}
    </EvidenceFrame>
  );
}
