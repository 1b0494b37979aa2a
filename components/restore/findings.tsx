import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { Card, Fact, Facts, Stat } from '@/components/ui/card';
import { DownloadButton } from '@/components/ui/download-button';
import { formatCount } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { Restore } from '@/server/domain/restore';

export function Findings({ restore }: { restore: Restore }): ReactNode {
  const { backupAt, epoch, journalFound, unreadableLines, released, appliedAgain, toRedo } = restore;
  const known = (count: number): string => (journalFound ? formatCount(count) : 'Unknown');
  return (
    <>
      {!journalFound && !released && (
        <Callout tone="danger" title="The old installation’s journal was not found">
          Erasures and revocations made after the backup are undone, budgets have forgotten what they spent
          since, and a request that is made again can act twice. To put that right, copy its checkpoint folder
          to <code>{restore.folder}</code> and restart Signalbox before you release dispatch.
        </Callout>
      )}
      {unreadableLines > 0 && (
        <Callout
          tone="warn"
          title={`Lines of the journal that could not be read: ${formatCount(unreadableLines)}`}
        >
          One that a crash cut short is harmless. Otherwise, check recent erasures and revocations by hand.
        </Callout>
      )}
      <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
        <Stat
          label="Unfinished runs"
          value={formatCount(restore.unfinishedRuns)}
          note="Each asks before it acts"
        />
        <Stat label="Pending approvals voided" value={formatCount(restore.voidedApprovals)} />
        <Stat label="Actions in the lost time" value={known(restore.lostActionCount)} />
        <Stat
          label="Changes applied again"
          value={known(appliedAgain.reduce((sum, { count }) => sum + count, 0))}
        />
      </div>
      <Card title="What happened">
        <Facts>
          <Fact label="Restored from">
            {backupAt ? (
              <>
                A backup of <Time at={backupAt} seconds />
              </>
            ) : (
              'A snapshot that is behind the last outside checkpoint'
            )}
          </Fact>
          <Fact label="Restored at">
            <Time at={restore.foundAt} seconds />
          </Fact>
          <Fact label="Evidence">
            {epoch
              ? `Epoch ${epoch.number} of the log began, and every export says so.`
              : 'The restored log does not match its own checkpoint, so nothing more can be sealed.'}
            {epoch?.lost && (
              <>
                {' '}
                The lost log ran until at least <Time at={epoch.lost.time} seconds />.
              </>
            )}
          </Fact>
          {released && (
            <Fact label="Released">
              By {released.by}, <Time at={released.at} />: {released.reason}
            </Fact>
          )}
        </Facts>
      </Card>
      {journalFound && (
        <>
          <LostActions restore={restore} />
          <div className="grid items-start gap-5 lg:grid-cols-2">
            <Counts
              title="Applied again"
              rows={appliedAgain}
              none="The journal has no later erasure or revocation."
            />
            <Counts title="To redo by hand" rows={toRedo} none="The journal has no other change." />
          </div>
        </>
      )}
    </>
  );
}

function Counts({ title, rows, none }: { title: string; rows: Restore['toRedo']; none: string }): ReactNode {
  return (
    <Card flush title={title}>
      <Table
        label={title}
        rows={rows}
        rowKey={({ what }) => what}
        empty={
          <EmptyState compact icon={<CircleCheck />} title="Nothing">
            {none}
          </EmptyState>
        }
        columns={[
          { header: 'Change', cell: ({ what }) => what },
          { header: 'Times', numeric: true, cell: ({ count }) => formatCount(count) },
        ]}
      />
    </Card>
  );
}

function LostActions({ restore: { lostActions, lostActionCount } }: { restore: Restore }): ReactNode {
  const shown = lostActionCount > lostActions.length ? ` These are the newest ${lostActions.length}.` : '';
  return (
    <Card
      flush
      title="Actions in the lost time"
      description={`Sent after the state that was restored, so they may have taken effect. Those of the last seconds may be missing. Where the run was lost too, only its Idempotency-Key can hold back the same request made again.${shown}`}
      actions={
        lostActionCount > 0 && <DownloadButton href="/api/v1/restore/actions">Export CSV</DownloadButton>
      }
    >
      <Table
        label="Actions in the lost time"
        rows={lostActions}
        rowKey={({ messageId, at }) => messageId + at}
        empty={
          <EmptyState compact icon={<CircleCheck />} title="None is known">
            The journal has no later tier 2 or 3 call.
          </EmptyState>
        }
        columns={[
          { header: 'Sent', cell: ({ at }) => <Time at={at} seconds /> },
          {
            header: 'Action',
            className: 'wrap-anywhere',
            cell: ({ agentName, skill }) => `${agentName}: ${skill}`,
          },
          { header: 'Tier', numeric: true, className: 'max-md:hidden', cell: ({ tier }) => tier },
          {
            header: 'Message id',
            className: 'max-lg:hidden',
            cell: ({ messageId }) => <code>{messageId}</code>,
          },
          {
            header: 'Run',
            cell: ({ runId, runKept, keyed }) =>
              runKept ? (
                <Link href={`/runs/${runId}`} className="link">
                  Open
                </Link>
              ) : (
                `Lost, ${keyed ? 'and a repeat asks first' : 'with no key'}`
              ),
          },
        ]}
      />
    </Card>
  );
}
