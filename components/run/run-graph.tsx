import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { TierBadge } from '@/components/ui/badge';
import { StatusIcon } from '@/components/ui/status';
import { PlanGraph } from './plan-graph';
import type { Selection, Step } from './types';

const isDropped = ({ status }: Step): boolean => status === 'skipped' || status === 'failed';

export function RunGraph({ steps, selection }: { steps: Step[]; selection: Selection }): ReactNode {
  const drawn = steps.map((step) => ({
    ...step,
    running: step.status === 'running',
    dropped: isDropped(step),
    box: <StepButton step={step} selection={selection} />,
  }));
  return <PlanGraph steps={drawn} focusId={selection.stepId} />;
}

function StepButton({ step, selection }: { step: Step; selection: Selection }): ReactNode {
  const selected = selection.stepId === step.id;
  return (
    <button
      aria-pressed={selected}
      title={step.name}
      onClick={() => selection.toggle(step.id)}
      className={clsx(
        'pointer-events-auto flex size-full items-center gap-2 rounded-lg border px-2.5 text-left',
        isDropped(step) ? 'border-dashed bg-subtle text-muted' : 'bg-raised shadow-card',
        selected ? 'border-accent ring-3 ring-accent/20' : 'border-line-strong hover:border-control',
      )}
    >
      <StatusIcon status={step.status} />
      <span className="grid min-w-0 flex-1">
        <span className="truncate font-medium">{step.name}</span>
        <span className="flex items-center justify-between gap-1">
          <span className="truncate text-xs text-muted">
            {(step.status === 'running' ? step.progress : null) ??
              step.agentName ??
              (isDropped(step) ? 'Dropped' : 'No agent chosen yet')}
          </span>
          {step.tier > 1 && <TierBadge tier={step.tier} />}
        </span>
      </span>
    </button>
  );
}
