import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { RunLinks } from '@/components/runs/run-links';
import { Arguments } from '@/components/ui/arguments';
import { TierBadge } from '@/components/ui/badge';
import { Fact, Facts } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { labelOf } from '@/server/domain/fields';
import { MODES } from '@/server/domain/priority-mode';
import { Outcome } from './outcome';
import { PlannedBy } from './planned-by';
import { Section } from './section';
import { Budget } from './spent';
import type { Explanation, Run } from './types';

/** The panel beside the graph while no step is selected. */
export function RunSummary({
  run,
  explanation: { limits },
}: {
  run: Run;
  explanation: Explanation;
}): ReactNode {
  const useCases = useQuery(trpc.policy.useCaseNames.queryOptions()).data?.items;
  return (
    <>
      <Section title="Outcome">
        <Outcome run={run} />
      </Section>
      {run.request !== null && (
        <Section title="Request">
          <p className="written">{run.request}</p>
          {run.input && Object.keys(run.input).length > 0 && <Arguments value={run.input} />}
        </Section>
      )}
      <RunLinks
        title="Other runs in this case"
        filter={{ caseId: run.caseId }}
        exceptId={run.id}
        hrefPrefix="/runs/"
        className="border-b p-4"
      />
      <Section title="Envelope">
        <Facts>
          {run.parentId && (
            <Fact label="Started by">
              <Link href={`/runs/${run.parentId}`} className="link">
                An agent in another run
              </Link>
            </Fact>
          )}
          <Fact label="Use case">
            {useCases?.find(({ key }) => key === run.useCase)?.name ?? labelOf(run.useCase)}
          </Fact>
          <Fact label="Mode">{MODES[run.priorityMode].label}</Fact>
          <PlannedBy plan={run} />
          <Fact label="Budget">
            <Budget run={run} />
          </Fact>
          <Fact label="Deadline">{formatDuration(limits.deadlineMs)} of active time</Fact>
          <Fact label="Up to">
            <TierBadge tier={limits.tierCeiling} />
          </Fact>
          <Fact label="Data">
            {limits.dataDomains ? limits.dataDomains.join(', ') || 'No domain' : 'Any domain'}
          </Fact>
          <Fact label="Run id">
            <span className="-my-1 flex items-center gap-1">
              <code className="truncate text-xs">{run.id}</code>
              <CopyButton text={run.id} label="Copy the run id" />
            </span>
          </Fact>
        </Facts>
      </Section>
    </>
  );
}
