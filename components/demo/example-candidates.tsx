import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Loaded } from '@/components/ui/states';
import { demo } from './client';
import { useHistory } from './use-history';

export function ExampleCandidates(): ReactNode {
  const examples = useQuery(demo.candidates.queryOptions());
  const open = useMutation(demo.openCandidate.mutationOptions());
  const { filling } = useHistory();
  return (
    <Card
      flush
      title="Try an example"
      description="Each changes only the example company’s generated traffic."
    >
      <Loaded query={examples}>
        {(rows) => (
          <ul className="divide-y">
            {rows.map(({ key, name, lesson }) => (
              <li key={key} className="flex items-center gap-3 px-4 py-3">
                <div className="min-w-0 flex-1">
                  <p className="font-medium">{name}</p>
                  <p className="text-muted">{lesson}</p>
                </div>
                <Button
                  aria-label={`Try “${name}”`}
                  busy={open.isPending && open.variables.key === key}
                  disabledReason={filling && 'The history that it is judged on is still being filled in.'}
                  onClick={() => open.mutate({ key })}
                >
                  Try it
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}
