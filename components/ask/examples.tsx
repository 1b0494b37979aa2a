import { useQuery } from '@tanstack/react-query';
import { Blocks } from 'lucide-react';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { demo, useIsDemo } from '@/components/demo/client';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { EmptyState } from '@/components/ui/states';

export function Examples({ onPick }: { onPick: (request: string) => void }): ReactNode {
  const mayRegister = useCan('agents.manage');
  const agents = useQuery(trpc.agents.list.queryOptions({ limit: 1 })).data?.items;
  const fromCards = useQuery(trpc.discovery.examples.queryOptions()).data?.items ?? [];
  const tour = useQuery(demo.suggestions.queryOptions(undefined, { enabled: useIsDemo() })).data ?? [];

  if (agents?.length === 0) {
    return (
      <Card flush>
        <EmptyState
          icon={<Blocks />}
          title="No agent can answer yet"
          action={
            mayRegister && (
              <ButtonLink variant="primary" href="/catalog/new">
                Register an agent
              </ButtonLink>
            )
          }
        >
          {mayRegister
            ? 'Any A2A agent will do. All that it takes is the URL of its card.'
            : 'Ask an agent owner to register one. Until then, requests go to a person.'}
        </EmptyState>
      </Card>
    );
  }
  return (
    <>
      <Suggestions
        title="A tour of the example company"
        onPick={onPick}
        items={tour.map(({ request, shows }) => ({ text: request, note: shows }))}
      >
        <Link href="/example" className="link text-xs">
          Orders and customers
        </Link>
      </Suggestions>
      <Suggestions
        title="From the agents’ own cards"
        onPick={onPick}
        items={fromCards.map(({ text, agentName }) => ({ text, note: agentName }))}
      />
    </>
  );
}

interface SuggestionsProps {
  title: string;
  items: { text: string; note: string }[];
  onPick: (request: string) => void;
  children?: ReactNode;
}

function Suggestions({ title, items, onPick, children }: SuggestionsProps): ReactNode {
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <div className="mb-2 flex items-baseline justify-between gap-3">
        <h2 className="text-xs font-medium text-muted">{title}</h2>
        {children}
      </div>
      <div className="grid grid-cols-1 gap-2 sm:grid-cols-2">
        {items.map(({ text, note }, index) => (
          <button
            key={index}
            onClick={() => onPick(text)}
            className="grid content-start gap-0.5 rounded-lg border px-3 py-2 text-left hover:border-line-strong hover:bg-subtle"
          >
            <span className="written line-clamp-2">{text}</span>
            <span className="written text-xs text-muted">{note}</span>
          </button>
        ))}
      </div>
    </section>
  );
}
