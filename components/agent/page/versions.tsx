import { useMutation } from '@tanstack/react-query';
import { Plus, RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc, type Outputs } from '@/components/client/trpc';
import { Badge, type Tone } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import type { VersionStatus } from '@/server/domain/agent-health';
import { Sentences } from '../sentences';
import type { Agent, Version } from '../types';

const STATUSES: Record<VersionStatus, { label: string; tone: Tone; verb: string; effect: string }> = {
  active: { label: 'Active', tone: 'ok', verb: 'Restore', effect: 'Plans can use it again.' },
  deprecated: {
    label: 'Deprecated',
    tone: 'warn',
    verb: 'Deprecate',
    effect: 'It is used only for skills that no active version offers.',
  },
  retired: {
    label: 'Retired',
    tone: 'neutral',
    verb: 'Retire',
    effect:
      'No new call goes to it, not even one that has been approved. Calls in flight finish, and you can restore it.',
  },
};

const MOVES: Record<VersionStatus, VersionStatus[]> = {
  active: ['deprecated', 'retired'],
  deprecated: ['active', 'retired'],
  retired: ['active'],
};

const REFRESHED: Record<Outputs['agents']['refresh']['items'][number]['outcome'], [string, Tone]> = {
  unchanged: ['The card has not changed.', 'ok'],
  updated: ['The card’s description was updated.', 'ok'],
  waiting: ['The card has changed, and waits for your decision.', 'warn'],
  declined: ['The card still holds the change that was declined.', 'warn'],
  failed: ['The card could not be read.', 'danger'],
};

/** A version that another has taken over has no skills left. */
export const inService = ({ versions }: Agent): Version[] =>
  versions.filter(({ status, skills }) => status !== 'retired' && skills.length > 0);

export function VersionBadge({ status }: { status: VersionStatus }): ReactNode {
  return <Badge tone={STATUSES[status].tone}>{STATUSES[status].label}</Badge>;
}

function CardOrigin({ version: { card, signedBy } }: { version: Version }): ReactNode {
  return (
    <>
      <p>{signedBy ? `Signed with “${signedBy.kid}”` : 'Unsigned'}</p>
      {card && (
        <p className="text-xs text-muted">
          {card.url ? (
            <>
              {card.url}, last tried <Time at={card.refreshedAt} relative />
            </>
          ) : (
            'Not refreshed'
          )}
        </p>
      )}
    </>
  );
}

interface Move {
  version: Version;
  status: VersionStatus;
}

function MoveDialog({ id, version, status, onClose }: Move & { id: string; onClose: () => void }): ReactNode {
  const move = useMutation(
    trpc.agents.setStatus.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  const { verb, effect } = STATUSES[status];
  return (
    <FormDialog
      title={`${verb} version ${version.version}?`}
      description={effect}
      submitLabel={verb}
      danger={status === 'retired'}
      mutation={move}
      onClose={onClose}
      onSubmit={() => move.mutate({ id, versionId: version.id, status })}
    />
  );
}

export function Versions({ agent }: { agent: Agent }): ReactNode {
  const { id, versions, mayManage } = agent;
  const [move, setMove] = useState<Move | null>(null);
  const refresh = useMutation(
    trpc.agents.refresh.mutationOptions({
      onSuccess: ({ items }) =>
        new Set(items.map(({ outcome }) => outcome)).forEach((outcome) => toast(...REFRESHED[outcome])),
    }),
  );
  const live = inService(agent);
  const about = (sentences: (card: NonNullable<Version['card']>) => string[]): string[] =>
    live.flatMap(({ version, card }) =>
      (card ? sentences(card) : []).map((sentence) => `${version}: ${sentence}`),
    );

  return (
    <>
      <Sentences
        tone="warn"
        title="The card cannot be read, so the accepted one stays in force"
        items={about(({ refreshError }) => (refreshError ? [refreshError] : []))}
      />
      <Card
        flush
        title="Versions"
        description="Versions at different endpoints stand side by side, each with its own reputation."
        actions={
          mayManage && (
            <>
              <Button
                icon={<RefreshCw />}
                busy={refresh.isPending}
                disabledReason={
                  !live.some(({ card }) => card?.url) && 'No version in service has a card address.'
                }
                onClick={() => refresh.mutate({ id })}
              >
                Read the card again
              </Button>
              <ButtonLink icon={<Plus />} href={`/catalog/new?agent=${id}`}>
                Add a version
              </ButtonLink>
            </>
          )
        }
      >
        <Table
          label="Versions"
          rows={versions}
          rowKey={(version) => version.id}
          columns={[
            { header: 'Version', className: 'font-medium wrap-anywhere', cell: ({ version }) => version },
            {
              header: 'Status',
              cell: ({ status, skills }) =>
                skills.length > 0 ? <VersionBadge status={status} /> : <Badge>Replaced</Badge>,
            },
            {
              header: 'Card',
              className: 'wrap-anywhere max-md:hidden',
              cell: (version) => <CardOrigin version={version} />,
            },
            {
              header: 'Registered',
              className: 'whitespace-nowrap max-md:hidden',
              cell: ({ createdAt }) => <Time at={createdAt} />,
            },
            {
              header: 'Actions',
              hideHeader: true,
              cell: (version) => (
                <div className="flex flex-wrap justify-end gap-2">
                  {(mayManage && version.skills.length > 0 ? MOVES[version.status] : []).map((status) => (
                    <Button
                      key={status}
                      size="sm"
                      aria-label={`${STATUSES[status].verb} ${version.version}`}
                      onClick={() => setMove({ version, status })}
                    >
                      {STATUSES[status].verb}
                    </Button>
                  ))}
                </div>
              ),
            },
          ]}
        />
      </Card>
      <Sentences title="Noticed in the card" items={about(({ warnings }) => warnings)} />
      {move && <MoveDialog id={id} {...move} onClose={() => setMove(null)} />}
    </>
  );
}
