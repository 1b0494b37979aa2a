'use client';

import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge, TierBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { formatDuration } from '@/components/ui/format';
import { Money } from '@/components/ui/money';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { ExportYaml, ImportYaml } from '@/components/ui/yaml-buttons';
import { MODES } from '@/server/domain/priority-mode';
import { useCaseSchema } from '@/server/domain/use-case';
import { NAME_COLUMN } from './name-column';
import { UseCaseDialog } from './use-case-dialog';
import { useCaseFileSchema, type KeyedUseCase } from './use-case-yaml';

export function UseCases(): ReactNode {
  const useCases = useQuery(trpc.policy.useCases.queryOptions(undefined, { refetchInterval: 60_000 }));
  const [editing, setEditing] = useState<{ draft: KeyedUseCase; imported: boolean } | null>(null);
  const edit = (draft: KeyedUseCase, imported = false): void => setEditing({ draft, imported });
  return (
    <Card
      flush
      title="Use cases"
      description="The limits of one kind of work. Runs under way keep the version that they started with."
      actions={
        <>
          <ImportYaml schema={useCaseFileSchema} onImport={(draft) => edit(draft, true)} />
          <Button
            variant="primary"
            icon={<Plus />}
            onClick={() => edit({ ...useCaseSchema.parse({ name: 'New' }), key: '', name: '' })}
          >
            New use case
          </Button>
        </>
      }
    >
      <Loaded query={useCases}>
        {({ items }) => (
          <Table
            label="Use cases"
            rows={items}
            rowKey={({ key }) => key}
            columns={[
              NAME_COLUMN,
              {
                header: 'Mode now',
                className: 'max-md:hidden',
                cell: ({ modeNow, schedule }) => (
                  <span className="flex items-center gap-1.5">
                    {MODES[modeNow].label}
                    {schedule && <Badge>Scheduled</Badge>}
                  </span>
                ),
              },
              {
                header: 'Plans',
                className: 'max-md:hidden',
                cell: ({ limits }) => (limits.workflowsOnly ? 'Workflows only' : 'Any'),
              },
              { header: 'Up to', cell: ({ limits }) => <TierBadge tier={limits.tierCeiling} /> },
              {
                header: 'Budget',
                numeric: true,
                className: 'max-sm:hidden',
                cell: ({ limits }) => <Money micros={limits.costLimitMicros} />,
              },
              {
                header: 'Deadline',
                numeric: true,
                className: 'max-md:hidden',
                cell: ({ limits }) => formatDuration(limits.deadlineMs),
              },
              {
                header: 'Actions',
                hideHeader: true,
                cell: (useCase) => (
                  <div className="flex justify-end gap-1">
                    <ExportYaml
                      variant="ghost"
                      size="sm"
                      aria-label={`Export ${useCase.name} as YAML`}
                      fileName={useCase.key}
                      content={useCaseFileSchema.parse(useCase)}
                    />
                    <Button size="sm" aria-label={`Edit ${useCase.name}`} onClick={() => edit(useCase)}>
                      Edit
                    </Button>
                  </div>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      {editing && (
        <UseCaseDialog
          {...editing}
          takenKeys={useCases.data?.items.map(({ key }) => key) ?? []}
          onClose={() => setEditing(null)}
        />
      )}
    </Card>
  );
}
