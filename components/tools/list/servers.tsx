import { useMutation } from '@tanstack/react-query';
import { CircleCheck, Pencil, RefreshCw, Trash2, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { ToolServer } from '../types';
import { ChangeDialog, RemoveDialog } from './server-dialog';

const PLACES = { http: 'Streamable HTTP', stdio: 'A command in the operator’s file', builtin: 'Built in' };

function Standing({ server: { error, listedAt, transport } }: { server: ToolServer }): ReactNode {
  return (
    <div className="grid justify-items-start gap-0.5 py-1">
      <Badge tone={error ? 'danger' : 'ok'} icon={error ? <TriangleAlert /> : <CircleCheck />}>
        {error ? 'Failing' : 'Answering'}
      </Badge>
      {transport !== 'builtin' && (
        <p className="text-xs wrap-anywhere text-muted">
          {error} Asked <Time at={listedAt} relative />
        </p>
      )}
    </div>
  );
}

function Actions({ server }: { server: ToolServer }): ReactNode {
  const { id, name, mayManage, transport } = server;
  const [open, setOpen] = useState<'change' | 'remove' | null>(null);
  const refresh = useMutation(trpc.tools.refresh.mutationOptions());
  if (!mayManage || transport === 'builtin') return null;
  const look = { size: 'sm', variant: 'ghost' } as const;
  return (
    <div className="flex justify-end">
      <Button
        {...look}
        icon={<RefreshCw />}
        aria-label={`List the tools of ${name} now`}
        busy={refresh.isPending}
        onClick={() => refresh.mutate({ id })}
      />
      <Button {...look} icon={<Pencil />} aria-label={`Change ${name}`} onClick={() => setOpen('change')} />
      <Button {...look} icon={<Trash2 />} aria-label={`Remove ${name}`} onClick={() => setOpen('remove')} />
      {open === 'change' && <ChangeDialog server={server} onClose={() => setOpen(null)} />}
      {open === 'remove' && <RemoveDialog server={server} onClose={() => setOpen(null)} />}
    </div>
  );
}

export function Servers({ servers }: { servers: ToolServer[] }): ReactNode {
  return (
    <Card
      flush
      title="Servers"
      description="Each is asked for its tools every minute, and again before a call."
    >
      <Table
        label="Servers"
        rows={servers}
        rowKey={({ id }) => id}
        empty={
          <EmptyState compact title="No servers">
            Your teams have connected none.
          </EmptyState>
        }
        columns={[
          {
            header: 'Server',
            cell: ({ name, url, transport }) => (
              <div className="py-1 wrap-anywhere">
                <p className="font-medium">{name}</p>
                <p className="text-xs text-muted">{url ?? PLACES[transport]}</p>
              </div>
            ),
          },
          { header: 'Key', cell: ({ key }) => key, className: 'max-md:hidden' },
          { header: 'Team', cell: ({ teamName }) => teamName, className: 'max-md:hidden' },
          { header: 'Tools', cell: ({ tools }) => tools, numeric: true, className: 'max-md:hidden' },
          { header: 'Status', cell: (server) => <Standing server={server} /> },
          { header: 'Actions', hideHeader: true, cell: (server) => <Actions server={server} /> },
        ]}
      />
    </Card>
  );
}
