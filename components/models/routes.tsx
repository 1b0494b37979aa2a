import { useMutation } from '@tanstack/react-query';
import { Plus, Route as RouteIcon, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FormDialog } from '@/components/ui/dialog';
import { formatDuration } from '@/components/ui/format';
import { EmptyState } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { toast } from '@/components/ui/toast';
import { ExportYaml, ImportYaml } from '@/components/ui/yaml-buttons';
import { ROUTE_DEFAULTS, keyedRouteSchema, type KeyedRoute, type Target } from '@/server/domain/model-route';
import { MODES } from '@/server/domain/priority-mode';
import { RouteDialog } from './route-dialog';
import type { Overview, SavedRoute, Upstream } from './types';

function RouteModels({ route, upstreams }: { route: SavedRoute; upstreams: Upstream[] }): ReactNode {
  const line = ({ model, upstreamId }: Target, note: string | false, place: number): ReactNode => (
    <li key={place}>
      {model}{' '}
      <span className="text-xs text-muted">
        on {upstreams.find(({ id }) => id === upstreamId)?.name}
        {note && `, ${note}`}
      </span>
    </li>
  );
  return (
    <ol>
      {route.targets.map(({ preferredIn, ...target }, place) => {
        const modes = preferredIn.map((mode) => `“${MODES[mode].label}”`).join(' and ');
        return line(target, modes ? `first for ${modes}` : place > 0 && 'as a fallback', place);
      })}
      {route.cascade && line(route.cascade, 'when an output fails its check', -1)}
    </ol>
  );
}

function Actions({
  route: { version, ...route },
  onEdit,
}: {
  route: SavedRoute;
  onEdit: (route: KeyedRoute) => void;
}): ReactNode {
  const { key } = route;
  const [retiring, setRetiring] = useState(false);
  const retire = useMutation(trpc.models.retireRoute.mutationOptions({ meta: { inlineError: true } }));
  const trial = useMutation(
    trpc.models.tryRoute.mutationOptions({
      onSuccess({ error, model, fallback, latencyMs }) {
        if (error) toast(error, 'danger');
        else
          toast(
            `${model} answered in ${formatDuration(latencyMs)}${fallback ? ', as a fallback' : ''}.`,
            fallback ? 'warn' : 'ok',
          );
      },
    }),
  );
  return (
    <div className="flex flex-wrap justify-end gap-1.5">
      <Button
        size="sm"
        aria-label={`Try ${key}`}
        busy={trial.isPending}
        onClick={() => trial.mutate({ key })}
      >
        Try
      </Button>
      <Button size="sm" aria-label={`Edit ${key}`} onClick={() => onEdit(route)}>
        Edit
      </Button>
      <ExportYaml
        size="sm"
        variant="ghost"
        aria-label={`Export ${key} as YAML`}
        fileName={`${key}-v${version}`}
        content={route}
      />
      <Button
        size="sm"
        variant="ghost"
        icon={<Trash2 />}
        aria-label={`Retire ${key}`}
        onClick={() => setRetiring(true)}
      />
      {retiring && (
        <FormDialog
          danger
          title={`Retire ${key}?`}
          description="New calls that ask for it are refused. Runs that have begun keep it."
          submitLabel="Retire route"
          mutation={retire}
          onClose={() => setRetiring(false)}
          onSubmit={() => retire.mutate({ key })}
        />
      )}
    </div>
  );
}

export function Routes({ routes, upstreams }: Overview): ReactNode {
  const [draft, setDraft] = useState<KeyedRoute | null>(null);
  const blank = { ...ROUTE_DEFAULTS, key: '', targets: [{ upstreamId: '', model: '', preferredIn: [] }] };
  return (
    <Card
      flush
      title="Routes"
      description="Callers ask for a route, and the route picks the model. “Try” makes one small, real call."
      actions={
        <>
          <ImportYaml schema={keyedRouteSchema} onImport={setDraft} />
          <Button icon={<Plus />} onClick={() => setDraft(blank)}>
            New route
          </Button>
        </>
      }
    >
      <Table
        label="Routes"
        rows={routes}
        rowKey={({ key }) => key}
        empty={
          <EmptyState icon={<RouteIcon />} title="No routes yet">
            Add one, so that agents have a model to ask for.
          </EmptyState>
        }
        columns={[
          {
            header: 'Route',
            cell: ({ key, version, kind }) => (
              <>
                <p className="font-medium wrap-break-word">{key}</p>
                <p className="text-xs text-muted">
                  {kind === 'chat' ? 'Chat' : 'Embeddings'}, version {version}
                </p>
              </>
            ),
          },
          {
            header: 'Models, in order',
            className: 'wrap-anywhere',
            cell: (route) => <RouteModels route={route} upstreams={upstreams} />,
          },
          {
            header: 'Actions',
            hideHeader: true,
            cell: (route) => <Actions route={route} onEdit={setDraft} />,
          },
        ]}
      />
      {draft && (
        <RouteDialog
          draft={draft}
          upstreams={upstreams}
          takenKeys={routes.map(({ key }) => key)}
          onClose={() => setDraft(null)}
        />
      )}
    </Card>
  );
}
