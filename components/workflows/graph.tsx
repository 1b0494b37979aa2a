import { clsx } from 'clsx';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { PlanGraph } from '@/components/run/plan-graph';
import { TierBadge } from '@/components/ui/badge';
import { wiredSteps } from '@/server/domain/order';
import type { Check } from './use-check';

interface Props extends Pick<Check, 'problems' | 'skills'> {
  drawn: NonNullable<Check['drawn']>;
  onPick: (line: number) => void;
}

export function WorkflowGraph({ drawn: { workflow, lineOf }, problems, skills, onPick }: Props): ReactNode {
  const lines = workflow.steps.map((_, place) => lineOf(['steps', place]));
  const steps = workflow.steps.map(({ id, capability, after, inputs, onFailure }, place) => {
    const skill = skills.find((one) => one.id === id && one.capability === capability);
    const [line = 1, next = Infinity] = lines.slice(place);
    const faulty = problems.some((problem) => problem.line >= line && problem.line < next);
    const name = skill?.name ?? capability;
    return {
      id,
      name,
      after: [...after, ...Object.values(inputs).flatMap(wiredSteps)],
      box: (
        <button
          title={`Go to line ${line}`}
          onClick={() => onPick(line)}
          className={clsx(
            'pointer-events-auto grid size-full content-center rounded-lg border bg-raised px-2.5 text-left shadow-card',
            faulty ? 'border-warn' : 'border-line-strong hover:border-control',
          )}
        >
          <span className="flex min-w-0 items-center gap-1.5">
            {faulty && <CircleAlert role="img" aria-label="Has a problem" className="text-warn" />}
            <span className="truncate font-medium">{name}</span>
          </span>
          <span className="flex min-w-0 items-center justify-between gap-1">
            <span className="truncate text-xs text-muted">
              {id}
              {onFailure && onFailure !== 'propagate' && ' · optional'}
            </span>
            {skill && skill.tier > 1 && <TierBadge tier={skill.tier} />}
          </span>
        </button>
      ),
    };
  });
  return <PlanGraph steps={steps} />;
}
