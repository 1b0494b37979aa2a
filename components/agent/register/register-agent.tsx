'use client';

import { skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { Link } from '@/components/ui/link';
import { Page, PageHeader } from '@/components/ui/page';
import { EmptyState, Loaded } from '@/components/ui/states';
import { useUrlState } from '@/components/ui/use-url-state';
import type { CardSource, Inspection } from '../types';
import { ShapeCheck } from './shape-check';
import { SourceForm } from './source-form';
import { TermsForm } from './terms-form';

interface Read {
  source: CardSource;
  inspection: Inspection;
}

/** A card that updates an agent starts from that agent's terms. */
function Terms({ read, onBack }: { read: Read; onBack: () => void }): ReactNode {
  const id = read.inspection.existingId;
  const existing = useQuery(trpc.agents.get.queryOptions(id ? { id } : skipToken));
  if (!id) return <TermsForm {...read} onBack={onBack} />;
  return (
    <Loaded query={existing}>{(agent) => <TermsForm {...read} existing={agent} onBack={onBack} />}</Loaded>
  );
}

export function RegisterAgent(): ReactNode {
  const [agentId] = useUrlState('agent');
  const [read, setRead] = useState<Read | null>(null);
  const mayManage = useCan('agents.manage');
  const inspect = useMutation(
    trpc.agents.inspect.mutationOptions({ meta: { inlineError: true }, gcTime: 0 }),
  );

  function readCard(given: CardSource): void {
    const source = { ...given, agentId: agentId || undefined };
    inspect.mutate(source, { onSuccess: (inspection) => setRead({ source, inspection }) });
  }

  return (
    <Page width="narrow">
      <PageHeader
        back={
          agentId
            ? { href: `/catalog/${encodeURIComponent(agentId)}`, label: 'Agent' }
            : { href: '/catalog', label: 'Catalog' }
        }
        title={agentId ? 'Add a version' : 'Register an agent'}
        description="Any agent that speaks A2A 0.2, 0.3 or 1.0 will do, whatever it was built with."
      />
      {!mayManage && (
        <EmptyState title="Only owners register agents">Ask an admin for the owner role.</EmptyState>
      )}
      {mayManage && (
        // Hidden and not removed, so that going back finds what was typed.
        <div className={read ? 'hidden' : 'grid gap-5'}>
          <SourceForm
            isVersion={Boolean(agentId)}
            busy={inspect.isPending}
            error={inspect.error}
            onSubmit={readCard}
          />
          {!agentId && <ShapeCheck />}
          <p className="text-muted">
            Agents can also register themselves with a key, and a team can require signed cards. See{' '}
            <Link className="link" href="/settings/registration">
              agent registration settings
            </Link>
            .
          </p>
        </div>
      )}
      {read && <Terms read={read} onBack={() => setRead(null)} />}
    </Page>
  );
}
