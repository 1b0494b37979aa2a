import { useMutation } from '@tanstack/react-query';
import { Ban, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useAgentOptions } from '@/components/client/use-agents';
import { useTeamOptions } from '@/components/client/use-teams';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/field';
import { textOf } from '@/components/ui/form';
import { optionsOf } from '@/components/ui/options';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { lacksReconciliation } from '@/server/domain/tool';
import { HolderName, MigrateButton, mustMigrate } from '../holder';
import type { Holder, Tool } from '../types';

const KINDS = { agent: 'Agent', team: 'Team' };
const HINTS = {
  agent: 'It can list and call the tool at the MCP endpoint.',
  team: 'Its members’ plans can have the tool as a step, and its API keys can call it at the MCP endpoint.',
};

function EntitleDialog({ tool, onClose }: { tool: Tool; onClose: () => void }): ReactNode {
  const [kind, setKind] = useState<Holder['kind']>('agent');
  const options = { agent: useAgentOptions(), team: useTeamOptions() }[kind].filter(
    ({ value }) => !tool.holders.some(({ holderId }) => holderId === value),
  );
  const entitle = useMutation(
    trpc.tools.entitle.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      title={`Entitle to “${tool.title}”`}
      description={`They are pinned to version ${tool.version}.`}
      submitLabel="Entitle"
      mutation={entitle}
      onClose={onClose}
      onSubmit={(form) => entitle.mutate({ tool: tool.key, [`${kind}Id`]: textOf(form, 'holder') })}
    >
      <Segmented label="Whom" options={optionsOf(KINDS)} value={kind} onChange={setKind} />
      <Field label={KINDS[kind]} hint={HINTS[kind]}>
        <Select key={kind} name="holder" required options={[{ value: '', label: 'Choose…' }, ...options]} />
      </Field>
    </FormDialog>
  );
}

function RevokeDialog({ holder: { id, name }, onClose }: { holder: Holder; onClose: () => void }): ReactNode {
  const revoke = useMutation(
    trpc.tools.revoke.mutationOptions({ onSuccess: onClose, meta: { inlineError: true } }),
  );
  return (
    <FormDialog
      danger
      title={`Revoke the entitlement of ${name}?`}
      description="The tool no longer exists for them. Their calls that wait for approval will not be sent."
      submitLabel="Revoke"
      mutation={revoke}
      onClose={onClose}
      onSubmit={() => revoke.mutate({ id })}
    />
  );
}

function obstacleTo({ status, terms }: Tool): string | false {
  if (status === 'gone') return 'Its server no longer offers it.';
  if (status !== 'accepted' || !terms) return 'Accept its definition first.';
  return (
    lacksReconciliation(terms) &&
    `A tier ${terms.riskTier} tool needs a reconciliation procedure first. Edit its terms.`
  );
}

export function Entitlements({ tool }: { tool: Tool }): ReactNode {
  const [open, setOpen] = useState<Holder | 'entitle' | null>(null);
  const close = (): void => setOpen(null);
  return (
    <Card
      flush
      title="Who is entitled"
      actions={
        tool.mayManage && (
          <Button
            size="sm"
            icon={<Plus />}
            disabledReason={obstacleTo(tool)}
            onClick={() => setOpen('entitle')}
          >
            Entitle
          </Button>
        )
      }
    >
      <Table
        label="Entitlements"
        rows={tool.holders}
        rowKey={({ id }) => id}
        empty={
          <EmptyState compact title="Nobody yet">
            {obstacleTo(tool) || 'Entitle an agent, or a team for its plans and keys.'}
          </EmptyState>
        }
        columns={[
          { header: 'Who', cell: (holder) => <HolderName holder={holder} /> },
          {
            header: 'Pinned to',
            cell: ({ version, refused }) => (
              <span className="flex flex-wrap items-center gap-x-2">
                Version {version}
                {refused && (
                  <Badge tone="danger" icon={<Ban />}>
                    Calls refused
                  </Badge>
                )}
              </span>
            ),
          },
          {
            header: 'Since',
            cell: ({ grantedAt }) => <Time at={grantedAt} />,
            className: 'whitespace-nowrap max-md:hidden',
          },
          {
            header: 'Actions',
            hideHeader: true,
            cell: (holder) =>
              holder.mayChange && (
                <div className="flex flex-wrap justify-end gap-1 py-1">
                  {mustMigrate(holder) && <MigrateButton tool={tool} holder={holder} />}
                  <Button size="sm" aria-label={`Revoke ${holder.name}`} onClick={() => setOpen(holder)}>
                    Revoke
                  </Button>
                </div>
              ),
          },
        ]}
      />
      {open === 'entitle' ? (
        <EntitleDialog tool={tool} onClose={close} />
      ) : (
        open && <RevokeDialog holder={open} onClose={close} />
      )}
    </Card>
  );
}
