import type { ReactNode } from 'react';
import { useCan } from '@/components/client/viewer';
import { Fact } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import type { Run } from './types';

const SOURCES: Record<string, string> = {
  workflow: 'The caller’s own workflow',
  cache: 'The plan cache',
  model: 'A model',
  builtin: 'The built-in planner',
};

export function PlannedBy({
  plan: { planSource, workflow },
}: {
  plan: Pick<Run, 'planSource' | 'workflow'>;
}): ReactNode {
  const mayOpen = useCan('workflows.manage');
  if (!planSource) return null;
  if (!workflow) return <Fact label="Plan from">{SOURCES[planSource]}</Fact>;
  const name = `The workflow “${workflow.key}”, version ${workflow.version}`;
  return (
    <Fact label="Plan from">
      {mayOpen ? (
        <Link href={`/workflows/${workflow.key}`} className="link">
          {name}
        </Link>
      ) : (
        name
      )}
    </Fact>
  );
}
