import { RotateCcw, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';

import { Outcome } from '@/components/run/outcome';
import { Spent } from '@/components/run/spent';
import { SteerRun } from '@/components/run/steer-run';
import type { Run } from '@/components/run/types';
import { useRun } from '@/components/run/use-run';
import { TierBadge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { formatDuration } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Money } from '@/components/ui/money';
import { Loaded } from '@/components/ui/states';
import { StatusBadge, StatusIcon, shownStatus } from '@/components/ui/status';
import { FollowUp } from './follow-up';

export function AskedRun({
  id,
  onAskAgain,
}: {
  id: string;
  onAskAgain: (request: string) => void;
}): ReactNode {
  return (
    <Card flush>
      <Loaded query={useRun(id)}>
        {(run) => (
          <>
            <header className="flex items-start justify-between gap-3 border-b px-4 py-3">
              <h2 className="written line-clamp-3 font-medium">{run.request ?? 'Your request'}</h2>
              <StatusBadge status={shownStatus(run)} />
            </header>
            <div className="grid grid-cols-1 gap-4 p-4">
              <Outcome run={run} />
              {run.mine && !run.parentId && run.status === 'completed' && <FollowUp run={run} />}
            </div>
            {run.steps.length > 0 && <Steps run={run} />}
            <footer className="flex flex-wrap items-center gap-2 border-t bg-subtle px-4 py-2">
              <p className="mr-auto text-xs text-muted max-sm:w-full">
                <Spent run={run} /> · {formatDuration(run.activeMs)}
              </p>
              <SteerRun run={run} size="sm" />
              {run.endedAt && run.request && (
                <Button
                  size="sm"
                  variant="ghost"
                  icon={<RotateCcw />}
                  onClick={() => onAskAgain(run.request ?? '')}
                >
                  Ask again
                </Button>
              )}
              <ButtonLink size="sm" icon={<Workflow />} href={`/runs/${run.id}`}>
                Graph and log
              </ButtonLink>
            </footer>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Steps({ run }: { run: Run }): ReactNode {
  return (
    <ol aria-label="Steps" className="border-t py-1.5">
      {run.steps.map((step) => (
        <li key={step.id}>
          <Link
            href={`/runs/${run.id}?${new URLSearchParams({ step: step.id })}`}
            className="flex h-8 items-center gap-2.5 px-4 -outline-offset-2 hover:bg-subtle"
          >
            <StatusIcon status={step.status} />
            <span className="truncate">{step.name}</span>
            {step.tier > 1 && <TierBadge tier={step.tier} />}
            <span className="min-w-0 flex-1 truncate text-muted">{step.agentName}</span>
            <span className="text-xs text-muted">
              {step.attempts > 0 && step.status !== 'running' && <Money usd={step.costUsd} />}
            </span>
          </Link>
        </li>
      ))}
    </ol>
  );
}
