'use client';

import { onDemand } from '@/components/ui/on-demand';
import { useQuery } from '@tanstack/react-query';
import { clsx } from 'clsx';
import { Workflow } from 'lucide-react';
import { useParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { trpc } from '@/components/client/trpc';
import { useCan } from '@/components/client/viewer';
import { DownloadEvents } from '@/components/evidence/download-events';
import { RunMemory } from '@/components/memory/run-memory';
import { OriginBadge, titleOf } from '@/components/runs/run-row';
import { formatDuration } from '@/components/ui/format';
import { GUTTER, PageHeader } from '@/components/ui/page';
import { reveal } from '@/components/ui/reveal';
import { EmptyState, Loaded } from '@/components/ui/states';
import { StatusBadge, shownStatus } from '@/components/ui/status';
import { Tabs } from '@/components/ui/tabs';
import { Time } from '@/components/ui/time';
import { useShortcut } from '@/components/ui/use-shortcut';
import { readUrlParam, useUrlState } from '@/components/ui/use-url-state';

import { ExplainLog } from './explain-log';
import { Rerun } from './rerun';
import { RunSummary } from './run-summary';
import { Spent } from './spent';
import { SteerRun } from './steer-run';
import { StepDetail } from './step-detail';
import { Timeline } from './timeline';
import type { Explanation, Run, Selection } from './types';
import { useRun } from './use-run';

const RunGraph = onDemand(async () => (await import('./run-graph')).RunGraph, 'size-full');

export function RunPage(): ReactNode {
  const { id } = useParams<{ id: string }>();
  const runQuery = useRun(id);
  const explanationQuery = useQuery(trpc.runs.explain.queryOptions({ id }));
  return (
    <Loaded query={runQuery}>
      {(run) => (
        <Loaded query={explanationQuery}>
          {(explanation) => <RunView run={run} explanation={explanation} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function useSelection({ steps }: Run): Selection {
  const [stepId, setStepId] = useUrlState('step');
  function move(by: number): void {
    // From the address itself, which quick presses change faster than the page is drawn.
    const index = steps.findIndex(({ id }) => id === readUrlParam('step'));
    setStepId(steps[Math.min(index + by, steps.length - 1)]?.id ?? null);
  }
  useShortcut('j', 'Next step', () => move(1), { repeat: true });
  useShortcut('k', 'Previous step', () => move(-1), { repeat: true });
  useShortcut('escape', 'Close the step', () => setStepId(null));
  return { stepId, toggle: (id) => setStepId(id === stepId ? null : id) };
}

function RunView({ run, explanation }: { run: Run; explanation: Explanation }): ReactNode {
  const selection = useSelection(run);
  const mayExport = useCan('evidence.export') || run.mine;
  const step = run.steps.find(({ id }) => id === selection.stepId);
  const story = explanation.steps.find(({ id }) => id === selection.stepId);
  const noPlan = run.steps.length === 0 && (
    <EmptyState icon={<Workflow />} title={run.endedAt ? 'No plan was made' : 'Planning'}>
      {run.endedAt ? 'The run ended before any agent was called.' : 'Steps appear here once there is a plan.'}
    </EmptyState>
  );
  const graphAndLog = (
    <div className="grid h-full grid-cols-1 md:grid-cols-2 md:grid-rows-1">
      <div className={clsx('relative bg-subtle max-md:border-b md:border-r', !noPlan && 'max-xl:min-h-112')}>
        {noPlan || (
          <div className="absolute inset-0">
            <RunGraph steps={run.steps} selection={selection} />
          </div>
        )}
      </div>
      <ExplainLog log={explanation.log} selection={selection} />
    </div>
  );

  return (
    <div className="flex flex-col xl:h-full">
      <div className={clsx('border-b py-3', GUTTER)}>
        <PageHeader
          back={{ href: '/runs', label: 'Runs' }}
          title={titleOf({ request: run.request, stepNames: run.steps.map(({ name }) => name) })}
          badges={
            <>
              <StatusBadge status={shownStatus(run)} />
              <OriginBadge origin={run.origin} />
            </>
          }
          description={
            <>
              {explanation.requesterName} · {explanation.teamName} · <Time at={run.createdAt} seconds />
            </>
          }
          actions={
            <>
              <SteerRun run={run} />
              <Rerun run={run} />
              {mayExport && <DownloadEvents runId={run.id} />}
            </>
          }
        />
      </div>
      <div className="flex min-h-0 flex-1 max-xl:flex-col xl:flex-row-reverse">
        <section
          key={step?.id}
          ref={step && reveal}
          aria-label={step ? 'Step' : 'Summary'}
          tabIndex={0}
          className="relative shrink-0 overflow-y-auto -outline-offset-2 max-xl:border-b xl:w-[31%] xl:border-l"
        >
          {step && story ? (
            <StepDetail run={run} step={step} story={story} onClose={() => selection.toggle(step.id)} />
          ) : (
            <RunSummary run={run} explanation={explanation} />
          )}
        </section>
        <Tabs
          label="Views of the run"
          className="xl:flex-1"
          listClassName={GUTTER}
          panelClassName="overflow-y-auto"
          tabs={[
            { value: 'graph', label: 'Graph and log', content: graphAndLog },
            {
              value: 'timeline',
              label: 'Timeline',
              content: noPlan || <Timeline run={run} explanation={explanation} selection={selection} />,
            },
            {
              value: 'memory',
              label: 'Memory',
              content: <RunMemory id={run.id} explanation={explanation} />,
            },
          ]}
        />
      </div>
      <Totals run={run} />
    </div>
  );
}

function Totals({ run }: { run: Run }): ReactNode {
  const totals: Record<string, ReactNode> = {
    Cost: <Spent run={run} />,
    'Active time': formatDuration(run.activeMs),
    'Start to end': run.endedAt
      ? formatDuration(Date.parse(run.endedAt) - Date.parse(run.createdAt))
      : 'Not ended',
    'Steps completed': `${run.steps.filter(({ status }) => status === 'completed').length} of ${run.steps.length}`,
    Calls: run.steps.reduce((sum, { attempts }) => sum + attempts, 0),
  };
  return (
    <section aria-label="Totals" className={clsx('border-t py-2.5', GUTTER)}>
      <dl className="flex flex-wrap gap-x-6 gap-y-1 text-xs">
        {Object.entries(totals).map(([label, value]) => (
          <div key={label} className="flex gap-1.5">
            <dt className="text-muted">{label}</dt>
            <dd className="font-medium">{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
