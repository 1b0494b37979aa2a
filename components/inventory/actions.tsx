import { Ban } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Badge, TierBadge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';

type Action = Outputs['tools']['inventory']['items'][number];

const LABEL = 'text-xs font-medium text-muted';

function Row({ action }: { action: Action }): ReactNode {
  const { name, key, version, tier, actorName, serverName, toolId, actorId, dataDomains, useCases, blocked } =
    action;
  return (
    <li className="grid gap-x-6 gap-y-2 border-t px-4 py-3 wrap-anywhere first:border-t-0 md:grid-cols-3">
      <div className="grid content-start justify-items-start gap-1">
        <p className="flex flex-wrap items-center gap-x-2">
          <Link
            href={toolId ? `/tools/${toolId}` : `/catalog/${actorId}`}
            className="font-medium hover:underline"
          >
            {name}
          </Link>
          <TierBadge tier={tier} />
        </p>
        <p>{actorName}</p>
        <p className="text-xs text-muted">
          {serverName ? `Tool on ${serverName}` : 'Skill'} · {key} · version {version}
          {dataDomains.length > 0 && ` · reaches ${dataDomains.join(', ')}`}
        </p>
        {blocked && (
          <Badge tone="danger" icon={<Ban />}>
            {blocked}
          </Badge>
        )}
      </div>
      <div>
        <p className={LABEL}>Who may trigger it</p>
        <p>{action.triggeredBy}</p>
        {useCases.length > 0 && <p className="text-xs text-muted">Use cases: {useCases.join(', ')}</p>}
      </div>
      <div>
        <p className={LABEL}>Controls</p>
        {action.controls.map((control, index) => (
          <p key={index} className={index > 0 ? 'text-xs text-muted' : undefined}>
            {control}
          </p>
        ))}
      </div>
    </li>
  );
}

export function Actions({ actions }: { actions: Action[] }): ReactNode {
  return (
    <ul aria-label="Actions">
      {actions.map((action) => (
        <Row key={action.id} action={action} />
      ))}
    </ul>
  );
}
