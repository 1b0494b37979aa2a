'use client';

import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { z } from 'zod';
import { trpc, type Outputs } from '@/components/client/trpc';
import { useTeamOptions } from '@/components/client/use-teams';
import { NAME_COLUMN } from '@/components/settings/name-column';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { formatCount, formatPercent } from '@/components/ui/format';
import { Loaded } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { setUrlParams, useUrlState } from '@/components/ui/use-url-state';
import { ExportYaml, ImportYaml } from '@/components/ui/yaml-buttons';
import { queueSchema } from '@/server/domain/queue';
import { QueueForm, type KeyedQueue } from './queue-form';
import { Reviewers } from './reviewers';
import { SeedCases } from './seed-cases';

type Listed = Outputs['queues']['list']['items'][number];

const fileSchema = z.object({ key: z.string(), ...queueSchema.shape });
const BLANK = { ...queueSchema.parse({ name: 'New' }), key: '', name: '' };
/** No key can be this, so it is free to mean a queue that is not saved yet. */
const NEW = '+';

export function Queues(): ReactNode {
  const queues = useQuery(trpc.queues.list.queryOptions());
  const [openKey] = useUrlState('queue');
  const [seedKey] = useUrlState('seeds');
  const [imported, setImported] = useState<KeyedQueue | null>(null);
  function edit(key: string | null, file: KeyedQueue | null = null): void {
    setImported(file);
    setUrlParams({ queue: key, seeds: null }, 'push');
  }
  return (
    <Loaded query={queues}>
      {({ items }) => {
        const saved = items.find(({ key }) => key === openKey);
        if (saved || openKey === NEW) {
          return (
            <QueueForm
              key={openKey}
              initial={imported ?? (saved ? fileSchema.parse(saved) : BLANK)}
              isNew={!saved}
              takenKeys={items.map(({ key }) => key)}
              onClose={() => edit(null)}
            />
          );
        }
        const seeded = items.find(({ key }) => key === seedKey);
        if (seeded) return <SeedCases queue={seeded} onClose={() => edit(null)} />;
        return (
          <>
            <Card
              flush
              title="Queues"
              description="Who works each kind of item, and how soon. Review rules choose the queue."
              actions={
                <>
                  <ImportYaml
                    schema={fileSchema}
                    onImport={(file) =>
                      edit(items.some(({ key }) => key === file.key) ? file.key : NEW, file)
                    }
                  />
                  <Button variant="primary" icon={<Plus />} onClick={() => edit(NEW)}>
                    New queue
                  </Button>
                </>
              }
            >
              <QueueTable queues={items} onEdit={edit} />
            </Card>
            <Reviewers />
          </>
        );
      }}
    </Loaded>
  );
}

function QueueTable({ queues, onEdit }: { queues: Listed[]; onEdit: (key: string) => void }): ReactNode {
  const teams = useTeamOptions();
  const teamsOf = ({ teamIds }: Listed): string =>
    teams.flatMap(({ value, label }) => (teamIds.includes(value) ? label : [])).join(', ') ||
    'The requester’s team';
  return (
    <Table
      label="Queues"
      rows={queues}
      rowKey={({ key }) => key}
      columns={[
        NAME_COLUMN,
        {
          header: 'Worked by',
          className: 'max-w-64 max-md:hidden',
          cell: (queue) => <p className="line-clamp-2">{teamsOf(queue)}</p>,
        },
        {
          header: 'Reviewers',
          numeric: true,
          className: 'max-md:hidden',
          cell: ({ staff }) => (staff > 0 ? formatCount(staff) : <Badge tone="danger">Nobody</Badge>),
        },
        {
          header: 'Normal target',
          numeric: true,
          className: 'max-md:hidden',
          cell: ({ targetMinutes: { normal }, calendar }) => (
            <>
              <p>{normal % 60 === 0 ? `${normal / 60} h` : `${normal} min`}</p>
              <p className="text-xs text-muted">
                {calendar ? `Business hours, ${calendar.zone}` : 'Round the clock'}
              </p>
            </>
          ),
        },
        {
          header: 'Seeds',
          numeric: true,
          className: 'max-md:hidden',
          cell: ({ seedRate }) => (seedRate > 0 ? formatPercent(seedRate) : 'Off'),
        },
        {
          header: 'Actions',
          hideHeader: true,
          cell: (queue) => (
            <div className="flex justify-end gap-1">
              <ExportYaml
                variant="ghost"
                size="sm"
                aria-label={`Export ${queue.name} as YAML`}
                fileName={`queue-${queue.key}`}
                content={fileSchema.parse(queue)}
              />
              <Button
                size="sm"
                aria-label={`Seed cases of ${queue.name}`}
                onClick={() => setUrlParams({ seeds: queue.key }, 'push')}
              >
                Seed cases
              </Button>
              <Button size="sm" aria-label={`Edit ${queue.name}`} onClick={() => onEdit(queue.key)}>
                Edit
              </Button>
            </div>
          ),
        },
      ]}
    />
  );
}
