import { Play, UserCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/client/trpc';
import { Nearest } from '@/components/run/outcome';
import { PlannedBy } from '@/components/run/planned-by';
import { TierBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Card, Fact, Facts } from '@/components/ui/card';
import { countOf, formatDuration } from '@/components/ui/format';
import { Money } from '@/components/ui/money';
import { Time } from '@/components/ui/time';
import { MODES } from '@/server/domain/priority-mode';

type Preview = Outputs['runs']['preview'];

function Step({ step, steps }: { step: Preview['steps'][number]; steps: Preview['steps'] }): ReactNode {
  const { name, tier, agentName, costUsd, priced, latencyMs, asks, review, after } = step;
  const place = steps.indexOf(step);
  const beside = place > 0 && !after.includes(steps[place - 1]?.id ?? '');
  return (
    <li className="grid gap-0.5 px-4 py-1.5">
      <div className="flex flex-wrap items-center gap-x-2.5">
        <span className="w-4 text-muted">{place + 1}</span>
        <span className="wrap-anywhere">{name}</span>
        {tier > 1 && <TierBadge tier={tier} />}
        <span className="min-w-0 flex-1 basis-24 truncate text-muted">
          {agentName ?? 'No agent is available now'}
        </span>
        <span className="ml-auto text-xs whitespace-nowrap text-muted">
          {latencyMs !== null && `${formatDuration(latencyMs)} · `}
          <Money usd={costUsd} />
          {!priced && ' (assumed)'}
        </span>
      </div>
      <div className="grid gap-0.5 pl-6.5 text-xs text-muted wrap-anywhere empty:hidden">
        {beside && <p>Does not wait for step {place}.</p>}
        {asks.length > 0 && <p>You will be asked for: {asks.join(', ')}.</p>}
        {review && (
          <p className="flex gap-1.5 text-warn">
            <UserCheck className="mt-px size-3.5" />
            {review.certain ? 'Waits' : 'May wait'} for {countOf(review.approvers, 'approver')} in{' '}
            {review.queue}. {review.why}
          </p>
        )}
      </div>
    </li>
  );
}

function timeOf({ steps, timeMs }: Preview): string {
  const untimed = steps.filter(({ latencyMs }) => latencyMs === null).length;
  if (untimed === steps.length) return 'Not known: these agents have no record yet';
  const lacking = untimed > 0 ? `, and ${countOf(untimed, 'step')} with no record yet` : '';
  return `About ${formatDuration(timeMs)}${lacking}`;
}

function reviewsOf({ steps }: Preview): string {
  const [sure = 0, possible = 0] = [true, false].map(
    (certain) => steps.filter(({ review }) => review?.certain === certain).length,
  );
  if (sure + possible === 0) return 'None';
  return `${possible > 0 ? `${sure} to ${sure + possible}` : sure}. Waiting for people adds to the time.`;
}

export function PlanPreview(props: { preview: Preview; onRun: () => void; busy: boolean }): ReactNode {
  const { preview, onRun, busy } = props;
  const { steps, explanation, uncovered, deferredUntil, planningUsd } = preview;
  return (
    <Card
      flush
      title="Preview"
      description="No agent has been called."
      actions={
        preview.token && (
          <Button variant="primary" icon={<Play />} busy={busy} onClick={onRun}>
            Run this plan
          </Button>
        )
      }
    >
      {explanation ? (
        <div className="grid grid-cols-1 gap-4 p-4">
          <Callout tone="warn">{explanation}</Callout>
          {preview.nearest.length > 0 && <Nearest run={preview} />}
        </div>
      ) : (
        <>
          <ol aria-label="Planned steps" className="py-1.5">
            {steps.map((step) => (
              <Step key={step.id} step={step} steps={steps} />
            ))}
          </ol>
          <Facts className="border-t bg-subtle px-4 py-3">
            {uncovered.length > 0 && <Fact label="Not covered">{uncovered.join('; ')}</Fact>}
            <Fact label="Cost">
              About <Money usd={preview.costUsd} /> of <Money usd={preview.budgetUsd} />
              {planningUsd > 0 && (
                <>
                  . This preview cost <Money usd={planningUsd} />.
                </>
              )}
            </Fact>
            <Fact label="Time">{timeOf(preview)}</Fact>
            {deferredUntil && (
              <Fact label="Starts">
                With the next batch, <Time at={deferredUntil} />
              </Fact>
            )}
            <Fact label="Reviews">{reviewsOf(preview)}</Fact>
            <PlannedBy plan={preview} />
            <Fact label="Mode">{MODES[preview.priorityMode].label}</Fact>
          </Facts>
        </>
      )}
    </Card>
  );
}
