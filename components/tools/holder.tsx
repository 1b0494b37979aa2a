import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { Button } from '@/components/ui/button';
import { Link } from '@/components/ui/link';
import type { Holder, ListedTool } from './types';

export function HolderName({ holder: { kind, holderId, name } }: { holder: Holder }): ReactNode {
  if (kind === 'team') return <span className="font-medium wrap-anywhere">Plans and keys of {name}</span>;
  return (
    <Link href={`/catalog/${holderId}`} className="font-medium wrap-anywhere hover:underline">
      {name}
    </Link>
  );
}

export const mustMigrate = ({ refused, mayMigrate }: Holder): boolean => refused || mayMigrate;

function obstacleTo({ status }: ListedTool, { mayMigrate, mayChange }: Holder): string | false {
  if (status === 'gone') return 'Its server no longer offers the tool.';
  if (!mayMigrate) return 'The tool’s owner has not accepted the new definition.';
  return !mayChange && 'Only an owner of the tool or of its holder can do this.';
}

export function MigrateButton({ tool, holder }: { tool: ListedTool; holder: Holder }): ReactNode {
  const migrate = useMutation(trpc.tools.migrate.mutationOptions());
  return (
    <Button
      size="sm"
      aria-label={`Migrate ${holder.name} on ${tool.title}`}
      busy={migrate.isPending}
      disabledReason={obstacleTo(tool, holder)}
      onClick={() => migrate.mutate({ id: holder.id })}
    >
      {holder.mayMigrate ? `Migrate to version ${tool.version}` : 'Migrate'}
    </Button>
  );
}
